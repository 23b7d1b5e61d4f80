//! News from the pages, printed above whatever the referee is typing.

use std::io;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread;

use rustyline::ExternalPrinter;

use super::output;
use crate::view::report::{Report, Tone};

type Printer = Box<dyn ExternalPrinter + Send>;

enum Message {
    News(String),
    Printer(Printer),
}

/// It has a thread of its own, since the line editor can keep a printer waiting for a long time.
#[derive(Clone, Default)]
pub struct Announcer(Arc<OnceLock<Sender<Message>>>);

impl Announcer {
    pub fn announce(&self, news: String) {
        self.send(Message::News(news));
    }

    /// Until it is given a line editor's printer, it writes to standard error.
    pub fn print_with(&self, printer: impl ExternalPrinter + Send + 'static) {
        self.send(Message::Printer(Box::new(printer)));
    }

    fn send(&self, message: Message) {
        // News is a convenience: `seats` and `proposals` have it all too.
        let _ = self.0.get_or_init(start).send(message);
    }
}

fn start() -> Sender<Message> {
    let (sender, messages) = channel();
    let _ = thread::Builder::new().name("announcer".into()).spawn(move || {
        let mut printer: Option<Printer> = None;
        for message in messages {
            match (message, &mut printer) {
                (Message::Printer(new), _) => printer = Some(new),
                (Message::News(news), None) => output::warn(vec![news]),
                (Message::News(news), Some(printer)) => {
                    let screen = output::screen_of(&io::stdout());
                    let _ = printer.print(screen.render(&Report::of(Tone::Warning, news)));
                }
            }
        }
    });
    sender
}
