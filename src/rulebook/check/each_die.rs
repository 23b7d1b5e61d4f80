//! `sum(Damage[throw])`: a chart that is read once for each die. Also slips between all the dice
//! and each one.

use super::charts::Line;
use super::{Checked, Checker, Typed};
use crate::rulebook::mistake::Mistake;
use crate::rulebook::program::{ChartId, Expr, Handful, Op, Type};
use crate::rulebook::syntax::{Formula, Node};

/// What each die goes by. No book can have such a name.
const EACH_DIE: &str = "each die";

/// A row's key, with one die in place of all the dice.
fn for_one_die(key: &Formula, dice: &Formula) -> Formula {
    let node = match &key.node {
        _ if std::ptr::eq(key, dice) => Node::Name(EACH_DIE.into()),
        Node::Arithmetic(sign, parts) => {
            Node::Arithmetic(*sign, parts.each_ref().map(|part| for_one_die(part, dice)).into())
        }
        other => other.clone(),
    };
    Formula { node, place: key.place }
}

impl Checker<'_> {
    /// The list of cells, if this looks up dice in a chart that is not headed by several.
    pub(super) fn read_for_each_die(&mut self, look_up: &Formula) -> Option<Checked<Typed>> {
        let Node::Index(of, keys) = &look_up.node else { return None };
        let name = of.as_name().filter(|name| self.is_meant_for_a_chart(&name.key, keys))?;
        let (chart, (row, others)) = (self.chart_called(&name.key)?, keys.split_first()?);
        let dice = self.dice_in(row).filter(|dice| self.may_be_several(dice))?;
        if self.program[chart].rows.dice_thrown().is_some_and(|dice| dice > 1) {
            return None;
        }
        let keys = Vec::from_iter([for_one_die(row, dice)].into_iter().chain(others.to_vec()));
        Some(self.each_face(dice).and_then(|faces| {
            let (face, place) = (faces.holds.item().unwrap_or(Type::Whole), look_up.place);
            let cell = self.of_each(&face, Some(EACH_DIE), |it| it.index(of, &keys, place))?;
            let expr = Expr::new(Op::Map, [faces.expr, cell.expr], place);
            Ok(Typed { expr, holds: Type::List(cell.holds.into()) })
        }))
    }

    pub(super) fn warn_if_meant_for_each_die(&mut self, chart: ChartId, line: Line, key: &Formula) {
        let is_for_one = line.of(&self.program[chart]).dice_thrown() == Some(1);
        if is_for_one
            && self.dice_in(key).is_some_and(|dice| self.may_be_several(dice))
            && self.program.warnings.iter().all(|it| it.place != key.place)
        {
            let what = "this reads a chart for one die by the total of several";
            let way_out =
                "to read it for each die, put sum(…) around it all; or write total(…) here";
            self.program.warnings.push(Mistake::new(key.place, what, way_out));
        }
    }

    /// `count(attacks + 1 d6 >= 4)` throws one die, and adds the attacks to it.
    pub(super) fn warn_if_meant_for_more_dice(&mut self, test: &Formula, dice: &Formula) {
        if let Node::Compare(_, sides) = &test.node
            && let Node::Arithmetic(_, terms) = &sides[0].node
            && std::ptr::eq(&terms[1], dice)
            && matches!(dice.node, Node::Dice { .. })
            && self.written(dice.place).contains(' ')
            && self.program.warnings.iter().all(|it| it.place != sides[0].place)
        {
            let what = "this changes each die's score, and not the number of dice";
            let way_out = "for more dice, write `(A + B) d6`; or put the modifier after the dice";
            self.program.warnings.push(Mistake::new(sides[0].place, what, way_out));
        }
    }

    fn may_be_several(&mut self, dice: &Formula) -> bool {
        let holds = match &dice.node {
            Node::Name(name) => self.scope.local(name).map(|(_, local)| local.holds.clone()),
            Node::Dice { count: None, die } => {
                self.throw(None, die, dice.place).ok().map(|typed| typed.holds)
            }
            _ => return true,
        };
        matches!(holds, Some(Type::Throw(handful, _)) if handful > Handful::One)
    }
}
