//! Checks of the constants that a [`Game`] declares, and of the names added to it.

use super::api::Game;
use super::registry::GameId;
use super::style::Style;
use crate::error::excerpt;
use crate::params::Params;
use crate::search::{MAX_DEPTH, MAX_EVALUATION};

/// Words that mean something else where a style's name may stand.
const RESERVED: [&str; 5] = ["random", "perfect", "human", "engine", "remote"];
const MAX_NAME_LENGTH: usize = 40;

/// Says which of the constants of `G` the harness cannot use.
pub fn check_declaration<G: Game>() -> Result<(), String> {
    GameId::check_name(G::NAME)?;
    check_constants::<G>().map_err(|cause| format!("in the game `{}`, {cause}", G::NAME))
}

fn check_constants<G: Game>() -> Result<(), String> {
    let [first, second] = G::COLOURS;
    let is_line = |text: &str| !text.trim().is_empty() && !text.contains(char::is_control);
    if ![G::TITLE, first, second].into_iter().all(is_line) || first == second {
        return Err("`TITLE` and two different `COLOURS` must each be a line of text".into());
    }
    if !(1..=MAX_DEPTH).contains(&G::DEFAULT_DEPTH) {
        return Err(format!("`DEFAULT_DEPTH` must be from 1 to {MAX_DEPTH}"));
    }
    if G::VALUE_SCALE == 0 {
        return Err("`VALUE_SCALE` must be at least 1".into());
    }
    Params::new(G::PARAMS).check_declaration()?;
    if G::REPETITION_LIMIT.is_some_and(|limit| limit < 2) {
        return Err("`REPETITION_LIMIT` must be at least 2".into());
    }
    if G::REPETITION_LIMIT.is_some() && G::start().repetition_key().is_none() {
        return Err("`REPETITION_LIMIT` needs `key` or `repetition_key`".into());
    }
    if G::QUIESCENCE_DEPTH > MAX_DEPTH {
        return Err(format!("`QUIESCENCE_DEPTH` must be at most {MAX_DEPTH}"));
    }
    if G::TURN_SEPARATOR.contains(char::is_control) {
        return Err("`TURN_SEPARATOR` must have no control character".into());
    }
    let (names, neutral): (Vec<&str>, Vec<i32>) = G::WEIGHTS.iter().copied().unzip();
    for (index, name) in names.iter().enumerate() {
        check_name("a weight", name, &names[..index])?;
    }
    check_weights::<G>(&neutral)?;
    let mut styles = vec![Style::NEUTRAL];
    for &(name, weights) in G::STYLES {
        check_style_name(name, &styles)?;
        styles.push(name);
        if weights.len() != names.len() {
            return Err(format!(
                "the style `{name}` must have a number for each of `WEIGHTS`: it has {}, not {}",
                weights.len(),
                names.len()
            ));
        }
        check_weights::<G>(weights).map_err(|cause| format!("the style `{name}`: {cause}"))?;
    }
    Ok(())
}

/// Refuses a weight that is larger than any evaluation may be.
pub fn check_weights<G: Game>(weights: &[i32]) -> Result<(), String> {
    let is_too_large = |&(_, weight): &(_, &i32)| weight.abs_diff(0) > MAX_EVALUATION as u32;
    match G::WEIGHTS.iter().zip(weights).find(is_too_large) {
        Some(((name, _), weight)) => Err(format!(
            "`{name}` must be from -{MAX_EVALUATION} to {MAX_EVALUATION}, as an evaluation is, \
             not {weight}"
        )),
        None => Ok(()),
    }
}

/// Refuses a name that a config could not use for one more style beside those that are `taken`.
pub fn check_style_name(name: &str, taken: &[&str]) -> Result<(), String> {
    check_name("a style", name, &[taken, &RESERVED].concat())
}

fn check_name(kind: &str, name: &str, taken: &[&str]) -> Result<(), String> {
    let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_');
    let starts_well = name.starts_with(|c: char| c.is_ascii_lowercase());
    let cause = if !starts_well || name.len() > MAX_NAME_LENGTH || !name.chars().all(is_plain) {
        format!(
            "use up to {MAX_NAME_LENGTH} lower-case letters, digits, `-` and `_`, and start with \
             a letter"
        )
    } else if taken.contains(&name) {
        "that name is taken".into()
    } else {
        return Ok(());
    };
    Err(format!("`{}` cannot name {kind}: {cause}", excerpt(name)))
}
