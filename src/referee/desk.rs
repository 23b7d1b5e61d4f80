//! The one thread that owns the referee. Every front reaches him through a [`Desk`].

use std::sync::mpsc::{Sender, channel};
use std::thread;

use super::Referee;
use crate::base::error::{Result, error};

/// As much as a main thread has, since a rulebook's rules may call each other.
const STACK_BYTES: usize = 8 << 20;

type Errand = Box<dyn FnOnce(&mut Referee) + Send>;

/// Errands are done one at a time, in the order that they arrive.
#[derive(Clone)]
pub struct Desk(Sender<Errand>);

impl Desk {
    /// The referee cannot be sent between threads, so `make` makes him on his own.
    pub fn open(make: impl FnOnce() -> Result<Referee> + Send + 'static) -> Result<Self> {
        let ((errands, waiting), (report, made)) = (channel::<Errand>(), channel());
        let serve = move || match make() {
            Ok(mut referee) => {
                let _ = report.send(Ok(()));
                for errand in waiting {
                    errand(&mut referee);
                    referee.tell_the_pages();
                }
            }
            Err(fault) => drop(report.send(Err(fault))),
        };
        let thread =
            thread::Builder::new().name("referee".into()).stack_size(STACK_BYTES).spawn(serve);
        thread.map_err(|fault| {
            error!("cannot start a thread: {fault}").hint("close some programs, and try again")
        })?;
        made.recv().expect("the referee's thread reports before it ends")?;
        Ok(Self(errands))
    }

    /// Has the referee do something, and waits for what comes of it.
    pub fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(&mut Referee) -> T + Send + 'static,
    ) -> T {
        let (report, done) = channel();
        // Whoever asked may have gone, which is no matter.
        self.hand_in(move |referee| drop(report.send(errand(referee))));
        done.recv().expect("the referee's thread outlives his desks")
    }

    /// The same without waiting.
    pub fn hand_in(&self, errand: impl FnOnce(&mut Referee) + Send + 'static) {
        let _ = self.0.send(Box::new(errand));
    }
}
