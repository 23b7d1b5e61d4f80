//! Which rules are in force: the active set, its rulings and the house rules.

use super::prelude::*;
use crate::base::matching;
use crate::base::text::{fold, join, keyword, stopped};
use crate::engine::Rules;
use crate::engine::tables::Setting;
use crate::model::{Audience, Rulings};
use crate::rulebook::SHIPPED;
use crate::view::rulings::{in_force, rulings_grid};

pub fn commands() -> Commands {
    vec![
        Command::new("rules", "pick the active rule set", rules)
            .about(
                "Picks the game. From then on only its verbs, kinds and fields exist, with those of \
                any set picked before it; `kriegspiel:breach` uses another for one line. `rules none` \
                leaves only dice, charts, regiments and the journal.",
            )
            .examples(&["rules kriegspiel", "rules"])
            .has_odds(false)
            .into(),
        Command::look("rulings", "doubtful readings and house rules", rulings)
            .about(
                "Where an article is doubtful, the reading in force and why there is doubt; then \
                any house rules. With a set's name, also what we have had to assume.",
            )
            .gives("`rulings`, each key with its value")
            .examples(&["rulings", "rulings charge"]),
        Command::new("rule", "change a ruling or a number", rule)
            .about(
                "Changes a ruling, or any number in the tables, from now on; past entries stay as \
                they were. `chart` shows the keys. A key may begin with its set: \
                `kriegspiel.breach.range`. `default` takes a change back, and no value shows the \
                present one.",
            )
            .examples(&[
                "rule ladder-tie reroll",
                "rule breach.points 40",
                "rule breach.points default",
            ])
            .has_odds(false)
            .into(),
    ]
}

arguments! {
    struct WhichSet {
        /// a rule set or a rulebook
        set: Option<String> => title().suggests(Suggests::Sets),
    }
    struct Rule {
        /// a ruling, or a key of a table
        key: String => suggests(Suggests::Keys),
        /// its new value, or `default`
        value: Option<String> => text_after(&["key"]).suggests(Suggests::ValuesOfKey).otherwise("it says what it is"),
    }
}

results! {
    struct Playing { rules: String }
    struct Ruled { key: String, value: String }
}

/// `Charge!`, `the Brand's Hill rules` and `Le Kriegspiel`, as their sets are named.
fn bare_title(title: &str) -> String {
    let title = fold(title).replace(['!', '\''], "");
    join(title.split(' ').filter(|word| !["the", "le", "rules", "to"].contains(word)), "-")
}

fn rules(play: &mut Play, WhichSet { set: word }: WhichSet) -> Result<Playing> {
    if let Some(rules) =
        word.as_deref().map(|it| super::books::take_shipped(play, it)).transpose()?.flatten()
    {
        return Ok(Playing { rules });
    }
    let all = play.game.rules;
    let set = match word.as_deref() {
        Some(word) if keyword(word) == Rules::NONE => all.plain(),
        Some(word) => all
            .find_set(word)
            .or_else(|fault| all.find_set(&bare_title(word)).map_err(|_| fault))?,
        None => play.game.active(),
    };
    let (name, title) = (&set.name, &set.title);
    lead!(play, "Playing {name}: {}", stopped(title));
    if word.is_none() {
        let others = all.sets().map(|other| &other.name).filter(|other| *other != name);
        let shipped = SHIPPED.iter().map(|(name, _)| *name).filter(|name| all.set(name).is_none());
        tip!(play, "The others are {}.", list(others.map(AsRef::as_ref).chain(shipped), "and"));
    } else if !set.commands.is_empty() {
        tip!(play, "`help {name}` lists its commands.");
    }
    play.game.pick(name);
    (play.outcome.weight, play.outcome.only_shows) = (Weight::Clerical, word.is_none());
    Ok(Playing { rules: name.to_string() })
}

fn rulings(view: &View, given_to: &RuleSet, WhichSet { set }: WhichSet) -> Result<Answer> {
    let rules = view.game.rules;
    let chosen = set.map(|word| rules.find_set(&word)).transpose()?;
    let leading = chosen.map_or(given_to, AsRef::as_ref);
    let mut report = Report::default();
    let mut values = serde_json::Map::new();
    for set in rules.sets().filter(|set| chosen.is_none() || set.name == leading.name) {
        report.heading(set.name.clone());
        let rulings = match in_force(set, rules) {
            Err(fault) if set.name != leading.name => {
                report.push(Tone::Warning, fault.message);
                continue;
            }
            rulings => rulings?,
        };
        values.extend(rulings.iter().map(|it| (it.full_key.clone(), it.value.clone().into())));
        if set.name == leading.name {
            report.table(rulings_grid(&rulings));
        } else {
            report.line(join(rulings.iter().map(|it| format!("{} {}", it.key, it.value)), " · "));
        }
    }
    if let Some(set) = chosen.filter(|set| !set.assumptions.is_empty()) {
        report.heading("Our assumptions, not the author's");
        set.assumptions.iter().for_each(|assumption| report.line(format!("  {assumption}")));
    }
    report.push(Tone::Faint, "`rule KEY VALUE` changes one; `rulings SET` gives its reasons.");
    Ok(Answer::new(report).with("rulings", values))
}

/// The set and the key within it that a word means. An unknown key is left for the table to judge.
fn find_key<'a>(word: &str, play: &Play<'a, '_>) -> Result<(&'a RuleSet, String)> {
    let (word, rules) = (keyword(word).replace(':', "."), play.game.rules);
    let (sets, key) = match word.split_once('.').and_then(|(set, key)| Some((rules.set(set)?, key)))
    {
        Some((set, key)) => (vec![set.as_ref()], key),
        None => ([play.set].into_iter().chain(rules.sets()).collect(), word.as_str()),
    };
    let keys = || sets.iter().flat_map(|&set| set.settings().iter().map(move |it| (set, it)));
    if let Some((set, setting)) = keys().find(|(_, it)| it.key() == key || it.typed() == key) {
        return Ok((set, setting.key()));
    }
    let section = key.rsplit_once('.').map(|(section, _)| section);
    if let Some((set, _)) = keys().find(|(_, setting)| Some(setting.section.as_str()) == section) {
        rules.table_of(&set.name)?;
        return Ok((set, key.into()));
    }
    let hint = matching::nearest(key, keys().map(|(_, setting)| setting.typed()))
        .map_or("`rulings` and `chart` list them".into(), |near| format!("did you mean {near}?"));
    Err(error!("no ruling or table key called {key}").hint(hint))
}

fn rule(play: &mut Play, args: Rule) -> Result<Ruled> {
    let (set, key) = find_key(&args.key, play)?;
    let setting = set.setting(&key);
    let name = setting.map_or(key.clone(), Setting::typed);
    let meaning = setting.map_or("", |setting| &setting.meaning);
    let (set, mut rulings) = (&set.name, play.game.single::<Rulings>());
    let full_key = format!("{set}.{key}");
    match &args.value {
        Some(value) if fold(value) == "default" => rulings.0.remove(&full_key),
        Some(value) => rulings.0.insert(full_key.clone(), value.clone()),
        None => None,
    };
    let changed = play.game.rules.with_rulings(rulings.clone());
    let table =
        changed.table_of(set).map_err(|fault| fault.or_hint(format!("{name}: {meaning}")))?;
    let value = table.value(&key);
    let value =
        value.ok_or_else(|| error!("{set} has no key {key}").hint("`chart` lists the tables"))?;
    if args.value.is_some() {
        play.game.put_single(rulings);
        lead!(play, "From now on, {name} is {value} in {set}.");
        if play.game.audience() == Audience::Referee {
            tip!(play, "The entry is secret, but `rulings` shows the value in force.");
        }
    } else {
        lead!(play, "{name} is {value} in {set}.");
        tip!(play, "{meaning}");
    }
    (play.outcome.weight, play.outcome.only_shows) = (Weight::Clerical, args.value.is_none());
    Ok(Ruled { key: full_key, value })
}
