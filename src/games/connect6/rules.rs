//! What Connect6 supplies besides its positions.

use std::any::Any;

use super::book::BookFormat;
use super::position::Connect6;
use super::records::RecordFormats;
use super::styles;
use crate::game::{
    Books, Game, GameInfo, Position, Records, Rules, Style, check_game, info_of, styles_of,
};

const HELP: &str = "\
Black places one stone, and then the players take turns to place two each.
Six or more in a row, a column or a diagonal win. A full board is a draw.
A stone is its column and then its row: JJ is the centre, and KI is up and to
the right of it. Type a turn's stones one by one, or together as in KI IK.";

pub struct Connect6Rules;

impl Rules for Connect6Rules {
    fn info(&self) -> GameInfo {
        info_of::<Connect6>()
    }

    fn start(&self) -> Box<dyn Position> {
        Box::new(Connect6::empty())
    }

    fn position_of(&self, game: &dyn Any) -> Option<Box<dyn Position>> {
        game.downcast_ref::<Connect6>().map(Position::boxed)
    }

    fn parse(&self, text: &str) -> Result<Box<dyn Position>, String> {
        Ok(Box::new(Connect6::read(text)?))
    }

    fn default_depth(&self) -> u8 {
        Connect6::DEFAULT_DEPTH
    }

    fn weights(&self) -> &'static [(&'static str, i32)] {
        Connect6::WEIGHTS
    }

    fn styles(&self) -> Vec<Style> {
        styles_of::<Connect6>()
    }

    fn check_weights(&self, weights: &[i32]) -> Result<(), String> {
        styles::check(weights)
    }

    fn check(&self, styles: &[Style]) -> Result<usize, String> {
        check_game::<Connect6>(self, styles)
    }

    fn max_opening_turns(&self) -> u32 {
        8
    }

    fn has_width(&self) -> bool {
        true
    }

    fn has_threat_search(&self) -> bool {
        true
    }

    fn books(&self) -> Option<&'static dyn Books> {
        Some(&BookFormat)
    }

    fn records(&self) -> Option<&'static dyn Records> {
        Some(&RecordFormats)
    }

    /// `tests/cli/experiments/versions.rs` fails when a kind's games change, until it is raised.
    fn versions(&self) -> &'static [(&'static str, u32)] {
        &[
            ("openings", 1),
            ("fixed-depth search", 1),
            ("search", 1),
            ("exact search", 2),
            ("uct", 1),
            ("random", 1),
            ("learning", 1),
            ("expert", 2),
        ]
    }

    fn style_measure(&self) -> Option<&'static str> {
        Some("share of turns that make a threat")
    }

    fn help(&self) -> Option<&'static str> {
        Some(HELP)
    }
}
