//! A GTP engine as a referee. The protocol has no word for the end of a game, so that is inferred.

use super::session::{Board, PASS, Session, colour_after, failure, play_command, side_after};
use crate::engine::client::{Fault, RulesQuery, Ruling, printable};
use crate::game::{Outcome, Side, Status, TextBoard};
use crate::player::is_resignation;

/// The commands with which GNU Go, GoGui's rulers and Benzene list the legal moves.
const LISTINGS: [&str; 3] = ["all_legal", "gogui-rules_legal_moves", "all_legal_moves"];
const FINAL_SCORE: &str = "final_score";
/// To score a game an engine may play it out, so it gets this many times as long as otherwise.
const SCORING_PATIENCE: u32 = 10;

/// What is known of one process of a referee.
#[derive(Default)]
pub struct Referee {
    /// This is found out before the first ruling.
    abilities: Option<Abilities>,
}

#[derive(Clone, Copy)]
struct Abilities {
    /// The one of [`LISTINGS`] that the referee has.
    listing: Option<&'static str>,
    /// Whether the game starts with no pass and no score, as Hex does. A score then shows its end.
    scores_only_the_end: bool,
}

impl Referee {
    /// What the referee says of a position. A move that it refuses is a [`Fault::Refused`].
    pub fn ruling(
        &mut self,
        session: &mut Session<'_>,
        board: &mut Board,
        query: &RulesQuery<'_>,
    ) -> Result<Ruling, Fault> {
        let abilities = match self.abilities {
            Some(abilities) => abilities,
            None => *self.abilities.insert(Abilities::find(session, board)?),
        };
        let moves = query.opening.after(query.turns).turns;
        board.reach(session, &moves)?.map_err(|(command, message)| {
            let answer = failure(&command, &message);
            Fault::Refused(format!("illegal move (the referee {answer})"))
        })?;
        let mut ruling = Ruling {
            status: Status::ToMove(side_after(moves.len())),
            legal: None,
            rolls: Vec::new(),
            board: drawing(session, query.show_board)?,
            score: None,
        };

        let mut is_over = moves.ends_with(&[PASS.into(), PASS.into()]);
        if !is_over && let Some(command) = query.list_moves.or(abilities.listing) {
            let mut legal = placements(session, command, moves.len())?;
            if legal.is_empty() && may_pass(session, board, moves.len())? {
                legal.push(PASS.into());
            }
            is_over = legal.is_empty();
            ruling.legal = Some(legal);
        }
        if !is_over && !abilities.scores_only_the_end {
            return Ok(ruling);
        }
        match final_score(session)? {
            Ok((outcome, score)) => {
                // A draw has nothing to add.
                let score = (outcome != Outcome::Draw).then_some(score);
                Ok(Ruling { status: Status::Over(outcome), legal: None, score, ..ruling })
            }
            Err(fault) if is_over => Err(fault),
            Err(_) => Ok(ruling),
        }
    }
}

impl Abilities {
    /// Tries a referee whose board is empty.
    fn find(session: &mut Session<'_>, board: &mut Board) -> Result<Self, Fault> {
        let mut listing = None;
        for command in LISTINGS {
            if listing.is_none() && session.knows(command)? {
                listing = Some(command);
            }
        }
        let scores_only_the_end = !may_pass(session, board, 0)? && final_score(session)?.is_err();
        Ok(Self { listing, scores_only_the_end })
    }
}

/// Whether the referee takes a pass after this many moves.
fn may_pass(session: &mut Session<'_>, board: &mut Board, moves: usize) -> Result<bool, Fault> {
    let has_passed = session.ask(&play_command(moves, PASS))?.is_ok();
    if has_passed {
        board.forget();
    }
    Ok(has_passed)
}

/// The legal moves besides a pass, sorted. Some listing commands take a colour, and others do not.
fn placements(
    session: &mut Session<'_>,
    command: &str,
    moves: usize,
) -> Result<Vec<String>, Fault> {
    let lines = match session.ask_lines(&format!("{command} {}", colour_after(moves)))? {
        Ok(lines) => lines,
        Err(_) => session.ask_lines(command)?.map_err(|message| failure(command, &message))?,
    };
    let words = lines.iter().flat_map(|line| line.split_whitespace());
    let mut legal: Vec<String> = words.map(str::to_lowercase).collect();
    legal.retain(|vertex| vertex != PASS && !is_resignation(vertex));
    legal.sort();
    legal.dedup();
    Ok(legal)
}

/// The board as the config's `command` draws it, or else `showboard` if the referee has that.
fn drawing(session: &mut Session<'_>, command: Option<&str>) -> Result<TextBoard, Fault> {
    let lines = match command {
        Some(command) => {
            session.ask_lines(command)?.map_err(|message| failure(command, &message))?
        }
        None => session.ask_lines("showboard")?.unwrap_or_default(),
    };
    let mut board = TextBoard::default();
    for line in &lines {
        board.push(line);
    }
    Ok(board)
}

/// The outcome and the score's text. The inner error is an answer that is no score.
fn final_score(session: &mut Session<'_>) -> Result<Result<(Outcome, String), Fault>, Fault> {
    let timeout = session.timeout.saturating_mul(SCORING_PATIENCE);
    let response = Session { pipes: session.pipes, timeout }.ask(FINAL_SCORE)?;
    Ok(response.map_err(|message| failure(FINAL_SCORE, &message)).and_then(|text| {
        let score = printable(text.split_whitespace().next().unwrap_or_default()).to_uppercase();
        let outcome = outcome_of(&score).ok_or_else(|| {
            let text = printable(&text);
            Fault::Wrong(format!(
                "answered `{FINAL_SCORE}` with `{text}`, and not as `B+3.5` or `0`"
            ))
        })?;
        Ok((outcome, score))
    }))
}

/// Reads a score in capitals, such as `B+3.5`, `W+` or `0`.
fn outcome_of(score: &str) -> Option<Outcome> {
    let is_zero = |margin: &str| margin.parse() == Ok(0.0);
    match score.split_once('+') {
        Some(("B" | "W", margin)) if is_zero(margin) => Some(Outcome::Draw),
        Some(("B", _)) => Some(Outcome::Win(Side::First)),
        Some(("W", _)) => Some(Outcome::Win(Side::Second)),
        _ => (is_zero(score) || score == "DRAW").then_some(Outcome::Draw),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_names_a_winner_unless_its_margin_is_zero() {
        assert_eq!(outcome_of("B+0.5"), Some(Outcome::Win(Side::First)));
        assert_eq!(outcome_of("W+"), Some(Outcome::Win(Side::Second)));
        for draw in ["0", "0.0", "W+0.0", "DRAW"] {
            assert_eq!(outcome_of(draw), Some(Outcome::Draw), "{draw}");
        }
        for other in ["", "?", "CANNOT", "3.5", "X+1"] {
            assert_eq!(outcome_of(other), None, "{other}");
        }
    }
}
