//! Help, drawn from the command table and filled in from the tables in force.

use std::rc::Rc;

use itertools::Itertools;

use super::prelude::*;
use crate::base::matching;
use crate::base::speech::is_small;
use crate::base::text::{is_noun, join, keyword};
use crate::engine::Rules;
use crate::model::{Audience, Field};
use crate::referee::Verbs;

pub fn commands() -> Commands {
    vec![
        Command::work("help", "this list, or a topic", help)
            .about(
                "Alone, the commands. With a command, its rule, source and examples; with a rule \
                set, its commands; with a kind, its fields.",
            )
            .examples(&["help", "help breach", "help kriegspiel", "help regiment"])
            .always_available(),
    ]
}

arguments! {
    struct Help { topic: Option<String> => rest().suggests(Suggests::Topics) }
}

/// Subjects that are no one command's.
pub static TOPICS: &[(&str, &str)] = &[
    (
        "odds",
        "`odds COMMAND` shows the chances of every result of any command that throws, as things \
        stand and under your rulings, and changes nothing. `odds until COMMAND` repeats it \
        until it is settled, and shows the chance by each turn. Odds are exact, or else say \
        that they were sampled and how well.",
    ),
    (
        "force",
        "A command that breaks a rule of the game is refused with the reason. `force` in front \
        lets it through, and the journal says so. It also lets `export` replace a file, and \
        `import` replace a chart.",
    ),
    (
        "secret",
        "`secret` in front makes a command's entry secret, with anything it adds; so is any \
        later entry that names such a thing. Only a command that is itself `secret` shows them, \
        and `clear` wipes the screen. `tell` writes to one side, `reveal` ends a secret, and \
        `show`, `journal` and `export` take `for SIDE`. `next` says nothing of hidden things: \
        a * in the prompt reminds you of `secret due`. `screen private` shows all. This hides things from glances and \
        handouts: the journal file is not encrypted.",
    ),
    (
        "dice-notation",
        "3d6, d20, d%         sums; + - * / and brackets; division rounds down\n\
        4d6kh3  kl dh dl     keep or drop the highest or lowest: ~1~ was dropped\n\
        3d6!  d6!>=5         explode: 6! brought another die\n\
        3d6!!                explode, adding to the same die: 6!+2\n\
        2d6r1  2d6ro<3       reroll until it stops matching, or once: 1r\n\
        4d6min2  4d6max5     clamp each die\n\
        4d10<=3  8d6=6       count the dice that meet it: 2*\n\
        (2d6)>=8  2d6+1>=8   test the total: 1 or 0\n\
        dF  d66  dAv         Fudge dice; two d6 as digits; the average die\n\
        d{0,0,1,2}           any faces\n\
        (1d4)d6              throw for how many dice\n\
        min(d6,4)  max(…)    the least or greatest of several\n\
        round(d6/2)          or roundup, rounddown, as in a spreadsheet: / is exact\n\
        6x 3d6               repeat\n\
        2d6 for morale       a label for the journal\n\
        Unlike Roll20, > and < leave out the number itself: its 5d6>4 is 5d6>=4 here. Unlike \
        Foundry, x multiplies (its d6x is d6!), r rerolls until it stops matching (its r is ro, \
        its rr is r), and its 5d6cs>4 is 5d6>4. Unlike both, / rounds down, d66 has 36 results, \
        4d6d1 is written 4d6dl1, floor and ceil are rounddown and roundup (which go towards 0 \
        and away from it), and there are no {…} groups or d(…) sides.",
    ),
    (
        "charts",
        "`import FILE` takes your own charts from a spreadsheet's CSV, Markdown or Foundry VTT. \
        Then `roll CHART` throws on one, with your dice or the tool's, `odds roll CHART` weighs \
        it, and `chart CHART` prints it. `edit CHART` writes it out as TOML, where it can gain \
        named modifiers and lead on to another chart.",
    ),
    (
        "rulebooks",
        "A rulebook is a Markdown file of your own rules: prose, tables, and blocks like this.\n\
        \x20 ```rules\n\
        \x20 kind unit\n\
        \x20   hits: 0 to 15\n\
        \x20   out when hits = 15\n\
        \x20 rule shoot\n\
        \x20   target: unit\n\
        \x20   cover: no\n\
        \x20   score = if(cover, d3, d6)\n\
        \x20   target.hits += score\n\
        \x20   give score\n\
        \x20 ```\n\
        `import FILE` plays one, and `check FILE` finds its mistakes. Five come with Tableside: \
        muskets, ancients, skirmish, counters and chits. `rules muskets` plays one, and `edit \
        muskets` hands it over to be read and changed. docs/rulebooks.md has the whole language.",
    ),
];

const OVERVIEW: [(&str, &[&str]); 7] = [
    ("Dice", &["roll", "dice", "odds", "again", "why"]),
    ("Play", &["add", "set", "lose", "rename", "remove", "show", "next", "due", "date", "advance"]),
    ("Correct", &["undo", "redo", "rewind", "fix", "strike", "insert"]),
    ("Overrule", &["force", "rules", "rulings", "rule", "chart", "edit"]),
    ("Journal", &["note", "victory", "journal", "find", "history", "recap"]),
    ("Secrets", &["secret", "tell", "reveal", "screen", "handouts"]),
    (
        "Files",
        &[
            "campaigns",
            "open",
            "new",
            "import",
            "check",
            "export",
            "recover",
            "save",
            "clear",
            "quit",
        ],
    ),
];

pub fn help_topics(verbs: &Verbs, rules: &Rules) -> Vec<String> {
    let commands = verbs.all().map(|(_, form)| form.verb.as_ref());
    let of_sets =
        rules.sets().flat_map(|set| set.topics.iter().map(|(name, _)| name).chain([&set.name]));
    let others = TOPICS.iter().map(|(name, _)| *name).chain(rules.kinds().map(|kind| kind.word()));
    let all = commands.chain(of_sets.map(AsRef::as_ref)).chain(others).chain(["kinds"]);
    all.sorted().dedup().map(Into::into).collect()
}

fn help(referee: &mut Referee, call: &Call, Help { topic }: Help) -> Result<Answer> {
    let (game, verbs) = (&referee.game(Audience::Public), &*referee.verbs);
    let Some(typed) = topic else { return Ok(Answer::new(overview(game))) };
    let word =
        keyword(typed.split_whitespace().min_by_key(|word| is_small(word)).unwrap_or_default());
    let names = help_topics(verbs, game.rules);
    let exact = names.iter().find(|name| **name == word);
    let name = match exact.or(names.iter().find(|name| is_noun(&word, name))) {
        Some(name) => name.as_str(),
        None if word.contains(':') => {
            return command(&word, &call.set, verbs, game).map(Answer::new);
        }
        None => matching::find(&word, names.iter().map(|name| (name, name)))
            .or_error("help topic", &typed)
            .map_err(|fault| fault.or_hint("`help` lists the commands"))?,
    };
    // `house` is both a command and a kind, so every meaning is given.
    let mut report = Report::default();
    if verbs.all().any(|(_, form)| form.verb == name) {
        report.append(command(name, &call.set, verbs, game)?);
    }
    game.rules.set(name).into_iter().for_each(|set| report.append(rule_set(set)));
    for (_, text) in TOPICS.iter().filter(|(own, _)| *own == name) {
        report.heading(name);
        report.line(*text);
    }
    for set in game.rules.sets() {
        for (_, text) in set.topics.iter().filter(|(own, _)| own == name) {
            report.heading(format!("{name} ({})", set.name));
            report.line(game.fill(set, text)?);
        }
    }
    let kind =
        game.kinds_in_play().into_iter().chain(game.rules.kinds()).find(|it| it.word() == name);
    if let Some(kind) = kind.filter(|kind| game.made_by(kind).is_none() || report.blocks.is_empty())
    {
        report.heading(format!("The fields of: {kind}"));
        report.table(field_grid(&game.fields_in_play(kind)));
    }
    if name == "kinds" {
        report.line(format!("`add` takes {}.", list(game.kinds_in_play(), "or")));
        report.push(Tone::Faint, "Each of the other `rules` has kinds of its own.");
    }
    Ok(Answer::new(report))
}

fn overview(game: &Game) -> Report {
    let mut report =
        Report::of(Tone::Lead, "[secret] [force] [odds [until]] VERB ARGUMENTS… [= YOUR DICE]");
    let mut grid = Grid::default();
    for set in game.rules.sets() {
        let verbs =
            set.commands.iter().map(|command| &command.form.verb).filter(|it| *it != "next");
        let mark = if game.is_active(&set.name) { "*" } else { "" };
        grid.row([format!("{}{mark}", set.name), join(verbs, " ")]);
    }
    OVERVIEW.iter().for_each(|(group, verbs)| grid.row([group.to_string(), verbs.join(" ")]));
    report.table(grid);
    report.line("Try: `2d6+3`, `ladder = 5`, `odds until breach 2 guns`");
    report.push(
        Tone::Faint,
        "`help` takes any word above, or: kinds, charts, rulebooks, dice-notation. * is active.",
    );
    report
}

fn command(word: &str, preferred: &Rc<RuleSet>, verbs: &Verbs, game: &Game) -> Result<Report> {
    let found = verbs.find(word, preferred)?;
    let (set, form) = (&found.set, &found.command.form);
    let owners = game.rules.sets().filter(|other| other.command(&form.verb).is_some());
    let owners = owners.map(|other| &other.name).collect_vec();
    let mut report = Report::of(Tone::Lead, form.usage());
    report.line(game.fill(set, &form.about)?);
    if found.is_of_a_set && !set.credit.is_empty() {
        report.push(Tone::Faint, format!("Source: {}", set.credit));
    }
    if found.is_of_a_set && owners.first() != Some(&&set.name) && !game.is_active(&set.name) {
        report.line(format!("  > rules {}", set.name));
    }
    form.examples.iter().for_each(|example| report.line(format!("  > {example}")));
    let others = owners.iter().filter(|other| !found.is_of_a_set || ***other != set.name);
    let others = list(others.map(|other| format!("`help {other}:{}`", form.verb)), "and");
    if !others.is_empty() {
        report.push(Tone::Faint, format!("See also {others}."));
    }
    Ok(report)
}

fn rule_set(set: &RuleSet) -> Report {
    let mut report = Report::of(Tone::Lead, format!("{}: {}", set.name, set.title));
    if !set.credit.is_empty() {
        report.push(Tone::Faint, format!("Source: {}", set.credit));
    }
    let mut grid = Grid::default();
    // Two to a line where there are too many for a screen.
    let commands = Vec::from_iter(set.commands.iter());
    for pair in commands.chunks(if commands.len() > 18 { 2 } else { 1 }) {
        grid.row(pair.iter().flat_map(|command| [&command.form.verb, &command.form.summary]));
    }
    report.table(grid);
    if !set.topics.is_empty() {
        let topics = join(set.topics.iter().map(|(name, _)| name), ", ");
        report.line(format!("More under `help`: {topics}."));
    }
    report
}

pub fn field_grid(fields: &[Field]) -> Grid {
    let mut grid = Grid::default();
    for field in fields {
        let colon = if field.choices().is_empty() { "" } else { ": " };
        grid.row([field.word(), format!("{}{colon}{}", field.help, list(field.choices(), "or"))]);
    }
    grid
}
