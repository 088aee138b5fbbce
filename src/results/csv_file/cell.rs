//! Values as CSV cells.

use std::borrow::Cow;
use std::io::Write;

use crate::config::OrEngine;
use crate::game::{GameId, TextBoard};
use crate::named::Named;
use crate::player::SearchName;

const MILLION: u64 = 1_000_000;

/// A value that fills one cell.
pub trait Cell: Sized {
    /// Appends the cell's text.
    fn write(&self, line: &mut Vec<u8>);

    /// Reads a cell that has no space around it, or says what is wrong with it.
    fn read(text: &str, decimal_mark: char) -> Result<Self, String>;
}

/// Whether a spreadsheet would run `text`. Apostrophes are looked past so that escaping has an
/// inverse even for a name such as `'=x`.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// `text` with an apostrophe in front if a spreadsheet would take it for a formula.
pub fn escape(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

impl Cell for String {
    fn write(&self, line: &mut Vec<u8>) {
        // Crash recovery relies on a row being one line.
        match escape(self) {
            text if text.contains(char::is_control) => {
                line.extend(text.replace(char::is_control, " ").as_bytes());
            }
            text => line.extend(text.as_bytes()),
        }
    }

    fn read(text: &str, _: char) -> Result<Self, String> {
        Ok(text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text).to_owned())
    }
}

impl<T: Named> Cell for T {
    fn write(&self, line: &mut Vec<u8>) {
        line.extend(self.name().as_bytes());
    }

    fn read(text: &str, _: char) -> Result<Self, String> {
        T::from_name(text)
    }
}

impl<T: Named> Cell for OrEngine<T> {
    fn write(&self, line: &mut Vec<u8>) {
        line.extend(self.name().as_bytes());
    }

    fn read(text: &str, _: char) -> Result<Self, String> {
        Self::from_name(text)
    }
}

impl Cell for SearchName {
    fn write(&self, line: &mut Vec<u8>) {
        line.extend(self.name().as_bytes());
    }

    fn read(text: &str, _: char) -> Result<Self, String> {
        Self::stored(text)
    }
}

impl Cell for GameId {
    fn write(&self, line: &mut Vec<u8>) {
        line.extend(self.name().as_bytes());
    }

    fn read(text: &str, _: char) -> Result<Self, String> {
        text.parse()
    }
}

impl Cell for TextBoard {
    fn write(&self, line: &mut Vec<u8>) {
        if !self.is_empty() {
            self.to_one_line().write(line);
        }
    }

    fn read(text: &str, decimal_mark: char) -> Result<Self, String> {
        Ok(Self::from_one_line(&String::read(text, decimal_mark)?))
    }
}

impl<T: Cell> Cell for Option<T> {
    fn write(&self, line: &mut Vec<u8>) {
        if let Some(value) = self {
            value.write(line);
        }
    }

    fn read(text: &str, decimal_mark: char) -> Result<Self, String> {
        if text.is_empty() { Ok(None) } else { T::read(text, decimal_mark).map(Some) }
    }
}

impl Cell for f64 {
    fn write(&self, line: &mut Vec<u8>) {
        // Times are whole nanoseconds, whose digits come several times quicker from an integer.
        let millionths = (self.abs() * 1e6 + 0.5) as u64;
        if millionths >= 10_u64.pow(f64::DIGITS) || millionths as f64 / 1e6 != self.abs() {
            // Writing to a vector cannot fail.
            let _ = write!(line, "{self}");
            return;
        }
        if *self < 0.0 {
            line.push(b'-');
        }
        (millionths / MILLION).write(line);
        if !millionths.is_multiple_of(MILLION) {
            let mut buffer = itoa::Buffer::new();
            let padded = buffer.format(MILLION + millionths % MILLION);
            line.push(b'.');
            line.extend(padded[1..].trim_end_matches('0').as_bytes());
        }
    }

    fn read(text: &str, decimal_mark: char) -> Result<Self, String> {
        let number = if decimal_mark == '.' { text.parse().ok() } else { None };
        number
            .or_else(|| plain_number(text, decimal_mark)?.parse().ok())
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| not_a("number", text, decimal_mark))
    }
}

macro_rules! whole_cells {
    ($($type:ty),+) => {$(
        impl Cell for $type {
            fn write(&self, line: &mut Vec<u8>) {
                line.extend(itoa::Buffer::new().format(*self).as_bytes());
            }

            fn read(text: &str, decimal_mark: char) -> Result<Self, String> {
                (text.parse().ok())
                    .or_else(|| whole_digits(text, decimal_mark)?.parse().ok())
                    .ok_or_else(|| not_a("whole number with all its digits", text, decimal_mark))
            }
        }
    )+};
}

whole_cells!(u8, u32, u64, usize);

/// The digits of `12`, `12.00` or `1,200`. `1.2E+11` has lost some, so it has none.
fn whole_digits(text: &str, decimal_mark: char) -> Option<String> {
    let plain = plain_number(text, decimal_mark)?;
    let (digits, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    fraction.bytes().all(|digit| digit == b'0').then(|| digits.to_owned())
}

/// `text` with a decimal point and without thousands separators, if those are in their places.
fn plain_number(text: &str, decimal_mark: char) -> Option<String> {
    let (sign, text) = text.strip_prefix(['-', '−']).map_or(("", text), |rest| ("-", rest));
    let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let in_threes = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let point = if fraction.is_empty() { "" } else { "." };
    (groups.len() == 1 || in_threes).then(|| format!("{sign}{}{point}{fraction}", groups.concat()))
}

/// The decimal mark that the number `text` shows, if it cannot be read with the other.
pub fn decimal_mark_of(text: &str) -> Option<char> {
    match ['.', ','].map(|mark| f64::read(text, mark).is_ok()) {
        [true, false] => Some('.'),
        [false, true] => Some(','),
        _ => None,
    }
}

fn not_a(kind: &str, text: &str, decimal_mark: char) -> String {
    let shown: String = text.chars().take(40).collect();
    match text {
        "" => "the cell is empty".into(),
        _ if text.contains(['.', ',']) => {
            format!("`{shown}` is not a {kind}, in a file whose decimal mark is `{decimal_mark}`")
        }
        _ => format!("`{shown}` is not a {kind}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_names_read_back_unchanged() {
        for name in ["=1+1", "'=x", "''@x", "'plain", "-", "Kira"] {
            assert!(!escape(name).starts_with(['=', '@', '-']));
            assert_eq!(String::read(&escape(name), '.').unwrap(), name);
        }
    }

    #[test]
    fn numbers_are_written_as_the_standard_library_prints_them() {
        let times = (0..20_000_u32).map(|step| f64::from(step).powi(4) / 1e6);
        for number in times.chain([-0.0, -7.25, 0.5, 100.0, 1e-7, 1.0 / 3.0, -1e300]) {
            let mut line = Vec::new();
            number.write(&mut line);
            assert_eq!(String::from_utf8(line).unwrap(), (number + 0.0).to_string());
        }
    }

    #[test]
    fn numbers_follow_the_files_decimal_mark() {
        assert_eq!(f64::read("1,234", ','), Ok(1.234));
        assert_eq!(f64::read("1,234", '.'), Ok(1234.0));
        assert_eq!(f64::read("-1.234,5", ','), Ok(-1234.5));
        assert_eq!(f64::read("4,1E-05", ','), Ok(4.1e-5));
        assert_eq!(u64::read("12 345,00", ','), Ok(12_345));
    }

    #[test]
    fn numbers_that_would_be_misread_are_refused() {
        assert!(f64::read("0.123", ',').is_err());
        assert!(f64::read("1,5", '.').is_err());
        assert!(f64::read("NaN", '.').is_err());
        assert!(u64::read("1.23457E+11", '.').is_err());
        assert!(u64::read("2.5", '.').is_err());
    }
}
