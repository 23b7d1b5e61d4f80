//! Help, drawn from the command table and filled in from the tables in force.

use itertools::Itertools;

use super::prelude::*;
use crate::base::matching;
use crate::base::text::{is_noun, join, keyword};
use crate::engine::Rules;
use crate::engine::command::Signature;
use crate::model::{Audience, Field};
use crate::referee::Verbs;
use crate::rulebook::SHIPPED;

pub fn commands() -> Commands {
    vec![
        Command::work("help", "this list, or a topic", help)
            .about(
                "Alone, the commands. With a command, its rule, source and examples, or with \
                `arguments` after it, what each of those is. With a rule set, its commands; with \
                a kind, its fields.",
            )
            .examples(&[
                "help",
                "help breach",
                "help breach arguments",
                "help kriegspiel",
                "help regiment",
            ])
            .only_shows()
            .always_available(),
    ]
}

arguments! {
    struct Help {
        /// a command, a rule set, a kind or a subject
        topic: Option<String> => title().suggests(Suggests::Topics).otherwise("the commands in play"),
    }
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
        "needs",
        "`needs COMMAND` says what the command's first throw is for, the score that it needs and \
        the modifiers that went into that. It changes nothing.",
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
        `import FILE` plays one, and `check FILE` finds its mistakes. Six come with Tableside: \
        muskets, ancients, skirmish, counters, chits and marches. `rules muskets` plays one, and \
        `edit muskets` hands it over to be read and changed. docs/rulebooks.md has recipes, and \
        docs/rulebook-reference.md the whole language.",
    ),
];

const OVERVIEW: [(&str, &[&str]); 9] = [
    ("Dice", &["roll", "dice", "odds", "needs", "again", "why"]),
    ("Units", &["add", "set", "lose", "gain", "rename", "remove", "show"]),
    ("Time", &["next", "due", "date", "advance"]),
    ("Correct", &["undo", "redo", "rewind", "fix", "strike", "insert"]),
    ("Overrule", &["force", "rules", "rulings", "rule", "chart", "edit"]),
    ("Journal", &["note", "victory", "journal", "find", "history", "recap"]),
    ("Secrets", &["secret", "tell", "reveal", "screen", "handouts", "report"]),
    ("Phones", &["serve", "seat", "seats", "admit", "trust", "proposals", "accept"]),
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
    let commands = verbs.all(rules).map(|(_, signature)| signature.verb.as_ref());
    let of_sets =
        rules.sets().flat_map(|set| set.topics.iter().map(|(name, _)| name).chain([&set.name]));
    let others = TOPICS.iter().map(|(name, _)| *name).chain(rules.kinds().map(|kind| kind.word()));
    let all = commands.chain(of_sets.map(AsRef::as_ref)).chain(others).chain(["kinds"]);
    all.sorted().dedup().map(Into::into).collect()
}

fn help(referee: &mut Referee, _: &Call, Help { topic }: Help) -> Result<Answer> {
    let (game, verbs) = (&referee.game(Audience::Public), &*referee.verbs);
    let Some(typed) = topic else { return Ok(Answer::new(overview(game))) };
    let word = keyword(&typed);
    if let Some(verb) = word.strip_suffix("-arguments") {
        return arguments(verb, verbs, game).map(Answer::new);
    }
    let names = help_topics(verbs, game.rules);
    let exact = names.iter().find(|name| **name == word);
    let name = match exact.or(names.iter().find(|name| is_noun(&word, name))) {
        Some(name) => name.as_str(),
        None if word.contains(':') => {
            return command(&word, verbs, game).map(Answer::new);
        }
        None => matching::find(&word, names.iter().map(|name| (name, name)))
            .or_error("help topic", &typed)
            .map_err(|fault| fault.or_hint("`help` lists the commands"))?,
    };
    // `house` is both a command and a kind, so every meaning is given.
    let mut report = Report::default();
    if verbs.all(game.rules).any(|(_, signature)| signature.verb == name) {
        report.append(command(name, verbs, game)?);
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
        game.usual_kinds().into_iter().chain(game.rules.kinds()).find(|it| it.word() == name);
    if let Some(kind) = kind.filter(|kind| game.made_by(kind).is_none() || report.blocks.is_empty())
    {
        report.heading(format!("The fields of: {kind}"));
        report.table(field_grid(&game.usual_fields(kind)));
    }
    if name == "kinds" {
        report.line(format!("`add` takes {}.", list(game.usual_kinds(), "or")));
        report.push(Tone::Faint, "Each of the other `rules` has kinds of its own.");
    }
    Ok(Answer::new(report))
}

/// The verbs of the game that is being played, and then those of every game.
fn overview(game: &Game) -> Report {
    let mut report = Report::default();
    if game.has_picked_rules() {
        let mut sets = game.chosen_sets().into_iter().filter(|set| !set.commands.is_empty());
        if let Some(set) = sets.next() {
            report.push(Tone::Lead, format!("{}: {}", set.name, set.title));
            report.table(verb_grid(set));
        }
        for other in sets {
            report.line(format!("Also in play: {}, whose verbs `help {0}` lists.", other.name));
        }
    } else {
        report.push(Tone::Lead, "Choose a game with `rules NAME`, or your own with `import FILE`.");
        let mut games = Grid::default();
        game.rules.sets().for_each(|set| games.row([&set.name, &set.title]));
        games.row(["rulebooks".into(), list(SHIPPED.iter().map(|(name, _)| name), "or")]);
        report.table(games);
        report.line("`campaigns` lists examples that are ready to play. Until you choose, every built-in verb works: try `2d6+3`, `ladder = 5` or `odds until breach 2 guns`.");
    }
    let mut grid = Grid::default();
    OVERVIEW.iter().for_each(|(group, verbs)| grid.row([group.to_string(), verbs.join(" ")]));
    report.table(grid);
    report.push(
        Tone::Faint,
        "`help` takes any word above, or: kinds, charts, rulebooks, dice-notation.",
    );
    report
}

/// Two to a line where there are too many for a screen.
fn verb_grid(set: &RuleSet) -> Grid {
    let mut grid = Grid::default();
    for pair in set.commands.chunks(if set.commands.len() > 12 { 2 } else { 1 }) {
        grid.row(
            pair.iter().flat_map(|command| [&command.signature.verb, &command.signature.summary]),
        );
    }
    grid
}

/// The command that `VERB` or `SET:VERB` means, in play or not, with any set whose own it is.
fn find<'a>(
    word: &str,
    verbs: &'a Verbs,
    game: &Game<'a>,
) -> Result<(Option<&'a RuleSet>, &'a Signature)> {
    let (chosen, verb) = match word.split_once(':') {
        Some((set, verb)) => (Some(&**game.rules.find_set(set)?), verb),
        None => (None, word),
    };
    let of_set = |set: &'a RuleSet| Some((Some(set), &*set.command(verb)?.signature));
    let own = || verbs.called(verb).map(|command| (None, &*command.signature));
    let in_play = game.sets_in_play().into_iter().map(|set| &**set);
    let found = match chosen {
        Some(set) => of_set(set).or_else(own),
        None => own().or_else(|| in_play.chain(game.rules.sets()).find_map(of_set)),
    };
    found.ok_or_else(|| error!("no command called {word}").hint("`help` lists the commands"))
}

/// What each of a command's arguments is.
pub fn param_grid(signature: &Signature) -> Grid {
    let mut grid = Grid::default();
    for param in
        signature.params.iter().filter(|param| !param.help.is_empty() && param.group.is_none())
    {
        let is_spelt_out = param.choices().is_empty() || param.bare_usage().contains('|');
        let choices =
            if is_spelt_out { String::new() } else { format!(": {}", list(param.choices(), "or")) };
        let default =
            param.default.as_ref().map_or(String::new(), |default| format!("; if not, {default}"));
        grid.row([param.bare_usage(), format!("{}{choices}{default}", param.help)]);
    }
    grid
}

fn arguments(word: &str, verbs: &Verbs, game: &Game) -> Result<Report> {
    let (_, signature) = find(word, verbs, game)?;
    let mut report = Report::of(Tone::Lead, signature.usage());
    report.table(param_grid(signature));
    Ok(report)
}

fn command(word: &str, verbs: &Verbs, game: &Game) -> Result<Report> {
    let (set, signature) = find(word, verbs, game)?;
    let mut report = Report::of(Tone::Lead, signature.usage());
    report.line(game.fill(set.unwrap_or(game.active()), &signature.about)?);
    if let Some(set) = set {
        if !set.credit.is_empty() {
            report.push(Tone::Faint, format!("Source: {}", set.credit));
        }
        let mut in_play = game.sets_in_play().into_iter();
        if in_play
            .find(|other| other.command(&signature.verb).is_some())
            .is_none_or(|first| first.name != set.name)
        {
            report.line(format!("  > rules {}", set.name));
        }
    }
    signature.examples.iter().for_each(|example| report.line(format!("  > {example}")));
    let is_another = |other: &&RuleSet| {
        other.command(&signature.verb).is_some() && set.is_none_or(|set| set.name != other.name)
    };
    let of_others = game.rules.sets().filter(is_another);
    let of_others = of_others.map(|other| format!("`help {}:{}`", other.name, signature.verb));
    let has_arguments = signature.params.iter().any(|param| !param.help.is_empty());
    let own = has_arguments.then(|| format!("`help {word} arguments`"));
    let others = list(own.into_iter().chain(of_others), "and");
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
    report.table(verb_grid(set));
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
