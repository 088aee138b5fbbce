//! What Linja supplies besides its positions.

use std::any::Any;

use super::position::Linja;
use super::solution::LinjaSolution;
use super::{entry, styles};
use crate::game::{
    Game, GameInfo, Position, Rules, Solution, Style, check_game, info_of, styles_of,
};

pub struct LinjaRules;

impl Rules for LinjaRules {
    fn info(&self) -> GameInfo {
        info_of::<Linja>()
    }

    fn start(&self) -> Box<dyn Position> {
        Box::new(Linja::START)
    }

    fn position_of(&self, game: &dyn Any) -> Option<Box<dyn Position>> {
        game.downcast_ref::<Linja>().map(Position::boxed)
    }

    fn parse(&self, text: &str) -> Result<Box<dyn Position>, String> {
        Ok(Box::new(Linja::read(text)?))
    }

    fn default_depth(&self) -> u8 {
        Linja::DEFAULT_DEPTH
    }

    fn weights(&self) -> &'static [(&'static str, i32)] {
        Linja::WEIGHTS
    }

    fn styles(&self) -> Vec<Style> {
        styles_of::<Linja>()
    }

    fn check_weights(&self, weights: &[i32]) -> Result<(), String> {
        styles::check(weights)
    }

    fn check(&self, styles: &[Style]) -> Result<usize, String> {
        check_game::<Linja>(self, styles)
    }

    fn max_opening_turns(&self) -> u32 {
        12
    }

    fn value_scale(&self) -> f64 {
        styles::POINT.into()
    }

    fn solution(&self) -> Option<&'static dyn Solution> {
        Some(&LinjaSolution)
    }

    /// `tests/cli/experiments/versions.rs` fails when a kind's games change, until it is raised.
    fn versions(&self) -> &'static [(&'static str, u32)] {
        &[
            ("openings", 1),
            ("fixed-depth search", 1),
            ("search", 1),
            ("uct", 1),
            ("random", 1),
            ("perfect", 1),
            ("learning", 1),
        ]
    }

    fn style_measure(&self) -> Option<&'static str> {
        Some("mean starting row (home row = 1) of the pieces moved in a player's first four turns")
    }

    fn help(&self) -> Option<&'static str> {
        Some(entry::HELP)
    }

    fn row_notes(&self) -> Vec<String> {
        entry::row_notes()
    }
}
