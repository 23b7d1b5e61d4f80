//! Past these comes a quick refusal that names the limit.

pub const LINE_BYTES: usize = 64 * 1024;
pub const FILE_BYTES: u64 = 16 * 1024 * 1024;
/// Of Markdown, which can take a hundred times its size to parse.
pub const PAGE_BYTES: usize = 2 * 1024 * 1024;
/// Of a workbook or an army list, once unzipped.
pub const UNPACKED_BYTES: u64 = 32 * 1024 * 1024;
/// In one command, explosions and repeats included.
pub const DICE: u32 = 10_000;
pub const SIDES: u32 = 1_000_000;
pub const BRACKETS: usize = 32;
/// Of men, inches, days or anything else outside dice notation.
pub const NUMBER: u32 = 1_000_000_000;
pub const NAME_LETTERS: usize = 80;
/// Names or other words in a line that does several things at once.
pub const AT_ONCE: usize = 100;
/// Of one type in one army.
pub const UNITS: usize = 500;
/// Of an imported table.
pub const SHEET_ROWS: usize = 10_000;
/// In all the sheets of a workbook.
pub const WORKBOOK_CELLS: usize = 500_000;
/// Run by one `next`, or weighed by `odds until`.
pub const TURNS: u32 = 1_000;
