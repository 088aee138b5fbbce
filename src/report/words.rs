//! Numbers and lists as people read them.

use std::collections::HashSet;

use crate::stats::Estimate;

/// Stands where a figure was not measured, or does not exist.
pub const NOTHING: &str = "–";
/// The most names that a sentence lists, unless its topic has a reason for another number.
pub const MAX_LISTED: usize = 4;

/// `value` with that many decimals, and never as `-0`.
pub fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.bytes().all(|byte| b"-0.".contains(&byte)) { text.replace('-', "") } else { text }
}

/// Like [`fixed`], with a plus before what is positive.
pub fn signed(value: f64, decimals: usize) -> String {
    let text = fixed(value, decimals);
    if value > 0.0 && text != fixed(0.0, decimals) { format!("+{text}") } else { text }
}

/// Figures with the minus sign that charts use, in place of a hyphen.
pub fn with_minus(figures: &str) -> String {
    figures.replace('-', "−")
}

/// A value as a config has it, but a string without its quotes.
pub fn config_value(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// At most two decimals, and none that is a trailing zero.
pub fn decimal(value: f64) -> String {
    fixed(value, 2).trim_end_matches('0').trim_end_matches('.').into()
}

/// Like [`decimal`], with a plus before what is positive.
pub fn signed_decimal(value: f64) -> String {
    signed(value, 2).trim_end_matches('0').trim_end_matches('.').into()
}

/// Three significant digits, or all of the whole part.
pub fn rounded(value: f64) -> String {
    let size = value.abs() * 1.0005;
    fixed(
        value,
        if size == 0.0 { 0 } else { (2.0 - size.log10().floor()).clamp(0.0, 6.0) as usize },
    )
}

/// Such as `950`, `12.5k` or `3M`.
pub fn si(value: f64) -> String {
    let units = [(1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let fits = |(size, _): &(f64, &str)| value.abs() * 1.0005 >= *size;
    let (size, unit) = units.into_iter().find(fits).unwrap_or((1.0, ""));
    let text = rounded(value / size);
    let text = if text.contains('.') { text.trim_end_matches('0') } else { &text };
    format!("{}{unit}", text.trim_end_matches('.'))
}

/// The size in milliseconds, and the name, of the unit that suits a time of `ms`.
pub fn time_unit(ms: f64) -> (f64, &'static str) {
    match ms {
        999.5.. => (1000.0, "s"),
        0.9995.. => (1.0, "ms"),
        _ => (0.001, "µs"),
    }
}

/// A time in the unit that suits it.
pub fn time(ms: f64) -> String {
    let (size, unit) = time_unit(ms);
    format!("{} {unit}", rounded(ms / size))
}

pub fn percent(value: f64) -> String {
    format!("{}%", fixed(value, 1))
}

pub fn times(ratio: f64) -> String {
    format!("{}×", factor(ratio))
}

fn factor(ratio: f64) -> String {
    if (0.1..10.0).contains(&ratio) { fixed(ratio, 2) } else { rounded(ratio) }
}

/// Such as `1.82× (1.74 to 1.90)`.
pub fn ratio(estimate: &Estimate) -> String {
    let value = or_nothing(estimate.value, times);
    match (estimate.low, estimate.high) {
        (Some(low), Some(high)) if low < high => {
            format!("{value} ({} to {})", factor(low), factor(high))
        }
        _ => value,
    }
}

/// Such as `+35 ± 12`. An interval that is not symmetric is given by its ends, since
/// `+301 ± 342` would seem to include zero. A perfect score has no value, and says so, since its
/// bound alone would look smaller than the value of a worse score.
pub fn elo(estimate: &Estimate, decimals: usize) -> String {
    let number = |value| signed(value, decimals);
    match (estimate.value, estimate.low, estimate.high) {
        (Some(0.0), Some(0.0), Some(0.0)) => "0".into(),
        (Some(value), Some(low), Some(high)) => {
            let error = (high - low) / 2.0;
            let is_centred = (low.midpoint(high) - value).abs() <= error / 50.0;
            if is_centred && (value.abs() > error) == estimate.excludes(0.0) {
                format!("{} ± {}", number(value), fixed(error, decimals))
            } else {
                format!("{} ({} to {})", number(value), number(low), number(high))
            }
        }
        (Some(value), Some(low), None) => format!("{} (≥ {})", number(value), number(low)),
        (Some(value), None, Some(high)) => format!("{} (≤ {})", number(value), number(high)),
        (Some(value), None, None) => format!("{} (no interval)", number(value)),
        (None, Some(low), Some(high)) => format!("{} to {}", number(low), number(high)),
        (None, Some(low), None) if low > 0.0 => format!("above scale (≥ {})", number(low)),
        (None, Some(_), None) => "above scale".into(),
        (None, None, Some(high)) if high < 0.0 => format!("below scale (≤ {})", number(high)),
        (None, None, Some(_)) => "below scale".into(),
        (None, None, None) => NOTHING.into(),
    }
}

/// [`elo`] in whole points, or in tenths once it is known that well.
pub fn brief_elo(estimate: &Estimate) -> String {
    elo(estimate, usize::from(estimate.error().is_some_and(|error| error < 10.0)))
}

/// Such as `0.35 ± 0.12`, if the estimate has a value.
pub fn with_error(estimate: &Estimate, decimals: usize) -> Option<String> {
    let value = fixed(estimate.value?, decimals);
    Some(match estimate.error() {
        Some(error) => format!("{value} ± {}", fixed(error, decimals)),
        None => value,
    })
}

/// Wins, draws and losses, such as `11-0-1`.
pub fn results([losses, draws, wins]: [u64; 3]) -> String {
    format!("{wins}-{draws}-{losses}")
}

/// A player's key as a sentence names it, such as `weight row5` for `weights.row5`.
pub fn key(key: &str) -> String {
    let words = match key.split_once('.') {
        Some(("weights", name)) => format!("weight {name}"),
        Some(("params", name)) => name.into(),
        Some(("options", name)) => format!("option {name}"),
        _ => match key {
            "movetime" => "time per turn".into(),
            "hash_mb" => "table size in MB".into(),
            "parallel" => "parallel scheme".into(),
            "dir" => "folder".into(),
            _ => key.replace(['_', '.'], " "),
        },
    };
    plain(&words)
}

/// A sentence that explains those of `terms` that are short names of searches and parallel schemes.
pub fn glossary<'a>(terms: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MEANINGS: [(&str, &str); 9] = [
        ("alphabeta", "is minimax with alpha-beta pruning"),
        ("pvs", "is principal variation search, a refined alpha-beta search"),
        ("mtdf", "is MTD(f), which closes in on the value by narrow alpha-beta searches"),
        ("uct", "is Monte Carlo tree search"),
        ("root", "gives the turns of the first position to different threads"),
        (
            "ybw",
            "(young brothers wait) lets threads share any position once its first turn is searched",
        ),
        ("lazy", "lets every thread search the whole tree, sharing only a table"),
        ("abdada", "lets every thread search the whole tree, putting off what another is in"),
        ("tree", "lets all threads grow one tree"),
    ];
    let terms: HashSet<&str> = terms.into_iter().collect();
    let used = MEANINGS.iter().filter(|(term, _)| terms.contains(term));
    let phrases: Vec<String> = used.map(|(term, meaning)| format!("{term} {meaning}")).collect();
    (!phrases.is_empty()).then(|| format!("Here {}.", phrases.join("; ")))
}

/// `text` with a capital first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn or_nothing<T>(value: Option<T>, text: impl Fn(T) -> String) -> String {
    value.map_or(NOTHING.into(), text)
}

/// Such as `12,345`.
pub fn whole(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", whole(number / 1000), number % 1000),
    }
}

/// Such as `1 game` or `1,200 games`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    let ending = if noun.ends_with("ch") { "es" } else { "s" };
    format!("{} {noun}{}", whole(number), if number == 1 { "" } else { ending })
}

/// Such as `a, b and c`.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// [`list`] of the first `most` items, and how many others there are.
pub fn short_list(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > most + 1 {
        let others = items.split_off(most).len();
        items.push(count(others, "other"));
    }
    list(items)
}

/// `text` after as many spaces as make it `width` columns of a terminal wide.
pub fn right_aligned(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(unicode_width::UnicodeWidthStr::width(text))) + text
}

/// `text` without the characters that would control a terminal, reverse a line or break XML.
pub fn plain(text: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_unsafe, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_next_unit() {
        assert_eq!([si(999_900.0), si(100.0), si(12_500.0), si(0.0)], ["1M", "100", "12.5k", "0"]);
        assert_eq!([time(999.9), time(9.999), time(0.0123)], ["1.00 s", "10.0 ms", "12.3 µs"]);
        assert_eq!([signed(-0.2, 0), signed(0.2, 0), signed(-10.0, 0)], ["0", "0", "-10"]);
    }
}
