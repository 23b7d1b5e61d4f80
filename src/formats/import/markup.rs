//! Markup and links in a cell, made plain text that means the same.

use itertools::Itertools;

use super::formula;
use crate::base::markdown;
use crate::base::text::{join, tidy};
use crate::dice::notation::looks_like_dice;
use crate::engine::charts::dice_in;

/// For a cell from a spreadsheet or from Foundry, which may have any sort of markup or none.
pub fn plain(cell: &str) -> String {
    let text = tidy(&without_links(&without_html(cell)));
    let is_wrapped = |mark| text.len() > 2 && text.starts_with(mark) && text.ends_with(mark);
    // A lone asterisk is more likely a footnote or a multiplication.
    if !(["**", "](", "~~"].iter().any(|mark| text.contains(mark))
        || ['*', '_', '`'].into_iter().any(is_wrapped))
    {
        return text;
    }
    markdown::of_markdown(&text).text
}

/// The words that HTML strikes out of a cell.
pub fn struck(cell: &str) -> String {
    markdown::of_html(cell).struck
}

fn without_html(cell: &str) -> String {
    html_escape::decode_html_entities(&markdown::of_html(&without_escapes(cell)).text).into()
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

/// Foundry's `@UUID[…]{Slow}` is "Slow", `&Reference[Stunned]` "Stunned" and `[[/r 1d6]]` "1d6".
/// A wiki's `[[Hussars|light horse]]` is "light horse".
pub fn without_links(text: &str) -> String {
    with_links_replaced(text, |link| link.plain())
}

/// The formulas of a cell's inline rolls that we cannot throw as Foundry does.
pub fn foreign_rolls(cell: &str) -> Vec<String> {
    let mut formulas = Vec::new();
    with_links_replaced(&without_html(cell), |link| {
        formulas.extend(link.foreign_dice().map(String::from));
        String::new()
    });
    formulas
}

fn with_links_replaced(mut rest: &str, mut replace: impl FnMut(&Link) -> String) -> String {
    let mut text = String::new();
    while let Some(open) = rest.find('[') {
        let (before, from) = rest.split_at(open);
        let stem = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let is_to_document = stem.len() < before.len() && stem.ends_with(['@', '&']);
        let Some((link, after)) = Link::at(from, is_to_document) else {
            text.extend([before, "["]);
            rest = &from[1..];
            continue;
        };
        text.push_str(if is_to_document { &stem[..stem.len() - 1] } else { before });
        text += &replace(&link);
        rest = after;
    }
    text + rest
}

/// `[inside]{label}` after a word like `@UUID`, or else `[[inside]]{label}`.
struct Link<'a> {
    inside: &'a str,
    label: Option<&'a str>,
    is_to_document: bool,
}

impl<'a> Link<'a> {
    /// The link that a text begins with, and what follows it.
    fn at(text: &'a str, is_to_document: bool) -> Option<(Self, &'a str)> {
        let (start, end) = if is_to_document { ("[", "]") } else { ("[[", "]]") };
        let opened = text.strip_prefix(start)?;
        let mut length = near_by(opened).find(end)?;
        // The first bracket of three closes the flavour in `[[1d6[fire]]]`.
        if opened[..length].contains('[') && opened[length..].starts_with("]]]") {
            length += 1;
        }
        let rest = &opened[length + end.len()..];
        let label = near_by(rest).strip_prefix('{').and_then(|near| Some(near.split_once('}')?.0));
        let rest = &rest[label.map_or(0, |label| label.len() + 2)..];
        Some((Self { inside: &opened[..length], label, is_to_document }, rest))
    }

    fn is_roll(&self) -> bool {
        !self.is_to_document && (self.inside.starts_with('/') || looks_like_dice(self.inside))
    }

    fn words(&self) -> impl Iterator<Item = &'a str> {
        self.inside.split('#').next().unwrap_or_default().split(' ')
    }

    fn foreign_dice(&self) -> Option<&'a str> {
        let is_foreign =
            |word: &&str| looks_like_dice(word) && formula::in_our_dialect(word).is_none();
        self.words().find(is_foreign).filter(|_| self.is_roll())
    }

    /// Options like `average=true` and commands like `/r` are for Foundry, not the table.
    fn bare(&self, is_translated: bool) -> String {
        let kept = self.words().filter_map(|word| match word {
            _ if word.len() > 1 && word.starts_with('/') => None,
            _ if looks_like_dice(word) && is_translated => formula::in_our_dialect(word),
            _ if looks_like_dice(word) => Some(word.into()),
            _ => (!word.contains('=')).then(|| word.into()),
        });
        join(kept, " ")
    }

    fn plain(&self) -> String {
        match self.label {
            // As an instruction they are left as written, and so cannot be thrown as ours.
            Some(label) if self.foreign_dice().is_some() => {
                format!("(roll {}: {label})", self.bare(false))
            }
            None if self.foreign_dice().is_some() => format!("(roll {})", self.bare(false)),
            Some(label) if self.is_roll() => with_dice(label, &self.bare(true)),
            Some(label) => label.into(),
            None if self.is_roll() => self.bare(true),
            None if self.is_to_document => {
                self.bare(false).rsplit('.').next().unwrap_or_default().into()
            }
            None => wiki_label(self.inside).into(),
        }
    }
}

/// A roll's label, with the dice that Foundry throws for it, whatever the label says.
fn with_dice(label: &str, roll: &str) -> String {
    let dice = |text| dice_in(text).map(|(place, _)| place).collect_vec();
    let is_same =
        |one: &str, other: &str| one.trim_start_matches("1d") == other.trim_start_matches('d');
    match (&dice(label)[..], &dice(roll)[..]) {
        ([], [_, ..]) => format!("{label} ({roll})"),
        ([said], [thrown]) if !is_same(&roll[thrown.clone()], &label[said.clone()]) => {
            [&label[..said.start], &roll[thrown.clone()], &label[said.end..]].concat()
        }
        _ => label.into(),
    }
}

/// A link's own label; else its page, or the heading that it names on this one.
fn wiki_label(link: &str) -> &str {
    let label = link.split_once('|').map(|(_, label)| label);
    label.or_else(|| link.split(['#', '^']).find(|part| !part.is_empty())).unwrap_or_default()
}

/// As far as a link can reach, so that a cell of unclosed brackets is not searched again and again.
fn near_by(text: &str) -> &str {
    &text[..text.floor_char_boundary(400)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::import::markdown::read;

    #[test]
    fn markup_goes_and_the_meaning_stays() {
        for (cell, text) in [
            ("You cast @UUID[Compendium.x.Item.y]{Slow}.", "You cast Slow."),
            ("&amp;Reference[Stunned] for [[/r 1d4]] turns", "Stunned for 1d4 turns"),
            ("[[/r 1d6x]] men", "1d6!6 men"),
            ("Lose [[/r 1d6]]{some} men", "Lose some (1d6) men"),
            ("[[/r 1d6x]]{1d6 men} and [[1d4]]{d4 guns}", "1d6!6 men and d4 guns"),
            ("[[/r 2d6[fire]]]{Burns}, [[/check dex]]{Dodge}", "Burns (2d6), Dodge"),
            ("[[/r 2d6r1<3]] men", "(roll 2d6r1<3) men"),
            ("<p>One</p><p><b>Two</b>s &lt; 3</p>", "One Twos < 3"),
            ("**Storm**, see [weather](x.md)", "Storm, see weather"),
            ("2d6*10 men* [sic] if <3", "2d6*10 men* [sic] if <3"),
            ("**Loot** 1d6*10 or 2d6*10", "Loot 1d6*10 or 2d6*10"),
            ("If <half then rout; if >half stand", "If <half then rout; if >half stand"),
            ("**If** <a third or >a half", "If <a third or >a half"),
            ("> 3 **hits**", "> 3 hits"),
            ("~~Routs~~ Retires <del>fast</del>", "Retires"),
            ("**About** ~5~ or 1~3", "About ~5~ or 1~3"),
            ("2<sup>1</sup> hits on the 1<sup>st</sup>", "2^1 hits on the 1st"),
            ("[[Hussars|light horse]], [[Foot#Line]], [[#Guns]]", "light horse, Foot, Guns"),
            ("`dice: [[Scouts#^foot]]`", "roll on Scouts"),
        ] {
            let page = format!("|a|\n|-|\n|{}|", cell.replace('|', "\\|"));
            assert_eq!(read(&page).unwrap().sheets[0].lines[1].cells, [text]);
            if !cell.starts_with('`') {
                assert_eq!(plain(cell), text);
            }
        }
        assert_eq!(plain("red\u{1b}[31m"), "red");
    }
}
