//! Printing a table or a chart, and writing one out to be edited.

use itertools::Itertools;

use super::prelude::*;
use crate::base::files;
use crate::base::matching;
use crate::base::text::{fold, join};
use crate::engine::charts;
use crate::model::Rulings;
use crate::referee::folder::chart_file_name;

pub fn commands() -> Commands {
    vec![
        Command::look("chart", "print a table or chart", chart)
            .about(
                "Prints a built-in table with house rules applied, or one of your own charts. \
                Alone, it lists them.",
            )
            .gives("`header` and `rows`; for the list, `charts`")
            .examples(&["chart", "chart response", "chart kriegspiel:breach"]),
        Command::work("edit", "write out a table to edit", edit)
            .about(
                "Writes a commented copy of a rule set's numbers, or one of your charts, as TOML, \
                or a rulebook as it is, in the campaign's tables/ folder, or with `everywhere` in the one for all \
                campaigns. An edit counts when it is saved, and the next command says what it changes. \
                But one to a book that would bring something back, put it out or move the clock \
                waits for `edit BOOK accept`. If a chart has a rule set's \
                name, `rules` picks the set.",
            )
            .gives("`file`")
            .examples(&["new Flanders", "edit charge"]),
    ]
}

arguments! {
    struct WhichChart {
        /// the one to print
        chart: Option<String> => title().suggests(Suggests::AllCharts).otherwise("it lists them"),
    }
    struct ToEdit {
        /// a rule set, a rulebook or a chart
        table: String => suggests(Suggests::SetsAndOwnCharts),
        /// the set is meant, and not a chart of its name
        rules: bool,
        /// it is for all campaigns
        everywhere: bool,
        /// it agrees to an edit of a book that is waiting
        accept: bool,
    }
}

fn chart(view: &View, given_to: &RuleSet, WhichChart { chart }: WhichChart) -> Result<Answer> {
    let (game, own) = (&view.game, charts::names(&view.game));
    let Some(word) = chart.as_deref() else { return Ok(listing(game, own)) };
    let chosen =
        word.split_once(':').and_then(|(set, name)| Some((game.rules.find_set(set).ok()?, name)));
    let (own, sets, name) = match chosen {
        Some((set, name)) => (Vec::new(), vec![set.as_ref()], name),
        None => (own, [given_to].into_iter().chain(game.rules.sets()).collect(), word),
    };
    let of_sets = sets
        .into_iter()
        .flat_map(|set| set.charts().into_iter().map(move |it| (it.into(), Some(set))));
    let all =
        own.into_iter().map(|name| (name, None)).chain(of_sets).unique_by(|(name, _)| fold(name));
    let spaced = |name: &str| name.replace('-', " ");
    let found =
        matching::find(&spaced(name), all.map(|chart: (String, _)| (spaced(&chart.0), chart)));
    let (title, grid) =
        match found.or_error("chart", name).map_err(|fault| fault.or_hint("`chart` lists them"))? {
            (name, Some(set)) => (format!("{name} ({})", set.name), game.chart(set, &name)?),
            (name, None) => {
                let (name, chart) = charts::find(game, &name)?;
                (format!("{name} ({})", chart.throw_and_modifiers()), chart.grid())
            }
        };
    let mut report = Report::of(Tone::Heading, title);
    report.table(grid.clone());
    Ok(Answer::new(report).with("header", grid.header).with("rows", grid.rows))
}

fn listing(game: &Game, mut own: Vec<String>) -> Answer {
    let mut grid = Grid::default();
    game.rules.sets().for_each(|set| grid.row([set.name.to_string(), join(set.charts(), " ")]));
    let yours = if own.is_empty() { "none yet: see `help charts`".into() } else { own.join(", ") };
    grid.row(["your own", &yours]);
    let mut report = Report::default();
    report.table(grid);
    own.extend(game.rules.sets().flat_map(RuleSet::charts).map(Into::into));
    Answer::new(report).with("charts", own)
}

fn edit(referee: &mut Referee, call: &Call, args: ToEdit) -> Result<Answer> {
    if args.accept {
        let book = referee.rules.find_set(&args.table)?.name.to_string();
        return referee.accept_edit(&book, call);
    }
    let (game, word) = (referee.game(referee.screen(call.secret)), &args.table);
    let folder = match &referee.place {
        _ if args.everywhere => referee.home.tables(),
        Some(place) => place.tables(),
        None => {
            return Err(
                error!("a scratch table has no folder").hint("use `-c NAME`, or add `everywhere`")
            );
        }
    };
    let set = game.rules.find_set(word).ok().filter(|_| args.rules || !charts::exists(&game, word));
    let is_chart = !args.rules && charts::exists(&game, word);
    let book =
        super::books::to_edit(referee, set.map_or(word, |set| &set.name))?.filter(|_| !is_chart);
    let (file, text) = match set.and_then(|set| Some((&set.name, set.table.as_ref()?))) {
        _ if let Some(book) = book => book,
        Some((set, printed)) => {
            let as_filed = game.rules.with_rulings(Rulings::default());
            (format!("{set}.toml"), as_filed.table_of(set)?.commented_copy(printed))
        }
        None if args.rules => {
            return Err(error!("no rule set called {word}").hint("`rules` lists them"));
        }
        None => {
            let (name, chart) = charts::find(&game, word)?;
            if game.has_named_a_secret() {
                return Err(Play::secret_refusal(error!("{name} is secret")));
            }
            (chart_file_name(&name.to_string(), game.rules), chart.to_toml())
        }
    };
    let path = folder.join(file);
    files::make_folder(&folder)?;
    files::write(&path, &text, call.force)?;
    let told =
        format!("Wrote {}\nEdit it and save: it counts from the next command.", path.display());
    Ok(Answer::says(told).with("file", path.to_string_lossy()))
}
