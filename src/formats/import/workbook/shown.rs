//! A number as its cell shows it, where the format is part of the meaning: `4+`, `+1`, `1/3`, `25%`.

use num_rational::Ratio;

use crate::formats::import::cell;

/// The finest fraction that anyone writes in a chart.
const LARGEST_DENOMINATOR: i64 = 99;

/// One section of an Excel number format.
#[derive(Default)]
struct Format {
    before: String,
    /// The marks for digits, with any point or stroke among them.
    digits: String,
    after: String,
    is_percentage: bool,
}

impl Format {
    fn of(section: &str) -> Self {
        let (mut format, mut letters) = (Self::default(), section.chars());
        while let Some(letter) = letters.next() {
            let text: String = match letter {
                '"' => letters.by_ref().take_while(|&next| next != '"').collect(),
                '\\' => letters.next().into_iter().collect(),
                // A colour or a currency.
                '[' => {
                    letters.find(|&next| next == ']');
                    continue;
                }
                // Padding.
                '_' | '*' => {
                    letters.next();
                    continue;
                }
                '0'..='9' | '#' | '?' | '.' | '/' => {
                    format.digits.push(letter);
                    continue;
                }
                '%' => {
                    format.is_percentage = true;
                    continue;
                }
                '+' | ':' => letter.into(),
                _ => continue,
            };
            *(if format.digits.is_empty() { &mut format.before } else { &mut format.after }) +=
                &text;
        }
        format
    }
}

pub fn number(number: f64, format: &str) -> String {
    let sections = Vec::from_iter(format.split(';'));
    let place = if number < 0.0 {
        1
    } else if number == 0.0 {
        2
    } else {
        0
    };
    let format = Format::of(sections.get(place).unwrap_or(&sections[0]));
    if format.is_percentage {
        return cell::of_percentage(number);
    }
    let figures = match format.digits.split_once('.') {
        _ if format.digits.contains('/') => fraction(number),
        _ if format.digits.is_empty() || !format.digits.contains('0') => cell::of_number(number),
        point => {
            let scale = 10f64.powi(point.map_or(0, |(_, places)| places.len().min(6) as i32));
            cell::of_number((number * scale).round() / scale)
        }
    };
    // A currency's sign says nothing that the heading does not.
    let kept = |text: &str| {
        String::from_iter(
            text.chars().filter(|&letter| letter.is_alphanumeric() || " +:\"".contains(letter)),
        )
    };
    let before = if number < 0.0 { String::new() } else { kept(&format.before) };
    format!("{before}{figures}{}", kept(&format.after)).trim().into()
}

fn fraction(number: f64) -> String {
    let is_exact = |&denominator: &i64| {
        let numerator = number * denominator as f64;
        (numerator - numerator.round()).abs() < 1e-6
    };
    match (1..=LARGEST_DENOMINATOR).find(is_exact).filter(|_| number.abs() < 1.0) {
        Some(denominator) => {
            Ratio::new((number * denominator as f64).round() as i64, denominator).to_string()
        }
        None => cell::of_number(number),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_keeps_what_its_format_adds_to_its_meaning() {
        for (value, format, shown) in [
            (4.0, "0\"+\"", "4+"),
            (4.0, "0\\+", "4+"),
            (1.0, "+0;-0;0", "+1"),
            (-1.0, "+0;-0;0", "-1"),
            (0.0, "+0;-0;0", "0"),
            (12.0, "0\" km\"", "12 km"),
            (6.0, "0\\\"", "6\""),
            (1.0 / 3.0, "# ?/?", "1/3"),
            (333.33, "#,##0", "333"),
            (0.25, "0%", "25%"),
            (1200.0, "[$£-809]#,##0.00_)", "1200"),
            (2.5, "General", "2.5"),
        ] {
            assert_eq!(super::number(value, format), shown, "{format}");
        }
    }
}
