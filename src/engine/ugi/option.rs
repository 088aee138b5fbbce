//! The options that a UGI engine lists. Their types and forms are UCI's.

use crate::engine::client::printable;

const TYPES: [&str; 5] = ["check", "spin", "combo", "button", "string"];

/// An option as the engine describes it.
pub struct ListedOption {
    /// The option's name, as the engine spells it.
    pub name: String,
    kind: Kind,
}

enum Kind {
    Check,
    /// A whole number, with the least and the most where they are given.
    Spin(Option<i64>, Option<i64>),
    Combo(Vec<String>),
    Button,
    String,
    Unknown,
}

impl ListedOption {
    /// Reads what follows `option name`.
    pub fn parse(text: &str) -> Self {
        let words: Vec<&str> = text.split_whitespace().collect();
        // A name may itself hold the word `type`.
        let typed = words.windows(2).position(|pair| pair[0] == "type" && TYPES.contains(&pair[1]));
        let end = typed.or(words.iter().rposition(|&word| word == "type"));
        let (name, rest) = words.split_at(end.unwrap_or(words.len()));
        let bound = |key| rest.windows(2).find(|pair| pair[0] == key).map(|pair| pair[1]);
        let whole_bound = |key| bound(key).and_then(|text| text.parse().ok());
        // An engine whose own bounds are fractions takes fractions, whatever it calls the type.
        let has_fraction = ["min", "max"].into_iter().filter_map(bound).any(is_fraction);
        let kind = match rest.get(1).copied() {
            Some("check") => Kind::Check,
            Some("spin") if !has_fraction => Kind::Spin(whole_bound("min"), whole_bound("max")),
            Some("combo") if rest.contains(&"var") => {
                Kind::Combo(rest.split(|&word| word == "var").skip(1).map(combo_choice).collect())
            }
            Some("button") => Kind::Button,
            Some("string") => Kind::String,
            _ => Kind::Unknown,
        };
        Self { name: printable(&name.join(" ")), kind }
    }

    /// An option of an engine that lists none.
    pub fn unlisted(name: &str) -> Self {
        Self { name: name.into(), kind: Kind::Unknown }
    }

    /// Whether the option takes only whole numbers.
    pub fn is_spin(&self) -> bool {
        matches!(self.kind, Kind::Spin(..))
    }

    /// The value that stands for `seed`, if the option takes a number or any text. It fits in 31
    /// bits, and is above 0 where the range allows, since engines take 0 and -1 to mean the time.
    pub fn value_for_seed(&self, seed: u64) -> Option<i64> {
        let (least, most) = match self.kind {
            Kind::Spin(least, most) => (least, most),
            Kind::String | Kind::Unknown => (None, None),
            Kind::Check | Kind::Combo(_) | Kind::Button => return None,
        };
        let least = least.unwrap_or(1).max(1);
        let most = most.unwrap_or(i64::MAX).min(i32::MAX.into());
        (least <= most).then(|| least + (seed % (most.abs_diff(least) + 1)) as i64)
    }

    /// `value` as the engine would spell it. A fraction for a whole number is refused, since
    /// engines cut it off or crash. The error is a sentence without its subject, the engine.
    pub fn spelling(&self, value: &str) -> Result<String, String> {
        Ok(match &self.kind {
            Kind::Check => among(&["true", "false"], value).unwrap_or(value).into(),
            Kind::Combo(choices) => among(choices, value).unwrap_or(value).into(),
            Kind::Spin(..) if is_fraction(value) => {
                return Err(self.complaint(value, "a whole number"));
            }
            Kind::Spin(..) => match (value.trim().parse::<i128>(), value.trim().parse::<f64>()) {
                // Such as `64.0` or `1e3`.
                (Err(_), Ok(number)) => number.to_string(),
                _ => value.into(),
            },
            Kind::Button | Kind::String | Kind::Unknown => value.into(),
        })
    }

    /// The command that sets the option to `value`. A button that is `false` is not pressed.
    pub fn command(&self, value: &str) -> Option<String> {
        let value = match &self.kind {
            Kind::Button if value.eq_ignore_ascii_case("false") => return None,
            Kind::Button => "",
            Kind::String if value.is_empty() => "<empty>",
            _ => value,
        };
        let separator = if value.is_empty() { "" } else { " value " };
        Some(format!("setoption name {}{separator}{value}", self.name))
    }

    /// What is wrong with `value`, as a sentence without its subject, the engine.
    pub fn warning(&self, value: &str) -> Option<String> {
        let valid = match &self.kind {
            Kind::Check if among(&["true", "false"], value).is_none() => "true or false".into(),
            Kind::Button if among(&["true", "false", ""], value).is_none() => {
                "no value (it is a button, which `true` presses)".into()
            }
            Kind::Combo(choices) if among(choices, value).is_none() => {
                format!("one of {}", choices.join(", "))
            }
            &Kind::Spin(least, most) => {
                let range = least.unwrap_or(i64::MIN)..=most.unwrap_or(i64::MAX);
                if value.trim().parse().is_ok_and(|number| range.contains(&number)) {
                    return None;
                }
                let from = least.map(|least| format!(" from {least}")).unwrap_or_default();
                let to = most.map(|most| format!(" to {most}")).unwrap_or_default();
                format!("a whole number{from}{to}")
            }
            _ => return None,
        };
        Some(self.complaint(value, &valid))
    }

    fn complaint(&self, value: &str, valid: &str) -> String {
        let value = printable(value);
        format!("is given `{value}` for its option `{}`, which takes {valid}", self.name)
    }
}

fn is_fraction(text: &str) -> bool {
    text.trim().parse::<f64>().is_ok_and(|number| number.fract() != 0.0)
}

/// The choice in the `words` after one `var`. The option's `default` may follow it.
fn combo_choice(words: &[&str]) -> String {
    let choice = words.split(|&word| word == "default").next().unwrap_or_default();
    printable(&choice.join(" "))
}

/// The one of `choices` that is `value` in any letter case, but first in the same.
fn among<'a>(choices: &'a [impl AsRef<str>], value: &str) -> Option<&'a str> {
    let value = value.trim();
    let mut choices = choices.iter().map(AsRef::as_ref);
    let exact = choices.clone().find(|&choice| choice == value);
    exact.or_else(|| choices.find(|choice| choice.eq_ignore_ascii_case(value)))
}
