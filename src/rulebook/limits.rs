//! What keeps a book harmless. Each is far above what a real book needs.

pub const BYTES: usize = 512 * 1024;
/// Of rules, apart from prose, charts and comments.
pub const LINES: usize = 5_000;
/// Signs and operators in one line.
pub const OPERATORS: usize = 60;
/// Of blocks, of brackets, and of rules that run other rules.
pub const NESTING: usize = 32;
/// Of formulas within formulas, counting those of the fields that they read.
pub const DEPTH: usize = 120;
/// In one rule, or fields in one kind.
pub const NAMES: usize = 200;
/// Rows or columns of one chart; words of a die, a deck or a choice.
pub const WORDS: usize = 500;
/// Of one loop.
pub const PASSES: usize = 1_000;
/// Numbers, names and signs worked out by one command.
pub const WORK: u64 = 2_000_000;
/// Lines said, or rules owed, by one command.
pub const SAID: usize = 2_000;
/// Commands in all of a book's examples.
pub const EXAMPLE_LINES: usize = 500;
/// Those of them that ask for odds.
pub const EXAMPLE_ODDS: usize = 10;
/// Cells, words and names looked at by the check.
pub const CHECKING: u64 = 10_000_000;
/// Kinds, rules, phases, rulings, dice and decks in all.
pub const DECLARATIONS: usize = 1_000;
/// Things added by one command's steps, or brought by one new thing, parts included.
pub const ADDED: usize = 1_000;
/// Of parts within parts.
pub const PARTS_DEEP: usize = 3;
/// In a word or a text that a rule puts together.
pub const LETTERS: usize = 2_000;
/// The days that the steps of one command may move the date by.
pub const DAYS: usize = 36_525;
