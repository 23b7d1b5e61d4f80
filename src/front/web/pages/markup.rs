//! Phrases, reports and dice as HTML. Whatever a user has written is escaped here or by a template.

use std::fmt::{self, Display};

use askama::Template;
use askama::filters::HtmlSafe;

use crate::base::error::Error;
use crate::base::phrase::{Phrase, Piece};
use crate::base::text::{capital, harmless, shorten, stopped};
use crate::dice::{Need, Thrown};
use crate::view::report::{Block, QrCode, Report, Tone};

/// More dice than this in one throw are counted, and not drawn.
const MOST_DRAWN: usize = 30;

/// What a template has made, and so needs no more escaping.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Html(String);

impl Html {
    pub fn of(template: &impl Display) -> Self {
        Self(template.to_string())
    }

    pub fn made(html: String) -> Self {
        Self(html)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl HtmlSafe for Html {}

/// A phrase with its things in bold, and its gauges drawn after it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Told(pub Phrase);

impl Told {
    pub fn of(text: impl Into<Phrase>) -> Self {
        Self(text.into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Display for Told {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words =
            self.0.pieces().iter().filter_map(|piece| {
                if let Piece::Words(words) = piece { Some(words) } else { None }
            });
        // What is to be typed stands between backticks. One alone is only a backtick.
        let has_code =
            words.map(|words| words.matches('`').count()).sum::<usize>().is_multiple_of(2);
        let mut marks = ["<code>", "</code>"].into_iter().cycle();
        for piece in self.0.pieces() {
            match piece {
                Piece::Words(words) if has_code => {
                    for (at, part) in words.split('`').enumerate() {
                        let mark = if at > 0 { marks.next() } else { None };
                        write!(f, "{}{}", mark.unwrap_or_default(), escaped(part))?;
                    }
                }
                Piece::Words(words) => f.write_str(&escaped(words))?,
                Piece::Thing(thing) => write!(f, "<b>{}</b>", escaped(&thing.name))?,
                Piece::Gauge { .. } | Piece::Meter { .. } | Piece::Advice(_) => {}
            }
        }
        for piece in self.0.pieces() {
            if let Piece::Gauge { part, whole: whole @ 1.. }
            | Piece::Meter { part, whole: whole @ 1.., .. } = piece
            {
                write!(f, r#"<progress value="{part}" max="{whole}"></progress>"#)?;
            }
        }
        Ok(())
    }
}

impl HtmlSafe for Told {}

fn escaped(text: &str) -> String {
    html_escape::encode_text(&harmless(text)).into_owned()
}

#[derive(Template)]
#[template(path = "report.html")]
pub struct Shown(pub Report);

impl Shown {
    fn told(phrase: &Phrase) -> Told {
        Told(phrase.clone())
    }

    fn class(tone: &Tone) -> &'static str {
        match tone {
            Tone::Lead => "lead",
            Tone::Plain => "plain",
            Tone::Heading => "heading",
            Tone::Warning | Tone::Error => "alert",
            Tone::Faint => "faint",
        }
    }
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<svg class="code" viewBox="0 0 {{ self.0.width() }} {{ self.0.width() }}" role="img" aria-label="The code for joining"><path d="{{ self.0.path() }}"/></svg>"#
)]
pub struct Code(pub QrCode);

/// The dice of some throws, as they fell.
#[derive(Template)]
#[template(path = "tray.html")]
pub struct Tray(pub Vec<Thrown>);

impl Tray {
    fn drawn(throw: &Thrown) -> &[i64] {
        if throw.faces.len() > MOST_DRAWN { &[] } else { &throw.faces }
    }

    fn has_missed(throw: &Thrown, face: i64) -> bool {
        let need = throw.need.as_ref().filter(|_| throw.hits.is_some() && throw.die.is_none());
        let need = need.and_then(|need| Need::parse(need, throw.sides).ok());
        need.zip(u32::try_from(face).ok()).is_some_and(|(need, face)| !need.contains(face))
    }

    fn has_pips(throw: &Thrown) -> bool {
        throw.sides == 6 && throw.die.is_none()
    }

    /// What it came to, where the faces do not say that.
    fn tally(throw: &Thrown) -> Option<String> {
        match throw.hits {
            _ if throw.count.is_some() => Some(throw.typed()),
            Some(hits) if throw.faces.len() > 1 => Some(format!("{hits} of {}", throw.faces.len())),
            _ => (throw.faces.len() > MOST_DRAWN).then(|| format!("{} dice", throw.faces.len())),
        }
    }
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<div class="refusal" role="alert"><p>{{ message }}</p>{% if let Some(hint) = hint %}<p class="faint">{{ hint }}</p>{% endif %}{% if let Some(line) = line %}<button type="button" data-type="{{ line }}">Try: {{ line }}</button>{% endif %}</div>"#
)]
pub struct Refusal {
    message: Told,
    hint: Option<Told>,
    line: Option<String>,
}

impl Refusal {
    pub fn of(fault: &Error) -> Self {
        let sentence = |text: &str| Told::of(stopped(&capital(&shorten(text, 600))));
        let line = fault.suggestion.as_deref().map(Into::into);
        Self { message: sentence(&fault.message), hint: fault.hint.as_deref().map(sentence), line }
    }
}
