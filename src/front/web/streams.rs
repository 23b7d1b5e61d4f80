//! Keeping the open pages in step, by server-sent events.
//!
//! Every event is a whole board, and is sent only if it differs from that page's last. So a page
//! that has slept needs no catching up, and a secret that changes nothing of it sends it nothing.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::channel::{Channel, Sender};
use hyper::body::Bytes;
use tokio::sync::{Notify, watch};
use tokio::task::spawn_local;
use tokio::time::timeout;

use super::guard::SLOWEST;
use super::pages;
use super::server::{Client, Site};
use crate::referee::Referee;

/// How often the journal is looked at for another terminal's entries.
const GLANCE: Duration = Duration::from_millis(250);
/// A page that hears nothing for much longer than this knows that it is out of touch.
const HEARTBEAT: Duration = Duration::from_secs(4);
const BEAT: &str = "event: beat\ndata: .\n\n";
const GONE: &str = "event: gone\ndata: .\n\n";
/// Beyond so many for one key, the oldest goes: it is most likely a phone that has gone to sleep.
const MOST_FOR_A_KEY: usize = 16;

#[derive(Default)]
pub struct Streams(Vec<Stream>);

struct Stream {
    key: String,
    /// Only the latest is kept, however far behind its reader is.
    latest: watch::Sender<Bytes>,
    client: Rc<Client>,
}

pub fn event(board: &str) -> Bytes {
    let lines = board.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    let mut event: String = lines.flat_map(|line| ["data: ", line, "\n"]).collect();
    event.push('\n');
    event.into()
}

impl Streams {
    /// The body of a new stream, which begins with this event.
    pub fn open(&mut self, key: String, first: Bytes, client: Rc<Client>) -> Channel<Bytes> {
        self.forget_the_closed();
        if self.0.iter().filter(|stream| stream.key == key).count() >= MOST_FOR_A_KEY
            && let Some(oldest) = self.0.iter().position(|stream| stream.key == key)
        {
            self.0.remove(oldest).client.hang_up.notify_one();
        }
        let ((latest, reader), (sender, body)) = (watch::channel(first), Channel::new(1));
        spawn_local(forward(reader, sender, client.clone()));
        self.0.push(Stream { key, latest, client });
        body
    }

    fn forget_the_closed(&mut self) {
        self.0.retain(|stream| !stream.latest.is_closed());
    }

    fn keys(&mut self) -> Vec<String> {
        self.forget_the_closed();
        self.0.iter().map(|stream| stream.key.clone()).collect()
    }

    /// With no event, those keys open nothing any more, and their streams end.
    fn send(&mut self, keys: &[String], event: Option<Bytes>) {
        self.0.retain(|stream| {
            if !keys.contains(&stream.key) {
                return true;
            }
            let new = event.clone().unwrap_or(GONE.into());
            stream.latest.send_if_modified(|last| std::mem::replace(last, new) != *last);
            event.is_some()
        });
    }
}

async fn forward(mut latest: watch::Receiver<Bytes>, mut body: Sender<Bytes>, client: Rc<Client>) {
    let mut next = latest.borrow_and_update().clone();
    while let Ok(Ok(())) = timeout(SLOWEST, body.send_data(next)).await {
        next = match timeout(HEARTBEAT, latest.changed()).await {
            Ok(Ok(())) => latest.borrow_and_update().clone(),
            Ok(Err(_)) => return,
            Err(_) => BEAT.into(),
        };
    }
    client.hang_up.notify_one();
}

pub async fn keep_in_step(site: Rc<Site>, changed: Arc<Notify>) {
    loop {
        let has_changed = timeout(GLANCE, changed.notified()).await.is_ok();
        let mut keys = site.streams.borrow_mut().keys();
        if !has_changed && !keys.is_empty() {
            // If that finds anything, the referee says so. A fault is told at the prompt.
            site.ask(|referee| drop(referee.refresh())).await;
        }
        while has_changed && !keys.is_empty() {
            let (served, board, others) = site.ask(|referee| one_board(referee, keys)).await;
            site.streams.borrow_mut().send(&served, board.as_deref().map(event));
            keys = others;
        }
    }
}

/// The first key's board, between the keys that it will do for and the others.
fn one_board(referee: &Referee, keys: Vec<String>) -> (Vec<String>, Option<String>, Vec<String>) {
    let pass = keys.first().and_then(|key| referee.pass(key));
    let (served, others) = keys.into_iter().partition(|key| referee.pass(key) == pass);
    (served, pass.map(|pass| pages::board(referee, pass)), others)
}
