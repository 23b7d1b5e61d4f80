//! Turning a report into text for a screen of some width. Everything shown passes through
//! here, so this is where control characters are dropped.

use anstyle::{AnsiColor, Style};

use super::{Block, Report, Tone, layout};
use crate::base::text::harmless;

#[derive(Debug, Clone, Copy)]
pub struct Screen {
    /// `None` for a pipe or a file, where lines are left whole.
    pub width: Option<usize>,
    pub colour: bool,
}

impl Screen {
    pub const USUAL_WIDTH: usize = 80;
    pub const PLAIN: Self = Self { width: None, colour: false };

    pub fn paint(self, tone: Tone, text: &str) -> String {
        let style = match tone {
            _ if !self.colour => Style::new(),
            Tone::Plain => Style::new(),
            Tone::Lead => Style::new().bold(),
            Tone::Heading => AnsiColor::Cyan.on_default().bold(),
            Tone::Warning => AnsiColor::Yellow.on_default(),
            Tone::Faint => Style::new().dimmed(),
            Tone::Error => AnsiColor::Red.on_default().bold(),
        };
        format!("{style}{text}{style:#}")
    }

    /// Not every camera reads a code that is light on dark.
    fn on_white(self, text: &str) -> String {
        let style =
            if self.colour { AnsiColor::Black.on(AnsiColor::BrightWhite) } else { Style::new() };
        format!("{style}{text}{style:#}")
    }

    pub fn render(self, report: &Report) -> String {
        let width = self.width.unwrap_or(Self::USUAL_WIDTH);
        let lines = report.blocks.iter().flat_map(|block| match block {
            Block::Line(tone, text) => layout::wrap(&harmless(&text.to_string()), self.width)
                .into_iter()
                .map(|line| (*tone, line))
                .collect(),
            Block::Item(tone, label, text) => {
                layout::hang(label, &harmless(text), self.width).map(|line| (*tone, line)).collect()
            }
            Block::Table(table) => layout::table(&table.map(ToString::to_string), self.width),
            Block::Bars(bars) => layout::bars(bars, width),
            Block::Code(code) => {
                code.rows().map(|row| (Tone::Plain, self.on_white(&row))).collect()
            }
        });
        lines.map(|(tone, line)| self.paint(tone, line.trim_end()) + "\n").collect()
    }
}
