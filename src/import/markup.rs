//! Markup and links in a cell, made plain text.

use pulldown_cmark::{Event, Options, Parser, TagEnd};

use crate::text::{join, tidy};

/// For a cell from a spreadsheet or from Foundry, which may have any sort of markup or none.
pub fn plain(cell: &str) -> String {
    let text = without_tags(&without_escapes(cell));
    let text = without_foundry(&html_escape::decode_html_entities(&text));
    let text = text.trim();
    let is_wrapped = |mark| text.len() > 2 && text.starts_with(mark) && text.ends_with(mark);
    // A lone asterisk is more likely a footnote or a multiplication.
    if !(text.contains("**") || text.contains("](") || ['*', '_', '`'].into_iter().any(is_wrapped))
    {
        return tidy(text);
    }
    let pieces =
        Parser::new_ext(text, Options::ENABLE_STRIKETHROUGH).filter_map(|event| match event {
            Event::Text(text) | Event::Code(text) => Some(text.into_string()),
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => Some(" ".into()),
            _ => None,
        });
    tidy(&pieces.collect::<String>())
}

/// Drops a terminal's colour codes whole, where dropping only the escape would leave `[31m`.
pub fn without_escapes(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap_or_default();
    let after_code = pieces.map(|piece| {
        let end = piece.trim_start_matches(|c: char| c.is_ascii_digit() || ";?".contains(c));
        end.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(end)
    });
    [first].into_iter().chain(after_code).collect()
}

/// `<3` and `a < b` are not tags.
fn without_tags(html: &str) -> String {
    const INLINE: [&str; 9] = ["a", "b", "i", "u", "em", "strong", "span", "sup", "sub"];
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece
            .trim_start_matches('/')
            .split([' ', '>', '/'])
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let is_tag = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric());
        match piece.split_once('>').filter(|_| is_tag) {
            Some((_, after)) => {
                text.extend([if INLINE.contains(&name.as_str()) { "" } else { " " }, after])
            }
            None => text.extend(["<", piece]),
        }
    }
    text
}

/// `@UUID[…]{Slow}` is "Slow", `&Reference[Stunned]` "Stunned", and `[[/r 1d6]]` "1d6".
pub fn without_foundry(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some(open) = rest.find('[') {
        let (before, from) = rest.split_at(open);
        let stem = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let is_link = stem.len() < before.len() && stem.ends_with(['@', '&']);
        let (start, end) = if is_link { ("[", "]") } else { ("[[", "]]") };
        let Some((inside, _)) =
            near_by(from).strip_prefix(start).and_then(|near| near.split_once(end))
        else {
            text.extend([before, "["]);
            rest = &from[1..];
            continue;
        };
        rest = &from[start.len() + inside.len() + end.len()..];
        text.push_str(if is_link { &stem[..stem.len() - 1] } else { before });
        // Options like `average=true` and commands like `/r` are for Foundry, not the table.
        let inside = inside.split('#').next().unwrap_or_default().split(' ');
        let bare = join(inside.filter(|word| !word.starts_with('/') && !word.contains('=')), " ");
        match near_by(rest).strip_prefix('{').and_then(|near| near.split_once('}')) {
            Some((label, _)) => {
                text.push_str(label);
                rest = &rest[label.len() + 2..];
            }
            None if is_link => text.push_str(bare.rsplit('.').next().unwrap_or_default()),
            None => text.push_str(&bare),
        }
    }
    text + rest
}

/// As far as a link can reach, so that a cell of unclosed brackets is not searched again and again.
fn near_by(text: &str) -> &str {
    &text[..text.floor_char_boundary(400)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_goes_and_ordinary_signs_stay() {
        for (cell, text) in [
            ("You cast @UUID[Compendium.x.Item.y]{Slow}.", "You cast Slow."),
            ("&amp;Reference[Stunned] for [[/r 1d4]] turns", "Stunned for 1d4 turns"),
            ("<p>One</p><p><b>Two</b>s &lt; 3</p>", "One Twos < 3"),
            ("**Storm**, see [weather](x.md)", "Storm, see weather"),
            ("2d6*10 men* [sic] if <3", "2d6*10 men* [sic] if <3"),
            ("red\u{1b}[31m", "red"),
        ] {
            assert_eq!(plain(cell), text);
        }
    }
}
