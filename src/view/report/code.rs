//! An address as a QR code, for a phone's camera.

use std::fmt::Write;

use itertools::Itertools;
use qrcode::{Color, EcLevel};

/// Half the usual margin, so that a code fits a terminal of 24 lines with its address.
const MARGIN: usize = 2;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct QrCode {
    /// Whether each square is dark, row by row, margin included.
    squares: Vec<Vec<bool>>,
}

impl QrCode {
    /// `None` if the text is too long for a code.
    pub fn of(text: &str) -> Option<Self> {
        let code = qrcode::QrCode::with_error_correction_level(text, EcLevel::L).ok()?;
        let width = code.width() + 2 * MARGIN;
        let mut squares = vec![vec![false; width]; width];
        for (y, x) in (0..code.width()).cartesian_product(0..code.width()) {
            squares[MARGIN + y][MARGIN + x] = code[(x, y)] == Color::Dark;
        }
        Some(Self { squares })
    }

    pub fn width(&self) -> usize {
        self.squares.len()
    }

    /// Two rows of squares to a line of text.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        self.squares.chunks(2).map(|pair| {
            let letter = |x: usize| match (pair[0][x], pair.get(1).is_some_and(|lower| lower[x])) {
                (true, true) => '█',
                (true, false) => '▀',
                (false, true) => '▄',
                (false, false) => ' ',
            };
            (0..self.width()).map(letter).collect()
        })
    }

    /// The dark squares as an SVG path, in which each is one unit wide.
    pub fn path(&self) -> String {
        let mut path = String::new();
        for (y, row) in self.squares.iter().enumerate() {
            let mut x = 0;
            for (run, &is_dark) in row.iter().dedup_with_count() {
                if is_dark {
                    // Writing to memory cannot fail.
                    let _ = write!(path, "M{x} {y}h{run}v1H{x}z");
                }
                x += run;
            }
        }
        path
    }
}
