//! The sums that are kept up stone by stone, against those found afresh.

use rand::RngExt;

use super::built_in;
use super::network::Network;
use super::state::State;
use crate::games::connect6::board::Board;
use crate::games::connect6::geometry::{Point, SIZE, SYMMETRIES};
use crate::games::connect6::leaves::terminal_value;
use crate::random::generator;

/// Up to 40 stones in a patch of 9 by 9, which often touches an edge or a corner.
fn stones(seed: u64) -> Vec<Point> {
    let [left, top] = [seed % 3, seed / 3 % 3].map(|third| third as usize * (SIZE - 9) / 2);
    let mut random = generator(&[seed]);
    let mut board = Board::empty();
    let mut stones = Vec::new();
    while stones.len() < 40 && board.winner().is_none() {
        let cell = random.random_range(0..81_u32) as usize;
        let point = Point::at(left + cell / 9, top + cell % 9).unwrap();
        if board.is_free(point) {
            board.place(point, board.side());
            stones.push(point);
        }
    }
    stones
}

fn logits(state: &State, points: impl Iterator<Item = Point>) -> Vec<[i32; 2]> {
    points.map(|point| [0, 1].map(|stone| state.logit(stone, point))).collect()
}

#[test]
fn placing_a_stone_gives_the_sums_of_the_new_board() {
    let network = built_in();
    for seed in 0..27 {
        let mut state = State::of(network, &Board::empty());
        for point in stones(seed) {
            let predicted = state.score_after(network, point);
            let mover = state.board.side();
            state.place::<true>(network, point);
            let fresh = State::of(network, &state.board);
            assert_eq!(logits(&state, Point::all()), logits(&fresh, Point::all()), "{seed}");
            assert_eq!(state.evaluate(network), fresh.evaluate(network), "{seed}");
            if state.board.side() != mover {
                let value = terminal_value(&fresh.board).unwrap_or(fresh.evaluate(network));
                assert_eq!(predicted.value, -value, "{seed}");
            }
        }
    }
}

#[test]
fn a_mirrored_position_has_the_same_value_and_logits() {
    let network = built_in();
    for seed in 0..9 {
        let seen = |symmetry: usize| {
            let mut board = Board::empty();
            for point in stones(seed).into_iter().take(15) {
                board.place(point.mirrored(symmetry), board.side());
            }
            let state = State::of(network, &board);
            (
                state.evaluate(network),
                logits(&state, Point::all().map(|point| point.mirrored(symmetry))),
            )
        };
        assert!((1..SYMMETRIES).all(|symmetry| seen(symmetry) == seen(0)), "{seed}");
    }
}

#[test]
fn a_file_of_another_size_or_range_is_no_network() {
    let file = include_bytes!("weights.bin");
    assert!(Network::read(&file[2..]).is_none());
    assert!(Network::read(&[&i16::MAX.to_le_bytes(), &file[2..]].concat()).is_none());
}
