//! An entry's value as a number, a time, a path or a command. Each refuses every other shape.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use super::entry::{Entry, Value};
use crate::error::Result;
use crate::os::{is_misread_path, portable};
use crate::player::{Clock, SearchName};

/// The longest time limit: a year.
const MAX_DURATION: Duration = Duration::from_secs(365 * 24 * 3600);

/// The advice for a path whose backslashes TOML takes as escapes.
pub const BACKSLASHES: &str = "put a path with backslashes in single quotes";

impl Entry {
    /// The value as a string.
    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    /// The value as a name or a title, which may be a number, with no space around it.
    pub fn name(&self) -> Result<&str> {
        let name = if self.boolean().is_ok() { self.text()? } else { self.word()? };
        Ok(name.trim())
    }

    /// The value as a whole number in `range`.
    pub fn integer<T: FromStr + PartialOrd + Display>(
        &self,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let number = self.word().ok().and_then(|word| word.trim().replace('_', "").parse().ok());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            self.must_be(format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// The value as a finite number.
    pub fn number(&self) -> Result<f64> {
        let number = self.word()?.trim().parse().ok();
        number.filter(|number: &f64| number.is_finite()).ok_or_else(|| self.must_be("a number"))
    }

    /// The value as a number in `range`.
    pub fn number_in(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.number().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.must_be(format!("a number from {} to {}", range.start(), range.end()))
        })
    }

    /// The value as `true` or `false`.
    pub fn boolean(&self) -> Result<bool> {
        let word = self.word()?.trim().to_ascii_lowercase();
        word.parse().map_err(|_| self.must_be("`true` or `false`"))
    }

    /// The value as one of the names of an enum or a registry.
    pub fn choice<T: FromStr<Err = String>>(&self) -> Result<T> {
        self.word()?.parse().map_err(|cause| self.error(cause))
    }

    /// The value as one of this program's searches.
    pub fn search(&self) -> Result<SearchName> {
        if self.word()?.trim().eq_ignore_ascii_case("engine") {
            return Err(self.error("an outside engine is set with `command`, not `search`"));
        }
        SearchName::known(self.word()?).map_err(|cause| self.error(cause))
    }

    /// The value as a time, which may be zero.
    pub fn time(&self) -> Result<Duration> {
        parse_duration(self.word()?)
            .ok_or_else(|| self.must_be("a time of up to a year with its unit, such as \"250ms\""))
    }

    /// The value as a time above zero.
    pub fn positive_time(&self) -> Result<Duration> {
        match self.time()? {
            Duration::ZERO => Err(self.must_be("longer than zero")),
            time => Ok(time),
        }
    }

    /// The value as a time for the game and an increment.
    pub fn clock(&self) -> Result<Clock> {
        parse_clock(self.word()?)
            .filter(|clock| !(clock.base + clock.increment).is_zero())
            .ok_or_else(|| {
                self.must_be("a time and an increment, such as \"60s+0.5s\", \"10+0.1\" in seconds, or \"40/60s\" for each 40 turns")
            })
    }

    /// The value as a path, joined to the config's folder.
    pub fn path(&self) -> Result<PathBuf> {
        Ok(self.origin.folder().join(self.path_as_written()?))
    }

    /// The value as a path, which still starts from the config's folder.
    pub fn path_as_written(&self) -> Result<PathBuf> {
        match self.argument(self.text()?)?.trim() {
            "" | "-" | "true" | "false" => Err(self.must_be("a file's name")),
            name => Ok(name.into()),
        }
    }

    /// The value as a glob pattern.
    pub fn pattern(&self) -> Result<String> {
        let text = self.argument(self.text()?)?.trim();
        match glob::Pattern::new(text) {
            Ok(_) => Ok(text.into()),
            Err(cause) => {
                Err(self.error(format!("`{text}` in `{}` is no pattern: {}", self.key, cause.msg)))
            }
        }
    }

    /// The value as any number of glob patterns.
    pub fn patterns(&self) -> Result<Vec<String>> {
        self.items().iter().map(Self::pattern).collect()
    }

    /// The value as a program and its arguments: a list, or one text that is split at the spaces
    /// outside quotes.
    pub fn command(&self) -> Result<Vec<String>> {
        let mut words = Vec::new();
        if let Value::List(items) = &self.value {
            for item in items {
                let word = if words.is_empty() { item.text()? } else { item.word()? };
                words.push(item.argument(word)?.to_owned());
            }
        } else {
            let text = self.argument(self.text()?)?;
            let whole = unquoted(text.trim());
            let mut parts = split_unquoted(text, char::is_whitespace);
            // The quotes may be around a whole command: `command="python3 engine.py"`.
            if parts.len() == 1 {
                parts = split_unquoted(&whole, char::is_whitespace);
            }
            words.extend(parts.into_iter().map(unquoted));
        }
        if words.first().is_none_or(String::is_empty) {
            let example = "[\"program\", \"argument\"]";
            return Err(self.error(format!("`{}` names no program; write {example}", self.key)));
        }
        Ok(words)
    }

    /// The entry's `text`, unless it is a path whose backslashes TOML has taken as escapes.
    fn argument<'a>(&self, text: &'a str) -> Result<&'a str> {
        if is_misread_path(text) {
            return Err(self.error(format!("{text:?} has a control character; {BACKSLASHES}")));
        }
        Ok(text)
    }
}

/// A time with its unit, in any letter case.
fn parse_duration(text: &str) -> Option<Duration> {
    let duration = humantime::parse_duration(&text.trim().to_lowercase()).ok();
    duration.filter(|duration| *duration <= MAX_DURATION)
}

/// A time, with perhaps a period's turns before a `/` and an increment after a `+`.
pub fn parse_clock(text: &str) -> Option<Clock> {
    // A lone number could as well be minutes or milliseconds.
    let is_clock_shaped = text.contains(['+', '/', ':']);
    let time = |text: &str| {
        parse_duration(text).or_else(|| parse_seconds(text).filter(|_| is_clock_shaped))
    };
    let (period, times) = match text.split_once('/') {
        Some((turns, times)) => (Some(turns.trim().parse::<NonZeroU32>().ok()?.get()), times),
        None => (None, text),
    };
    let (base, increment) = times.split_once('+').unwrap_or((times, "0s"));
    let clock = Clock { base: time(base)?, increment: time(increment)?, period };
    (period.is_none() || !clock.base.is_zero()).then_some(clock)
}

/// Seconds with no unit, perhaps after minutes and a `:`, as other runners write a clock's times.
fn parse_seconds(text: &str) -> Option<Duration> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let minutes: u32 = minutes.trim().parse().ok()?;
    let seconds = Duration::try_from_secs_f64(seconds.trim().parse().ok()?).ok()?;
    let time = seconds.checked_add(Duration::from_secs(60) * minutes)?;
    (time <= MAX_DURATION).then_some(time)
}

/// A clock as [`parse_clock`] reads it.
pub fn clock_text(Clock { base, increment, period }: Clock) -> String {
    let period = period.map(|turns| format!("{turns}/")).unwrap_or_default();
    let [base, increment] = [base, increment].map(humantime::format_duration);
    format!("{period}{base}+{increment}")
}

/// A file's name as a config in the folder `base` wrote it, which stays when the config is copied.
pub fn relative(path: &Path, base: &Path) -> String {
    portable(path.strip_prefix(base).unwrap_or(path))
}

/// The parts of `text` between separators that stand outside quotes. They keep their quotes.
pub fn split_unquoted(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let quotes = quote_pairs(text);
    let is_quoted = |at: usize| quotes.iter().any(|&[open, close]| open < at && at < close);
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, separator) in text.match_indices(is_separator).filter(|&(at, _)| !is_quoted(at)) {
        parts.push(text[start..at].trim());
        start = at + separator.len();
    }
    parts.push(text[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts
}

/// `text` without its quotes.
pub fn unquoted(text: &str) -> String {
    let quotes = quote_pairs(text).concat();
    text.char_indices().filter(|(at, _)| !quotes.contains(at)).map(|(_, c)| c).collect()
}

/// The offsets of each opening and closing quote. A quote opens only at the start of a word or a
/// value, so that the apostrophe in `ann's/engine` is an ordinary character.
fn quote_pairs(text: &str) -> Vec<[usize; 2]> {
    let mut pairs: Vec<[usize; 2]> = Vec::new();
    for (at, quote) in text.match_indices(['"', '\'']) {
        let starts_word =
            text[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || c == '=');
        if starts_word
            && pairs.last().is_none_or(|&[_, close]| close < at)
            && let Some(length) = text[at + 1..].find(quote)
        {
            pairs.push([at, at + 1 + length]);
        }
    }
    pairs
}
