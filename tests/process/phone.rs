//! Just enough of a browser to use a served page, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

/// Only a test that has gone wrong waits so long.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Phone {
    pub host: String,
    pub key: String,
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: String,
}

pub struct Events(BufReader<TcpStream>);

impl Phone {
    /// From the answer to `serve` or `seat`.
    pub fn at(answer: &Value) -> Self {
        let url = answer["result"]["url"].as_str().unwrap_or_else(|| panic!("{answer}"));
        let (host, key) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { host: host.into(), key: key.into() }
    }

    pub fn connect(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // The server may have refused it before it is all written.
        let _ = stream.write_all(request.as_bytes());
        stream
    }

    pub fn send(&self, method: &str, path: &str, headers: &str, body: &str) -> Response {
        let length = body.len();
        let request = format!(
            "{method} {path} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        let mut text = String::new();
        let _ = self.connect(&request).read_to_string(&mut text);
        let (head, body) =
            text.split_once("\r\n\r\n").unwrap_or_else(|| panic!("no response: {text}"));
        Response { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    pub fn get(&self, path: &str) -> Response {
        self.send("GET", path, &format!("Host: {}\r\n", self.host), "")
    }

    pub fn page(&self) -> Response {
        self.get(&format!("/{}", self.key))
    }

    pub fn post(&self, what: &str, body: &str) -> Response {
        let headers = format!("Host: {0}\r\nOrigin: http://{0}\r\n", self.host);
        self.send("POST", &format!("/{}/{what}", self.key), &headers, body)
    }

    /// A tap as its page would make it now.
    pub fn prepare(&self, deed: Value) -> String {
        static TAPS: AtomicU32 = AtomicU32::new(0);
        let id = format!("{:08}", TAPS.fetch_add(1, Ordering::Relaxed));
        let revision = attribute(&self.page().body, "data-revision").unwrap_or_default();
        json!({ "id": id, "revision": revision, "deed": deed }).to_string()
    }

    pub fn tap(&self, deed: Value) -> Response {
        self.post("tap", &self.prepare(deed))
    }

    /// In HTTP/1.0, so that they come without chunks.
    pub fn events(&self) -> Events {
        let request = format!("GET /{}/events HTTP/1.0\r\nHost: {}\r\n\r\n", self.key, self.host);
        let mut events = Events(BufReader::new(self.connect(&request)));
        assert!(events.block().contains(" 200 "));
        events
    }
}

impl Events {
    /// All up to the next blank line. It is empty once the stream has ended.
    pub fn block(&mut self) -> String {
        let lines = (&mut self.0).lines().map_while(Result::ok);
        Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n")
    }

    /// The next that is not a heartbeat.
    pub fn next(&mut self) -> String {
        std::iter::repeat_with(|| self.block())
            .take(15)
            .find(|event| !event.starts_with("event: beat"))
            .unwrap()
    }
}

pub fn attribute(html: &str, name: &str) -> Option<String> {
    Some(html.split_once(&format!(" {name}=\""))?.1.split('"').next()?.into())
}
