//! A served page, as a browser would hold it open.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde_json::{Value, json};

use crate::Result;
use crate::process::milliseconds_since;
use crate::table::Table;

pub struct Page {
    host: String,
    key: String,
    events: BufReader<TcpStream>,
}

impl Page {
    pub fn open(table: &mut Table, seat: &str) -> Result<Self> {
        let answer = table.ask(&format!("seat {seat}"))?.0;
        let url = answer["result"]["url"].as_str().and_then(|url| url.strip_prefix("http://"));
        let (host, key) = url.and_then(|url| url.split_once('/')).ok_or("no address")?;
        let mut stream = TcpStream::connect(host)?;
        write!(stream, "GET /{key}/events HTTP/1.0\r\nHost: {host}\r\n\r\n")?;
        let mut page = Self { host: host.into(), key: key.into(), events: BufReader::new(stream) };
        page.next_board().map(|_| page)
    }

    /// Waits for all of the next event that is a board, and gives its size.
    pub fn next_board(&mut self) -> Result<usize> {
        let mut event = String::new();
        while !event.ends_with("\n\n") || !event.contains("id=\"board\"") {
            if self.events.read_line(&mut event)? == 0 {
                return Err("the stream ended".into());
            }
        }
        Ok(event.len())
    }

    /// Opens a command's form, and gives the milliseconds of that.
    pub fn time_form(&self, form: &Value) -> Result<f64> {
        let start = Instant::now();
        self.post("panel", &json!({ "form": form }), "<form")?;
        Ok(milliseconds_since(start))
    }

    /// Gives a command from the referee's page. Each tap needs a number of its own.
    pub fn tap(&self, number: usize, line: &str) -> Result {
        let tap = json!({ "id": format!("{number:032}"), "deed": { "line": line } });
        self.post("tap", &tap, "\"done\":true")
    }

    fn post(&self, to: &str, body: &Value, expected: &str) -> Result {
        let (Self { host, key, .. }, body) = (self, body.to_string());
        let mut stream = TcpStream::connect(host)?;
        let length = body.len();
        let head = format!("Host: {host}\r\nOrigin: http://{host}\r\nContent-Length: {length}");
        stream
            .write_all(format!("POST /{key}/{to} HTTP/1.0\r\n{head}\r\n\r\n{body}").as_bytes())?;
        let mut response = String::new();
        stream.read_to_string(&mut response)?;
        if response.contains(expected) { Ok(()) } else { Err(response.into()) }
    }
}
