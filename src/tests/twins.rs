//! Pairs of random games that differ only in their secrets, and must look the same.

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::Value;

use super::Table;
use super::lines::{Playable, likely_line, playable, playable_among};
use super::properties::games;
use crate::base::text::join;
use crate::dice::Thrown;
use crate::formats::export::file_name;
use crate::front::web::pages;
use crate::front::web::tests::every_panel;
use crate::model::{Audience, Id, Record};
use crate::referee::club::{Pass, Seat};
use crate::referee::commands::EXAMPLES;
use crate::view::answer::to_json;

/// These go by entries' numbers, or are the referee's own dealings with what he has hidden.
const BY_NUMBER: [&str; 7] = ["undo", "redo", "reveal", "rewind", "fix", "strike", "insert"];

struct Twins {
    /// The first has secrets that the second lacks.
    tables: [Table; 2],
    /// A side that is to know of none of them, if there is one.
    outsider: Option<(Id, String)>,
    /// What has been typed, for reading a failure.
    log: Vec<String>,
    /// A public line has been undone, perhaps in only one of them.
    has_taken_back: bool,
}

impl Twins {
    fn new(script: &str, outsider: Option<usize>) -> Self {
        let mut tables = [Table::scratch(), Table::scratch()];
        tables.iter_mut().for_each(|table| table.play(&format!("{script}\nserve on localhost")));
        let game = tables[0].referee.game(Audience::Public);
        let sides = Vec::from_iter(game.things().filter(|thing| thing.is_side()));
        let outsider = outsider.and_then(|at| sides.get(at % sides.len().max(1)));
        let outsider = outsider.map(|side| (side.id, side.name.typed()));
        let mut twins = Self { tables, outsider, log: Vec::new(), has_taken_back: false };
        // Secrets that both have, so that the outsider's view has some of its own.
        for (_, side) in twins.outsider.clone().iter() {
            twins.both(&format!("secret add regiment Ourselves side {side} men 30"));
        }
        twins
    }

    /// Keeps a secret line only if it has left all that is known to others as it was.
    fn plot(&mut self, line: &str) {
        let [plotter, _] = &mut self.tables;
        let (before, entries) =
            (plotter.referee.journal.state.clone(), plotter.referee.journal.len());
        if plotter.try_line(&format!("secret {line}")).is_err()
            || plotter.referee.journal.len() == entries
        {
            return;
        }
        let journal = &plotter.referee.journal;
        let entry = journal.entry(journal.len()).unwrap();
        let outsider = self.outsider.as_ref().map(|(id, _)| *id);
        let things = |id| [&before, &journal.state].map(|state| state.record(id).cloned());
        let is_known = |record: Record| {
            let audience = outsider.map_or(Audience::Public, Audience::Side);
            record.thing().is_none_or(|thing| thing.readers().include(audience))
        };
        let is_theirs = |record: Record| record.thing().is_some_and(|it| it.party() == outsider);
        let command = entry.command.clone().unwrap_or_default();
        let involves_them = outsider.is_some()
            && ([entry.side, command.side].contains(&outsider)
                || command.named().flat_map(things).flatten().any(is_theirs));
        if involves_them || entry.changes.keys().flat_map(|&id| things(id)).flatten().any(is_known)
        {
            // What everybody saw of it, such as a town's fall, is among the undone entries.
            let in_public = plotter.referee.view(Audience::Public).passage(entry.number).unwrap();
            self.has_taken_back |= in_public.is_some();
            plotter.line("secret undo");
            self.log.push(format!("(undone) secret {line}"));
        } else {
            self.log.push(format!("secret {line}"));
        }
        self.even_up();
    }

    /// Gives the first a line that the second never has, whatever comes of it.
    fn only_first(&mut self, line: &str) -> bool {
        self.log.push(format!("(first only) {line}"));
        let is_done = self.tables[0].try_line(line).is_ok();
        self.even_up();
        is_done
    }

    /// Gives both a line whose answer is the referee's alone.
    fn both_in_secret(&mut self, line: &str) {
        self.log.push(format!("secret {line}"));
        self.tables.iter_mut().for_each(|table| drop(table.line(&format!("secret {line}"))));
    }

    fn even_up(&mut self) {
        let most = self.tables.iter().map(|table| table.referee.journal.len()).max().unwrap();
        for table in &mut self.tables {
            while table.referee.journal.len() < most {
                table.line("secret note So that the entries have the same numbers");
            }
        }
    }

    /// Gives both the same line and the same dice, and holds them to the same answer.
    fn both(&mut self, line: &str) {
        let mut trial = self.tables[1].referee.scratch_copy();
        trial.journal = self.tables[1].referee.journal.in_memory().unwrap();
        let is_plain = !line.contains('=') && !line.contains("export");
        let dice = is_plain.then(|| trial.answer(line).ok()).flatten();
        let dice = dice.filter(|_| trial.journal.len() > self.tables[1].referee.journal.len());
        let line = match dice.map(|answer| join(answer.dice.iter().map(Thrown::typed), " ")) {
            Some(dice) if !dice.is_empty() => format!("{line} = {dice}"),
            _ => line.to_owned(),
        };
        self.log.push(line.clone());
        let before = self.tables.each_ref().map(|table| table.referee.journal.len());
        let answers = self.tables.each_mut().map(|table| {
            let answer = table.try_line(&line);
            let file = answer.as_ref().ok().and_then(|it| it.result.get("file")?.as_str());
            match file.filter(|_| line.contains("export")) {
                Some(file) => std::fs::read_to_string(file).unwrap(),
                None => to_json(answer, None, None),
            }
        });
        let answers = answers.map(|answer| without_ids(&answer));
        let has_played = [0, 1].map(|at| self.tables[at].referee.journal.len() > before[at]);
        let [first, second] = self.tables.each_ref().map(in_plain_sight);
        if has_played[0] == has_played[1] && first == second {
            return self.expect_same(answers);
        }
        // The secrets have had an effect that all can see, so the games part here.
        assert!(!answers[0].contains("Hidden"), "{} after\n{}", answers[0], self.log.join("\n"));
        self.log.push("(taken back)".into());
        self.has_taken_back = true;
        for (table, _) in
            self.tables.iter_mut().zip(has_played).filter(|(_, has_played)| *has_played)
        {
            table.line("secret undo");
        }
        self.even_up();
    }

    fn expect_same(&self, [first, second]: [String; 2]) {
        let differing = first.lines().zip(second.lines()).find(|(a, b)| a != b);
        assert!(first == second, "{differing:#?} after\n{}", self.log.join("\n"));
    }

    /// A page is sent an event only when its board changes, so this holds for the events too.
    fn compare_pages(&self) {
        let side = self.outsider.as_ref().map(|(side, _)| Seat::Side(*side));
        for seat in [Seat::Screen].into_iter().chain(side) {
            self.expect_same(self.tables.each_ref().map(|table| served(table, seat)));
        }
    }

    /// The record sheets of all that the outsider knows of, and the forms that his own lead to.
    fn compare_panels(&self) {
        let Some((side, _)) = self.outsider else { return };
        self.expect_same(self.tables.each_ref().map(|table| every_panel(table, Seat::Side(side))));
    }

    fn compare_handouts(&mut self) {
        let Some((side, _)) = self.outsider else { return };
        let game = self.tables[1].referee.game(Audience::Public);
        let Some(side) = game.thing(side) else { return };
        let file = file_name(side.name.as_str(), &mut Default::default());
        self.log.push("force handouts pages".into());
        let pages = self.tables.each_mut().map(|table| {
            table.line("force handouts pages");
            let page = table.home.path().join("pages").join(&file);
            let files = [page.with_extension("txt"), page];
            files.map(|file| std::fs::read_to_string(file).unwrap()).concat()
        });
        self.expect_same(pages);
    }

    fn compare_everything(&mut self) {
        let side = self.outsider.as_ref().map(|(_, side)| format!(" for {side}"));
        for whose in [String::new()].into_iter().chain(side) {
            for look in ["show", "show sides", "journal all"] {
                self.both(&format!("{look}{whose}"));
            }
            for extension in ["html", "md", "csv", "json"] {
                self.both(&format!("force export out.{extension}{whose}"));
            }
        }
        self.compare_pages();
        self.compare_panels();
        self.compare_handouts();
        for look in ["recap", "why", "chart", "find e"] {
            self.both(look);
        }
        if !self.has_taken_back {
            self.both("journal undone");
        }
        let game = self.tables[1].referee.game(Audience::Public);
        let dues = game.rules.sets().map(|set| format!("{}:due", set.name));
        let things = game.things().filter(|thing| thing.owner().is_none());
        let looks = things
            .flat_map(|it| ["show", "history"].map(|verb| format!("{verb} {}", it.name.typed())));
        Vec::from_iter(dues.chain(looks)).iter().for_each(|look| self.both(look));
        self.expect_same(self.tables.each_ref().map(|table| {
            let lines = playable().into_iter().map(|(_, signature)| format!("{} ", signature.verb));
            join(lines.map(|line| table.complete(&line).1.join(" ")), "\n")
        }));
    }
}

/// A seat's page, less the code for joining, which has a random key.
fn served(table: &Table, seat: Seat) -> String {
    let page = pages::page(&table.referee, Pass::Seated(seat));
    join(page.lines().filter(|line| !line.contains("The code for joining")), "\n")
}

/// The date, the turn and every public thing.
fn in_plain_sight(table: &Table) -> Vec<String> {
    let game = table.referee.game(Audience::Public);
    let things = game.things().map(|thing| format!("{} {:?}", thing.name, game.all_values(thing)));
    let is_a_clock =
        |record: &Record| matches!(record, Record::Single("calendar" | "rulebook-clocks", _));
    let clocks = table.records().into_iter().filter(is_a_clock).map(|clock| format!("{clock:?}"));
    things.chain(clocks).collect()
}

/// A throw's `side` is an id, and ids, like entries' numbers, count the hidden things too.
fn without_ids(answer: &str) -> String {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|key, value| key != "side" || !value.is_number());
                fields.values_mut().for_each(strip);
            }
            Value::Array(items) => items.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let Ok(mut json) = serde_json::from_str(answer) else { return answer.into() };
    strip(&mut json);
    format!("{json:#}")
}

/// A new hidden thing of some kind, on some side, and linked to something if it can be.
pub fn hidden_thing(table: &Table, number: usize, picks: &[usize]) -> String {
    let game = table.referee.game(Audience::Referee);
    let kinds = game.kinds_in_play();
    let kind = kinds[picks[0] % kinds.len()];
    let links = game.fields(kind).into_iter().zip(picks.iter().cycle().skip(1));
    let links = links.filter_map(|(field, pick)| {
        let targets = Vec::from_iter(game.things().filter(|it| field.kinds.contains(&it.kind)));
        let target = targets.get(pick % (targets.len() + 1))?;
        Some(format!("{} {}", field.word(), target.name.typed()))
    });
    let size = match kind.word() {
        "army" => "infantry 5",
        "regiment" => "men 40",
        _ => "",
    };
    format!("force add {kind} Hidden{number} {size} {}", join(links, " "))
}

proptest! {
    #![proptest_config(games(10))]

    #[test]
    fn games_that_differ_only_in_their_secrets_look_the_same(
        example in 0..EXAMPLES.len(),
        outsider in proptest::option::of(0usize..4),
        moves in vec(vec(0usize..1_000_000, 12), 30),
    ) {
        let mut twins = Twins::new(EXAMPLES[example].script, outsider);
        let active = twins.tables[0].referee.game(Audience::Public).active().name.clone();
        let mut commands = playable_among(&twins.tables[0].referee);
        commands.retain(|(set, signature)| {
            !BY_NUMBER.contains(&signature.verb.as_ref()) && set.as_ref().is_none_or(|set| *set == active)
        });
        let (of_the_set, others): (Vec<Playable>, _) = commands.into_iter().partition(|it| it.0.is_some());
        let line = |table: &Table, audience, picks: &[usize]| {
            let among = if picks[0].is_multiple_of(4) { &others } else { &of_the_set };
            let line = likely_line(&table.referee.game(audience), &among[picks[1] % among.len()], &picks[3..]);
            format!("{}{line}", if picks[2].is_multiple_of(3) { "force " } else { "" })
        };
        for (number, picks) in moves.iter().enumerate() {
            if number < 4 || number % 4 == 0 {
                twins.plot(&hidden_thing(&twins.tables[0], number, picks));
            }
            let secret = line(&twins.tables[0], Audience::Referee, &picks[2..]);
            // Under a name from the examples, an open line might come to name a hidden thing.
            twins.plot(&if secret.contains("rename ") { secret + " Hidden" } else { secret });
            let open = line(&twins.tables[1], Audience::Public, picks);
            // Only the outsider's view is the same in both.
            twins.both(if number % 3 == 2 || open.contains(" for ") || open.contains("report ") { "next" } else { &open });
            twins.both("due");
            if number % 3 == 0 {
                twins.compare_pages();
            }
            if number % 10 == 5 {
                twins.compare_handouts();
            }
        }
        twins.compare_everything();
    }
}

/// The British march, see and fight in the front. The rear is French, and they never go there.
const FRONT: [&str; 4] = ["Ashby", "Brill", "Crewe", "Derby"];
const REAR: [&str; 3] = ["Metz", "Nancy", "Toul"];
const BLIND_CAMPAIGN: &str = "rules strategic
    date 1 December 1780
    add side British
    add town Ashby side British magazine
    add town Brill side British
    road Ashby Brill 20 miles
    road Brill Crewe 35 miles hills
    road Ashby Derby 40 miles
    road Derby Crewe 15 miles
    road Crewe Metz 30 miles
    road Metz Nancy 25 miles
    road Nancy Toul 10 miles
    road Toul Metz 45 miles
    set Metz side French fort 4
    add army Red side British infantry 20 place Ashby
    add army Blue side French infantry 20 place Crewe
    fog on";

/// Something that the French do, or are told, in their rear.
fn rear_line(picks: &[usize]) -> String {
    let army = |at: usize| ["Grey", "White", "Black"][picks[at] % 3];
    let (one, other, town) = (army(1), army(2), REAR[picks[3] % REAR.len()]);
    match picks[0] % 16 {
        0 => format!("add army {one} side French infantry 7 place {town}"),
        1 => format!("detach {one} from {other} 2 infantry"),
        2 => format!("merge {one} {other}"),
        3 => format!("halt {one}"),
        4 => format!("dispatch {one} to Blue Hold on at {town}"),
        5 => format!("sighting French Red at {town} about {}", picks[4]),
        6 => format!("force battle {one} Orange"),
        7 | 8 => format!("order {one} march to {town} then wait 3 days then march to Metz"),
        9 => format!("order {one} wait 2 days then merge {other}"),
        10 => format!("order {one} fall back if outnumbered then entrench"),
        11 => format!("cancel {one}"),
        12 => format!("transfer 1 infantry from {one} to {other}"),
        13 => "secret report French".into(),
        _ => format!("march {one} to {town}"),
    }
}

fn front_line(picks: &[usize]) -> String {
    let (army, town) = (["Red", "Blue"][picks[1] % 2], FRONT[picks[2] % FRONT.len()]);
    match picks[0] % 12 {
        0 => "battle Red Blue".into(),
        1 => format!("halt {army}"),
        2 => format!("sighting British Blue at {town}"),
        3 => "dispatch Ashby to Red Come back".into(),
        4 | 5 => format!("order {army} march to {town} then wait 2 days then march to Ashby"),
        6 => format!("order {army} fall back if outnumbered then march to {town}"),
        7 => format!("cancel {army}"),
        8 => format!("resume {army}"),
        _ => format!("march {army} to {town}"),
    }
}

proptest! {
    #![proptest_config(games(4))]

    #[test]
    fn what_a_side_has_not_learnt_in_the_fog_changes_nothing_that_it_sees(
        has_a_second_war: bool,
        moves in vec(vec(0usize..100_000, 14), 10),
    ) {
        let mut twins = Twins::new(BLIND_CAMPAIGN, Some(0));
        assert!(twins.only_first("add army Grey side French infantry 9 place Metz"));
        assert!(twins.only_first("order Grey march to Toul then wait 1 week then march to Nancy"));
        if has_a_second_war {
            assert!(twins.only_first("secret add army Orange side Dutch infantry 6 place Nancy"));
        }
        for picks in &moves {
            twins.only_first(&rear_line(picks));
            twins.only_first(&rear_line(&picks[4..]));
            twins.both(&front_line(&picks[9..]));
            let clock = ["next", "advance 3 days", "advance 9 days"][picks[12] % 3];
            // Only `both` allows for a meeting of the second war, which stops the date.
            match picks[13].is_multiple_of(2) && !has_a_second_war {
                true => twins.both_in_secret(clock),
                false => twins.both(clock),
            }
            for look in ["due", "show Blue for British", "show Grey for British", "orders", "orders for British"] {
                twins.both(look);
            }
            twins.compare_pages();
            match picks[11] % 4 {
                0 => twins.compare_handouts(),
                1 => twins.both("report British"),
                _ => {}
            }
        }
        twins.compare_everything();
    }
}
