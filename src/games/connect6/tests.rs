//! The incremental shortcuts against plain counting, with stones anywhere up to the edges.

use std::cmp::Reverse;

use rand::RngExt;

use super::board::Board;
use super::gains::{Gains, WindowTable};
use super::geometry::{POINTS, Point, SIZE};
use super::styles::{NEUTRAL, WindowWeights};
use super::threats::{is_unstoppable, makes_unstoppable};
use crate::game::Side;
use crate::random::generator;

/// The points of a patch of 7 by 7, which often touches an edge or a corner.
fn patch(seed: u64) -> Vec<Point> {
    let [left, top] = [seed % 3, seed / 3 % 3].map(|third| third as usize * (SIZE - 7) / 2);
    (0..49).map(|cell| Point::at(left + cell / 7, top + cell % 7).unwrap()).collect()
}

fn neutral() -> WindowTable {
    let weights: Vec<i32> = NEUTRAL.iter().map(|&(_, weight)| weight).collect();
    WindowTable::new(WindowWeights::new(&weights))
}

/// Up to `stones` stones in the patch, with no threat among them.
fn crowd(seed: u64, stones: usize) -> (Board, Gains) {
    let table = neutral();
    let mut board = Board::empty();
    let mut gains = Gains::new(&table);
    let points = patch(seed);
    let mut random = generator(&[seed]);
    for _ in 0..stones {
        let point = points[random.random_range(0..49_u32) as usize];
        let side = if random.random_ratio(3, 4) { Side::First } else { Side::Second };
        if board.is_free(point) {
            let after = with_stones(&board, &[point], side);
            if after.threats(side) == 0 {
                gains.add(&table, &board, point, side);
                board = after;
            }
        }
    }
    (board, gains)
}

fn windows() -> Vec<Vec<Point>> {
    let line = |from: Point, (across, down): (isize, isize)| {
        let (column, row) = from.coordinates();
        let at = |steps| {
            Point::at(
                column.checked_add_signed(steps * across)?,
                row.checked_add_signed(steps * down)?,
            )
        };
        (0..6).map(at).collect::<Option<Vec<Point>>>()
    };
    let steps = [(1, 0), (0, 1), (1, 1), (1, -1)];
    Point::all().flat_map(|from| steps.map(|step| line(from, step))).flatten().collect()
}

/// The stones of `side` in a window that has none of the opponent's.
fn stones_in(board: &Board, window: &[Point], side: Side) -> usize {
    let count = |side| window.iter().filter(|&&point| board.stone(point) == Some(side)).count();
    if count(side.other()) == 0 { count(side) } else { 0 }
}

fn with_stones(board: &Board, points: &[Point], side: Side) -> Board {
    let mut board = board.clone();
    for &point in points {
        board.place(point, side);
    }
    board
}

#[test]
fn gains_are_what_stones_add_and_rank_every_free_point() {
    let windows = windows();
    let table = neutral();
    for seed in 0..9 {
        let (board, gains) = crowd(seed, 30);
        let side = board.side();
        // The worths of `neutral` in docs/reference/games.md.
        let worth = |board: &Board, window: &[Point]| {
            [0, 1, 22, 90, 550, 550][stones_in(board, window, side)]
                - [0, 7, 52, 143, 143, 143][stones_in(board, window, side.other())]
        };
        let added = |points: &[Point]| -> i32 {
            let after = with_stones(&board, points, side);
            let touched =
                windows.iter().filter(|window| points.iter().any(|point| window.contains(point)));
            touched.map(|window| worth(&after, window) - worth(&board, window)).sum()
        };
        let mut expected: Vec<_> =
            board.free_points().map(|point| (point, added(&[point]))).collect();
        expected.sort_by_key(|&(point, gain)| (Reverse(gain), point));
        let ranked: Vec<_> =
            gains.best_points(side, POINTS).map(|best| (best.point(), best.gain())).collect();
        assert_eq!(ranked, expected, "seed {seed}");
        for &(second, _) in &ranked[1..] {
            let first = ranked[0].0;
            assert_eq!(gains.joint_gain(&table, &board, first, second), added(&[first, second]));
        }
    }
}

#[test]
fn a_pair_is_unstoppable_if_no_two_stones_meet_all_its_threats() {
    let windows = windows();
    let mut outcomes = [0; 2];
    for seed in 0..18 {
        let (board, gains) = crowd(seed, 22);
        let side = board.side();
        let best: Vec<Point> = gains.best_points(side, 8).map(|best| best.point()).collect();
        for (&first, &second) in
            best.iter().flat_map(|one| best.iter().map(move |other| (one, other)))
        {
            if first >= second {
                continue;
            }
            let after = with_stones(&board, &[first, second], side);
            let threats: Vec<_> =
                windows.iter().filter(|window| stones_in(&after, window, side) >= 4).collect();
            let blocks =
                || threats.iter().copied().flatten().filter(|&&point| after.is_free(point));
            let stop = |one, other| {
                threats.iter().all(|threat| threat.contains(one) || threat.contains(other))
            };
            let expected =
                !threats.is_empty() && !blocks().any(|one| blocks().any(|other| stop(one, other)));
            assert_eq!(makes_unstoppable(&board, first, second), expected, "seed {seed}");
            assert_eq!(is_unstoppable(&after, side), expected, "seed {seed}");
            outcomes[usize::from(expected)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}
