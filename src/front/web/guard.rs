//! Anyone may be on a club's Wi-Fi, and any web site may be open on a player's phone.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use hyper::header::{HOST, ORIGIN};
use hyper::http::uri::Authority;
use hyper::{HeaderMap, Method, StatusCode};

pub const BODY_BYTES: usize = 32 * 1024;
pub const HEADER_BYTES: usize = 16 * 1024;
/// How long a client may take to send a request, or to read an event.
pub const SLOWEST: Duration = Duration::from_secs(20);

const CONNECTIONS: usize = 200;
const CONNECTIONS_EACH: usize = 64;
/// Each device may make so many requests at once, and then so many a second.
const BURST: f64 = 200.0;
const A_SECOND: f64 = 30.0;
/// One more name that the pages may be reached by, like `laptop.local`.
const OWN_NAME: &str = "TABLESIDE_HOST";

/// A refusal that comes before the game is looked at.
pub type Rebuff = (StatusCode, &'static str);

#[derive(Default)]
pub struct Guard {
    devices: BTreeMap<IpAddr, Device>,
}

struct Device {
    connections: usize,
    /// How many requests it could still make, and when that was.
    allowance: (f64, Instant),
}

impl Device {
    fn allowance_now(&self) -> f64 {
        let (left, when) = self.allowance;
        (left + when.elapsed().as_secs_f64() * A_SECOND).min(BURST)
    }
}

impl Guard {
    /// Counts a new connection, if there is room for it.
    pub fn lets_in(&mut self, address: IpAddr) -> bool {
        self.devices.retain(|_, device| device.connections > 0 || device.allowance_now() < BURST);
        let all: usize = self.devices.values().map(|device| device.connections).sum();
        let fresh = Device { connections: 0, allowance: (BURST, Instant::now()) };
        let device = self.devices.entry(address).or_insert(fresh);
        let has_room = all < CONNECTIONS && device.connections < CONNECTIONS_EACH;
        device.connections += usize::from(has_room);
        has_room
    }

    pub fn note_gone(&mut self, address: IpAddr) {
        self.devices.entry(address).and_modify(|device| device.connections -= 1);
    }

    pub fn check_rate(&mut self, address: IpAddr) -> Result<(), Rebuff> {
        match self.devices.get_mut(&address).filter(|device| device.allowance_now() >= 1.0) {
            Some(device) => {
                device.allowance = (device.allowance_now() - 1.0, Instant::now());
                Ok(())
            }
            None => {
                Err((StatusCode::TOO_MANY_REQUESTS, "That is too many requests. Wait a moment."))
            }
        }
    }
}

/// A web site can point a name of its own at this computer, or send a request from its own page.
pub fn check_source(method: &Method, headers: &HeaderMap) -> Result<(), Rebuff> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let Some(host) = header(HOST).filter(|host| is_this_computer(host)) else {
        return Err((
            StatusCode::FORBIDDEN,
            "Use the address in figures that the referee's `serve` printed.",
        ));
    };
    if method == Method::POST && header(ORIGIN) != Some(&format!("http://{host}")) {
        return Err((
            StatusCode::FORBIDDEN,
            "That did not come from one of this table's own pages.",
        ));
    }
    Ok(())
}

fn is_this_computer(host: &str) -> bool {
    let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
        return false;
    };
    let name = authority.host();
    name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || name.eq_ignore_ascii_case("localhost")
        || std::env::var(OWN_NAME).is_ok_and(|own| own.eq_ignore_ascii_case(name))
}
