//! A book's rules as commands: how each is typed and explained.

use std::rc::Rc;

use itertools::Itertools;

use super::odds::Weigher;
use super::{Book, bind, clock, rule};
use crate::base::text::{Text, join, keyword, shorten};
use crate::dice::Vocabulary;
use crate::engine::command::{Arg, Command, Form, Param, Rule, Takes};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, ChartId, Input, Op, Program, RoutineId, Shape, Type, Word};

/// Inputs of these names are acted upon, even when they come first.
const TARGETS: [&str; 4] = ["target", "targets", "defender", "defenders"];
/// More words than this are not spelt out in a command's usage.
const SPELT_OUT: usize = 4;

/// A book that has no `next` of its own is given one.
pub fn all(book: &Rc<Book>) -> Vec<Command> {
    let mut commands = book.program.rules().map(|rule| command(book, rule)).collect_vec();
    if commands.iter().all(|command| command.form.verb != "next") {
        commands.push(next(book));
    }
    commands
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
    let (binder, runner) = (book.clone(), book.clone());
    let form = Form {
        verb: keyword(&routine.name).into(),
        summary: shorten(&section.heading, 50).to_lowercase().into(),
        about: about.trim().to_owned().into(),
        params: params(book, &routine.inputs),
        written: Some(join(routine.inputs.iter().map(|input| usage(program, input)), " ").into()),
        gives: join(routine.gives.iter().map(|gift| format!("`{}`", gift.name)), ", ").into(),
        examples: examples(program, &routine.name),
        has_odds: true,
        goal: Some((goal.into(), "try".into())),
        binder: Some(Rc::new(move |text, draft| bind::bind(&binder, id, text, draft))),
        own_odds: Some(Rc::new(Weigher { book: book.clone(), rule: id })),
        dice_words: Some(dice_words(program, id)),
        ..Form::default()
    };
    let action: Rule = Rc::new(move |play, args| rule::run(&runner, id, play, args));
    Command { form: form.into(), action }
}

fn next(book: &Rc<Book>) -> Command {
    let about = match clock::order(book) {
        none if none.is_empty() => "Goes on to the next turn.".into(),
        order => format!(
            "Goes on to the next phase. With a number, it stops early for any news. {order}"
        ),
    };
    let form = Form {
        verb: "next".into(),
        summary: "move the clock on".into(),
        about: about.into(),
        params: vec![Param::new("phases", Takes::Number { noun_first: false })],
        gives: "`turn`, `phase`, `playing`".into(),
        has_odds: true,
        own_odds: Some(Rc::new(Weigher { book: book.clone(), rule: book.program.next() })),
        dice_words: Some(dice_words(&book.program, book.program.next())),
        ..Form::default()
    };
    let book = book.clone();
    let action: Rule = Rc::new(move |play, args| {
        let phases = args.all("phases").find_map(|arg| match arg {
            Arg::Number(number) => Some(number.count("phases")),
            _ => None,
        });
        clock::next(&book, play, phases.transpose()?)
    });
    Command { form: form.into(), action }
}

fn keys<'a>(words: impl Iterator<Item = &'a Word>) -> Vec<Text> {
    words.map(|word| word.key().to_owned().into()).collect()
}

/// For Tab, and for saying who acts upon whom. The rule's own binder reads the line.
fn params(book: &Book, inputs: &[Input]) -> Vec<Param> {
    let first = inputs.iter().position(|it| it.names().is_some() && !TARGETS.contains(&&*it.name));
    let rows = |chart: ChartId| keys(book.program[chart].rows.words().collect_vec().iter());
    let param = |(at, input): (usize, &Input)| {
        let takes = match (&input.holds, &input.modifiers) {
            (Type::Thing(kind) | Type::Several(kind), _) => {
                Takes::Name { kinds: vec![book.kinds[kind.0].clone()], or_new: false }
            }
            (_, Some(modifiers)) => Takes::Choice(rows(modifiers.chart)),
            (Type::PerRow(chart, _), _) => Takes::Choice(rows(*chart)),
            (Type::Word(words), _) => Takes::Choice(keys(words.iter())),
            (Type::Flag, _) => Takes::Flag,
            _ => Takes::Number { noun_first: true },
        };
        let mut param = Param::new(input.name.clone(), takes);
        (param.required, param.many) = (input.is_needed, matches!(input.holds, Type::Several(_)));
        if input.names().is_some() && Some(at) != first { param.target() } else { param }
    };
    inputs.iter().enumerate().map(param).collect()
}

fn usage(program: &Program, input: &Input) -> String {
    let (name, loud) = (&input.name, input.name.to_uppercase());
    let usage = match (&input.holds, &input.modifiers) {
        (Type::Several(_), _) => format!("{loud}…"),
        (Type::Thing(_), _) => loud,
        (_, Some(modifiers)) if modifiers.after.is_some() => format!("{loud}…"),
        (_, Some(modifiers)) => format!("{}…", program[modifiers.chart].name.to_uppercase()),
        (Type::PerRow(chart, _), _) => format!("N {}…", program[*chart].name.to_uppercase()),
        (Type::Word(words), _) if words.iter().len() <= SPELT_OUT => keys(words.iter()).join("|"),
        (Type::Word(_), _) => loud,
        (Type::Flag, _) if input.start == Some(true.into()) => format!("no {name}"),
        (Type::Flag, _) => name.clone(),
        _ => format!("{name} N"),
    };
    if input.is_needed { usage } else { format!("[{usage}]") }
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
    let mut words = Vocabulary::default();
    let bag = |bag: &[(Word, u32)]| bag.iter().map(|(word, _)| word.key().to_owned()).collect_vec();
    let code = program.reached_from(rule).into_iter().flat_map(|routine| &program[routine].code);
    for formula in code.map(|it| &it.action).flat_map(Action::formulas) {
        formula.any(&mut |op| {
            match op {
                Op::Count(name) => words.counts.push(name.to_string()),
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
