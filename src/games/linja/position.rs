//! A Linja position, as the harness sees it.

use std::any::Any;
use std::cmp::Reverse;

pub use super::rows::Linja;
use super::rows::{self, Rows};
use super::tree::LinjaTree;
use super::{entry, notation, styles, turns};
use crate::game::{AnyTree, Diagram, Entered, Outcome, Position, Side, Style, TreeKeys};
use crate::random::combine;
use crate::search::Branch;

/// The turns of a player that show its style; later ones are mostly forced.
const STYLE_TURNS: u32 = 4;

impl Linja {
    pub(super) const START: Self = Self { rows: Rows::START, side: Side::First };

    pub(super) fn read(text: &str) -> Result<Self, String> {
        notation::parse_position(text).map(|(rows, side)| Self { rows, side })
    }

    /// The Linja position that the harness holds as `position`.
    pub(super) fn of(position: &dyn Position) -> Self {
        *position.as_game().downcast_ref().expect("Linja's rules are given Linja's positions")
    }

    /// [`Position::weighted_tree`] with its type, for the benchmarks.
    #[doc(hidden)]
    pub fn own_tree(&self, style: &Style) -> LinjaTree {
        LinjaTree::new(self.rows, self.side, style)
    }

    fn with_turn(self, turn: Branch) -> Self {
        Self { rows: self.rows.after(rows::unpack(turn)), side: self.side.other() }
    }

    /// The text of a legal turn. Where several step sequences make it, the named style chooses.
    fn text_for(&self, turn: Branch, style: &str) -> String {
        let ranked = turns::ways_to(self.rows, rows::unpack(turn)).into_iter().map(|steps| {
            (Reverse(styles::style_bonus(style, steps)), notation::turn_text(steps, self.side))
        });
        ranked.min().map(|(_, text)| text).unwrap_or_default()
    }
}

/// A branch is where the mover's pieces end up.
impl Position for Linja {
    fn boxed(&self) -> Box<dyn Position> {
        Box::new(*self)
    }

    fn as_game(&self) -> &dyn Any {
        self
    }

    fn text(&self) -> String {
        notation::position_text(self.rows, self.side)
    }

    fn diagram(&self) -> Option<Diagram> {
        Some(notation::diagram(self.rows, self.side))
    }

    fn side(&self) -> Side {
        self.side
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.rows.is_over() { self.points().map(Outcome::by_points) } else { None }
    }

    fn points(&self) -> Option<[i32; 2]> {
        let red = notation::oriented(self.rows, self.side);
        Some([red.points(), red.flipped().points()])
    }

    fn branches(&self) -> Vec<Branch> {
        let mut branches = Vec::with_capacity(128);
        if !self.is_over() {
            turns::list_branches(self.rows, &mut branches, rows::pack);
        }
        branches
    }

    fn play(&mut self, turn: Branch) {
        *self = self.with_turn(turn);
    }

    fn parse_turn(&self, text: &str) -> Result<Branch, String> {
        if self.is_over() {
            return Err("the game is over".into());
        }
        notation::parse_turn(self.rows, self.side, text).map(rows::pack)
    }

    fn turn_text(&self, turn: Branch) -> String {
        self.text_for(turn, Style::NEUTRAL)
    }

    fn identity(&self) -> u64 {
        combine(&[self.rows.code(), self.side.index() as u64])
    }

    fn weighted_tree(&self, style: &Style, _keys: TreeKeys) -> AnyTree {
        AnyTree::new(self.own_tree(style))
    }

    fn perft(&self, depth: u8) -> u128 {
        let below = |turn| self.with_turn(turn).perft(depth - 1);
        match depth {
            0 => 1,
            1 => self.branches().len() as u128,
            _ => self.branches().into_iter().map(below).sum(),
        }
    }

    /// Other steps may reach the same position, but these are the ones that were played.
    fn canonical_text(&self, text: &str) -> Result<String, String> {
        self.parse_turn(text).map(|_| text.trim().to_ascii_lowercase())
    }

    fn styled_text(&self, turn: Branch, style: &Style) -> String {
        self.text_for(turn, style.name())
    }

    fn style_sample(&self, turn: &str, own_turn: u32) -> (f64, u32) {
        if own_turn >= STYLE_TURNS {
            return (0.0, 0);
        }
        let steps = notation::parse_steps(turn, self.side).unwrap_or_default();
        (steps.iter().map(|step| f64::from(step.from + 1)).sum(), steps.len() as u32)
    }

    fn enter(&self, typed: &str) -> Result<Entered, String> {
        entry::enter(self.rows, self.side, typed)
    }
}
