//! The [`Rulebook`] and the [`State`] of a game whose rules live in engines. Two of its positions
//! are the same only if their texts are.

use std::cell::Cell;
use std::collections::HashSet;
use std::path::Path;
use std::{iter, slice};

use rand::seq::IndexedRandom;

use super::client::{Ruling, printable};
use super::referee::{RefereeEngine, RefereeSettings};
use crate::error::{Error, Result, excerpt};
use crate::game::{
    GameId, IfLegal, OpeningSupply, Roll, Rulebook, RustRulebook, State, Status, TextBoard,
    TextPosition,
};
use crate::player::is_resignation;
use crate::random::{Generator, hash_text};
use crate::search::Stop;

/// The longest turn that is taken with no list of legal ones, in bytes.
const MAX_TURN_LENGTH: usize = 256;
/// After this many random lines in a row have ended the game, there are taken to be no others.
const MAX_FINISHED: u32 = 1000;
/// The most positions of a file that the referee checks before the first game.
const MAX_CHECKED: usize = 1000;

/// The rules of `game`: this program's, or else its `referee`'s, or else its players'. `stop` ends
/// a wait for the referee, and `occasion` (such as `game 3`) marks its lines in the log.
pub fn rulebook(
    game: GameId,
    referee: Option<&RefereeSettings>,
    stop: &Stop,
    occasion: &str,
) -> Box<dyn Rulebook> {
    if let Ok(rulebook) = RustRulebook::of(game) {
        return Box::new(rulebook);
    }
    let referee = referee.map(|settings| RefereeEngine::new(game, settings, stop, occasion));
    Box::new(EngineRulebook { game, referee, positions_read: Cell::new(0) })
}

struct EngineRulebook {
    game: GameId,
    referee: Option<RefereeEngine>,
    positions_read: Cell<usize>,
}

impl EngineRulebook {
    /// Reads a position's text. A referee that keeps a board takes no FEN, so all of it is turns.
    fn parse(&self, text: &str) -> TextPosition {
        if !keeps_board(self.referee.as_ref()) {
            return TextPosition::parse(text);
        }
        let TextPosition { fen, turns } = TextPosition::parse(&text.to_lowercase());
        let before = fen.iter().flat_map(|words| words.split(' ')).map(String::from);
        TextPosition { fen: None, turns: before.chain(turns).collect() }
    }

    fn refereed(&self, opening: TextPosition) -> Result<EngineState> {
        let mut state = EngineState::unrefereed(opening);
        state.referee = self.referee.as_ref().map(RefereeEngine::for_new_game);
        state.ask_referee()?;
        Ok(state)
    }
}

impl Rulebook for EngineRulebook {
    fn game(&self) -> GameId {
        self.game
    }

    fn start(&self) -> Result<Box<dyn State>> {
        Ok(Box::new(self.refereed(TextPosition::default())?))
    }

    fn state_at(&self, position: &str) -> Result<Box<dyn State>> {
        Ok(Box::new(self.refereed(self.parse(position))?))
    }

    /// A referee may crash on an illegal turn, so it is given the turns one by one.
    fn read_position(&self, position: &str) -> Result<Box<dyn State>> {
        let position = self.parse(position);
        self.positions_read.set(self.positions_read.get() + 1);
        if self.positions_read.get() > MAX_CHECKED {
            return Ok(Box::new(EngineState::unrefereed(position)));
        }
        let mut state = self.refereed(TextPosition { turns: Vec::new(), ..position.clone() })?;
        for (number, turn) in (1..).zip(&position.turns) {
            if let Err(rule) = state.play(turn)? {
                let turn = excerpt(turn);
                return Err(Error::Input(format!("move {number}, `{turn}`, is illegal: {rule}")));
            }
        }
        Ok(Box::new(EngineState { opening: position, turns: Vec::new(), ..state }))
    }

    fn read_records(&self, path: &Path, turns: Option<u32>) -> Result<Option<Vec<TextPosition>>> {
        let Some(engine) = self.referee.as_ref().map(RefereeEngine::engine) else {
            return Ok(None);
        };
        let commands = [&engine.command[..], &engine.setup].concat();
        let records = engine.protocol.records.filter(|records| records.are_in(path));
        records.map(|records| records.read_openings(path, &commands, turns)).transpose()
    }

    /// A FEN may hold `#`, so that starts a comment only first in a line or as a word of its own.
    fn without_comment<'a>(&self, line: &'a str) -> &'a str {
        let is_space = |letter: Option<char>| letter.is_none_or(char::is_whitespace);
        let starts_comment = |&at: &usize| {
            let before = &line[..at];
            let after = &line[at + 1..];
            before.trim().is_empty()
                || is_space(before.chars().next_back()) && is_space(after.chars().next())
        };
        let end = line.match_indices('#').map(|(at, _)| at).find(starts_comment);
        let text = line[..end.unwrap_or(line.len())].trim().trim_end_matches([',', ';']);
        text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}'))
    }

    fn random_openings(&self, turns: u32, generator: Generator) -> Result<OpeningSupply> {
        let state = |line| -> Box<dyn State> { Box::new(EngineState::unrefereed(line)) };
        if turns == 0 {
            return Ok(Box::new(iter::once(Ok(state(TextPosition::default())))));
        }
        let start = self.refereed(TextPosition::default())?;
        let lists_moves = start.legal_turns().is_some() || start.is_over();
        let Some(referee) = start.referee.filter(|_| lists_moves) else {
            return Err(Error::Input(format!(
                "random positions of {} need a `referee` with `list_moves`; to do without them, \
                 name a file or set `opening_turns = 0`",
                self.game
            )));
        };
        let lines =
            RandomLines { referee, turns: turns as usize, generator, used_up: HashSet::new() };
        Ok(Box::new(lines.map(move |line| line.map(state))))
    }

    fn has_chance(&self) -> bool {
        self.referee.as_ref().is_some_and(RefereeEngine::lists_rolls)
    }

    fn relies_on_players(&self) -> bool {
        self.referee.is_none()
    }
}

/// Whether there is a referee that judges a turn by playing it, and takes any letter case.
fn keeps_board(referee: Option<&RefereeEngine>) -> bool {
    referee.is_some_and(|referee| referee.engine().protocol.keeps_board)
}

struct EngineState {
    opening: TextPosition,
    turns: Vec<String>,
    referee: Option<RefereeEngine>,
    /// What the referee says of the position now.
    ruling: Option<Ruling>,
}

impl EngineState {
    fn unrefereed(opening: TextPosition) -> Self {
        Self { opening, turns: Vec::new(), referee: None, ruling: None }
    }

    fn ask_referee(&mut self) -> Result<()> {
        if let Some(referee) = &mut self.referee {
            self.ruling = Some(referee.ruling(&self.opening, &self.turns)?);
        }
        Ok(())
    }

    /// `turn` in the spelling that is stored.
    fn spelling(&self, turn: &str) -> String {
        if keeps_board(self.referee.as_ref()) { turn.to_lowercase() } else { turn.into() }
    }

    fn legal_turns(&self) -> Option<&[String]> {
        self.ruling.as_ref()?.legal.as_deref()
    }
}

impl State for EngineState {
    fn opening(&self) -> &TextPosition {
        &self.opening
    }

    fn turns(&self) -> &[String] {
        &self.turns
    }

    fn text(&self) -> String {
        self.opening.after(&self.turns).to_string()
    }

    fn identity(&self) -> u64 {
        hash_text(&self.text())
    }

    fn status(&self) -> Option<Status> {
        self.ruling.as_ref().map(|ruling| ruling.status)
    }

    fn rolls(&self) -> Vec<Roll> {
        self.ruling.as_ref().map(|ruling| ruling.rolls.clone()).unwrap_or_default()
    }

    fn check_turn(&self, turn: &str) -> IfLegal {
        let is_word = (1..=MAX_TURN_LENGTH).contains(&turn.len())
            && !turn.contains(|letter: char| letter.is_control() || letter.is_whitespace())
            && !is_resignation(turn);
        let keeps_board = keeps_board(self.referee.as_ref());
        match self.legal_turns().filter(|_| !keeps_board) {
            _ if self.is_over() => Err("the game is already over".into()),
            // The referee would take the rest for a comment.
            _ if keeps_board && turn.contains('#') => Err("a move has no `#`".into()),
            Some(legal) if legal.iter().any(|listed| listed == turn) => Ok(()),
            Some(legal) => Err(format!("the legal moves are {}", printable(&legal.join(" ")))),
            None if is_word => Ok(()),
            None => Err(format!(
                "a move is up to {MAX_TURN_LENGTH} printable characters, with no space"
            )),
        }
    }

    fn text_after(&self, turn: &str) -> IfLegal<String> {
        self.check_turn(turn)?;
        Ok(self.opening.after(&self.turns).after(&[self.spelling(turn)]).to_string())
    }

    fn play(&mut self, turn: &str) -> Result<IfLegal> {
        if let Err(rule) = self.check_turn(turn) {
            return Ok(Err(rule));
        }
        self.turns.push(self.spelling(turn));
        match self.ask_referee() {
            Err(Error::Input(rule)) => {
                self.turns.pop();
                Ok(Err(rule))
            }
            asked => asked.map(Ok),
        }
    }

    fn end_reason(&self) -> Option<String> {
        self.ruling.as_ref()?.score.clone()
    }

    fn turn_count(&self) -> usize {
        self.legal_turns().map_or(0, <[String]>::len)
    }

    fn random_turn(&self, generator: &mut Generator) -> Option<String> {
        self.legal_turns()?.choose(generator).cloned()
    }

    fn board(&self) -> TextBoard {
        self.ruling.as_ref().map(|ruling| ruling.board.clone()).unwrap_or_default()
    }
}

/// Every line of one length that does not end the game, each once, in a seeded order.
struct RandomLines {
    referee: RefereeEngine,
    turns: usize,
    generator: Generator,
    /// The lines that have been given, that end the game, or that lead only to such lines.
    used_up: HashSet<Vec<String>>,
}

impl RandomLines {
    /// Plays random turns that are not used up, as far as it can. Returns the line if it is whole.
    fn walk(&mut self) -> Result<Option<TextPosition>> {
        let mut line = TextPosition::default();
        let mut turns_played = 0;
        loop {
            let Ruling { legal, mut rolls, .. } = self.referee.ruling(&line, &[])?;
            let mut legal = legal.unwrap_or_default();
            if turns_played == self.turns && !legal.is_empty() {
                self.used_up.insert(line.turns.clone());
                return Ok(Some(line));
            }
            legal.retain(|turn| !self.used_up.contains(&line.after(slice::from_ref(turn)).turns));
            rolls.retain(|roll| legal.contains(&roll.text));
            let roll = Roll::draw(&rolls, &mut self.generator).map(|roll| &roll.text);
            turns_played += usize::from(roll.is_none());
            let Some(turn) = roll.or_else(|| legal.choose(&mut self.generator)) else {
                self.used_up.insert(line.turns);
                return Ok(None);
            };
            line.turns.push(turn.clone());
        }
    }
}

impl Iterator for RandomLines {
    type Item = Result<TextPosition>;

    fn next(&mut self) -> Option<Result<TextPosition>> {
        for _ in 0..MAX_FINISHED {
            if self.used_up.contains(&Vec::new()) {
                return None;
            } else if let Some(line) = self.walk().transpose() {
                return Some(line);
            }
        }
        self.used_up.insert(Vec::new());
        None
    }
}
