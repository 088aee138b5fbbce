//! From TOML text to entries that know their lines.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::entry::{Entry, Origin, Value};
use super::values::BACKSLASHES;
use crate::error::Result;

/// The top table of the TOML `text` of a `file`.
pub fn parse(file: &Origin, text: &str) -> Result<Entry> {
    let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let document = Document { file, line_ends };
    let text = with_lower_case_booleans(text);
    let table = DeTable::parse(&text).map_err(|cause| {
        let number = document.line_of(cause.span().unwrap_or_default());
        let line = text.lines().nth(number - 1).unwrap_or_default();
        let shown: String = line.trim().chars().take(80).collect();
        let hint = hint_for_invalid(line).map(|hint| format!(" ({hint})")).unwrap_or_default();
        file.at_line(number).error(format!("invalid TOML in `{shown}`: {}{hint}", cause.message()))
    })?;
    Ok(document.entry("config", 0..0, &DeValue::Table(table.into_inner())))
}

/// What is hard to see in a `line` that is not valid TOML.
fn hint_for_invalid(line: &str) -> Option<&'static str> {
    if line.contains(['“', '”', '„', '‘', '’']) {
        Some("type straight quotes, not curly ones")
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        Some("the line has a no-break or wide space; type a plain one")
    } else if line.contains('"') && line.contains('\\') {
        Some(BACKSLASHES)
    } else {
        None
    }
}

/// TOML has only `true` and `false`, but people also type `True` and `FALSE`.
fn with_lower_case_booleans(text: &str) -> String {
    let mut text = text.to_owned();
    let spans: Vec<_> =
        DeTable::parse_recoverable(&text).1.iter().filter_map(toml::de::Error::span).collect();
    for span in spans {
        if let Some(word) = text.get_mut(span)
            && word.to_ascii_lowercase().parse::<bool>().is_ok()
        {
            word.make_ascii_lowercase();
        }
    }
    text
}

/// Turns the parser's byte offsets into lines.
struct Document<'a> {
    file: &'a Origin,
    line_ends: Vec<usize>,
}

impl Document<'_> {
    fn line_of(&self, span: Range<usize>) -> usize {
        self.line_ends.partition_point(|&end| end < span.start) + 1
    }

    fn entry(&self, key: &str, span: Range<usize>, value: &DeValue<'_>) -> Entry {
        let value = match value {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(integer) => Value::Literal(
                i128::from_str_radix(integer.as_str(), integer.radix())
                    .map_or_else(|_| integer.to_string(), |number| number.to_string()),
            ),
            DeValue::Float(float) => Value::Literal(float.as_str().into()),
            DeValue::Boolean(boolean) => Value::Literal(boolean.to_string()),
            DeValue::Datetime(datetime) => Value::Literal(datetime.to_string()),
            DeValue::Array(items) => Value::List(
                items.iter().map(|item| self.entry(key, item.span(), item.get_ref())).collect(),
            ),
            DeValue::Table(table) => Value::Table(
                table
                    .iter()
                    .map(|(key, value)| self.entry(key.get_ref(), key.span(), value.get_ref()))
                    .collect(),
            ),
        };
        self.file.at_line(self.line_of(span)).entry(key, value)
    }
}
