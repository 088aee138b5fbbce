//! What all forms of record share: a game as a file has it, and the same game once it is refereed.

use crate::game::{Position, Side};
use crate::games::connect6::position::{COLOURS, Connect6};
use crate::games::connect6::turn::Turn;

/// The points along a side of the board.
pub const SIZE: u8 = 19;
/// Little Golem ends a game as a draw after this many turns.
const LITTLE_GOLEM_TURNS: usize = 150;

/// A Connect6 game whose every turn is legal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RecordedGame {
    /// Black's and white's names; empty where the record has none.
    pub players: [String; 2],
    /// The turns from the empty board.
    pub turns: Vec<Turn>,
    /// How the game ended, unless the board is undecided and the record does not say.
    pub ending: Option<Ending>,
    /// The first stone of a last turn that its side gave up on. It is not among the turns.
    pub lone_stone: Option<String>,
}

/// A game's result, and how it came about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ending {
    /// Who won, if anybody did.
    pub winner: Option<Side>,
    /// How the game was decided.
    pub kind: EndingKind,
}

/// How a game was decided.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EndingKind {
    /// By six in a row or a full board.
    Board,
    /// By resignation or agreement, or in a way that the record does not give.
    Stated,
    /// On time.
    Time,
    /// By a fault of the loser's.
    Forfeit,
    /// The record gives no result, so it is inferred from where the game stops.
    Inferred,
}

impl Ending {
    /// The ending of a record that names only the winner.
    pub fn stated(winner: Option<Side>) -> Self {
        Self { winner, kind: EndingKind::Stated }
    }
}

/// What a file says of one game.
#[derive(Debug, Default)]
pub struct ParsedGame {
    /// Black's and white's names.
    pub players: [String; 2],
    /// The result that the record states.
    pub ending: Option<Ending>,
    /// Whether the game is from Little Golem, which writes no results.
    pub infers_ending: bool,
    /// Each turn's side and text.
    turns: Vec<(Side, String)>,
}

impl ParsedGame {
    /// The side whose stone comes next, for a form that names no colours.
    pub fn next_side(&self) -> Side {
        match &self.turns[..] {
            [] => Side::First,
            [_, .., (side, text)] if text.len() == 2 => *side,
            [.., (side, _)] => side.other(),
        }
    }

    /// The number of the turn that the next stone belongs to.
    pub fn next_turn(&self) -> usize {
        let is_begun = self.turns.last().is_some_and(|(side, _)| *side == self.next_side());
        self.turns.len() + usize::from(!is_begun)
    }

    /// Adds a stone of `side`, written as `text`, at a column and a row from the top left.
    pub fn place(&mut self, side: Side, text: &str, at: Option<(u8, u8)>) -> Result<(), String> {
        if self.turns.last().is_none_or(|(last, _)| *last != side) {
            self.turns.push((side, String::new()));
        }
        let number = self.turns.len();
        let Some((column, row)) = at.filter(|&(column, row)| column.max(row) < SIZE) else {
            return Err(format!("turn {number}: `{}` is not a point of the board", excerpt(text)));
        };
        let stones = &mut self.turns[number - 1].1;
        if stones.len() == 4 {
            return Err(format!("turn {number}: {} places a third stone", colour(side)));
        }
        stones.extend([column, row].map(|along| char::from(b'A' + along)));
        Ok(())
    }

    /// Plays the game through, or says which turn breaks which rule.
    pub fn referee(self) -> Result<RecordedGame, String> {
        match self.turns.first() {
            None if self.ending.is_none() => return Err("it has no turns".into()),
            Some((Side::Second, _)) => return Err("turn 1: black moves first, not white".into()),
            _ => {}
        }
        let mut position = Connect6::empty();
        let mut turns = Vec::new();
        let mut lone_stone = None;
        for (number, (side, text)) in (1..).zip(&self.turns) {
            let fault = |rule| format!("turn {number} (`{text}`): {rule}");
            match position.read_turn(text) {
                Ok(turn) => {
                    position.place(turn);
                    turns.push(turn);
                }
                Err(_) if !position.is_over() && self.resigns_mid_turn(number, *side, text) => {
                    if self.turns[..number - 1].iter().any(|(_, turn)| has_stone(turn, text)) {
                        return Err(fault(format!("{text} is taken")));
                    }
                    lone_stone = Some(text.clone());
                }
                Err(rule) => return Err(fault(rule)),
            }
        }
        if !position.is_over() {
            let ending = self.ending.or_else(|| self.inferred_ending());
            return Ok(RecordedGame { players: self.players, turns, ending, lone_stone });
        }
        let winner = position.board.winner();
        if let Some(stated) = self.ending.filter(|stated| stated.winner != winner) {
            return Err(format!(
                "turn {}: the game ends in {}, but the record says {}",
                turns.len(),
                result_in_words(winner),
                result_in_words(stated.winner)
            ));
        }
        let ending = Some(Ending { winner, kind: EndingKind::Board });
        Ok(RecordedGame { players: self.players, turns, ending, lone_stone })
    }

    /// Whether this turn is the last, and is one stone of a side that is stated not to have won.
    fn resigns_mid_turn(&self, number: usize, side: Side, stones: &str) -> bool {
        let is_no_win = self.ending.is_some_and(|ending| ending.winner != Some(side));
        number == self.turns.len() && stones.len() == 2 && is_no_win
    }

    /// On Little Golem a player resigns in place of moving, so the side that moved last has won.
    fn inferred_ending(&self) -> Option<Ending> {
        let (last, _) = self.turns.last().filter(|_| self.infers_ending)?;
        let winner = (self.turns.len() != LITTLE_GOLEM_TURNS).then_some(*last);
        Some(Ending { winner, kind: EndingKind::Inferred })
    }
}

impl RecordedGame {
    /// Each turn's side, and its stones' columns and rows from the top left.
    pub(super) fn stones(&self) -> impl Iterator<Item = (Side, Vec<(u8, u8)>)> {
        [Side::First, Side::Second].into_iter().cycle().zip(&self.turns).map(|(side, turn)| {
            let letters = turn.to_string().into_bytes();
            (side, letters.chunks(2).map(|point| (point[0] - b'A', point[1] - b'A')).collect())
        })
    }
}

/// The column and row of a point such as `jj`, or `j10` with its row counted from 1.
pub fn point(text: &str) -> Option<(u8, u8)> {
    let along =
        |letter: u8| letter.is_ascii_alphabetic().then(|| letter.to_ascii_uppercase() - b'A');
    match *text.as_bytes() {
        [column, row] if row.is_ascii_alphabetic() => along(column).zip(along(row)),
        [column, ..] => Some((along(column)?, text[1..].parse::<u8>().ok()?.checked_sub(1)?)),
        [] => None,
    }
}

/// A name on one line, with no space around it.
pub fn name(text: &str) -> String {
    text.replace(char::is_control, " ").trim().into()
}

/// The start of a file's text, short and printable enough for a message.
pub fn excerpt(text: &str) -> String {
    name(&text.chars().take(24).collect::<String>())
}

fn has_stone(turn: &str, stone: &str) -> bool {
    turn.starts_with(stone) || turn.ends_with(stone)
}

/// `black` or `white`.
pub fn colour(side: Side) -> &'static str {
    COLOURS[side.index()]
}

fn result_in_words(winner: Option<Side>) -> String {
    winner.map_or("a draw".into(), |side| format!("a win for {}", colour(side)))
}
