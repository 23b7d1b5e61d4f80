//! Emphasis, links and HTML within a line, made plain text that means the same.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::base::text::tidy;

/// Stands in for the asterisk of `1d6*10` while Markdown is read. It is one byte long too, so
/// that places in the page do not move.
const TIMES: char = '\u{1}';
const INLINE_TAGS: &str = "a abbr b big cite code em font i ins kbd mark q small span strong sub \
    sup tt u";
const STRIKING_TAGS: &str = "del s strike";
const BLOCK_TAGS: &str = "article aside blockquote body br caption center dd details div dl dt \
    figcaption figure footer h1 h2 h3 h4 h5 h6 header hr html img li ol p pre section summary \
    table tbody td tfoot th thead tr ul";

/// Plain text, apart from what was struck out of it.
pub struct Words {
    pub text: String,
    pub struck: String,
}

impl Words {
    pub fn are_all_struck(&self) -> bool {
        self.text.is_empty() && !self.struck.is_empty()
    }

    /// The text, or what was struck out if that leaves nothing.
    pub fn or_struck(&self) -> &str {
        if self.text.is_empty() { &self.struck } else { &self.text }
    }
}

pub fn of_markdown(line: &str) -> Words {
    // After a word, a leading `>`, `-` or `1.` cannot be taken for a quotation or a list.
    let source = format!("x {}", with_times_hidden(line));
    let mut gatherer = Gatherer::default();
    for (event, place) in Parser::new_ext(&source, Options::ENABLE_STRIKETHROUGH).into_offset_iter()
    {
        gatherer.read(&event, &source[place]);
    }
    let words = gatherer.finish();
    Words { text: tidy(words.text.strip_prefix('x').unwrap_or_default()), ..words }
}

/// Entities like `&lt;` are left as they are.
pub fn of_html(html: &str) -> Words {
    let html = html.replace(TIMES, "");
    let mut pieces = html.split('<');
    let mut gatherer = Gatherer::default();
    gatherer.push(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.split_once('>') {
            Some((inside, after)) if gatherer.read_tag(inside) => gatherer.push(after),
            _ => gatherer.push(&format!("<{piece}")),
        }
    }
    gatherer.finish()
}

/// Markdown would take the asterisks of `1d6*10 or 2d6*10` for emphasis.
pub fn with_times_hidden(markdown: &str) -> String {
    let hidden = markdown.char_indices().map(|(at, letter)| {
        if letter == TIMES {
            // Another control character, which is dropped later as all are.
            return '\u{2}';
        } else if letter != '*' {
            return letter;
        }
        let before = markdown[..at].chars().next_back().unwrap_or(' ');
        let after = markdown[at + 1..].chars().next().unwrap_or(' ');
        let is_between = (before.is_alphanumeric() || ")%".contains(before))
            && (after.is_alphanumeric() || after == '(');
        if is_between && !(before.is_alphabetic() && after.is_alphabetic()) { TIMES } else { '*' }
    });
    hidden.collect()
}

/// Gathers plain text from pieces of Markdown or HTML.
#[derive(Default)]
pub struct Gatherer {
    gathered: String,
    struck: String,
    is_struck: bool,
    is_raised: bool,
}

impl Gatherer {
    /// `source` is the Markdown that the event stands for.
    pub fn read(&mut self, event: &Event, source: &str) {
        match event {
            Event::Text(piece) => self.push(piece),
            // Obsidian's Dice Roller throws `dice: 1d6`, and draws on `dice: [[Note#^table]]`.
            Event::Code(code) => match code.strip_prefix("dice:").map(str::trim) {
                Some(table) if table.starts_with("[[") => self.push(&format!("roll on {table}")),
                dice => self.push(dice.unwrap_or(code)),
            },
            Event::SoftBreak | Event::HardBreak => self.push(" "),
            Event::InlineHtml(html) if !self.read_tag(html.trim_matches(['<', '>'])) => {
                self.push(html)
            }
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                if source.starts_with("~~") {
                    self.strike(matches!(event, Event::Start(_)));
                } else {
                    self.push("~");
                }
            }
            _ => {}
        }
    }

    /// In bytes, so far.
    pub fn length(&self) -> usize {
        self.gathered.len()
    }

    /// What was gathered between two lengths.
    pub fn part(&self, between: Range<usize>) -> String {
        finished(&self.gathered[between])
    }

    pub fn finish(self) -> Words {
        Words { text: finished(&self.gathered), struck: finished(&self.struck) }
    }

    fn push(&mut self, piece: &str) {
        // A footnote's number must not join the number before it.
        if std::mem::take(&mut self.is_raised) && piece.starts_with(|c: char| c.is_ascii_digit()) {
            self.push("^");
        }
        if self.is_struck { self.struck.push_str(piece) } else { self.gathered.push_str(piece) }
    }

    fn strike(&mut self, begins: bool) {
        self.is_struck = begins;
        self.struck.push(' ');
    }

    /// Acts on what stands between `<` and `>`, if it is HTML. `<half, or >half` is not.
    fn read_tag(&mut self, inside: &str) -> bool {
        let bare = inside.trim_matches('/');
        let (name, attributes) = bare.split_once(char::is_whitespace).unwrap_or((bare, ""));
        let is_in = |tags: &str| tags.split(' ').any(|tag| tag.eq_ignore_ascii_case(name));
        let opens = !inside.starts_with('/');
        if !(attributes.trim().is_empty() || attributes.contains('=')) {
            return inside.starts_with("!--");
        } else if is_in(STRIKING_TAGS) {
            self.strike(opens);
        } else if is_in(BLOCK_TAGS) {
            self.push(" ");
        } else if is_in(INLINE_TAGS) {
            self.is_raised = opens && is_in("sup");
        } else {
            return inside.starts_with("!--");
        }
        true
    }
}

fn finished(gathered: &str) -> String {
    tidy(&gathered.replace(TIMES, "*"))
}
