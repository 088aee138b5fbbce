//! Choices that users spell as words, such as games, styles and algorithms.

/// An enum whose values have names in configs, arguments and CSV files.
pub trait Named: Copy + 'static {
    /// What a value is called in messages, such as "style".
    const KIND: &'static str;
    /// Every value, in the order that messages list them.
    const ALL: &'static [Self];

    /// The value's name, in lower case.
    fn name(self) -> &'static str;

    /// The value called `text` in any letter case, or a message with the nearest valid spelling.
    fn from_name(text: &str) -> Result<Self, String> {
        let values = || Self::ALL.iter().copied();
        values()
            .find(|value| value.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| unknown(Self::KIND, text, &values().map(Self::name).collect::<Vec<_>>()))
    }
}

/// Says that `text` is no valid `kind` of thing, and suggests the nearest of `valid`.
pub fn unknown(kind: &str, text: &str, valid: &[&str]) -> String {
    let shown: String = text.chars().take(60).collect();
    let lower = shown.to_lowercase();
    let nearest =
        valid.iter().min_by_key(|word| strsim::damerau_levenshtein(&lower, &word.to_lowercase()));
    match nearest {
        Some(word) => format!(
            "unknown {kind} `{shown}`; did you mean `{word}`? (valid: {})",
            valid.join(", ")
        ),
        None => format!("unknown {kind} `{shown}`"),
    }
}

/// Declares a [`Named`] enum that prints, parses and serialises as its names.
macro_rules! named_enum {
    ($(#[$meta:meta])* pub enum $type:ident as $kind:literal {
        $($(#[$value_meta:meta])* $value:ident = $name:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $type {
            $($(#[$value_meta])* $value,)+
        }

        impl $crate::named::Named for $type {
            const KIND: &'static str = $kind;
            const ALL: &'static [Self] = &[$(Self::$value),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $name,)+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::named::Named::name(*self))
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> std::result::Result<Self, String> {
                $crate::named::Named::from_name(text)
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                to.serialize_str($crate::named::Named::name(*self))
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                <String as serde::Deserialize>::deserialize(from)?
                    .parse()
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}

pub(crate) use named_enum;
