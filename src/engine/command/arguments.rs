//! A rule's arguments as a struct, from whose types its parameters follow.

use super::{Arg, Args, Names, Numbers, Param, Takes};
use crate::base::calendar::Date;
use crate::base::choice::Choice;
use crate::base::error::{Error, Result, error};
use crate::base::number::Decimal;
use crate::engine::Game;
use crate::model::{Id, Part, Tracked};

/// Declare one with [`arguments!`].
pub trait Arguments: Sized + 'static {
    fn params() -> Vec<Param>;
    fn from_args(args: &Args, game: &Game) -> Result<Self>;
    fn to_args(&self) -> Args;
}

/// Declares a rule's arguments. A field's type says what it takes: a `Tracked` part, or an `Id` of
/// the parts in brackets; a number, a choice, a `bool` flag or a `String`. It is required unless it
/// is an `Option` or a `Vec`. Its doc comment is its help, and after `=>` come any of
/// [`Param`]'s methods.
macro_rules! arguments {
    ($(
        $(#[$doc:meta])*
        $vis:vis struct $name:ident {$(
            $(#[doc = $help:literal])*
            $field:ident: $type:ty $([$($part:ident)|+])? $(=> $($method:ident($($with:expr),*)).+)?
        ),* $(,)?}
    )+) => {$(
        $(#[$doc])*
        #[derive(Clone)]
        $vis struct $name { $($(#[doc = $help])* $vis $field: $type),* }

        const _: () = {
            use $crate::base::text::unraw;
            use $crate::engine::command::{Args, Argument, Arguments, Param};

            impl Arguments for $name {
                fn params() -> Vec<Param> {
                    let params = [$(
                        <$type as Argument>::param(unraw(stringify!($field)))
                            .help(concat!($($help),*).trim_ascii())
                        $(.of(vec![$(<$part as $crate::model::Part>::KIND),+]))?
                            $($(.$method($($with),*))+)?
                    ),*];
                    let is_listed = [$(<$type as Argument>::IS_LISTED),*];
                    params.into_iter().zip(is_listed).filter(|(_, is_listed)| *is_listed).map(|(param, _)| param).collect()
                }

                fn from_args(
                    args: &Args,
                    game: &$crate::engine::Game,
                ) -> $crate::base::error::Result<Self> {
                    Ok(Self { $($field: Argument::read(unraw(stringify!($field)), args, game)?),* })
                }

                fn to_args(&self) -> Args {
                    let mut args = Args::default();
                    $(Argument::write(&self.$field, unraw(stringify!($field)), &mut args);)*
                    args
                }
            }
        };
    )+};
}
pub(crate) use arguments;

impl Arguments for () {
    fn params() -> Vec<Param> {
        Vec::new()
    }

    fn from_args(_: &Args, _: &Game) -> Result<Self> {
        Ok(())
    }

    fn to_args(&self) -> Args {
        Args::default()
    }
}

/// A type that a field of the arguments can have.
pub trait Argument: Sized {
    /// Whether it is one of the signature's own parameters.
    const IS_LISTED: bool = true;

    fn param(key: &'static str) -> Param;
    fn read(key: &'static str, args: &Args, game: &Game) -> Result<Self>;
    fn write(&self, key: &'static str, args: &mut Args);
}

/// A type that one [`Arg`] can be read as.
pub trait One: Sized {
    fn param(key: &'static str) -> Param;
    /// `None` if it names a thing that is no longer there.
    fn from_arg(arg: &Arg, key: &str, game: &Game) -> Result<Option<Self>>;
    fn to_arg(&self) -> Arg;
}

impl<T: One> Argument for T {
    fn param(key: &'static str) -> Param {
        <T as One>::param(key).required()
    }

    fn read(key: &'static str, args: &Args, game: &Game) -> Result<Self> {
        let given = <Option<T>>::read(key, args, game)?;
        given.ok_or_else(|| error!("that needs its {key}").hint("`show` lists what is tracked"))
    }

    fn write(&self, key: &'static str, args: &mut Args) {
        args.0.push((key.into(), self.to_arg()));
    }
}

impl<T: One> Argument for Option<T> {
    fn param(key: &'static str) -> Param {
        <T as One>::param(key)
    }

    fn read(key: &'static str, args: &Args, game: &Game) -> Result<Self> {
        args.all(key).next().map_or(Ok(None), |arg| T::from_arg(arg, key, game))
    }

    fn write(&self, key: &'static str, args: &mut Args) {
        self.iter().for_each(|one| one.write(key, args));
    }
}

impl<T: One> Argument for Vec<T> {
    fn param(key: &'static str) -> Param {
        Param { many: true, ..<T as One>::param(key) }
    }

    fn read(key: &'static str, args: &Args, game: &Game) -> Result<Self> {
        args.all(key).filter_map(|arg| T::from_arg(arg, key, game).transpose()).collect()
    }

    fn write(&self, key: &'static str, args: &mut Args) {
        self.iter().for_each(|one| one.write(key, args));
    }
}

impl Argument for bool {
    fn param(key: &'static str) -> Param {
        Param::new(key, Takes::Flag)
    }

    fn read(key: &'static str, args: &Args, _: &Game) -> Result<Self> {
        Ok(args.has(key))
    }

    fn write(&self, key: &'static str, args: &mut Args) {
        args.0.extend(self.then(|| (key.into(), Arg::Text(key.into()))));
    }
}

/// The arguments of a signature's [`MoreParams`](super::MoreParams).
#[derive(Debug, Clone, Default)]
pub struct More(pub Args);

impl Argument for More {
    const IS_LISTED: bool = false;

    fn param(key: &'static str) -> Param {
        Param::new(key, Takes::Flag)
    }

    fn read(_: &'static str, args: &Args, _: &Game) -> Result<Self> {
        Ok(Self(Args(args.0.iter().filter(|(key, _)| key.contains('.')).cloned().collect())))
    }

    fn write(&self, _: &'static str, args: &mut Args) {
        args.0.extend(self.0.0.clone());
    }
}

/// Marks the place of the command that a correction holds. The command itself is in its invocation.
#[derive(Debug, Clone, Copy)]
pub struct Inner;

impl Argument for Inner {
    fn param(key: &'static str) -> Param {
        Param::new(key, Takes::Command)
    }

    fn read(_: &'static str, _: &Args, _: &Game) -> Result<Self> {
        Ok(Self)
    }

    fn write(&self, _: &'static str, _: &mut Args) {}
}

/// The entries from one number to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EntryRange {
    pub first: u32,
    pub last: u32,
}

impl EntryRange {
    /// From `12` or `4-7`.
    pub fn stored(text: &str) -> Option<Self> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        Some(Self { first: first.parse().ok()?, last: last.parse().ok()? })
    }
}

/// A name that may be of something not yet tracked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NameOrNew {
    Tracked(Id),
    New(String),
}

/// `one!(Type: what it takes, how it is read, how it is written)`.
macro_rules! one {
    (
        $(<$generic:ident: $bound:ident>)? for $type:ty, |$key:ident| $param:expr,
        |$game:pat_param| { $($arg:pat => $read:expr),+ }, |$this:ident| $write:expr
    ) => {
        impl$(<$generic: $bound>)? One for $type {
            fn param($key: &'static str) -> Param {
                $param
            }

            #[allow(unused_variables, reason = "only some types need their key")]
            fn from_arg(arg: &Arg, $key: &str, $game: &Game) -> Result<Option<Self>> {
                match arg {
                    $($arg => Ok($read),)+
                    _ => Err(unfit($key)),
                }
            }

            fn to_arg(&self) -> Arg {
                let $this = self;
                $write
            }
        }
    };
}

/// Only an entry written under other rules can have such an argument.
fn unfit(key: &str) -> Error {
    error!("its {key} is not what the rule now takes").hint("type the command afresh")
}

fn name(key: &'static str, or_new: bool) -> Param {
    Param::new(key, Takes::Name(Names { or_new, ..Names::default() }))
}

fn number(key: &'static str, fractions: bool) -> Param {
    Param::new(key, Takes::Number(Numbers { fractions, ..Numbers::default() }))
}

one!(for Decimal, |key| number(key, true),
    |_| { Arg::Number(number) => Some(*number) }, |number| Arg::Number(*number));
one!(for u32, |key| number(key, false),
    |_| { Arg::Number(number) => Some(number.count(key)?) }, |count| Arg::Number((*count).into()));
one!(for String, |key| Param::new(key, Takes::Word),
    |_| { Arg::Text(text) => Some(text.to_string()) }, |text| Arg::Text(text.clone().into()));
one!(for Date, |key| Param::new(key, Takes::Date),
    |_| { Arg::Text(text) => Some(text.parse()?) }, |date| Arg::Text(date.spoken().into()));
one!(for EntryRange, |key| Param::new(key, Takes::Entries),
    |_| { Arg::Text(text) => Self::stored(text) }, |range| Arg::Text(format!("{}-{}", range.first, range.last).into()));
one!(for Id, |key| name(key, false),
    |_| { Arg::Thing { id } => Some(*id) }, |id| Arg::Thing { id: *id });
one!(<T: Part> for Tracked<T>, |key| name(key, false).of(vec![T::KIND]),
    |game| { Arg::Thing { id } => game.get(*id) }, |thing| Arg::Thing { id: thing.id });
one!(<T: Choice> for T,
    |key| Param::new(key, Takes::Choice(T::WORDS.iter().map(|&word| word.into()).collect())).called(T::NOUN),
    |_| { Arg::Text(word) => T::from_word(word) }, |choice| Arg::Text(choice.word().into()));
one!(for NameOrNew, |key| name(key, true),
|_| {
    Arg::Thing { id } => Some(Self::Tracked(*id)),
    Arg::Text(name) => Some(Self::New(name.to_string()))
},
|name| match name {
    Self::Tracked(id) => id.to_arg(),
    Self::New(name) => name.to_arg(),
});
