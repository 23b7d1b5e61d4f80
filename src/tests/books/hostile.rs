//! No book can panic, hang or use up memory.

use super::{Table, fenced, recipes, sample};
use crate::base::text::join;
use crate::dice::Random;
use crate::model::Audience;
use crate::rulebook::{Book, SHIPPED};
use crate::tests::properties::share_of;

const SAMPLES: [&str; 9] = [
    "base-book",
    "blocks",
    "buckets",
    "conquest",
    "elements",
    "hexes",
    "postcard",
    "tricornes",
    "walkers",
];
const ODDITIES: [&str; 44] = [
    "",
    "(",
    ")",
    "[",
    "]",
    "\"",
    "{",
    "}",
    ",",
    ".",
    ":",
    "=",
    "+=",
    "-",
    "/",
    "|",
    "\n",
    "\n  ",
    "\t",
    "```",
    "0",
    "-1",
    "½",
    "9223372036854775807",
    "1000000",
    "none",
    "yes",
    "this",
    "game",
    "playing",
    "month",
    "out",
    "d6!",
    "2d66",
    "dF",
    "d6!!",
    "3d6dl1",
    "4+",
    "×2",
    "any",
    "one of",
    "next",
    "stop",
    "é\u{301}’",
];

struct Garbler {
    random: Random,
    books: Vec<String>,
}

impl Garbler {
    fn below(&mut self, limit: usize) -> usize {
        self.random.face(limit as u32) as usize - 1
    }

    /// A book with a few words or lines lost, doubled, or exchanged for others.
    fn book(&mut self) -> String {
        let at = self.below(self.books.len());
        let mut text = self.books[at].clone();
        for _ in 0..=self.below(2) {
            let by_line = self.below(4) == 0;
            let is_word =
                |letter: char| if by_line { letter != '\n' } else { letter.is_alphanumeric() };
            let letters = Vec::from_iter(text.chars());
            let pieces = letters.chunk_by(|one, two| is_word(*one) && is_word(*two));
            let mut pieces = Vec::from_iter(pieces.map(String::from_iter));
            let filled = Vec::from_iter(
                (0..pieces.len())
                    .filter(|&at| !pieces[at].trim_matches([' ', '-', '\n']).is_empty()),
            );
            let [at, other] = [(); 2].map(|()| filled[self.below(filled.len())]);
            pieces[at] = match self.below(4) {
                0 => ODDITIES[self.below(ODDITIES.len())].into(),
                1 => format!("{} {}", pieces[at], ODDITIES[self.below(ODDITIES.len())]),
                _ => pieces[other].clone(),
            };
            text = pieces.concat();
        }
        text
    }

    /// Adds things of each kind, and gives each rule some of them.
    fn play(&mut self, table: &mut Table, book: &Book) {
        let mut names = Vec::new();
        for kind in book.kind_words().chain(["regiment"]) {
            for side in ["Red", "Blue"] {
                names.push(format!("{side}-{kind}"));
                let _ = table.try_line(&format!("add {kind} {side}-{kind} side {side}"));
            }
        }
        for verb in book.verbs().chain(["next"; 4]) {
            let (first, odds) = (2 * self.below(names.len() / 2), ["", "", "odds "][self.below(3)]);
            let [one, two] = [&names[first], &names[first + 1]];
            let lines = ["", one, &format!("{one} v {two}"), &format!("{one} {two} 3")];
            lines.iter().any(|it| table.try_line(&format!("force {odds}club:{verb} {it}")).is_ok());
        }
        for line in
            ["show", "due", "why", "help club", "rulings club", &format!("show {}", names[0])]
        {
            let _ = table.try_line(line);
        }
    }
}

/// `BOOKS=100000 cargo test garbled_books` goes on for longer.
#[test]
fn garbled_books_are_refused_or_played() {
    let shipped = SHIPPED.iter().map(|(_, text)| text.to_string());
    let books = SAMPLES.map(sample).into_iter().chain(shipped).chain(recipes()).collect();
    let mut garbler = Garbler { random: Random::for_sampling(1815), books };
    let (empty, mut played) = (Table::scratch(), 0);
    let tries = std::env::var("BOOKS").map_or(share_of(300), |tries| tries.parse().unwrap());
    for _ in 0..tries {
        let text = garbler.book();
        let play = std::panic::AssertUnwindSafe(|| {
            if let Ok(book) =
                Book::read("club", "club.md", &text, empty.referee.game(Audience::Public).rules)
            {
                let mut table = Table::scratch();
                table.import_book(&text);
                garbler.play(&mut table, &book);
                played += 1;
            }
        });
        assert!(std::panic::catch_unwind(play).is_ok(), "{text}");
    }
    assert!(played > tries / 10 && played < tries * 9 / 10, "{played} were played");
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    join((0..count).map(line), "\n")
}

#[test]
fn a_book_past_a_limit_is_refused_on_opening() {
    let rows = lines(600, |at| format!("| {at} | 1 |"));
    for (text, limit) in [
        (fenced("rule go") + &"x".repeat(600_000), "512 KiB"),
        (fenced(&format!("rule go\n{}", lines(5_001, |_| "  x = 1".into()))), "5,000 lines"),
        (fenced(&lines(1_001, |at| format!("kind k{at}"))), "declares too much"),
        (fenced(&format!("rule go\n  x = {}1{}", "(".repeat(9_000), ")".repeat(9_000))), "32 deep"),
        (fenced(&format!("rule go\n  x = {}1", "not -".repeat(9_000))), "too long"),
        (fenced(&format!("rule go\n  x = 1{}", " + d6".repeat(9_000))), "too long"),
        (
            fenced(&format!("rule go\n{}", lines(99, |at| format!("{} if yes", " ".repeat(at))))),
            "32 deep",
        ),
        (fenced(&lines(99, |at| format!("rule r{at}\n  do r{}", at + 1))), "32 deep"),
        (
            fenced(&format!(
                "kind k\n  f190: 1\n{}",
                lines(190, |at| format!("  f{at} = f{} + 1", at + 1))
            )),
            "one within",
        ),
        (
            fenced(&format!("rule go\n{}", lines(201, |at| format!("  x{at} = 1")))),
            "too many names",
        ),
        (format!("# T\n| a | b |\n|-|-|\n{rows}\n\n{}", fenced("rule go")), "500 rows"),
        (fenced("deck bag: 400 red, 400 blue"), "500 in all"),
    ] {
        let mut table = Table::scratch();
        let path = table.save("club.md", &text);
        let refusal = table.refusal(&format!("check {path}"));
        assert!(refusal.contains(limit), "{limit}: {refusal}");
    }
}

#[test]
fn a_rule_past_a_limit_is_refused_and_changes_nothing() {
    let loops = "  repeat 1000 times\n    repeat 1000 times\n     ";
    let doubling = lines(28, |at| format!("rule r{at}\n  do r{0}\n  do r{0}", at + 1));
    for (rules, limit) in [
        ("rule go\n  repeat 1001 times\n    x = 1".into(), "1,000 passes"),
        ("rule go\n  repeat until no\n    x = 1".into(), "1,000 passes"),
        ("phase a\n  next if turn > 0\nrule go\n  next".into(), "1,000 passes"),
        (format!("rule go\n  do r0\n{doubling}\nrule r28"), "2,000,000 steps"),
        (format!("rule go\n{loops} x = d6"), "10,000 dice"),
        (format!("rule go\n{loops} say \"again\""), "2,000 lines"),
        ("rule go\n  x = 2\n  repeat 99 times\n    x = x * x".into(), "too long a number"),
    ] {
        let mut table = Table::with_rules(&rules);
        let (before, refusal) = (table.records(), table.refusal("go"));
        assert!(refusal.contains(limit), "{limit}: {refusal}");
        assert_eq!(table.records(), before);
    }
}
