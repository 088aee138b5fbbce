//! What `scripts/train_expert` needs.

pub use super::lines::{CLASSES, Class, SHAPES, TAKEN, swapped};
pub use super::network::{
    CHANNELS, HEADS, HIDDEN, MAX_INPUT, MAX_WEIGHT, ONE, POOL_UNIT, ROW_ONE, VALUE_PER_LOGIT,
};

use super::lines::Lines;
use super::network::Network;
use super::style_with;
use crate::game::{Side, Style};
use crate::games::connect6::board::Board;
use crate::games::connect6::geometry::Point;
use crate::games::connect6::threats::blockers_needed;
use crate::games::connect6::turn::Turn;

/// A style like `expert` with other weights, if `file` holds such.
pub fn style(name: &'static str, file: &[u8]) -> Option<Style> {
    let network: &'static Network = Box::leak(Network::read(file)?);
    Some(style_with(name, move || network))
}

/// The numbers of a turn's stones.
pub fn stones(turn: u32) -> impl Iterator<Item = u16> {
    Turn::from_branch(turn).stones().map(|point| point.index() as u16)
}

/// After `stones`: each point's classes as if the mover were black, and the head for the value.
pub fn inputs(stones: impl Iterator<Item = u16>) -> (Vec<[Class; 4]>, usize) {
    let mut board = Board::empty();
    for stone in stones {
        board.place(Point::from_index(stone.into()), board.side());
    }
    let lines = Lines::of(&board);
    let is_black = board.side() == Side::First;
    let seen = |class: Class| {
        if is_black || class == TAKEN { class } else { swapped(class.into()) as Class }
    };
    (Point::all().map(|point| lines.at(point).map(seen)).collect(), blockers_needed(&board))
}
