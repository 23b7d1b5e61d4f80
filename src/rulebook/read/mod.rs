//! Reading a book's Markdown: its prose, its tables, and where its rules and examples are.

mod cell;
mod chart;
mod headings;
mod page;

pub use cell::{Cell, Content};
pub use chart::Chart;
pub use headings::Headings;
pub use page::{Page, is_book, plain_text};
