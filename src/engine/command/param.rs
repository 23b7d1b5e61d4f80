//! One thing that a command can be given.

use crate::base::number::Decimal;
use crate::base::text::Text;
use crate::model::Kind;

/// What comes before whoever is acted upon.
const BEFORE_A_TARGET: [&str; 7] = ["at", "on", "upon", "against", "v", "vs", "versus"];

#[derive(Debug, Clone, PartialEq)]
pub struct Param {
    /// What the rule and the journal know it by.
    pub key: Text,
    /// As it is typed or shown: its noun, its flag or its placeholder.
    pub noun: Text,
    pub help: Text,
    pub takes: Takes,
    pub required: bool,
    /// What holds if it is left out, in words.
    pub default: Option<Text>,
    /// It takes a list. Otherwise a list makes a step of the command for each member.
    pub many: bool,
    pub role: WordRole,
    /// The prepositions that may fill it. One that is [`WordRole::Marked`] is written with the first.
    pub markers: Vec<Text>,
    pub stance: Stance,
    pub bare: Bare,
    /// Few commands give it, so a form folds it away.
    pub is_seldom: bool,
    /// It is a field that counts what has been suffered, and not what is left.
    pub counts_up: bool,
    pub tie: Tie,
    /// The parameter that names the thing which this is a component of.
    pub whole: Option<Text>,
    /// What it is one row of: an input of a rulebook, or a field with a number for each row.
    pub group: Option<Text>,
    /// In a sentence it would mean something else: `7th loses 2 casualties` is no cure.
    pub is_only_for_commands: bool,
    /// Unless one of these parameters is given, the rule takes the last of its names for the target.
    /// So it cannot then be a subject.
    pub is_target_without: &'static [&'static str],
    /// It names something outside the game, so a word of the game is more likely meant: `new turn`.
    pub is_outside_the_game: bool,
    pub suggests: Suggests,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Takes {
    Name(Names),
    Choice(Vec<Text>),
    Number(Numbers),
    Flag,
    /// A flag that can also be denied.
    YesNo,
    /// A modifier, and how many times it applies.
    Tally,
    /// `+2` or `-1`.
    Adjustment,
    Date,
    /// Dice notation.
    Dice,
    /// One of the referee's own charts.
    Chart,
    /// A kind of thing.
    Kind,
    /// The numbers of entries, or ranges of them.
    Entries,
    /// One word, like a file or a key.
    Word,
    /// A name that is kept as text, whether or not a thing has it.
    Label,
    /// Everything up to the command's next keyword: a campaign, a topic.
    Title,
    /// A number or words, in a field that no rule set declares.
    Value,
    /// Why something was lost: a few words, with no name, number or denial among them.
    Cause,
    /// Free text. It begins once one of these parameters is given; or with none, at once.
    Text {
        follows: Vec<Text>,
    },
    /// Another whole command, which is kept beside the arguments.
    Command,
    /// Commands of the force that is named before them, each without its name.
    Steps,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Names {
    /// Any kind will do, if there are none.
    pub kinds: Vec<Kind>,
    /// A name that nothing has will do.
    pub or_new: bool,
    /// Words that stand for an untracked thing, like a rulebook's types.
    pub stand_ins: Vec<Text>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Numbers {
    /// How it is usually said: `range 6`, but `2 guns`.
    pub noun_first: bool,
    /// It is usually said alone: `fix 12`.
    pub has_no_noun: bool,
    pub fractions: bool,
    /// It is kept as it was written, since it may be negative, a third, `3+` or dice.
    pub as_written: bool,
    pub least: Option<Decimal>,
    pub most: Option<Decimal>,
}

/// What fills a parameter in a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WordRole {
    /// The subject of a sentence; or in a command, the first name that fits.
    Actor,
    /// The next name that fits, or its own keyword.
    Object,
    /// Only what follows one of its markers.
    Marked,
    /// The same, or the subject of a sentence.
    MarkedActor,
    /// One of a thing's fields. These have no order, so a word that fits two is refused.
    Field,
}

/// What a named thing is to a command, which decides who may read it when it is secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// The entry belongs to the side of the first of these.
    Acts,
    /// Its side reads what it could see.
    Target,
    /// Its side learns nothing, unless it is changed.
    Bystander,
    /// A side whose view is asked for. It may be a secret one.
    Viewpoint,
}

/// Whether a number or a word that stands without its noun is for a parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bare {
    /// Before any other that could take it.
    Usual,
    /// If no other could take it.
    Possible,
    /// The same, but it describes something untracked, so not once a name is given.
    IfUntracked,
    /// A number never is, and a word only if no thing has that name.
    Rare,
    /// A number alone, or with only its unit, may mean something else, and is refused.
    Never,
}

/// Whose a modifier is. Each has the key of the parameter that names its owner.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Tie {
    Nobody,
    /// It must not stand beside anyone else, unless it is bare and follows all the names of a command.
    Beside(Text),
    /// The same only if a preposition brings it in, since a rulebook does not say whose a flag is.
    Likely(Text),
    /// Others have modifiers with the same words, so it must follow its owner.
    After(Text),
}

impl Tie {
    pub fn owner(&self) -> Option<&Text> {
        match self {
            Self::Nobody => None,
            Self::Beside(owner) | Self::Likely(owner) | Self::After(owner) => Some(owner),
        }
    }
}

/// What Tab, or a form, offers for a word, a label or a title.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Suggests {
    Nothing,
    Files,
    AllCharts,
    Sets,
    SetsAndOwnCharts,
    Campaigns,
    Examples,
    Topics,
    Keys,
    ValuesOfKey,
    /// The towns on the map.
    Places,
    /// The armies on it.
    Forces,
}

impl Param {
    pub fn new(key: impl Into<Text>, takes: Takes) -> Self {
        let key = key.into();
        Self {
            noun: if key.contains('_') { key.replace('_', "-").into() } else { key.clone() },
            key,
            help: Text::default(),
            role: if matches!(takes, Takes::Name(_)) { WordRole::Actor } else { WordRole::Object },
            takes,
            required: false,
            default: None,
            many: false,
            markers: Vec::new(),
            stance: Stance::Acts,
            bare: Bare::Possible,
            is_seldom: false,
            counts_up: false,
            tie: Tie::Nobody,
            whole: None,
            group: None,
            is_only_for_commands: false,
            is_target_without: &[],
            is_outside_the_game: false,
            suggests: Suggests::Nothing,
        }
    }

    pub fn called(self, noun: impl Into<Text>) -> Self {
        Self { noun: noun.into(), ..self }
    }

    pub fn help(self, help: impl Into<Text>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Says what holds if it is left out.
    pub fn otherwise(self, default: impl Into<Text>) -> Self {
        Self { default: Some(default.into()), ..self }
    }

    pub fn taking(self, takes: Takes) -> Self {
        Self { takes, ..self }
    }

    /// Narrows a name to some kinds.
    pub fn of(mut self, kinds: Vec<Kind>) -> Self {
        if let Takes::Name(names) = &mut self.takes {
            names.kinds = kinds;
        }
        self
    }

    fn with_numbers(mut self, change: impl FnOnce(&mut Numbers)) -> Self {
        if let Takes::Number(numbers) = &mut self.takes {
            change(numbers);
        }
        self
    }

    /// A number that follows its noun: `range 6`.
    pub fn measure(self) -> Self {
        self.with_numbers(|numbers| numbers.noun_first = true)
    }

    pub fn alone(self) -> Self {
        self.with_numbers(|numbers| numbers.has_no_noun = true)
    }

    pub fn between(self, least: u32, most: u32) -> Self {
        self.with_numbers(|numbers| {
            (numbers.least, numbers.most) = (Some(least.into()), Some(most.into()))
        })
    }

    pub fn label(self) -> Self {
        self.taking(Takes::Label)
    }

    pub fn title(self) -> Self {
        self.taking(Takes::Title)
    }

    /// Free text, once one of these parameters has been given.
    pub fn text_after(self, keys: &[&'static str]) -> Self {
        self.taking(Takes::Text { follows: keys.iter().map(|&key| key.into()).collect() })
    }

    pub fn text(self) -> Self {
        self.text_after(&[])
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// Only what follows this word is for it: the `with` of `with ARMY`.
    pub fn after(mut self, word: impl Into<Text>) -> Self {
        self.markers.insert(0, word.into());
        Self {
            role: if self.is_actor() { WordRole::MarkedActor } else { WordRole::Marked },
            ..self
        }
    }

    /// More prepositions that may fill it.
    pub fn marked_by(mut self, words: &[&'static str]) -> Self {
        self.markers.extend(words.iter().map(|&word| Text::from(word)));
        self
    }

    /// It is never the subject of a sentence.
    pub fn object(self) -> Self {
        Self { role: if self.is_marked() { WordRole::Marked } else { WordRole::Object }, ..self }
    }

    pub fn actor(self) -> Self {
        Self {
            role: if self.is_marked() { WordRole::MarkedActor } else { WordRole::Actor },
            ..self
        }
    }

    pub fn target(self) -> Self {
        Self { stance: Stance::Target, ..self.object().marked_by(&BEFORE_A_TARGET) }
    }

    pub fn target_without(self, keys: &'static [&'static str]) -> Self {
        Self { is_target_without: keys, ..self }
    }

    pub fn outside_the_game(self) -> Self {
        Self { is_outside_the_game: true, ..self }
    }

    pub fn bystander(self) -> Self {
        Self { stance: Stance::Bystander, ..self.object() }
    }

    pub fn viewpoint(self) -> Self {
        Self { stance: Stance::Viewpoint, ..self.object() }
    }

    pub fn usual(self) -> Self {
        Self { bare: Bare::Usual, ..self }
    }

    pub fn untracked(self) -> Self {
        Self { bare: Bare::IfUntracked, ..self }
    }

    pub fn rare(self) -> Self {
        Self { bare: Bare::Rare, ..self }
    }

    pub fn seldom(self) -> Self {
        Self { is_seldom: true, ..self }
    }

    pub fn never_bare(self) -> Self {
        Self { bare: Bare::Never, ..self }
    }

    /// It describes the thing that another parameter names.
    pub fn beside(self, owner: &'static str) -> Self {
        Self { tie: Tie::Beside(owner.into()), ..self }
    }

    /// The same, and nothing but its place says whose it is.
    pub fn following(self, owner: impl Into<Text>) -> Self {
        Self { tie: Tie::After(owner.into()), ..self }
    }

    pub fn suggests(self, suggests: Suggests) -> Self {
        Self { suggests, ..self }
    }

    pub fn is_actor(&self) -> bool {
        matches!(self.role, WordRole::Actor | WordRole::MarkedActor)
    }

    /// Whether it is a number whose noun is another parameter, like the 2 of `loses 2 cavalry`.
    pub fn is_an_amount(&self) -> bool {
        self.bare == Bare::Usual && self.numbers().is_some_and(|numbers| numbers.has_no_noun)
    }

    /// Whether it is a number that follows its noun, like a range.
    pub fn is_a_measure(&self) -> bool {
        self.numbers().is_some_and(|numbers| numbers.noun_first)
    }

    pub fn is_marked(&self) -> bool {
        matches!(self.role, WordRole::Marked | WordRole::MarkedActor)
    }

    pub fn names(&self) -> Option<&Names> {
        if let Takes::Name(names) = &self.takes { Some(names) } else { None }
    }

    pub fn numbers(&self) -> Option<Numbers> {
        if let Takes::Number(numbers) = self.takes { Some(numbers) } else { None }
    }

    pub fn choices(&self) -> &[Text] {
        if let Takes::Choice(words) = &self.takes { words } else { &[] }
    }

    pub fn accepts(&self, kind: &Kind) -> bool {
        self.names().is_some_and(|names| names.kinds.is_empty() || names.kinds.contains(kind))
    }

    /// What stands before `=` where a value is given by name: `target="north"`.
    pub fn label_word(&self) -> String {
        self.key
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .trim_end_matches(':')
            .replace(['_', ' '], "-")
    }

    /// How it is typed: `range N`, `under WALL`.
    pub fn bare_usage(&self) -> String {
        /// More choices than this are not spelt out.
        const SPELT_OUT: usize = 6;
        let noun = &self.noun;
        let usage = match &self.takes {
            Takes::Choice(words) if (1..=SPELT_OUT).contains(&words.len()) => words.join("|"),
            Takes::Number(numbers) if numbers.has_no_noun => "N".into(),
            Takes::Number(numbers) if numbers.noun_first => format!("{noun} N"),
            Takes::Number(_) => format!("N {noun}"),
            Takes::Flag | Takes::YesNo | Takes::Tally => noun.to_string(),
            Takes::Adjustment => "+N".into(),
            Takes::Steps => "STEP [on DATE] [then STEP [on DATE]]…".into(),
            _ => noun.to_uppercase(),
        };
        let marker = self.markers.first().filter(|_| self.is_marked());
        let marker = marker.map_or(String::new(), |word| format!("{word} "));
        format!("{marker}{usage}{}", if self.many { "…" } else { "" })
    }
}
