//! The numbers and files that a user's game, search, evaluation or player takes from a config.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::excerpt;
use crate::named::unknown;
use crate::os::portable;

/// The declaration of one parameter, which a config sets as `params = { NAME = VALUE }`.
///
/// A name has lower-case letters, digits and `_`. plybench refuses a value outside the range, so
/// your code need not check it.
///
/// ```
/// use plybench::{Param, Params};
///
/// const PARAMS: &[Param] = &[
///     Param::integer("margin", 40, 0..=1000),
///     Param::real("slope", 1.0, 0.5..=2.0),
///     Param::file("network"),
/// ];
///
/// let params = Params::new(PARAMS).with("slope", 1.25)?;
/// assert_eq!(params.integer("margin"), 40);
/// assert_eq!(params.real("slope"), 1.25);
/// assert_eq!(params.file("network"), None);
/// assert!(params.with("margin", -1).is_err());
/// # Ok::<(), String>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Param {
    name: &'static str,
    kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
enum Kind {
    Integer(i32, RangeInclusive<i32>),
    Real(f64, RangeInclusive<f64>),
    File,
}

impl Param {
    /// A whole number within `range`.
    pub const fn integer(name: &'static str, default: i32, range: RangeInclusive<i32>) -> Self {
        Self { name, kind: Kind::Integer(default, range) }
    }

    /// A number within `range` that may have a fraction.
    pub const fn real(name: &'static str, default: f64, range: RangeInclusive<f64>) -> Self {
        Self { name, kind: Kind::Real(default, range) }
    }

    /// A file, such as a network's weights. Its contents are hashed, so that games played with
    /// different contents are never mixed.
    pub const fn file(name: &'static str) -> Self {
        Self { name, kind: Kind::File }
    }

    fn default_value(&self) -> Value {
        match self.kind {
            Kind::Integer(default, _) => Value::Integer(default),
            Kind::Real(default, _) => Value::Real(default),
            Kind::File => Value::File(None),
        }
    }

    /// Reads `text`, in which a path starts from `folder`, or says what it should have been.
    fn parse(&self, text: &str, folder: &Path) -> Result<Value, String> {
        match &self.kind {
            Kind::Integer(_, range) => match text.replace('_', "").parse() {
                Ok(number) if range.contains(&number) => Ok(Value::Integer(number)),
                _ => Err(format!("a whole number from {} to {}", range.start(), range.end())),
            },
            Kind::Real(_, range) => match text.parse::<f64>() {
                Ok(number) if number.is_finite() && range.contains(&number) => {
                    Ok(Value::Real(number))
                }
                _ => Err(format!("a number from {} to {}", range.start(), range.end())),
            },
            Kind::File if text.is_empty() => Err("a file's name".into()),
            Kind::File => Ok(Value::File(Some(folder.join(text)))),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
enum Value {
    Integer(i32),
    Real(f64),
    File(Option<PathBuf>),
}

/// A value for each declared [`Param`]: the config's, or else the default.
///
/// Reading a value looks up its name, so read it once and keep it in a field.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Params(Arc<Vec<(Param, Value)>>);

// Every real value is finite.
impl Eq for Params {}

impl Params {
    /// The defaults of the `declared` parameters.
    pub fn new(declared: &[Param]) -> Self {
        Self(Arc::new(
            declared.iter().map(|param| (param.clone(), param.default_value())).collect(),
        ))
    }

    /// These values with one changed, or the reason why a config could not set it so.
    pub fn with(mut self, name: &str, value: impl ToString) -> Result<Self, String> {
        self.set(name, &value.to_string(), Path::new(""))?;
        Ok(self)
    }

    /// The value of a [`Param::integer`].
    ///
    /// # Panics
    ///
    /// If no whole number is declared under `name`.
    #[track_caller]
    pub fn integer(&self, name: &str) -> i32 {
        match self.value(name) {
            Some(&Value::Integer(number)) => number,
            _ => panic!("`{name}` is not declared with `Param::integer`"),
        }
    }

    /// The value of a [`Param::real`].
    ///
    /// # Panics
    ///
    /// If no real number is declared under `name`.
    #[track_caller]
    pub fn real(&self, name: &str) -> f64 {
        match self.value(name) {
            Some(&Value::Real(number)) => number,
            _ => panic!("`{name}` is not declared with `Param::real`"),
        }
    }

    /// The path of a [`Param::file`], or `None` if the config names no file.
    ///
    /// # Panics
    ///
    /// If no file is declared under `name`.
    #[track_caller]
    pub fn file(&self, name: &str) -> Option<&Path> {
        match self.value(name) {
            Some(Value::File(path)) => path.as_deref(),
            _ => panic!("`{name}` is not declared with `Param::file`"),
        }
    }

    fn value(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(param, _)| param.name == name).map(|(_, value)| value)
    }
}

impl Params {
    /// The declared names, in order.
    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|(param, _)| param.name).collect()
    }

    /// Sets `name`, in any letter case, to the value that a config in `folder` spells as `text`.
    pub(crate) fn set(&mut self, name: &str, text: &str, folder: &Path) -> Result<(), String> {
        let names = self.names();
        let index = names.iter().position(|known| known.eq_ignore_ascii_case(name.trim()));
        let index = index.ok_or_else(|| unknown("parameter", name, &names))?;
        let (param, value) = &mut Arc::make_mut(&mut self.0)[index];
        *value = param.parse(text.trim(), folder).map_err(|wanted| {
            format!("`params.{}` must be {wanted}, not `{}`", param.name, excerpt(text))
        })?;
        Ok(())
    }

    /// The files that are named.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter_map(|(_, value)| match value {
            Value::File(path) => path.as_deref(),
            _ => None,
        })
    }

    /// Every value as a config in the folder `base` writes it. Defaults are included, since the
    /// next build may have others.
    pub(crate) fn written(&self, base: &Path) -> toml::Table {
        let written = |value: &Value| match value {
            Value::Integer(number) => Some(toml::Value::from(*number)),
            Value::Real(number) => Some(toml::Value::from(*number)),
            Value::File(None) => None,
            Value::File(Some(path)) => {
                Some(portable(path.strip_prefix(base).unwrap_or(path)).into())
            }
        };
        let named = |(param, value): &(Param, Value)| Some((param.name.into(), written(value)?));
        self.0.iter().filter_map(named).collect()
    }

    /// Refuses a declaration that a config could not use.
    pub(crate) fn check_declaration(&self) -> Result<(), String> {
        let names = self.names();
        for (index, (param, _)) in self.0.iter().enumerate() {
            let name = param.name;
            let is_plain = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '_');
            let is_default_valid = match &param.kind {
                Kind::Integer(default, range) => range.contains(default),
                Kind::Real(default, range) => default.is_finite() && range.contains(default),
                Kind::File => true,
            };
            let cause = if name.is_empty() || !name.chars().all(is_plain) {
                "needs a name of lower-case letters, digits and `_`"
            } else if names[..index].contains(&name) {
                "is declared twice"
            } else if !is_default_valid {
                "has a default outside its range"
            } else {
                continue;
            };
            return Err(format!("the parameter `{}` {cause}", excerpt(name)));
        }
        Ok(())
    }
}
