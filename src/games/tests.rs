//! What must hold for every game, and for every search of it.

mod ideas;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Connect6, Linja, for_test};
use crate::game::{AnyTree, Game, GameId, Position, Style, TreeKeys};
use crate::random::generator;
use crate::search::*;

fn linja() -> GameId {
    for_test("linja")
}

fn connect6() -> GameId {
    for_test("connect6")
}

fn keys(width: usize) -> TreeKeys {
    TreeKeys { width, selective: false, exhaustive: None }
}

/// One of the game's styles, or weights that none of them has.
fn style(game: GameId, number: u64) -> Style {
    let own: &[i32] = match game.name() {
        "linja" => &[3, -20, 40, 0, 7, 43, -5, 12],
        _ => &[0, 0, 700, 1300, 1300, 9, 400, 0, -2000],
    };
    game.rules().unwrap().check_weights(own).unwrap();
    game.styles()
        .get(number as usize % (game.styles().len() + 1))
        .cloned()
        .unwrap_or(Style::new("own", own))
}

/// A game of random candidates, which meets threats and endings, without its final position.
fn playout(game: GameId, seed: u64) -> Vec<Box<dyn Position>> {
    let mut position = game.rules().unwrap().start();
    let mut positions = Vec::new();
    while !position.is_over() {
        positions.push(position.clone());
        let list = position.tree(game.style("neutral").unwrap(), keys(12)).best_first();
        let pick = crate::random::combine(&[seed, positions.len() as u64]) as usize % list.len();
        position.play(list[pick].branch());
    }
    positions
}

fn pick(game: GameId, seed: u64) -> Box<dyn Position> {
    let mut positions = playout(game, seed);
    positions.swap_remove(seed as usize % positions.len())
}

/// Minimax from the textbook, sharing no code with the search.
fn negamax<T: Tree>(tree: &T, depth: u8) -> Value {
    match tree.terminal_value() {
        Some(value) => value,
        None if depth == 0 => tree.evaluate(),
        None => tree.best_first().iter().map(|&next| child_value(tree, next, depth)).max().unwrap(),
    }
}

fn child_value<T: Tree>(tree: &T, candidate: Candidate, depth: u8) -> Value {
    let mut child = tree.clone();
    child.play(candidate.branch());
    -negamax(&child, depth - 1)
}

fn reference<T: Tree>(tree: &T, depth: u8) -> (Branch, Value) {
    let scored = tree.best_first().into_iter().map(|candidate| {
        let value = child_value(tree, candidate, depth);
        let bonus =
            if value.abs() < DECISIVE { tree.clone().root_bonus(candidate.branch()) } else { 0 };
        (value + bonus, candidate.branch(), value)
    });
    let (_, branch, value) = scored.rev().max_by_key(|&(total, ..)| total).unwrap();
    (branch, value)
}

fn method(algorithm: Algorithm, scheme: Scheme, threads: usize, hash_mb: usize) -> Method {
    Method { algorithm, scheme, threads, hash_mb, ..Method::DEFAULT }
}

fn simulated(algorithm: Algorithm, scheme: Scheme, cores: usize) -> Method {
    Method { simulate: true, ..method(algorithm, scheme, cores, 1) }
}

fn run(method: Method, tree: &AnyTree, limits: Limits) -> (SearchResult, SearchCost) {
    let mut searcher = Searcher::new(method, Stop::default()).unwrap();
    tree.search(&mut searcher, Task { limits, root: Root::Styled, seed: 0 }).unwrap()
}

fn search(searcher: &mut Searcher, tree: &AnyTree, depth: u8) -> (Branch, Value) {
    let task = Task { limits: Limits::depth(depth), root: Root::Styled, seed: 0 };
    let (result, _) = tree.search(searcher, task).unwrap();
    (result.branch, result.score.value)
}

fn every_search_equals_minimax(tree: &AnyTree, depth: u8) {
    let expected = reference(tree, depth);
    let schemes = [
        (Scheme::Serial, 1),
        (Scheme::Ybw, 1),
        (Scheme::Root, 3),
        (Scheme::Ybw, 3),
        (Scheme::Ybw, 8),
        (Scheme::Abdada, 3),
    ];
    for algorithm in [Algorithm::Minimax, Algorithm::AlphaBeta, Algorithm::Pvs, Algorithm::Mtdf] {
        for (scheme, threads) in
            schemes.into_iter().filter(|&(scheme, _)| algorithm.supports(scheme))
        {
            let method = method(algorithm, scheme, threads, usize::from(threads != 8));
            let mut searcher = Searcher::new(method, Stop::default()).unwrap();
            assert_eq!(search(&mut searcher, tree, depth), expected, "{method:?}");
        }
    }
}

fn threads_and_a_used_table_change_nothing(game: GameId, seed: u64, width: usize, depth: u8) {
    let searcher = |method| Searcher::new(method, Stop::default()).unwrap();
    let mut cold = searcher(method(Algorithm::AlphaBeta, Scheme::Serial, 1, 0));
    let mut warm = [
        searcher(method(Algorithm::Pvs, Scheme::Ybw, 32, 1)),
        searcher(method(Algorithm::Pvs, Scheme::Root, 8, 1)),
        searcher(method(Algorithm::Mtdf, Scheme::Ybw, 3, 1)),
        searcher(method(Algorithm::Pvs, Scheme::Abdada, 3, 1)),
        searcher(simulated(Algorithm::Pvs, Scheme::Ybw, 70)),
        searcher(simulated(Algorithm::AlphaBeta, Scheme::Ybw, 5)),
        searcher(simulated(Algorithm::Mtdf, Scheme::Abdada, 8)),
    ];
    for (index, position) in playout(game, seed).iter().enumerate().take(24) {
        let tree = position.tree(&style(game, seed), keys(width));
        // Falling depths meet the deeper entries of the search before.
        let depth = depth - (index % 3) as u8;
        let expected = search(&mut cold, &tree, depth);
        for searcher in &mut warm {
            assert_eq!(search(searcher, &tree, depth), expected, "{}", position.text());
        }
    }
}

fn conforms<G: Game>(seed: u64) {
    let game = for_test(G::NAME);
    let style = &style(game, seed);
    let keys = keys(8);
    for position in playout(game, seed) {
        let text = position.text();
        assert_eq!(game.parse(&text.to_lowercase()).unwrap().text(), text);
        let random = position.random_branch(&mut generator(&[seed]));
        assert_eq!(position.parse_turn(&position.turn_text(random).to_uppercase()), Ok(random));

        let mut tree = position.tree(style, keys);
        let list = tree.best_first();
        for candidate in &list {
            let branch = candidate.branch();
            assert_eq!(list.iter().filter(|other| other.branch() == branch).count(), 1);
            assert_eq!(
                position.parse_turn(&position.styled_text(branch, style)),
                Ok(branch),
                "{text}"
            );
            let fresh = position.after(branch).tree(style, keys);
            assert_eq!(tree.key_after(branch), fresh.key(), "{text}");
            tree.play(branch);
            assert_eq!((tree.key(), tree.leaf()), (fresh.key(), fresh.leaf()), "{text}");
            tree.undo(branch, ());
        }
        assert_eq!(tree.best_first(), list);
        if tree.terminal_value().is_none() {
            let public: &G = position.as_game().downcast_ref().unwrap();
            if !style.has_own_evaluation() {
                assert_eq!(public.evaluate(style.weights()), tree.evaluate(), "{text}");
            }
            let plain = BestLeaf::by_playing(&mut tree, INFINITE, &mut Vec::new());
            assert_eq!(tree.best_leaf(INFINITE, &mut Vec::new()).score, plain.score, "{text}");
            let is_listed = |guess| list.iter().any(|candidate| candidate.branch() == guess);
            assert!(tree.guess().is_none_or(is_listed), "{text}");
        }
    }
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn linja_conforms(seed: u64) {
        conforms::<Linja>(seed);
    }

    #[test]
    fn connect6_conforms(seed: u64) {
        conforms::<Connect6>(seed);
    }

    #[test]
    fn every_linja_search_equals_minimax(seed: u64, number in 0..5_u64, depth in 1..=3_u8) {
        every_search_equals_minimax(&pick(linja(), seed).tree(&style(linja(), number), keys(0)), depth);
    }

    #[test]
    fn every_connect6_search_equals_minimax(seed: u64, number in 0..6_u64, depth in 1..=4_u8) {
        every_search_equals_minimax(&pick(connect6(), seed).tree(&style(connect6(), number), keys(4)), depth);
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn linja_ignores_threads_and_earlier_searches(seed: u64) {
        threads_and_a_used_table_change_nothing(linja(), seed, 0, 5);
    }

    /// Only in searches this deep do threads leave their own nodes to help with another's.
    #[test]
    fn deep_linja_searches_ignore_threads(seed: u64) {
        let tree = playout(linja(), seed)[8].tree(&style(linja(), seed), keys(0));
        let found = |method| search(&mut Searcher::new(method, Stop::default()).unwrap(), &tree, 8);
        let expected = found(method(Algorithm::Pvs, Scheme::Serial, 1, 4));
        for (algorithm, threads) in [(Algorithm::Pvs, 2), (Algorithm::Mtdf, 3), (Algorithm::Pvs, 32)] {
            assert_eq!(found(method(algorithm, Scheme::Ybw, threads, 4)), expected, "{threads}");
        }
    }

    #[test]
    fn connect6_ignores_threads_and_earlier_searches(seed: u64) {
        threads_and_a_used_table_change_nothing(connect6(), seed, 6, 5);
    }

    #[test]
    fn expert_conforms_and_equals_minimax_on_any_threads(seed: u64) {
        let seed = seed % 1000 * 6 + 4;
        assert_eq!(style(connect6(), seed).name(), Style::EXPERT);
        conforms::<Connect6>(seed);
        every_search_equals_minimax(&pick(connect6(), seed).tree(&style(connect6(), seed), keys(8)), 3);
        threads_and_a_used_table_change_nothing(connect6(), seed, 6, 5);
    }
}

fn start(game: GameId) -> AnyTree {
    playout(game, 1)[3].tree(&style(game, 3), keys(8))
}

#[test]
fn a_simulation_repeats_exactly_under_every_scheme() {
    let tree = start(linja());
    let limits = Limits { nodes: Some(20_000), ..Limits::default() };
    for &scheme in <Scheme as crate::named::Named>::ALL {
        for algorithm in [Algorithm::Pvs, Algorithm::Uct]
            .into_iter()
            .filter(|algorithm| algorithm.supports(scheme))
        {
            let [first, second] = [(); 2].map(|()| {
                let (result, cost) = run(simulated(algorithm, scheme, 4), &tree, limits);
                (result, cost.nodes, cost.simulated.unwrap())
            });
            assert_eq!(first, second, "{algorithm}, {scheme}");
            // The limit is for each core, and idle time uses it up.
            let cores = if scheme == Scheme::Serial { 1 } else { 4 };
            assert!((20_000..=22_000 * cores).contains(&first.1), "{scheme}: {}", first.1);
        }
    }
}

#[test]
fn one_simulated_core_searches_what_a_real_one_does() {
    let limits = Limits { nodes: Some(30_000), ..Limits::default() };
    for tree in [linja(), connect6()].map(start) {
        for algorithm in [Algorithm::Pvs, Algorithm::Uct] {
            let real = run(method(algorithm, Scheme::Serial, 1, 1), &tree, limits);
            let same = run(simulated(algorithm, Scheme::Serial, 1), &tree, limits);
            assert_eq!((real.0, real.1.nodes), (same.0, same.1.nodes));
        }
    }
}

#[test]
fn eight_simulated_cores_take_under_a_third_of_the_time() {
    for (tree, depth) in [(start(linja()), 7), (start(connect6()), 7)] {
        let time = |scheme| {
            let (_, cost) = run(simulated(Algorithm::Pvs, scheme, 8), &tree, Limits::depth(depth));
            cost.simulated.unwrap().elapsed
        };
        let serial = time(Scheme::Serial);
        for scheme in [Scheme::Ybw, Scheme::Abdada] {
            let parallel = time(scheme);
            assert!(3 * parallel < serial, "{scheme}: {parallel:?} against {serial:?}");
        }
    }
}

#[test]
fn a_shared_uct_tree_grows_deeper_than_a_tree_for_each_thread() {
    let limits = Limits { nodes: Some(5_000), ..Limits::default() };
    let tree = playout(connect6(), 1)[3].tree(&style(connect6(), 3), keys(3));
    let depth = |scheme| run(simulated(Algorithm::Uct, scheme, 16), &tree, limits).0.depth;
    assert!(depth(Scheme::Tree) > depth(Scheme::Root));
    let (result, cost) = run(method(Algorithm::Uct, Scheme::Tree, 8, 0), &tree, limits);
    assert!(result.depth >= 1 && cost.nodes >= 5_000);
}
