//! How soon a change reaches twelve open pages, and what serving costs.

use std::fmt::Write as _;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde_json::json;

use crate::process::{median, milliseconds_since};
use crate::table::Table;
use crate::{Result, judge, report};

const ROUNDS: usize = 21;
/// Two screens, two referees, and two phones for each of four sides.
const SEATS: [&str; 6] = ["screen", "referee", "Red", "Blue", "Green", "Gold"];
const EARLIER_ENTRIES: u32 = 500;

struct Page {
    host: String,
    key: String,
    events: BufReader<TcpStream>,
}

impl Page {
    fn open(table: &mut Table, seat: &str) -> Result<Self> {
        let answer = table.ask(&format!("seat {seat}"))?.0;
        let url = answer["result"]["url"].as_str().and_then(|url| url.strip_prefix("http://"));
        let (host, key) = url.and_then(|url| url.split_once('/')).ok_or("no address")?;
        let mut stream = TcpStream::connect(host)?;
        write!(stream, "GET /{key}/events HTTP/1.0\r\nHost: {host}\r\n\r\n")?;
        let mut page = Self { host: host.into(), key: key.into(), events: BufReader::new(stream) };
        page.next_board().map(|_| page)
    }

    /// Waits for all of the next event that is a board, and gives its size.
    fn next_board(&mut self) -> Result<usize> {
        let mut event = String::new();
        while !event.ends_with("\n\n") || !event.contains("id=\"board\"") {
            if self.events.read_line(&mut event)? == 0 {
                return Err("the stream ended".into());
            }
        }
        Ok(event.len())
    }

    fn time_panel(&self, opening: &str) -> Result<f64> {
        let Self { host, key, .. } = self;
        let (start, length) = (Instant::now(), opening.len());
        let mut stream = TcpStream::connect(host)?;
        let head = format!("Host: {host}\r\nOrigin: http://{host}\r\nContent-Length: {length}");
        stream.write_all(
            format!("POST /{key}/panel HTTP/1.0\r\n{head}\r\n\r\n{opening}").as_bytes(),
        )?;
        let mut response = String::new();
        stream.read_to_string(&mut response)?;
        if response.contains("data-play") {
            Ok(milliseconds_since(start))
        } else {
            Err(response.into())
        }
    }
}

pub fn run() -> Result {
    [20, 200, 2_000].into_iter().try_for_each(among)
}

fn among(units: usize) -> Result {
    let mut table = Table::open()?;
    table.order("rules brands-hill")?;
    let sheet = table.folder().join("roster.csv");
    fs::write(&sheet, roster(units)?)?;
    table.order(&format!("import \"{}\"", sheet.display()))?;
    table.set_up(&format!("{EARLIER_ENTRIES} * volley Regiment4 Regiment5 = 0 hits"))?;
    let unserved = table.resident_megabytes()?;
    table.order("serve on 127.0.0.1 port 0")?;
    let mut pages: Vec<Page> =
        SEATS.repeat(2).iter().map(|seat| Page::open(&mut table, seat)).collect::<Result<_>>()?;
    let (mut times, mut largest) = (Vec::new(), 0);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        table.order("volley Regiment0 Regiment1 = 1 hit")?;
        for page in &mut pages {
            largest = largest.max(page.next_board()?);
        }
        times.push(milliseconds_since(start));
    }
    let fields = [["firer", "@regiment/Red/Regiment0"], ["target", "@regiment/Blue/Regiment1"]];
    let form =
        json!({ "form": { "set": "brands-hill", "verb": "volley", "fields": fields } }).to_string();
    let form = median((0..ROUNDS).map(|_| pages[2].time_panel(&form)).collect::<Result<_>>()?);
    let (reached, added) = (median(times), table.resident_megabytes()? - unserved);
    let figures = [
        (
            format!("{units} units: a change reaches twelve pages in {reached:.1} ms"),
            "under 100",
            reached < 100.0,
        ),
        (format!("a form with its odds, {form:.1} ms"), "under 100", form < 100.0),
        (format!("the largest board, {} KB", largest / 1000), "under 150", largest < 150_000),
        (format!("serving adds {added:.1} MB"), "under 20", added < 20.0),
    ];
    for (figure, target, is_met) in figures {
        if units <= 200 { judge(&figure, target, is_met) } else { report(&figure) }
    }
    table.close()
}

fn roster(units: usize) -> Result<String> {
    let mut sheet = String::from("name,side,men\n");
    for (number, side) in SEATS[2..].iter().cycle().take(units).enumerate() {
        writeln!(sheet, "Regiment{number},{side},48")?;
    }
    Ok(sheet)
}
