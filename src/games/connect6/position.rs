//! A Connect6 position, and the rules of a turn.

use std::any::Any;

use rand::RngExt;

pub use super::board::Connect6;
use super::board::{Board, pure};
use super::forcing;
use super::geometry::{POINTS, Point, SIZE, SYMMETRIES};
use super::tree::Connect6Tree;
use super::turn::Turn;
use crate::error::{Error, excerpt};
use crate::game::{
    AnyTree, Diagram, Entered, GameId, Outcome, Position, Side, Style, ThreatResult, TreeKeys,
};
use crate::random::Generator;
use crate::search::{Branch, NodeBudget, Tree};

/// The game's name in configs.
pub const NAME: &str = "connect6";
/// The colours of the first and the second side.
pub const COLOURS: [&str; 2] = ["black", "white"];
/// How far from the centre, in columns or rows, the stones of a random opening may lie.
const OPENING_REACH: usize = 3;

impl Connect6 {
    /// The game in the registry.
    pub(super) fn id() -> crate::error::Result<GameId> {
        NAME.parse().map_err(Error::Failure)
    }

    pub(super) fn empty() -> Self {
        Self { board: Board::empty(), turns: Vec::new() }
    }

    /// Reads the turns so far, or `start`.
    pub(super) fn read(text: &str) -> Result<Self, String> {
        let mut position = Self::empty();
        if !text.trim().eq_ignore_ascii_case("start") {
            for (number, turn) in (1..).zip(text.split_whitespace()) {
                let fault = |cause| format!("turn {number} (`{}`): {cause}", excerpt(turn));
                position.try_play(turn).map_err(fault)?;
            }
        }
        Ok(position)
    }

    /// The Connect6 position that the harness holds as `position`.
    pub(super) fn of(position: &dyn Position) -> &Self {
        Self::of_any(position.as_game())
    }

    pub(super) fn of_any(game: &dyn Any) -> &Self {
        game.downcast_ref().expect("Connect6's rules are given its own positions")
    }

    /// Reads a legal turn in either letter case, or says which rule it breaks.
    pub(super) fn read_turn(&self, text: &str) -> Result<Turn, String> {
        if self.is_over() {
            return Err("the game is over".into());
        }
        let turn = Turn::parse(text)?;
        if let Some(taken) = turn.stones().find(|&point| !self.board.is_free(point)) {
            return Err(format!("{taken} is taken"));
        }
        match turn.points() {
            (_, Some(_)) if self.turns.is_empty() => Err("the first turn is one stone".into()),
            (only, None) if !self.turns.is_empty() && !self.wins_alone(only) => {
                Err("a turn after the first is two stones, unless one wins".into())
            }
            _ => Ok(turn),
        }
    }

    /// The position that legal `turns` lead to from the empty board.
    pub(super) fn after_turns(turns: &[Turn]) -> Self {
        let mut position = Self::empty();
        for &turn in turns {
            position.place(turn);
        }
        position
    }

    /// Plays a legal turn.
    pub(super) fn place(&mut self, turn: Turn) {
        for point in turn.stones() {
            self.board.place(point, self.side());
        }
        self.turns.push(turn);
    }

    /// The position that a legal turn leads to.
    pub(super) fn with_turn(&self, turn: Turn) -> Self {
        let mut next = self.clone();
        next.place(turn);
        next
    }

    /// [`Position::weighted_tree`] with its type, for the benchmarks.
    #[doc(hidden)]
    pub fn own_tree(&self, style: &Style, keys: TreeKeys) -> Connect6Tree {
        Connect6Tree::new(&self.board, style, keys)
    }

    fn wins_alone(&self, point: Point) -> bool {
        self.board.count_through(point, pure(self.side(), 5)) > 0
    }

    /// The legal turns of one stone.
    fn singles(&self) -> impl Iterator<Item = Turn> {
        let is_legal = |&point: &Point| self.turns.is_empty() || self.wins_alone(point);
        self.board.free_points().filter(is_legal).map(Turn::single)
    }

    /// The number of legal turns of two stones.
    fn pair_count(&self) -> usize {
        let free = POINTS - self.board.stones();
        if self.turns.is_empty() { 0 } else { free * (free - 1) / 2 }
    }

    fn board_diagram(&self) -> Diagram {
        let letters: String = ('A'..).take(SIZE).collect();
        Diagram::grid(&letters, &letters, |column, row| self.board.stone(Point::at(column, row)?))
            .mark(self.board.winning_points().map(Point::coordinates))
    }
}

/// The text of the position that `turns` lead to.
pub fn history_text(turns: &[Turn]) -> String {
    if turns.is_empty() {
        return "start".into();
    }
    turns.iter().map(Turn::to_string).collect::<Vec<_>>().join(" ")
}

impl Position for Connect6 {
    fn boxed(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn as_game(&self) -> &dyn Any {
        self
    }

    fn text(&self) -> String {
        history_text(&self.turns)
    }

    fn history(&self) -> Option<Vec<String>> {
        Some(self.turns.iter().map(Turn::to_string).collect())
    }

    fn diagram(&self) -> Option<Diagram> {
        Some(self.board_diagram())
    }

    fn side(&self) -> Side {
        if self.turns.len().is_multiple_of(2) { Side::First } else { Side::Second }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.board.is_over().then(|| self.board.winner().map_or(Outcome::Draw, Outcome::Win))
    }

    fn branches(&self) -> Vec<Branch> {
        if self.is_over() {
            return Vec::new();
        }
        let free: Vec<Point> = self.board.free_points().collect();
        self.singles().chain(Turn::pairs(&free).take(self.pair_count())).map(Turn::branch).collect()
    }

    fn play(&mut self, turn: Branch) {
        self.place(Turn::from_branch(turn));
    }

    fn parse_turn(&self, text: &str) -> Result<Branch, String> {
        self.read_turn(text).map(Turn::branch)
    }

    fn turn_text(&self, turn: Branch) -> String {
        Turn::from_branch(turn).to_string()
    }

    fn identity(&self) -> u64 {
        (0..SYMMETRIES).map(|symmetry| self.board.mirrored_hash(symmetry)).fold(u64::MAX, u64::min)
    }

    fn weighted_tree(&self, style: &Style, keys: TreeKeys) -> AnyTree {
        AnyTree::new(self.own_tree(style, keys))
    }

    fn perft(&self, depth: u8) -> u128 {
        let below = |turn| self.with_turn(Turn::from_branch(turn)).perft(depth - 1);
        match depth {
            0 => 1,
            _ if self.is_over() => 0,
            1 => (self.singles().count() + self.pair_count()) as u128,
            _ => self.branches().into_iter().map(below).sum(),
        }
    }

    fn random_branch(&self, generator: &mut Generator) -> Branch {
        let mut below = |bound: usize| generator.random_range(0..bound as u32) as usize;
        let singles: Vec<Turn> = self.singles().collect();
        if let Some(single) = singles.get(below(singles.len() + self.pair_count())) {
            return single.branch();
        }
        let mut free: Vec<Point> = self.board.free_points().collect();
        let first = free.swap_remove(below(free.len()));
        Turn::new(first, free[below(free.len())]).branch()
    }

    fn opening_branches(&self, total_turns: u32) -> Vec<Branch> {
        let is_near = |point: &Point| {
            let (column, row) = point.coordinates();
            column.abs_diff(SIZE / 2).max(row.abs_diff(SIZE / 2)) <= OPENING_REACH
        };
        let near: Vec<Point> = self.board.free_points().filter(is_near).collect();
        match self.turns.len() {
            0 if total_turns == 1 => {
                near.into_iter().map(|point| Turn::single(point).branch()).collect()
            }
            0 => vec![Turn::single(Point::CENTRE).branch()],
            _ => Turn::pairs(&near).map(Turn::branch).collect(),
        }
    }

    /// Three in a window already give a side the attack, so an opening has at most two.
    /// Even so, the mover can force a win in two of five random openings of four turns.
    fn is_undecided(&self) -> bool {
        let is_quiet =
            |side| self.board.threats(side) == 0 && !self.board.windows().contains(&pure(side, 3));
        !self.is_over()
            && is_quiet(Side::First)
            && is_quiet(Side::Second)
            && !forcing::is_plainly_won(&self.board)
    }

    fn style_sample(&self, turn: &str, _own_turn: u32) -> (f64, u32) {
        let Ok(turn) = self.read_turn(turn) else { return (0.0, 0) };
        let side = self.side();
        let makes_threat = self.with_turn(turn).board.threats(side) > self.board.threats(side);
        (f64::from(makes_threat), 1)
    }

    fn search_threats(
        &self,
        style: &Style,
        keys: TreeKeys,
        budget: &mut NodeBudget,
    ) -> ThreatResult {
        let candidates = self.tree(style, keys).best_first();
        let turns: Vec<Turn> =
            candidates.iter().map(|candidate| Turn::from_branch(candidate.branch())).collect();
        forcing::search_threats(&self.board, &turns, budget)
    }

    fn enter(&self, typed: &str) -> Result<Entered, String> {
        let text: String = typed.split([' ', '\t', ',', '-']).collect();
        if !text.bytes().all(|letter| letter.is_ascii_alphabetic()) || !text.len().is_multiple_of(2)
        {
            return Err("a stone is two letters, its column and then its row, as in JJ".into());
        }
        if text.len() > 4 {
            return Err("a turn has at most two stones".into());
        }
        let mut diagram = self.board_diagram();
        let request = match self.read_turn(&text) {
            Ok(turn) => return Ok(Entered::Whole(turn.to_string())),
            Err(_) if text.is_empty() && self.turns.is_empty() => "Place one stone, such as JJ.",
            Err(_) if text.is_empty() => "Place two stones, each as its column and row.",
            Err(rule) => match Turn::parse(&text)?.points() {
                (point, None) if self.board.is_free(point) => {
                    let (column, row) = point.coordinates();
                    diagram.rows[row].1[column] = Some(self.board.side());
                    "Place your second stone."
                }
                _ => return Err(rule),
            },
        };
        Ok(Entered::Partly { diagram: Some(diagram), request: request.into() })
    }
}
