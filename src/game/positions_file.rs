//! Files of positions: one a line with any best turns, or the first turns of game records.

use std::collections::HashSet;
use std::path::Path;

use super::rust_state::unquoted;
use super::state::{IfLegal, Rulebook, State};
use crate::error::{Error, Result, excerpt};
use crate::text::read_text;

/// The common operations of EPD that may have no text in quotes, besides `bm`.
const EPD_CODES: [&str; 9] = ["id", "am", "pv", "ce", "acd", "acn", "acs", "hmvc", "fmvn"];
const GAME_OVER: &str = "the game is already over in this position";

/// A file's positions in order, without those that repeat or mirror an earlier one. None may be a
/// finished game. A game record gives the position after its first `turns` turns.
pub fn read_openings(
    rulebook: &dyn Rulebook,
    path: &Path,
    turns: Option<u32>,
) -> Result<Vec<String>> {
    let mut openings = Vec::new();
    let mut seen = HashSet::new();
    let mut add = |identity: u64, text: String| {
        if seen.insert(identity) {
            openings.push(text);
        }
    };
    if let Some(records) = rulebook.read_records(path, turns)? {
        for (number, position) in (1..).zip(records) {
            let state = rulebook.read_position(&position.to_string()).and_then(undecided);
            let state = state.map_err(|error| match error {
                Error::Interrupted => error,
                _ => Error::Input(format!("{}: game {number}: {error}", path.display())),
            })?;
            add(state.identity(), state.text());
        }
        return Ok(openings);
    }
    let lines = match rulebook.game().known_rules().and_then(|rules| rules.records()) {
        Some(records) => records.read_openings(path, turns, &mut |position| {
            add(position.identity(), position.text())
        })?,
        None => Some(read_text(path)?),
    };
    if let Some(lines) = lines {
        if turns.is_some() {
            return Err(Error::Input(format!(
                "`opening_turns` does not apply to {}, which holds positions and not game records",
                path.display()
            )));
        }
        visit_lines(rulebook, path, &lines, |state, _| {
            if state.is_over() {
                return Err(Error::Input(GAME_OVER.into()));
            }
            add(state.identity(), state.text());
            Ok(())
        })?;
    }
    Ok(openings)
}

fn undecided(state: Box<dyn State>) -> Result<Box<dyn State>> {
    if state.is_over() { Err(Error::Input(GAME_OVER.into())) } else { Ok(state) }
}

/// Gives `each` position of the file in turn. Its error is put down to that position's line.
///
/// Blank lines are skipped, and `#` starts a comment. A file with no position is an error.
pub fn visit_positions(
    rulebook: &dyn Rulebook,
    path: &Path,
    mut each: impl FnMut(&dyn State) -> Result<()>,
) -> Result<()> {
    visit_lines(rulebook, path, &read_text(path)?, |state, _| each(state))
}

/// A position of a test suite.
pub struct Problem {
    /// The position's text.
    pub position: String,
    /// The texts of the positions that its best turns reach. It has none if its line has no `bm`.
    answers: Vec<String>,
}

impl Problem {
    /// A position with no best turn.
    pub fn unanswered(state: &dyn State) -> Self {
        Self { position: state.text(), answers: Vec::new() }
    }

    /// Whether the problem's line names a best turn.
    pub fn has_answer(&self) -> bool {
        !self.answers.is_empty()
    }

    /// Whether `turn` is a best turn, however it is spelt. `state` is at the problem's position.
    pub fn is_solved_by(&self, state: &dyn State, turn: &str) -> bool {
        state.text_after(turn).is_ok_and(|text| self.answers.contains(&text))
    }
}

/// The positions of a file, whose lines may end in `; bm TURN [TURN…]`.
pub fn read_suite(rulebook: &dyn Rulebook, path: &Path) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    visit_lines(rulebook, path, &read_text(path)?, |state, answers| {
        problems.push(Problem { position: state.text(), answers });
        Ok(())
    })?;
    Ok(problems)
}

fn visit_lines(
    rulebook: &dyn Rulebook,
    path: &Path,
    lines: &str,
    mut each: impl FnMut(&dyn State, Vec<String>) -> Result<()>,
) -> Result<()> {
    let mut visit = |line: &str| {
        let (position, best_turns) = split_best_turns(line);
        let state = rulebook.read_position(without_operations(position))?;
        let answers = match best_turns {
            Some(turns) => answers(&*state, turns).map_err(Error::Input)?,
            None => Vec::new(),
        };
        each(&*state, answers)
    };
    let mut is_empty = true;
    for (number, line) in (1..).zip(lines.lines()) {
        let line = rulebook.without_comment(line);
        if line.is_empty() {
            continue;
        }
        is_empty = false;
        visit(line).map_err(|error| match error {
            Error::Interrupted => error,
            _ => Error::Input(format!("{}:{number}: {error}", path.display())),
        })?;
    }
    if is_empty {
        return Err(Error::Input(format!("{} holds no position", path.display())));
    }
    Ok(())
}

/// A line's position, and what follows its `; bm`. As in EPD, other operations such as `id` may
/// follow after another semicolon, and are ignored; and the first operation needs none before it.
fn split_best_turns(line: &str) -> (&str, Option<&str>) {
    let split = line.match_indices(';').find_map(|(at, _)| {
        let operation = unquoted(line[at + 1..].split(';').next()?);
        let (code, turns) = operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
        code.eq_ignore_ascii_case("bm").then(|| (unquoted(&line[..at]), Some(turns)))
    });
    let first_operation = || {
        let (position, turns) = line.split([';', '"']).next()?.split_once(" bm ")?;
        Some((position, Some(turns)))
    };
    split.or_else(first_operation).unwrap_or((line, None))
}

/// A position without the EPD operations that follow it after a semicolon. A game's own notation
/// may have semicolons too, so only a text in quotes or a standard code marks an operation.
fn without_operations(position: &str) -> &str {
    let is_operation = |text: &str| {
        text.trim().split_once(' ').is_some_and(|(code, operand)| {
            operand.trim_start().starts_with('"') || EPD_CODES.contains(&code)
        })
    };
    let mut semicolons = position.match_indices(';').map(|(at, _)| at);
    let end = semicolons.find(|&at| is_operation(&position[at + 1..]));
    end.map_or(position, |at| position[..at].trim_end())
}

fn answers(state: &dyn State, turns: &str) -> IfLegal<Vec<String>> {
    if turns.is_empty() {
        return Err("`bm` names no turn".into());
    }
    let answer = |turn| {
        let reached = if state.is_over() { Err(GAME_OVER.into()) } else { state.text_after(turn) };
        reached.map_err(|cause| format!("`bm {}`: {cause}", excerpt(turn)))
    };
    turns.split_whitespace().map(answer).collect()
}
