//! The live table: pages for a shared screen, for each side and for the referee.
//!
//! ```text
//! GET  /KEY          a seat's whole page      POST /KEY/panel  a record sheet or a form
//! GET  /KEY/events   its board, at each change  POST /KEY/tap    something to be done, once
//! ```
//!
//! Every page is made on the referee's thread from its seat's own view, and the browser only shows
//! it. Nothing here knows of any particular game.

mod draft;
mod guard;
pub mod pages;
mod routes;
mod server;
mod steps;
mod streams;
mod taps;
#[cfg(test)]
pub mod tests;

use super::announcer::Announcer;
use crate::referee::Desk;
use server::Server;

/// Lets the referee serve pages if he is asked to. Until then, nothing is started.
pub fn offer(desk: &Desk, announcer: &Announcer) {
    let (own, announcer) = (desk.clone(), announcer.clone());
    desk.hand_in(move |referee| {
        referee.listen = Some(Box::new(move |address| {
            Ok(Box::new(Server::start(address, own.clone(), announcer.clone())?))
        }));
    });
}
