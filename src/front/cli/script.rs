//! The lines of a script, however it was saved.

use std::io::{self, BufRead, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};

use crate::base::encoding;
use crate::base::error::{Error, error};
use crate::base::limits;

/// Enough of an overlong line for it to be refused, even if it begins with a byte-order mark.
const MOST_KEPT: usize = limits::LINE_BYTES + 8;

/// Lines are read one at a time, so that a program can hold a conversation through a pipe.
pub fn lines(
    mut input: impl BufRead + 'static,
) -> io::Result<impl Iterator<Item = io::Result<Result<String, Error>>>> {
    let mut input: Box<dyn BufRead> = match Encoding::for_bom(input.fill_buf()?) {
        Some((marked, _)) if marked != UTF_8 => Box::new(Cursor::new(decode_whole(input)?)),
        _ => Box::new(input),
    };
    let mut after_return = false;
    Ok(std::iter::from_fn(move || next_line(&mut input, &mut after_return).transpose()))
}

fn decode_whole(input: impl Read) -> io::Result<String> {
    // Left to grow, it would double just past the limit.
    let mut bytes = Vec::with_capacity(limits::FILE_BYTES as usize + 1);
    input.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(io::Error::other("a script in UTF-16 has a limit of 16 MiB; save it as UTF-8"));
    }
    encoding::decode(&bytes).map_err(|_| io::Error::other("the script is not text"))
}

fn next_line(
    input: &mut dyn BufRead,
    after_return: &mut bool,
) -> io::Result<Option<Result<String, Error>>> {
    let mut line = Vec::new();
    loop {
        let buffer = input.fill_buf()?;
        if std::mem::take(after_return) && buffer.starts_with(b"\n") {
            input.consume(1);
            continue;
        }
        let end = memchr::memchr2(b'\n', b'\r', buffer);
        let room = MOST_KEPT.saturating_sub(line.len());
        line.extend(buffer[..end.unwrap_or(buffer.len())].iter().take(room));
        *after_return = end.is_some_and(|end| buffer[end] == b'\r');
        let used = end.map_or(buffer.len(), |end| end + 1);
        input.consume(used);
        if end.is_some() || used == 0 {
            return Ok((used > 0 || !line.is_empty()).then(|| decode_line(&line)));
        }
    }
}

fn decode_line(line: &[u8]) -> Result<String, Error> {
    if line.len() >= MOST_KEPT {
        // It is to be refused for its length, and decoding would drop any padding.
        return Ok(String::from_utf8_lossy(line).into());
    }
    encoding::decode(line)
        .map_err(|_| error!("it is not UTF-8 text").hint("save the script as UTF-8"))
}
