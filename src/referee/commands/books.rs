//! Taking in a rulebook, checking one, and handing one over to be changed.

use std::path::Path;
use std::rc::Rc;

use serde_json::{Map, Value};

use super::import::{self, File, Import};
use super::prelude::*;
use crate::base::text::stopped;
use crate::base::{files, interrupt};
use crate::engine::Rules;
use crate::engine::command::Rule;
use crate::referee::books::{check_name, name_of, with_text};
use crate::referee::correct::table;
use crate::rulebook::{Book, Example, SHIPPED};

/// Commands that are neither rules nor views, and yet reach nothing outside the table.
const HARMLESS: [&str; 4] = ["undo", "redo", "due", "again"];

pub fn commands() -> Commands {
    vec![
        Command::work("check", "try a file without taking it in", check)
            .about(
                "Checks a rulebook, by its file or its name, and runs its examples. Every mistake is \
                shown, with its line and a way out. For any other file it gives the answer that \
                `import` would, and takes the same words. It changes nothing.",
            )
            .gives("for a rulebook `examples`, how many ran; otherwise the same as `import`")
            .examples(&["check muskets"])
            .retyping("file", Takes::Title),
    ]
}

fn shipped(name: &str) -> Option<&'static str> {
    SHIPPED.iter().find(|(own, _)| *own == name).map(|(_, text)| *text)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// `import` of a file that has `rules` blocks. Gives the book's name.
pub fn import(play: &mut Play, path: &Path, text: &str, name: Option<&str>) -> Result<String> {
    let (name, rules) = (name_of(name.unwrap_or(&files::stem(path))), play.game.rules);
    check_name(&name, rules)?;
    let book = Book::read(&name, &file_name(path), text, rules)?;
    if let Some(file) = rules.book_files().find(|it| it.is_own && it.name == name) {
        return Err(error!(
            "{} is the book {name} already, and comes before any import",
            file.path.display()
        )
        .hint("edit that file, or move it away; or end the line with `as NAME`"));
    }
    if rules.set(&name).is_some() && !play.force {
        return Err(error!("there is a book called {name} already")
            .hint("put `force` first to replace it, or end the line with `as NAME`"));
    }
    take_in(play, &book);
    if rules.set(&name).is_some() {
        let (before, rules) = (play.game.before(), with_text(rules, &name, text));
        let mut after = before.clone();
        after.rules = &rules;
        for line in table::after_an_edit(&before, &after).plain().lines() {
            tip!(play, "{line}");
        }
    }
    Ok(name)
}

/// `rules NAME` for a book that comes with the tool and is not yet in the campaign.
pub fn take_shipped(play: &mut Play, word: &str) -> Result<Option<String>> {
    let (name, rules) = (name_of(word), play.game.rules);
    let Some(text) = shipped(&name).filter(|_| rules.set(&name).is_none()) else { return Ok(None) };
    take_in(play, &*Book::read(&name, &format!("{name}.md"), text, rules)?);
    Ok(Some(name))
}

fn take_in(play: &mut Play, book: &Book) {
    book.install(&mut play.game);
    lead!(play, "Playing {}: {}", book.name, stopped(book.title()));
    for heading in book.html_tables() {
        let under = if heading.is_empty() { "" } else { " under " };
        alert!(play, "Left out, as written in HTML: a table{under}{heading}.");
    }
    for warning in book.warnings() {
        tip!(play, "{warning}");
    }
    let kinds = list(book.kind_words().map(|kind| format!("`add {kind} NAME`")), "or");
    let kinds = (!kinds.is_empty()).then(|| format!("{kinds} tracks something, and "));
    tip!(play, "{}`help {}` lists its rules.", kinds, book.name);
    hidden_verbs(book).for_each(|note| tip!(play, "{note}"));
    play.outcome.weight = Weight::Clerical;
}

/// A note on each rule that is named like a command of Tableside's own.
fn hidden_verbs(book: &Book) -> impl Iterator<Item = String> {
    let own = super::all();
    let is_hidden = move |verb: &&str| {
        own.iter()
            .map(|own| &own.signature)
            .any(|own| own.verb == *verb && !own.yields_to_books && !own.is_a_correction)
            || ["odds", "force", "secret", "a", "an", "the"].contains(verb)
    };
    book.verbs().filter(is_hidden).map(|verb| {
        format!(
            "`{verb}` is one of Tableside's own words: for the book's, type `{}:{verb}`.",
            book.name
        )
    })
}

/// The file's name and the text that `edit` writes, if a word is a book's name.
pub fn to_edit(referee: &Referee, word: &str) -> Result<Option<(String, String)>> {
    let name = name_of(word);
    let in_play = referee.shelf.source(&name).map(|(_, text)| text).transpose()?;
    Ok(in_play.or(shipped(&name)).map(|text| (format!("{name}.md"), text.into())))
}

fn check(referee: &mut Referee, call: &Call, args: Import) -> Result<Answer> {
    if let Some(orders) = referee.orders_imported(call)?
        && let Action::Rule(rule) = &orders.action
    {
        return referee.play(&orders, &import::rehearsal_of(rule.clone()), None);
    }
    let (path, word) = (files::path(&args.file), name_of(&args.file));
    let (name, file, text) = match (referee.shelf.source(&word), shipped(&word)) {
        _ if !path.is_file()
            && let Some(text) = referee.edits.waiting_text(&word) =>
        {
            (word.clone(), format!("tables/{word}.md"), text.to_owned())
        }
        (Some((file, text)), _) if !path.is_file() => (word, file.to_owned(), text?.to_owned()),
        (None, Some(text)) if !path.is_file() => {
            (word.clone(), format!("{word}.md"), text.to_owned())
        }
        _ => match import::read(&args)? {
            File::Book(text) => (name_of(&files::stem(&path)), file_name(&path), text),
            _ => return referee.play(call, &import::rehearsal(), None),
        },
    };
    let name = if check_name(&name, &referee.rules).is_ok() { name } else { "book".into() };
    let book = Book::read(&name, &file, &text, &referee.rules)?;
    let examples = book.run_examples(|| Trial::of(&book, referee))?;
    let ran = match examples {
        0 => "It has no examples to run.".into(),
        1 => "Its example comes out as written.".into(),
        _ => format!("Its {examples} examples come out as written."),
    };
    let mut answer = Answer::says(format!("{file} has no mistakes. {ran}"));
    for warning in book.warnings().chain(hidden_verbs(&book)) {
        answer.report.line(warning);
    }
    Ok(answer.with("examples", examples))
}

/// A scratch table with one book on it.
struct Trial(Referee);

impl Trial {
    fn of(book: &Rc<Book>, referee: &Referee) -> Result<Self> {
        let (mut table, book) = (referee.scratch_copy(), book.clone());
        // An example that leaves its dice to the tool must still come out the same each time.
        table.seed = 0;
        let install: Rule = Rc::new(move |play, _| {
            take_in(play, &book);
            Ok(Values::default())
        });
        let call =
            Call::of(Invocation::bare(Rules::NONE, "rules"), "rules", &table.verbs, &table.rules)?;
        table.play(&call, &install, None)?;
        Ok(Self(table))
    }
}

impl Example for Trial {
    fn answer(&mut self, line: &str) -> Result<Map<String, Value>> {
        interrupt::check()?;
        let invocation = self.0.read(line)?.invocation;
        let Call { action, signature, is_of_a_set, .. } =
            Call::of(invocation, line, &self.0.verbs, &self.0.rules)?;
        let stays_at_the_table = match action {
            Action::Rule(_) => {
                is_of_a_set || signature.params.iter().all(|it| it.suggests != Suggests::Files)
            }
            Action::Look(_) => true,
            _ => HARMLESS.contains(&&*signature.verb),
        };
        if !stays_at_the_table {
            return Err(error!("an example cannot use `{}`", signature.verb)
                .hint("it may only play the game"));
        }
        Ok(self.0.answer(line)?.result)
    }
}
