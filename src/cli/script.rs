//! The lines of a script, however it was saved.

use std::io::{self, BufRead, Cursor, Read};

use crate::limits;

/// Lines are read one at a time, so that a program can hold a conversation through a pipe.
pub fn lines(
    mut input: impl BufRead + 'static,
) -> io::Result<impl Iterator<Item = io::Result<String>>> {
    let mut input: Box<dyn BufRead> = match input.fill_buf()? {
        // UTF-16, as Windows saves it, has to be decoded whole.
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            let mut bytes = Vec::new();
            input.take(limits::FILE_BYTES).read_to_end(&mut bytes)?;
            Box::new(Cursor::new(crate::files::decode(&bytes).unwrap_or_default()))
        }
        _ => Box::new(input),
    };
    let mut after_return = false;
    Ok(std::iter::from_fn(move || next_line(&mut input, &mut after_return).transpose()))
}

/// Keeps only enough of an overlong line for it to be refused.
fn next_line(input: &mut dyn BufRead, after_return: &mut bool) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    loop {
        let buffer = input.fill_buf()?;
        if std::mem::take(after_return) && buffer.starts_with(b"\n") {
            input.consume(1);
            continue;
        }
        let end = memchr::memchr2(b'\n', b'\r', buffer);
        let room = (limits::LINE_BYTES + 8).saturating_sub(line.len());
        line.extend(buffer[..end.unwrap_or(buffer.len())].iter().take(room));
        *after_return = end.is_some_and(|end| buffer[end] == b'\r');
        let used = end.map_or(buffer.len(), |end| end + 1);
        input.consume(used);
        if end.is_some() || used == 0 {
            let text = || {
                crate::files::decode(&line).unwrap_or_else(|| String::from_utf8_lossy(&line).into())
            };
            return Ok((used > 0 || !line.is_empty()).then(text));
        }
    }
}
