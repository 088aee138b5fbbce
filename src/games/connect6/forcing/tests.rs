//! Proofs against a defender that tries every legal turn, and knows only the rules.

use super::*;
use crate::game::{Position, Side, TreeKeys};
use crate::games::connect6::Connect6;
use crate::games::connect6::board::pure;
use crate::games::connect6::threats::Threats;
use crate::random::combine;
use crate::search::{Limits, Method, Scheme, Searcher, Stop, Tree};

const KEYS: TreeKeys = TreeKeys { width: 8, selective: false, exhaustive: None };

/// Positions of loosely played games, in which the mover has no threat to complete.
fn positions() -> impl Iterator<Item = Connect6> {
    let neutral = crate::games::for_test("connect6").style("neutral").unwrap();
    (0..).flat_map(move |seed| {
        let next = move |position: &Connect6| {
            let list = position.tree(neutral, KEYS).best_first();
            let pick = combine(&[seed, position.board.hash()]) as usize % list.len();
            Some(position.with_turn(Turn::from_branch(list[pick].branch())))
        };
        let is_open = |position: &Connect6| position.board.threats(position.side()) == 0;
        std::iter::successors(Some(Connect6::empty()), next).take(24).take_while(is_open)
    })
}

fn can_make_six(board: &Board, side: Side) -> bool {
    memchr::memchr2(pure(side, 4), pure(side, 5), board.windows()).is_some()
}

/// Plays `win` out against every reply, and returns the number of replies that needed a new proof.
fn play_out(board: &Board, win: Win, scopes: &[Scope]) -> usize {
    let attacker = board.side();
    let defender = board.side().other();
    let mut board = board.clone();
    for point in win.turn.stones() {
        assert!(board.is_free(point));
        board.place(point, attacker);
    }
    assert!(!can_make_six(&board, defender), "the defender wins first");
    let free: Vec<_> = board.free_points().collect();
    let mut proofs = 0;
    for (index, &first) in free.iter().enumerate() {
        let before = board.place(first, defender);
        for &second in &free[..index] {
            let between = board.place(second, defender);
            if !can_make_six(&board, attacker) {
                assert!(win.turns > 2, "the win takes longer than it says");
                let next = prove(&board, scopes, 1_000_000).expect("a reply refutes the proof");
                // Double threats are played to the end; after a single one that would take hours.
                proofs += 1 + if scopes.len() == DOUBLES.len() {
                    play_out(&board, next, scopes)
                } else {
                    0
                };
            }
            board.lift(second, defender, between);
        }
        board.lift(first, defender, before);
    }
    proofs
}

#[test]
fn double_threats_win_against_every_reply() {
    let wins = positions()
        .filter_map(|position| Some((prove(&position.board, &DOUBLES, 5000)?, position)));
    let long = wins.filter(|(win, _)| (3..=5).contains(&win.turns)).step_by(3).take(12);
    for (win, position) in long {
        assert!(play_out(&position.board, win, &DOUBLES) > 0, "{}", position.text());
    }
}

#[test]
fn single_threats_win_wherever_the_spare_stone_goes() {
    let all = [&DOUBLES[..], &SINGLES[..]].concat();
    let wins = positions()
        .filter(|position| prove(&position.board, &DOUBLES, 20_000).is_none())
        .filter_map(|position| Some((prove(&position.board, &SINGLES[..1], 20_000)?, position)));
    for (win, position) in wins.take(4) {
        assert!(play_out(&position.board, win, &all) > 300, "{}", position.text());
    }
}

#[test]
fn defence_drops_only_turns_that_lose() {
    let neutral = crate::games::for_test("connect6").style("neutral").unwrap();
    let mut dropped = 0;
    for position in positions().take(60) {
        let ThreatResult::Defences(kept) =
            position.search_threats(neutral, KEYS, &mut NodeBudget::nodes(3000))
        else {
            continue;
        };
        assert!(!kept.is_empty());
        for candidate in position.tree(neutral, KEYS).best_first() {
            if !kept.contains(&candidate.branch()) {
                let after = position.with_turn(Turn::from_branch(candidate.branch()));
                let found = after.search_threats(neutral, KEYS, &mut NodeBudget::nodes(1_000_000));
                assert!(matches!(found, ThreatResult::Win(_)), "{}", after.text());
                dropped += 1;
            }
        }
    }
    assert!(dropped > 20, "only {dropped} turns were dropped");
}

fn on_threads(position: &Connect6, threads: usize, simulate: bool, nodes: u64) -> ThreatResult {
    let scheme = Scheme::Ybw;
    let method = Method { scheme, threads, hash_mb: 0, simulate, ..Method::DEFAULT };
    let searcher = Searcher::new(method, Stop::default()).unwrap();
    let limits = Limits { time: Some(std::time::Duration::MAX), ..Limits::default() };
    let neutral = crate::games::for_test("connect6").style("neutral").unwrap();
    position.search_threats(
        neutral,
        KEYS,
        &mut searcher.lend_threads(NodeBudget::nodes(nodes), limits),
    )
}

#[test]
fn a_reply_does_not_refute_the_wins_that_several_threads_find() {
    let mut wins = [0; 2];
    for position in positions().take(30) {
        let teams = [(8, true, 1500), (3, false, 12_000)];
        for (count, (threads, simulate, nodes)) in wins.iter_mut().zip(teams) {
            let ThreatResult::Win(win) = on_threads(&position, threads, simulate, nodes) else {
                continue;
            };
            *count += 1;
            let all = [&DOUBLES[..], &SINGLES[..]].concat();
            let side = position.side();
            let after = position.with_turn(Turn::from_branch(win.branch));
            let reply = Threats::of(&after.board, side).replies(&after.board).into_iter().next();
            let board = &after.with_turn(reply.unwrap()).board;
            assert!(prove(board, &all, 1_000_000).is_some(), "{}", after.text());
        }
    }
    assert!(wins.iter().all(|&count| count > 0), "{wins:?}");
}
