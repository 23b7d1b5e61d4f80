//! Moving the date on, with a chance for what travels to stop it early.

use std::cell::Cell;

use super::Play;
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::model::{Calendar, Kind};

/// Announced before a clock moves the date on. [`DateMoved`](super::DateMoved) follows.
pub struct TimePasses {
    /// A set brings it forward to the day of something that cannot wait.
    pub until: Cell<Date>,
    /// Any news is to stop it.
    pub stops_for_news: bool,
}

impl Play<'_, '_> {
    /// Lets the days go by towards a later calendar. If something stops them short, this gives the
    /// calendar of that day. It changes neither.
    pub fn pass_time(&mut self, to: Calendar, stops_for_news: bool) -> Result<Option<Calendar>> {
        if self.is_secret() && self.game.is_foggy() {
            // Only the referee's screen is kept from the players: each side still has its news.
            self.keep_for(self.game.ids_of(&Kind::SIDE));
        }
        let passing = TimePasses { until: to.today()?.into(), stops_for_news };
        self.announce(&passing)?;
        let (now, reached) = (self.game.single::<Calendar>(), passing.until.get());
        (reached < to.today()?).then(|| now.plus_days(reached.days_since(now.today()?))).transpose()
    }
}
