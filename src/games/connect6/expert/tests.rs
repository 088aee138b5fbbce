//! The sums that are kept up stone by stone, against those found afresh.

use rand::RngExt;

use super::built_in;
use super::lines::Class;
use super::network::Network;
use super::state::{State, Sums};
use crate::game::Side;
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

fn logits(sums: &Sums, side: Side, points: impl Iterator<Item = Point>) -> Vec<[i32; 2]> {
    points.map(|point| [0, 1].map(|stone| sums.logits[stone].of(point, side))).collect()
}

fn classes(state: &State) -> Vec<[Class; 4]> {
    Point::all().map(|point| state.lines.at(point)).collect()
}

#[test]
fn a_stone_changes_the_classes_as_counting_afresh_does_and_lifting_it_restores_them() {
    let mut state = State::of(&Board::empty());
    for point in stones(0).into_iter().take(12) {
        state.place(&state.changes(point));
    }
    let original = classes(&state);
    for point in Vec::from_iter(state.board.free_points()) {
        let changes = state.changes(point);
        let before = state.place(&changes);
        assert_eq!(classes(&state), classes(&State::of(&state.board)), "{point}");
        state.lift(&changes, before);
        assert_eq!(classes(&state), original, "{point}");
    }
}

#[test]
fn placing_a_stone_gives_the_sums_of_the_new_board() {
    let network = built_in();
    for seed in 0..27 {
        let mut state = State::of(&Board::empty());
        let mut sums = Sums::of(network, &state);
        for point in stones(seed) {
            let predicted = state.score_after(network, &sums.pooled, point);
            let mover = state.board.side();
            let changes = state.changes(point);
            sums.add(network, &state, &changes);
            state.place(&changes);
            let fresh = Sums::of(network, &State::of(&state.board));
            let all_logits = |sums| logits(sums, state.board.side(), Point::all());
            assert_eq!(all_logits(&sums), all_logits(&fresh), "{seed}");
            assert_eq!(sums.pooled, fresh.pooled, "{seed}");
            if state.board.side() != mover {
                let value = terminal_value(&state.board)
                    .unwrap_or_else(|| state.evaluate(network, &fresh.pooled));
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
            let state = State::of(&board);
            let sums = Sums::of(network, &state);
            let points = Point::all().map(|point| point.mirrored(symmetry));
            (state.evaluate(network, &sums.pooled), logits(&sums, board.side(), points))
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
