//! One player's orders, from a text file. They become one `order` command, so that they are taken
//! whole or not at all, and a correction can play them again when the file has gone.

use super::{Import, decode};
use crate::base::error::{Error, Result, error};
use crate::base::files;
use crate::base::text::{count, fold, join, keyword, list, shorten};
use crate::engine::command::{Args, Arguments, Invocation};
use crate::engine::{Game, Play};
use crate::language::{self, Common, Context};
use crate::model::geography::Sighting;
use crate::model::{Audience, Id, Thing};
use crate::referee::club::Seat;
use crate::referee::{Call, Referee};

const VERB: &str = "order";
/// As many as are told at once.
const MOST_FAULTS: usize = 10;

/// One force's order, which may run over several lines.
struct Written {
    /// The number of its first line.
    number: usize,
    words: String,
}

/// The campaign as one side knows it.
struct SidesView<'a> {
    referee: &'a Referee,
    side: Id,
    game: Game<'a>,
}

impl Context for SidesView<'_> {
    fn game(&self, _: bool) -> Game<'_> {
        self.game.clone()
    }

    fn common(&self) -> &Common {
        &self.referee.verbs.common
    }
}

impl Referee {
    /// The command that an `import` or a `check` stands for, if its file is a side's orders.
    pub(in crate::referee) fn orders_imported(&self, call: &Call) -> Result<Option<Call>> {
        if let Some(param) = call.signature.missing(&call.args) {
            return Err(Error::missing(&param.noun));
        }
        let args = Import::from_args(&call.args, &self.game(Audience::Referee))?;
        let Some(side) = args.side else { return Ok(None) };
        if args.name.is_some() || args.dice.is_some() || args.sheet.is_some() || args.plain {
            return Err(error!("a file of orders takes only `for` and `encoding`")
                .hint("leave out the rest"));
        }
        let path = files::path(&args.file);
        let in_file = |fault: Error| fault.at(path.display());
        let text = decode(&files::read_bytes(&path)?, &args).map_err(in_file)?;
        let game = self.game(self.screen(call.secret));
        let view = SidesView { referee: self, side, game: self.game(Audience::Side(side)) };
        // Each line's copy of the game would otherwise work out the roads for itself.
        view.game.network();
        let order = view.read_all(&text).map_err(|fault| {
            let is_secret = game.audience() == Audience::Public && game.has_secrets();
            in_file(if is_secret { Play::secret_refusal(fault) } else { fault })
        })?;
        let order = Invocation { secret: call.secret, force: call.force, mode: call.mode, ..order };
        let line = language::canonical(&order, self);
        Call::of(order, &line, &self.verbs, &self.rules).map(Some)
    }
}

impl SidesView<'_> {
    /// A line that is for none of the side's forces is told of as that, and not as a name to add.
    fn whose(&self, fault: Error, line: &str) -> Error {
        let game = &self.game;
        let is_own =
            |force: &&Thing| force.side == Some(self.side) && game.force(force.id).is_some();
        if game.named_in(line).iter().any(is_own) {
            return fault;
        }
        let (side, forces) = (Seat::Side(self.side).called(game), game.things().filter(is_own));
        let forces = shorten(&list(forces.map(|force| &force.name), "and"), 120).into_owned();
        let has = if forces.is_empty() { "it has none".into() } else { format!("it has {forces}") };
        error!("that names none of the forces of {side}").hint(has)
    }

    fn read_all(&self, text: &str) -> Result<Invocation> {
        let (mut orders, mut faults) = (Vec::<(usize, Invocation)>::new(), Vec::new());
        for Written { number, words } in written(text) {
            match self.read(&words, &orders) {
                Ok(order) => orders.push((number, order)),
                Err(fault) => faults.push((number, words, fault)),
            }
            if faults.len() == MOST_FAULTS {
                break;
            }
        }
        if !faults.is_empty() {
            return Err(refusal(faults));
        }
        let args = Args::of_steps(orders.iter().map(|(_, order)| order.args.clone()));
        let (_, first) = orders.into_iter().next().ok_or_else(|| {
            error!("there are no orders in it").hint("each is a line like `Rex: march to Cork`")
        })?;
        Ok(Invocation { args, ..first })
    }

    /// One that the side itself could have sent, for a force that has had none on an earlier line.
    fn read(&self, words: &str, earlier: &[(usize, Invocation)]) -> Result<Invocation> {
        let has_its_verb = words.split_whitespace().next().is_some_and(|own| keyword(own) == VERB);
        let line = if has_its_verb { words.into() } else { format!("{VERB} {words}") };
        let view = self.with_enemies_sighted_in(&line);
        let order = view.one_order(&line).map_err(|fault| {
            not_yet_formed(words, earlier).unwrap_or_else(|| self.whose(fault, &line))
        })?;
        let force = order.args.ids().next();
        if let Some((number, _)) = earlier.iter().find(|(_, own)| own.args.ids().next() == force) {
            return Err(
                error!("it would replace the order on line {number}").hint("join them with `then`")
            );
        }
        self.referee.trial_in(view.game, &order).map(|_| order)
    }

    /// A `;` between two steps is `then`. One in a letter's text is left as it is.
    fn one_order(&self, line: &str) -> Result<Invocation> {
        let mut line = line.trim_end_matches(';').to_owned();
        loop {
            let fault = match language::invocation_in(&line, self) {
                Ok(it) if it.verb == VERB && !it.args.is_several() && it.dice.is_none() => {
                    return Ok(it);
                }
                Ok(_) => error!("that is not one order").hint("give each a line of its own"),
                Err(fault) => fault,
            };
            let Some((before, after)) = line.split_once(';') else { return Err(fault) };
            let after = after.trim_start();
            line = format!("{before} then {}", after.strip_prefix("then ").unwrap_or(after));
        }
    }

    /// The same view, in which a name that the side knows by sight stands for the force itself.
    fn with_enemies_sighted_in(&self, line: &str) -> Self {
        let mut game = self.game.clone();
        let named = self.game.named_in(line).into_iter();
        let sightings = named.filter_map(Thing::part::<Sighting>);
        for sighting in sightings.filter(|sighting| sighting.side == Some(self.side)) {
            if let Some(force) = sighting.force.filter(|&id| game.named_thing(id).is_some()) {
                game.remove(sighting.id);
                game.make_known(force, self.side);
            }
        }
        Self { game, ..*self }
    }
}

/// The refusal of a line for a force whose name an earlier line is only to give.
fn not_yet_formed(words: &str, earlier: &[(usize, Invocation)]) -> Option<Error> {
    let name = words.split_once(':')?.0.trim();
    let gives_it = |order: &Invocation| {
        order.args.0.iter().any(|(_, arg)| arg.text().is_some_and(|text| fold(text) == fold(name)))
    };
    let (number, _) = earlier.iter().find(|(_, order)| gives_it(order))?;
    Some(
        error!("{name} does not exist until the order on line {number} has been carried out")
            .hint("give it its orders after that, or ask the referee to detach it now"),
    )
}

/// A line that begins with `then`, or follows one that ends with it, goes on from the last.
fn written(text: &str) -> Vec<Written> {
    let is_then = |word: Option<&str>| word.is_some_and(|word| keyword(word) == "then");
    let mut all = Vec::<Written>::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !language::is_comment(line)) {
        let words = line.trim().trim_start_matches(['-', '*', '•']).trim();
        let goes_on = |last: &&mut Written| {
            is_then(words.split_whitespace().next())
                || is_then(last.words.split_whitespace().next_back())
                || last.words.ends_with(':')
        };
        match all.last_mut().filter(goes_on) {
            Some(last) => last.words += &format!(" {words}"),
            None if words.is_empty() => {}
            None => all.push(Written { number, words: words.into() }),
        }
    }
    all
}

fn refusal(faults: Vec<(usize, String, Error)>) -> Error {
    let lines = faults.iter().map(|(number, words, fault)| {
        let hint = fault.hint.as_ref().map(|hint| format!(" ({hint})")).unwrap_or_default();
        format!("line {number}, \"{}\": {}{hint}", shorten(words, 40), fault.message)
    });
    let more = if faults.len() == MOST_FAULTS { " or more" } else { "" };
    error!(
        "no orders were taken, for {}{more}\n{}",
        count(faults.len(), "fault"),
        join(lines, "\n")
    )
    .hint("mend the file; put # before a line that is no order")
}
