//! A book's rules as commands: how each is typed and explained.

use std::rc::Rc;

use itertools::Itertools;

use super::odds::Weigher;
use super::{Book, clock, jargon, params, rule};
use crate::base::text::{Text, join, keyword, shorten};
use crate::dice::Vocabulary;
use crate::engine::command::{Arg, Command, Numbers, Param, Rule, Signature, Takes};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Duty, Input, Op, Program, RoutineId, Shape, Type, Word};

/// A book that has no `next` of its own is given one.
pub fn all(book: &Rc<Book>) -> Vec<Command> {
    let mut commands = book.program.commands().map(|rule| command(book, rule)).collect_vec();
    if commands.iter().all(|command| command.signature.verb != "next") {
        commands.push(next(book));
    }
    commands
}

/// The signature of one rule, without the prose.
pub fn bare(book: &Book, rule: RoutineId) -> Signature {
    let routine = &book.program[rule];
    Signature {
        verb: keyword(&routine.name).into(),
        params: params::of(book, &routine.inputs),
        ..Signature::default()
    }
}

fn command(book: &Rc<Book>, id: RoutineId) -> Command {
    let (program, routine) = (&book.program, &book.program[id]);
    let section = program.page.section_of(routine.place);
    let mut about = section.prose.join("\n");
    for modifiers in
        routine.inputs.iter().filter_map(|it| it.modifiers.as_ref()).unique_by(|it| it.chart)
    {
        let chart = &program[modifiers.chart];
        about += &format!(
            "\n{}: {}.",
            chart.title,
            join(chart.rows.words().map(|it| it.key().to_owned()), ", ")
        );
    }
    let goal = if routine.goal.is_some() { "Achieved" } else { "Out" };
    let runner = book.clone();
    let signature = Signature {
        summary: shorten(&section.heading, 50).to_lowercase().into(),
        about: about.trim().to_owned().into(),
        gives: join(routine.gives.iter().map(|gift| format!("`{}`", gift.name)), ", ").into(),
        examples: examples(program, &routine.name),
        has_odds: true,
        goal: Some((goal.into(), "try".into())),
        acts: true,
        has_steps: !routine.inputs.iter().any(Input::is_text),
        if_outnumbered: jargon::is_a_fight(&keyword(&routine.name))
            .then_some(("is one against one", "to fight them in turn, give each a line")),
        own_odds: Some(Rc::new(Weigher { book: book.clone(), rule: id })),
        dice_words: Some(dice_words(program, id)),
        ..bare(book, id)
    };
    let action: Rule = Rc::new(move |play, args| rule::run(&runner, id, play, args));
    Command { signature: signature.into(), action }
}

fn next(book: &Rc<Book>) -> Command {
    let about = match clock::order(book) {
        none if none.is_empty() => "Goes on to the next turn.".into(),
        order => format!(
            "Goes on to the next phase. With a number, it passes over any goes that are left, and stops \
             early for any news. {order}"
        ),
    };
    let signature = Signature {
        verb: "next".into(),
        summary: "move the clock on".into(),
        about: about.into(),
        params: vec![
            Param::new("phases", Takes::Number(Numbers::default()))
                .help("the most to run on")
                .otherwise("1"),
        ],
        acts: true,
        gives: "`turn`, `phase`, `playing`".into(),
        has_odds: true,
        own_odds: Some(Rc::new(Weigher { book: book.clone(), rule: book.program.next() })),
        dice_words: Some(dice_words(&book.program, book.program.next())),
        ..Signature::default()
    };
    let book = book.clone();
    let action: Rule = Rc::new(move |play, args| {
        let phases = args.all("phases").find_map(|arg| match arg {
            Arg::Number(number) => Some(number.count("phases")),
            _ => None,
        });
        clock::next(&book, play, phases.transpose()?)
    });
    Command { signature: signature.into(), action }
}

/// The commands of the first example that has the rule, as far as the rule.
fn examples(program: &Program, verb: &str) -> Vec<Text> {
    let of_block = |block: &Vec<Place>| {
        let lines = block.iter().filter_map(|line| line.of(&program.text).trim().strip_prefix('>'));
        let lines = lines.map(str::trim).collect_vec();
        let at = lines
            .iter()
            .position(|it| it.split(' ').next().is_some_and(|it| it.eq_ignore_ascii_case(verb)))?;
        Some(lines[..=at].iter().map(|&line| line.to_owned().into()).collect())
    };
    program.page.examples.iter().find_map(of_block).unwrap_or_default()
}

/// The faces, cards and counts that may follow a rule's `=`.
fn dice_words(program: &Program, rule: RoutineId) -> Vocabulary {
    let is_put_off = |it: &Action| matches!(it, Action::Owe { duty: Duty::Automatic, .. });
    let sets_them_off = program.reacts()
        || program.reached_from(rule).contains(&program.next())
        || program.actions_from(rule).any(is_put_off);
    words_of(program, [rule].into_iter().chain(automatic(program).filter(|_| sets_them_off)))
}

/// The same for a command like `add` or `lose`, if that can set off any of the book's steps.
pub fn words_for_other_commands(program: &Program) -> Option<Vocabulary> {
    let when_added = program.kinds.iter().filter_map(|kind| kind.when_added);
    let routines = automatic(program).chain(when_added).collect_vec();
    (!routines.is_empty()).then(|| words_of(program, routines.into_iter()))
}

/// The rules that may run by themselves.
fn automatic(program: &Program) -> impl Iterator<Item = RoutineId> {
    let put_off = program.actions().filter_map(|action| match action {
        Action::Owe { rule, duty: Duty::Automatic, .. } => Some(*rule),
        _ => None,
    });
    put_off.chain(program.set_off()).unique()
}

fn words_of(program: &Program, rules: impl Iterator<Item = RoutineId>) -> Vocabulary {
    let mut words = Vocabulary::default();
    let bag = |bag: &[(Word, u32)]| bag.iter().map(|(word, _)| word.key().to_owned()).collect_vec();
    for formula in rules.flat_map(|rule| program.actions_from(rule)).flat_map(Action::formulas) {
        formula.any(&mut |op| {
            match op {
                Op::Count(name) => words.counts.push(name.to_string()),
                Op::Ask(question) => {
                    words.has_questions = true;
                    words.faces.extend(answers(&question.holds));
                    words.faces.extend(question.is_for_several.then(|| "none".into()));
                }
                Op::Draw(deck) => words.faces.extend(bag(&program[*deck].cards)),
                Op::Throw(dice, _) if let Shape::Worded(_, faces) = &dice.shape => {
                    words.faces.extend(bag(faces))
                }
                _ => {}
            }
            false
        });
    }
    words
}

/// Those that are known before the rule runs.
fn answers(holds: &Type) -> Vec<String> {
    match holds {
        Type::Flag => [true, false].map(|flag| Word::of_flag(flag).key().to_owned()).into(),
        Type::Word(words) => words.iter().map(|word| word.key().to_owned()).collect(),
        _ => Vec::new(),
    }
}
