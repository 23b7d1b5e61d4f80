//! The thread that listens. It never makes the referee's thread wait for a client.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::rc::Rc;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Mutex, Notify, oneshot};
use tokio::task::{LocalSet, spawn_local};
use tokio::time::sleep;

use super::guard::{self, Guard};
use super::routes;
use super::streams::{self, Streams};
use crate::front::announcer::Announcer;
use crate::referee::club::Listener;
use crate::referee::{Desk, Referee};

/// How long it is before a silence is explained.
const PATIENCE: Duration = Duration::from_secs(90);
const NOBODY_HAS_COME: &str = "No phone has connected yet. If one has tried: guest Wi-Fi may keep \
    devices apart (a phone's hotspot does not), this computer's firewall may be blocking Tableside, \
    or the phone may be using mobile data because the Wi-Fi has no internet.";

pub struct Server {
    address: SocketAddr,
    announcer: Announcer,
    changed: Arc<Notify>,
    stop: Arc<Notify>,
    thread: Option<JoinHandle<()>>,
}

/// What all the connections share.
pub struct Site {
    desk: Desk,
    /// One errand at a time, so that a line at the prompt is never behind a queue of them.
    turn: Mutex<()>,
    pub guard: RefCell<Guard>,
    pub streams: RefCell<Streams>,
    has_been_reached: Cell<bool>,
}

pub struct Client {
    pub address: IpAddr,
    /// Ends its connection.
    pub hang_up: Notify,
}

impl Site {
    /// Has the referee do something, while this thread goes on serving.
    pub async fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(&mut Referee) -> T + Send + 'static,
    ) -> T {
        let _turn = self.turn.lock().await;
        let (report, done) = oneshot::channel();
        self.desk.hand_in(move |referee| drop(report.send(errand(referee))));
        done.await.expect("the referee's thread outlives his desks")
    }
}

impl Server {
    pub fn start(address: SocketAddr, desk: Desk, announcer: Announcer) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind(address))?;
        let mut server = Self {
            address: listener.local_addr()?,
            announcer: announcer.clone(),
            changed: Arc::default(),
            stop: Arc::default(),
            thread: None,
        };
        let (changed, stop) = (server.changed.clone(), server.stop.clone());
        let serve = move || {
            LocalSet::new().block_on(&runtime, async {
                let (turn, guard, streams, has_been_reached) = Default::default();
                let site = Rc::new(Site { desk, turn, guard, streams, has_been_reached });
                spawn_local(accept(listener, site.clone()));
                spawn_local(streams::keep_in_step(site.clone(), changed));
                spawn_local(explain_silence(site, announcer));
                stop.notified().await;
            });
        };
        server.thread = Some(thread::Builder::new().name("pages".into()).spawn(serve)?);
        Ok(server)
    }
}

impl Listener for Server {
    fn address(&self) -> SocketAddr {
        self.address
    }

    fn changed(&self) {
        self.changed.notify_one();
    }

    fn announce(&self, news: String) {
        self.announcer.announce(news);
    }
}

/// The port is free again by the time that this returns.
impl Drop for Server {
    fn drop(&mut self) {
        self.stop.notify_one();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

async fn accept(listener: TcpListener, site: Rc<Site>) {
    loop {
        match listener.accept().await {
            Ok((stream, from)) if site.guard.borrow_mut().lets_in(from.ip()) => {
                spawn_local(converse(stream, from.ip(), site.clone()));
            }
            Ok(_) => {}
            // The system is out of something, which may pass.
            Err(_) => sleep(Duration::from_millis(100)).await,
        }
    }
}

async fn converse(stream: TcpStream, address: IpAddr, site: Rc<Site>) {
    site.has_been_reached.set(true);
    let _ = stream.set_nodelay(true);
    let client = Rc::new(Client { address, hang_up: Notify::new() });
    let service = service_fn(|request| {
        let (site, client) = (site.clone(), client.clone());
        async move { Ok::<_, Infallible>(routes::respond(request, &site, client).await) }
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(guard::SLOWEST)
        .max_header_size(guard::HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    tokio::select! {
        _ = connection => {}
        () = client.hang_up.notified() => {}
    }
    site.guard.borrow_mut().note_gone(address);
}

async fn explain_silence(site: Rc<Site>, announcer: Announcer) {
    sleep(PATIENCE).await;
    if !site.has_been_reached.get() {
        announcer.announce(NOBODY_HAS_COME.into());
    }
}
