//! Taking in a file. All that is in it is used, named as left out, or refused.

mod charts;
mod orders;
mod roads;
mod roster;

use std::path::Path;
use std::rc::Rc;

use super::prelude::*;
use crate::base::encoding::{self, Unread};
use crate::base::files;
use crate::base::name::quote;
use crate::base::text::join;
use crate::engine::charts::Chart;
use crate::engine::command::{Arguments, Results, Rule};
use crate::engine::kinds::Side;
use crate::engine::story::Role;
use crate::formats::import::{self, Contents, Remark, Sorted, Told};
use crate::model::Readers;
use crate::rulebook::is_book;
use charts::Asked;

pub const VERB: &str = "import";

pub fn commands() -> Commands {
    vec![
        Command::new(VERB, "take in charts, a roster, roads, orders or a book", import)
            .about(
                "Takes in charts, rosters and roads from a workbook (xlsx, xls, ods), CSV or \
                Markdown; charts from Foundry VTT, or pasted from a PDF; army lists; and rulebooks. \
                Its answer says how each column was read and what was left out, and `check FILE` \
                says the same without taking anything. A sheet's headings decide what it is, unless \
                `as KIND` says. A bad cell is refused with its row, and of many charts the good ones \
                are taken. `force import` accepts gaps and overlaps, replaces a chart of the same \
                name, and adds a roster again. With `for SIDE`, it is a text file of that player's \
                orders, like `Rex: march to Cork then besiege Cork`, which are taken whole or not at \
                all. One `undo` takes it all back.",
            )
            .examples(&["import weather.csv", "roll weather = 21"])
            .has_odds(false)
            .without_steps()
            .into(),
    ]
}

arguments! {
    pub struct Import {
        /// the file to take in
        file: String => suggests(Suggests::Files),
        /// what to call the chart or the book; or the kind that a roster's rows are
        name: Option<String> => after("as").otherwise("as the file is called"),
        /// what is thrown on a chart
        dice: Option<String> => after("dice"),
        /// the code page of a file that is not Unicode
        encoding: Option<String> => after("encoding"),
        /// no dice in the results are thrown
        plain: bool,
        /// the one sheet of a workbook to take
        sheet: Option<String> => after("sheet"),
        /// the side whose orders the file has
        side: Option<Id> [Side] => after("for").marked_by(&["from"]),
    }
}

results! {
    #[derive(Default)]
    struct Imported {
        added: Option<usize>,
        charts: Option<Vec<String>>,
        refused: Option<Vec<String>>,
        left_out: Option<Vec<String>>,
        book: Option<String>,
    }
}

/// What has come of a file so far.
#[derive(Default)]
struct Receipt {
    added: Option<usize>,
    charts: Vec<Id>,
    refused: Vec<Error>,
    remarks: Vec<Remark>,
}

/// What a file turns out to be.
pub enum File {
    Tables(Contents),
    Toml(String),
    Book(String),
}

pub fn read(args: &Import) -> Result<File> {
    let path = files::path(&args.file);
    let in_file = |fault: Error| fault.at(path.display());
    let bytes = files::read_bytes(&path)?;
    if let Some(contents) = Contents::unpack(&bytes, args.sheet.as_deref()).map_err(in_file)? {
        return Ok(File::Tables(contents));
    }
    let text = decode(&bytes, args).map_err(in_file)?;
    Ok(match files::extension(&path).as_str() {
        "toml" => File::Toml(text),
        _ if is_book(&text) => File::Book(text),
        extension => File::Tables(Contents::of_text(&text, extension).map_err(in_file)?),
    })
}

fn decode(bytes: &[u8], args: &Import) -> Result<String> {
    let decoded = match &args.encoding {
        _ if bytes.starts_with(b"%PDF") => {
            return Err(
                error!("it is a PDF").hint("copy its table, and paste that into a text file")
            );
        }
        Some(name) => encoding::decode_as(bytes, encoding::named(name)?),
        None => encoding::decode(bytes),
    };
    decoded.map_err(|unread| match unread {
        Unread::NotText => error!("it is not text, a workbook or an army list")
            .hint("in a spreadsheet, use Save As, CSV UTF-8; for UTF-16 with no mark, add `encoding utf-16`"),
        Unread::OtherEncoding(number, line) => {
            let fault = error!("its encoding is not {}. As Windows-1252, line {number} reads: {line}", args.encoding.as_deref().unwrap_or("UTF-8"));
            let fault = fault.hint("if that is right, add `encoding 1252`; others are 1250, 1251 and mac; or save it as UTF-8");
            Error { suggestion: args.side.is_none().then(|| again_in_1252(args).into()), ..fault }
        }
    })
}

fn again_in_1252(Import { file, name, dice, plain, .. }: &Import) -> String {
    let given = [("as", name), ("dice", dice)].into_iter();
    let given =
        given.filter_map(|(word, value)| Some(format!(" {word} {}", quote(value.as_ref()?))));
    format!(
        "import {}{}{} encoding 1252",
        quote(file),
        join(given, ""),
        if *plain { " plain" } else { "" }
    )
}

/// `check` of a file that is no rulebook: the same work, on a draft that is then dropped.
pub fn rehearsal() -> Rule {
    rehearsal_of(Rc::new(|play, args| {
        import(play, Import::from_args(args, &play.game)?).map(Imported::into_values)
    }))
}

pub fn rehearsal_of(rule: Rule) -> Rule {
    Rc::new(move |play, args| {
        let results = rule(play, args)?;
        if let Some(lead) = play.story.lines.iter_mut().find(|line| line.role == Role::Lead) {
            lead.cells.insert(0, "Nothing is changed. `import` would answer:".into());
        }
        play.outcome.only_shows = true;
        Ok(results)
    })
}

fn import(play: &mut Play, args: Import) -> Result<Imported> {
    if args.side.is_some() {
        return Err(
            error!("orders cannot be imported as a correction").hint("give them with `order`")
        );
    }
    play.outcome.weight = Weight::Clerical;
    let path = files::path(&args.file);
    let dice = args.dice.as_deref().map(str::parse).transpose()?;
    let asked =
        Asked { name: args.name.as_deref(), stem: files::stem(&path), dice, plain: args.plain };
    let mut receipt = Receipt::default();
    match read(&args)? {
        File::Book(text) => {
            let book = Some(super::books::import(play, &path, &text, asked.name)?);
            return Ok(Imported { book, ..Imported::default() });
        }
        File::Toml(text) => take_toml(play, &text, &path, &asked, &mut receipt)?,
        File::Tables(contents) => {
            let has_no_sheets = contents.tables.iter().any(|table| !table.is_in_a_workbook());
            if args.sheet.is_some() && has_no_sheets {
                return Err(error!("it has no sheets")
                    .hint("leave out `sheet`")
                    .at(path.display()));
            }
            take(play, &contents, asked, &mut receipt).map_err(|fault| fault.at(path.display()))?;
        }
    }
    receipt.tell(play)
}

fn take_toml(
    play: &mut Play,
    text: &str,
    path: &Path,
    asked: &Asked,
    receipt: &mut Receipt,
) -> Result<()> {
    if asked.dice.is_some() {
        return Err(error!("a TOML chart names its own dice").hint("change `dice` in the file"));
    }
    charts::take_one(play, Chart::from_toml(text, path)?.into(), None, asked, receipt)
}

fn take(
    play: &mut Play,
    contents: &Contents,
    mut asked: Asked,
    receipt: &mut Receipt,
) -> Result<()> {
    receipt.remarks.clone_from(&contents.remarks);
    let told = Told { word: asked.name, has_dice: asked.dice.is_some() };
    let Sorted { roads, rosters, charts, mut others, has_used_the_word } =
        contents.sorted(&told, &play.game)?;
    asked.name.take_if(|_| has_used_the_word);
    match (&charts[..], contents.tables.len()) {
        (_, 0) => {
            return Err(receipt.nothing_taken(error!("there is no table in it").hint(
                "for a player's orders, add `for SIDE`; `help import` says what can be read",
            )));
        }
        ([(only, title)], 1) => {
            let taken = only
                .chart(asked.dice.as_ref())
                .and_then(|found| charts::take_one(play, found, title.as_deref(), &asked, receipt));
            return taken.map_err(|fault| receipt.nothing_taken(fault));
        }
        ([], 1) if let Some((_, fault)) = others.pop() => return Err(fault),
        ([], _) if let Some(word) = asked.name => {
            return Err(error!("it has no chart to be called {word}, and no kind is called that")
                .hint("leave out `as`; `help kinds` lists the kinds"));
        }
        _ => {}
    }
    // Roads come first, so that a roster's armies find their towns.
    if !roads.is_empty() {
        receipt.added = Some(roads::lay(play, &roads, rosters.is_empty())?);
        receipt.remarks.extend(roads.into_iter().flat_map(|(_, roads)| roads.remarks));
    }
    if !rosters.is_empty() {
        let things = import::add_rosters(&rosters, play)?;
        receipt.remarks.retain(|remark| !things.supersedes(remark));
        receipt.remarks.extend(roster::describe(play, &things));
        *receipt.added.get_or_insert(0) += things.ids.len();
        receipt.remarks.extend(things.remarks);
    }
    charts::take_many(play, charts, &asked, receipt)?;
    let titled = |(title, fault): (Option<String>, Error)| {
        fault.at(title.as_deref().unwrap_or("a table with no title"))
    };
    receipt.refused.extend(others.into_iter().map(titled));
    if receipt.charts.is_empty() && receipt.added.is_none() {
        let hint = receipt.refused.iter().find_map(|fault| fault.hint.clone());
        return Err(Error {
            hint,
            ..error!("none of its tables could be taken\n{}", join(&receipt.refused, "\n"))
        });
    }
    Ok(())
}

impl Receipt {
    /// What was left out may be why: a hidden row leaves a gap in a chart.
    fn nothing_taken(&self, fault: Error) -> Error {
        let lines = [fault.message.clone()].into_iter().chain(import::omissions(&self.remarks));
        Error { message: join(lines, "\n"), ..fault }
    }

    /// What was left out is for the screen alone, since a row may have been hidden from the players.
    fn tell(self, play: &mut Play) -> Result<Imported> {
        if self.added.is_none() {
            lead!(play, "Imported {}.", count(self.charts.len(), "chart"));
        }
        let left_out = import::omissions(&self.remarks);
        let remarks = || import::notes(&self.remarks).chain(&left_out);
        remarks().for_each(|remark| tip!(play, "{remark}"));
        // The screen will be told nothing, so the receipt waits behind `secret why`.
        if play.game.added().any(|thing| !play.game.readers(thing.id).is_everyone()) {
            play.only_for(Readers::REFEREE, |play| {
                remarks().for_each(|remark| why!(play, "{remark}"));
                Ok(())
            })?;
        }
        let has_charts = !self.charts.is_empty() || !self.refused.is_empty();
        let names = charts::report(play, &self);
        Ok(Imported {
            added: self.added,
            charts: has_charts.then_some(names),
            refused: has_charts.then(|| self.refused.iter().map(Error::to_string).collect()),
            left_out: Some(left_out),
            book: None,
        })
    }
}
