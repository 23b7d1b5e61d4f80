//! Carrying out orders as the days go by.

use super::trial::{Done, Occasion};
use super::{Begun, Hold, Orders, Standing, Step, may_be_shown, own_side};
use crate::base::calendar::Date;
use crate::base::phrase::Piece;
use crate::engine::Stops;
use crate::engine::command::{Args, AsStep, Signature, Style};
use crate::engine::prelude::*;
use crate::engine::story::{Line, Role};
use crate::model::geography::{March, Position};
use crate::model::{Audience, Calendar, Readers, Thing};

/// What a force's orders call for on some day.
enum Next {
    Nothing,
    Begin,
    Finish,
    /// It is no longer on the march that they gave it.
    Hold,
}

impl Game<'_> {
    fn with_orders(&self) -> impl Iterator<Item = (&Thing, &Orders)> {
        let forces = self.living_forces().into_iter();
        let all = forces.filter_map(|(force, _)| Some((force, force.annex::<Orders>()?)));
        all.filter(|(_, orders)| !orders.steps.is_empty())
    }

    pub(in crate::engine) fn has_orders_to_follow(&self) -> bool {
        self.with_orders().any(|(_, orders)| orders.hold.is_none())
    }

    /// Whether a force has more to do once its present step is over.
    pub(in crate::engine) fn has_steps_to_come(&self, force: Id) -> bool {
        let orders = self.thing(force).and_then(Thing::annex::<Orders>);
        orders.is_some_and(|orders| orders.steps.len() > usize::from(orders.begun.is_some()))
    }

    /// The dates that orders are waiting for.
    pub(in crate::engine) fn days_of_orders(&self) -> Vec<Date> {
        let days = self.with_orders().filter_map(|(_, orders)| match orders.begun {
            Some(Begun::Until(date)) => Some(date),
            _ => orders.steps.first()?.on,
        });
        days.collect()
    }

    /// A march that is taken up again must not go back for the towns that it was to go through.
    pub(in crate::engine) fn note_passed(&mut self, force: Id, town: Id) {
        let Some(orders) = self.thing(force).and_then(Thing::annex::<Orders>) else { return };
        let is_on_the_way = matches!(orders.begun, Some(Begun::MarchingTo(goal)) if goal != town);
        if is_on_the_way
            && orders.steps.first().is_some_and(|step| step.command.args.ids().any(|id| id == town))
        {
            let mut orders = orders.clone();
            orders.steps[0].command.args.0.retain(|(_, arg)| arg.id() != Some(town));
            self.put_annex(force, orders);
        }
    }

    fn is_on_course(&self, force: Id, goal: Id) -> bool {
        match self.station(force).marching() {
            Some(march) => march.bound() == Some(goal),
            None => self.position(force) == Some(Position::At(goal)),
        }
    }

    fn next_of(&self, force: Id, orders: &Orders, day: Date) -> Next {
        let Some(step) = orders.steps.first() else { return Next::Nothing };
        let bound = || self.station(force).marching().and_then(March::bound);
        let moves =
            || self.step_command(force, &step.command.verb).is_some_and(|step| step.moves());
        match orders.begun {
            _ if matches!(orders.hold, Some(Hold::Interrupted | Hold::ForTheReferee)) => {
                Next::Nothing
            }
            Some(Begun::Until(date)) if date <= day => Next::Finish,
            Some(Begun::Until(_)) => Next::Nothing,
            Some(Begun::MarchingTo(goal)) if bound() == Some(goal) => Next::Nothing,
            Some(Begun::MarchingTo(goal)) if self.is_on_course(force, goal) => Next::Finish,
            Some(Begun::MarchingTo(_)) => Next::Hold,
            None if step.on > Some(day) || bound().is_some() && !moves() => Next::Nothing,
            None => Next::Begin,
        }
    }

    /// "it has stopped short of Cork".
    pub(super) fn why_held(&self, force: Id, orders: &Orders) -> Option<String> {
        let step = self.step_written(force, &orders.steps.first()?.command, Style::Plain);
        Some(match orders.hold.as_ref()? {
            Hold::Refused(reason) => format!("it cannot {step}, as {reason}"),
            Hold::Interrupted => format!("its {step} has been interrupted"),
            Hold::ForTheReferee => format!("it is to {step}, which the referee must play"),
        })
    }

    /// What the referee may do about that.
    pub(super) fn ways_on(&self, force: &Thing, orders: &Orders) -> String {
        let name = force.name.typed();
        let first = match (&orders.hold, orders.steps.first()) {
            (Some(Hold::Interrupted), _) => format!("`resume {name}`"),
            (Some(Hold::ForTheReferee), Some(Step { command, .. })) => {
                let step = self.step_command(force.id, &command.verb);
                let arguments =
                    step.map(|step| step.signature().written(&command.args, Style::Plain, self));
                format!("`{} {}`", command.verb, arguments.unwrap_or_default())
            }
            _ => "put that right".into(),
        };
        format!("{first}, give it a new `order`, or `cancel {name}`")
    }

    /// A shared screen has only the fact, since it may be one that the players are watching.
    pub(in crate::engine) fn list_held_orders(&self, agenda: &mut Agenda) {
        let audience = self.audience();
        for (force, orders) in self.with_orders() {
            let why = self.why_held(force.id, orders);
            let Some(why) = why.filter(|_| may_be_shown(force, orders.is_secret, audience)) else {
                continue;
            };
            let Some((set, _)) = self.mover_of(&force.kind) else { continue };
            let command = |verb| Invocation::bare(set.name.clone(), verb).with("army", force.id);
            let resume = (orders.hold == Some(Hold::Interrupted)).then(|| command("resume"));
            agenda.owed.push(match audience {
                Audience::Public => {
                    Owed::new(phrase!("the orders of {} are held: see `orders`", force), [])
                }
                _ => {
                    let ways = self.ways_on(force, orders);
                    let told = phrase!("the orders of {} are held: {why}. Decide: {ways}", force);
                    Owed::new(told, resume.into_iter().chain([command("cancel")]))
                }
            });
        }
    }
}

impl Play<'_, '_> {
    /// Has each force do all that its orders have for a day, in the order that they were added.
    pub(in crate::engine) fn follow_orders(&mut self, day: Date) -> Result<()> {
        let busy = self.as_referee(|game| {
            let is_busy = |&(force, orders): &(&Thing, &Orders)| {
                !matches!(game.next_of(force.id, orders, day), Next::Nothing)
            };
            Ok(Vec::from_iter(game.with_orders().filter(is_busy).map(|(force, _)| force.id)))
        })?;
        if busy.is_empty() {
            return Ok(());
        }
        self.on_date(day, |play| busy.into_iter().try_for_each(|force| play.follow_own(force, day)))
    }

    /// Orders stop the clock only on the day that they are held, and must not then be forgotten.
    pub(in crate::engine) fn recall_held_orders(&mut self) {
        let screen = if self.is_private { Audience::Referee } else { self.game.audience() };
        let game = self.game.as_known_to(screen);
        let held = game.with_orders().filter(|(force, orders)| {
            orders.hold.is_some() && may_be_shown(force, orders.is_secret, screen)
        });
        let names = list(held.map(|(force, _)| &force.name), "and");
        if !names.is_empty() {
            tip!(self, "Orders that were held when the clock went on: {names}. See `orders`.");
        }
    }

    /// A rule takes the date from the calendar, which a clock moves only when it has stopped.
    pub(super) fn on_date(
        &mut self,
        day: Date,
        act: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let calendar = self.game.single::<Calendar>();
        self.game.put_single(calendar.turned_to(day));
        let done = act(self);
        self.game.put_single(calendar);
        done
    }

    fn follow_own(&mut self, force: Id, day: Date) -> Result<()> {
        loop {
            let next = self.as_referee(|game| {
                let orders: Orders = game.annex(force);
                Ok(Some((game.next_of(force, &orders, day), orders)))
            })?;
            match next {
                Some((Next::Finish, _)) => self.change_orders(force, Orders::finish_step)?,
                Some((Next::Hold, _)) => return self.hold(force, Hold::Interrupted, day),
                Some((Next::Begin, orders)) if !self.days.met.contains(&force) => {
                    let standing = self.as_referee(|game| Ok(game.annex::<Standing>(force)))?;
                    match self.carry_out(force, &orders.steps[0], day)? {
                        Ok(None) => self.change_orders(force, Orders::finish_step)?,
                        Ok(begun) => self.change_orders(force, |orders| {
                            (orders.begun, orders.hold) = (begun, None)
                        })?,
                        Err(_) if orders.hold.is_some() => return Ok(()),
                        Err(hold) => return self.hold(force, hold, day),
                    }
                    self.keep_as_secret_as_the_order(force, &standing, orders.is_secret)?;
                }
                _ => return Ok(()),
            }
        }
    }

    fn change_orders(&mut self, force: Id, change: impl FnOnce(&mut Orders)) -> Result<()> {
        self.as_referee(|game| {
            let mut orders = game.annex(force);
            change(&mut orders);
            game.put_annex(force, orders);
            Ok(())
        })
    }

    /// Begins a step, for those who know of all that it names. Gives what it then waits for.
    pub(super) fn carry_out(
        &mut self,
        force: Id,
        step: &Step,
        day: Date,
    ) -> Result<Result<Option<Begun>, Hold>> {
        let named = step.command.args.ids().map(|id| self.game.readers(id));
        let readers = named.fold(self.game.readers(force), |all, readers| all.and(&readers));
        let occasion = if self.is_for_odds { Occasion::DueForOdds } else { Occasion::Due };
        let mut begun = Ok(None);
        self.only_for(readers, |play| {
            match play.game.try_step(force, step, occasion) {
                Ok(done) => {
                    begun = Ok(done.begun);
                    play.retell(done, day);
                }
                Err(failure) => begun = Err(failure.into()),
            }
            Ok(())
        })?;
        Ok(begun)
    }

    /// Makes a step's story part of the clock's, with its date.
    fn retell(&mut self, Done { mut story, outcome, .. }: Done, day: Date) {
        let own = self.story.scope.and(&story.kept_for.take().unwrap_or_default());
        let scope = std::mem::take(&mut self.story.scope);
        let is_open = |line: &Line| story.public_results.contains(&line.number);
        let is_chief =
            |line: &mut Line| matches!(line.role, Role::Attempt | Role::Lead) && !is_open(line);
        let mut chief = Vec::from_iter(story.lines.extract_if(.., is_chief));
        chief.sort_by_key(|line| line.role);
        let chief = Phrase::join(chief.iter().flat_map(|line| &line.cells), " ");
        let dated = match chief.pieces().first() {
            Some(Piece::Thing(_)) => Some(phrase!("On {}, {}", day.spoken(), chief)),
            Some(_) => Some(phrase!("{}: {}", day.spoken(), chief)),
            None => None,
        };
        let dated = dated.map(|dated| Line::new(Role::Plain, dated, Readers::EVERYONE));
        for line in dated.into_iter().chain(story.lines).filter(|line| line.role != Role::Tip) {
            let is_open = is_open(&line);
            let is_addressed = story.addressed.contains(&line.number);
            self.story.scope = match (is_open, is_addressed) {
                (true, _) => Readers::EVERYONE,
                (false, true) => line.readers,
                (false, false) => own.and(&line.readers),
            };
            self.days.has_open_news |= self.story.scope.is_everyone();
            self.story
                .tell(if line.role == Role::Lead { Role::Alert } else { line.role }, line.cells);
            self.story.public_results.extend(is_open.then_some(self.story.told));
            self.story.addressed.extend(is_addressed.then_some(self.story.told));
        }
        self.story.scope = scope;
        self.story.alerts += story.alerts + u32::from(outcome.weight == Weight::Major);
    }

    fn hold(&mut self, force: Id, hold: Hold, day: Date) -> Result<()> {
        self.change_orders(force, |orders| orders.hold = Some(hold))?;
        let held = self.as_referee(|game| {
            let (orders, thing) = (game.annex::<Orders>(force), game.thing(force));
            Ok(thing.zip(game.why_held(force, &orders)).map(|(thing, why)| {
                let ways = advice!(". Decide: {}.", game.ways_on(thing, &orders));
                let told =
                    phrase!("The orders of {} are HELD on {}: {why}{}", thing, day.spoken(), ways);
                (told, own_side(thing), may_be_shown(thing, orders.is_secret, Audience::Public))
            }))
        })?;
        let Some((told, side, is_shown)) = held else { return Ok(()) };
        self.only_for(side.clone(), |play| {
            alert!(play, "{}", told);
            Ok(())
        })?;
        if is_shown && !self.is_private && !self.is_secret() {
            tip!(self, "{}", told);
        }
        self.story.alerts += 1;
        self.call_for(Stops::ForDecisions, &if is_shown { Readers::EVERYONE } else { side });
        Ok(())
    }

    /// Follows any command, which may have done by hand what an order was waiting for, or have
    /// turned a force from its orders.
    pub fn square_with_orders(&mut self, signature: &Signature, args: &Args) -> Result<()> {
        if self.outcome.only_shows || signature.as_step == AsStep::Never {
            return Ok(());
        }
        for force in Vec::from_iter(args.ids()) {
            let has_orders = |force: &&Thing| {
                force.annex::<Orders>().is_some_and(|orders| !orders.steps.is_empty())
            };
            let Some(thing) = self.game.named_thing(force).filter(has_orders).cloned() else {
                continue;
            };
            let was: Orders = thing.annex().cloned().unwrap_or_default();
            let orders =
                self.as_referee(|game| Ok(game.squared(force, was.clone(), signature, args)))?;
            let is_newly_held = orders.hold.is_some() && was.hold.is_none();
            let screen = if self.is_private { Audience::Referee } else { self.game.audience() };
            if is_newly_held && may_be_shown(&thing, orders.is_secret, screen) {
                tip!(
                    self,
                    "The orders of {} are held: {}.",
                    thing,
                    self.game.ways_on(&thing, &orders)
                );
            }
            self.game.put_annex(force, orders);
        }
        Ok(())
    }
}

impl Game<'_> {
    fn squared(&self, force: Id, mut orders: Orders, given: &Signature, args: &Args) -> Orders {
        let Some(step) = orders.steps.first() else { return orders };
        let Some(command) = self.step_command(force, &step.command.verb) else { return orders };
        let is_due = step.on <= self.date();
        let goal = match orders.begun {
            Some(Begun::MarchingTo(goal)) => Some(goal),
            Some(Begun::Until(_)) => return orders,
            None => step.goal(&command).filter(|_| is_due && given.as_step == AsStep::Move),
        };
        let is_on_the_march = self.station(force).marching().is_some();
        // A meeting stops the clock before the step that it calls for has been held.
        let foes = self.foreigners_in(force, step);
        let is_against_them =
            is_due && !foes.is_empty() && foes.iter().all(|&foe| args.ids().any(|id| id == foe));
        match goal {
            Some(goal) if self.is_on_course(force, goal) => {
                (orders.begun, orders.hold) = (Some(Begun::MarchingTo(goal)), None);
            }
            Some(_) => orders.hold = Some(Hold::Interrupted),
            None if (orders.hold.is_some() || is_against_them)
                && !is_on_the_march
                && step.command.verb == given.verb =>
            {
                orders.finish_step();
            }
            None => {}
        }
        orders
    }
}
