//! The [`Rulebook`] and the [`State`] of a game whose rules are in Rust.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::time::{Duration, Instant};
use std::{iter, vec};

use rand::seq::{IndexedRandom, SliceRandom};

use super::dice::Roll;
use super::position::Position;
use super::registry::GameId;
use super::rules::Rules;
use super::state::{IfLegal, OpeningSupply, Rulebook, State, Status};
use super::text_position::TextPosition;
use crate::error::{Error, Result};
use crate::random::Generator;

/// After this many repeats in a row few openings are left, and listing them is quicker.
const MAX_REPEATS: u32 = 32;
/// After this many decided positions in a row, there are taken to be no others.
const MAX_DECIDED: u32 = 10_000;
/// How long the first game may wait for one game's openings to be counted.
const COUNTING_TIME: Duration = Duration::from_millis(250);
/// This many positions are counted however slow the machine is.
const ALWAYS_COUNTED: usize = 256;

/// The rules of a game that this program has.
#[derive(Clone, Copy)]
pub struct RustRulebook {
    game: GameId,
    rules: &'static dyn Rules,
}

impl RustRulebook {
    /// The rules of `game`, or a refusal if this program does not have them.
    pub fn of(game: GameId) -> Result<Self> {
        Ok(Self { game, rules: game.rules()? })
    }

    /// A game that is about to start from `opening`.
    pub fn state_from(self, opening: Box<dyn Position>) -> Box<dyn State> {
        Box::new(RustState {
            rules: self.rules,
            position: opening.clone(),
            opening,
            opening_for_engines: OnceCell::new(),
            turns: Vec::new(),
        })
    }
}

impl Rulebook for RustRulebook {
    fn game(&self) -> GameId {
        self.game
    }

    fn start(&self) -> Result<Box<dyn State>> {
        Ok(self.state_from(self.rules.start()))
    }

    fn state_at(&self, position: &str) -> Result<Box<dyn State>> {
        match self.rules.parse(position) {
            Ok(position) => Ok(self.state_from(position)),
            Err(cause) => {
                Err(Error::Input(format!("illegal {} position: {cause}", self.game.title())))
            }
        }
    }

    fn without_comment<'a>(&self, line: &'a str) -> &'a str {
        let line = line.trim();
        let bare = unquoted(line.split('#').next().unwrap_or_default());
        // A game's own text may have a `#`, or quotes or commas at its ends.
        let is_position = || self.rules.parse(line).is_ok_and(|position| position.text() == line);
        // In the operations of EPD, a `#` marks a mate.
        let is_epd =
            || line.ends_with(';') && !line.contains(" # ") && self.rules.parse(line).is_ok();
        if bare != line && (is_position() || is_epd()) { line } else { bare }
    }

    fn random_openings(&self, turns: u32, generator: Generator) -> Result<OpeningSupply> {
        let rulebook = *self;
        let seen = HashSet::new();
        let openings = RandomOpenings { rules: self.rules, turns, generator, seen, rest: None };
        Ok(Box::new(openings.map(move |opening| Ok(rulebook.state_from(opening)))))
    }

    fn count_openings(&self, turns: u32, needed: u64) -> Option<usize> {
        let start = Instant::now();
        let mut seen = HashSet::new();
        let mut count = 0;
        for position in positions_after(self.rules, turns) {
            count += usize::from(seen.insert(position.identity()) && position.is_undecided());
            let is_late = seen.len() > ALWAYS_COUNTED && start.elapsed() > COUNTING_TIME;
            if count as u64 == needed || is_late {
                return None;
            }
        }
        Some(count)
    }
}

/// A line without the quotes and empty cells that a spreadsheet puts around one column.
pub(super) fn unquoted(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | ',' | ';' | '\u{feff}'))
}

struct RustState {
    rules: &'static dyn Rules,
    opening: Box<dyn Position>,
    /// Most games have no engine in them, and never need it.
    opening_for_engines: OnceCell<TextPosition>,
    turns: Vec<String>,
    position: Box<dyn Position>,
}

impl State for RustState {
    fn opening(&self) -> &TextPosition {
        self.opening_for_engines.get_or_init(|| match self.opening.line() {
            Some(line) => line,
            None => {
                let start = self.rules.start().text();
                let fen = Some(self.opening.text()).filter(|text| *text != start);
                TextPosition { fen, turns: Vec::new() }
            }
        })
    }

    fn turns(&self) -> &[String] {
        &self.turns
    }

    fn text(&self) -> String {
        self.position.text()
    }

    fn identity(&self) -> u64 {
        self.position.identity()
    }

    fn status(&self) -> Option<Status> {
        Some(Status::of(&*self.position))
    }

    fn rolls(&self) -> Vec<Roll> {
        self.position.rolls()
    }

    fn check_turn(&self, turn: &str) -> IfLegal {
        self.position.parse_turn(turn).map(drop)
    }

    fn text_after(&self, turn: &str) -> IfLegal<String> {
        Ok(self.position.after(self.position.parse_turn(turn)?).text())
    }

    fn play(&mut self, turn: &str) -> Result<IfLegal> {
        Ok(self.position.canonical_text(turn).and_then(|turn| {
            self.position.try_play(&turn)?;
            self.turns.push(turn);
            Ok(())
        }))
    }

    fn turn_count(&self) -> usize {
        self.position.branches().len()
    }

    fn random_turn(&self, generator: &mut Generator) -> Option<String> {
        let position = &self.position;
        (!position.is_over()).then(|| position.turn_text(position.random_branch(generator)))
    }

    fn points(&self) -> Option<[i32; 2]> {
        self.position.points()
    }

    fn position(&self) -> Result<&dyn Position> {
        Ok(&*self.position)
    }

    fn opening_position(&self) -> Result<&dyn Position> {
        Ok(&*self.opening)
    }
}

/// Every position that `turns` opening turns reach, some more than once. The order is depth first,
/// and seeded openings depend on it.
fn positions_after(rules: &dyn Rules, turns: u32) -> impl Iterator<Item = Box<dyn Position>> {
    let mut stack = vec![(0, rules.start())];
    let mut visited = HashSet::new();
    iter::from_fn(move || {
        loop {
            let (played, position) = stack.pop()?;
            if played == turns {
                return Some(position);
            }
            if visited.insert((played, position.identity())) {
                let played = played + u32::from(!position.is_roll());
                for turn in position.opening_branches(turns).into_iter().rev() {
                    stack.push((played, position.after(turn)));
                }
            }
        }
    })
}

/// Every undecided opening of one length, each once, in a seeded order.
///
/// It plays random turns for as long as they lead somewhere new, which in a large supply is for
/// ever. Then it lists and shuffles the rest, so that no opening repeats while another is unused.
struct RandomOpenings {
    rules: &'static dyn Rules,
    turns: u32,
    generator: Generator,
    seen: HashSet<u64>,
    rest: Option<vec::IntoIter<Box<dyn Position>>>,
}

impl RandomOpenings {
    fn walk(&mut self) -> Option<Box<dyn Position>> {
        let mut position = self.rules.start();
        for _ in 0..self.turns {
            position.roll_on(&mut self.generator);
            position.play(*position.opening_branches(self.turns).choose(&mut self.generator)?);
        }
        Some(position)
    }

    /// The openings that have not been drawn, in a seeded order.
    fn shuffled_rest(&mut self) -> Vec<Box<dyn Position>> {
        let mut rest: Vec<_> = positions_after(self.rules, self.turns)
            .filter(|position| self.seen.insert(position.identity()) && position.is_undecided())
            .collect();
        rest.shuffle(&mut self.generator);
        rest
    }
}

impl Iterator for RandomOpenings {
    type Item = Box<dyn Position>;

    fn next(&mut self) -> Option<Box<dyn Position>> {
        let mut repeats = 0;
        let mut decided = 0;
        while self.rest.is_none() {
            match self.walk().filter(|position| position.is_undecided()) {
                Some(position) if self.seen.insert(position.identity()) => return Some(position),
                Some(_) => repeats += 1,
                None => decided += 1,
            }
            if repeats == MAX_REPEATS {
                self.rest = Some(self.shuffled_rest().into_iter());
            } else if decided == MAX_DECIDED {
                self.rest = Some(vec::IntoIter::default());
            }
        }
        self.rest.as_mut()?.next()
    }
}
