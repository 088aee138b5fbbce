//! What each hook of an idea does to the search of the built-in games.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::*;
use crate::game::{Idea, evaluation_by, neutral_style};

fn run_with<G: Game>(
    idea: Idea<G>,
    method: Method,
    tree: &AnyTree,
    limits: Limits,
) -> (SearchResult, u64) {
    let mut searcher = Searcher::new(method, Stop::default()).unwrap();
    searcher.set_hooks(idea.into_hooks());
    let task = Task { limits, root: Root::Styled, seed: 0 };
    let (result, cost) = tree.search(&mut searcher, task).unwrap();
    (result, cost.nodes)
}

fn serial() -> Method {
    method(Algorithm::Pvs, Scheme::Serial, 1, 1)
}

fn schemes() -> [Method; 5] {
    [
        serial(),
        method(Algorithm::Pvs, Scheme::Ybw, 3, 1),
        simulated(Algorithm::Pvs, Scheme::Ybw, 8),
        simulated(Algorithm::Pvs, Scheme::Root, 3),
        simulated(Algorithm::Pvs, Scheme::Abdada, 4),
    ]
}

/// A tree of Connect6 that is narrow enough for deep searches.
fn narrow() -> AnyTree {
    playout(connect6(), 1)[3].tree(&neutral_style::<Connect6>(), keys(4))
}

/// An `order` hook must see every turn, so it replaces the guess that Connect6 tries up to depth 3.
fn idle_hooks<G: Game>() -> Idea<G> {
    Idea::new()
        .prune(2.., |_| None)
        .order(4.., |_, _| 7)
        .breadth(3.., |_| usize::MAX)
        .reduce(3.., |_, _| 0)
        .extend(3.., |_, _| false)
}

#[test]
fn hooks_that_do_nothing_leave_every_node_as_it_is() {
    fn check<G: Game>(tree: &AnyTree) {
        let selective = Method { selective: true, ..serial() };
        for method in [serial(), selective, simulated(Algorithm::Pvs, Scheme::Ybw, 4)] {
            let (result, cost) = run(method, tree, Limits::depth(5));
            for idea in [Idea::<G>::new(), idle_hooks()] {
                assert_eq!(run_with(idea, method, tree, Limits::depth(5)), (result, cost.nodes));
            }
        }
    }
    check::<Linja>(&start(linja()));
    check::<Connect6>(&narrow());
}

#[test]
fn a_leaf_hook_searches_as_an_evaluation_does() {
    fn check<G: Game>(evaluate: fn(&G) -> i32) {
        let position = &playout(for_test(G::NAME), 2)[4];
        let style = neutral_style::<G>().with_evaluation("own", evaluation_by(evaluate));
        let expected = reference(&position.tree(&style, keys(4)), 3);
        let tree = position.tree(&neutral_style::<G>(), keys(4));
        for method in schemes() {
            let idea = Idea::<G>::new().leaf(move |node| Some(evaluate(node.position())));
            let (result, _) = run_with(idea, method, &tree, Limits::depth(3));
            assert_eq!((result.branch, result.score.value), expected, "{method:?}");
        }
    }
    // The hash shows the whole position, and the side to move.
    fn scattered<G: Game>(position: &G) -> i32 {
        (position.key().unwrap() % 1_000) as i32 + 100 * position.to_move().index() as i32
    }
    check::<Linja>(scattered);
    check::<Connect6>(scattered);
}

#[test]
fn a_hook_sees_a_position_of_connect6_that_can_be_played_on() {
    for number in 3..=4 {
        let idea = Idea::<Connect6>::new().prune(.., |node| {
            let position = node.position();
            let replayed = connect6().parse(&position.text()).unwrap();
            assert_eq!(
                (replayed.identity(), replayed.side()),
                (position.identity(), position.to_move())
            );
            Some(0)
        });
        let tree =
            playout(connect6(), 1)[number as usize].tree(&style(connect6(), number), keys(4));
        assert_eq!(run_with(idea, serial(), &tree, Limits::depth(2)).0.score.value, 0);
    }
}

#[test]
fn extending_every_turn_doubles_the_depth_and_no_more() {
    let tree = narrow();
    let expected = run(serial(), &tree, Limits::depth(6)).0;
    // A table would answer with what a line with other extensions has found.
    for method in schemes().map(|method| Method { hash_mb: 0, ..method }) {
        let idea = Idea::<Connect6>::new().extend(.., |_, _| true);
        let (result, _) = run_with(idea, method, &tree, Limits::depth(3));
        assert_eq!((result.branch, result.score.value), (expected.branch, expected.score.value));
    }
}

#[test]
fn an_ordering_changes_the_work_and_not_the_result() {
    let tree = start(linja());
    let [(good, fewer), (bad, more)] = [1, -1].map(|sign| {
        let idea = Idea::<Linja>::new().order(2.., move |node, turn| {
            sign * node.search_after(turn, 0, -INFINITE, INFINITE).unwrap()
        });
        run_with(idea, Method { hash_mb: 0, ..serial() }, &tree, Limits::depth(4))
    });
    assert_eq!(good, bad);
    assert_eq!(good, run(serial(), &tree, Limits::depth(4)).0);
    assert!(fewer < more, "{fewer} against {more}");
}

#[test]
fn reductions_and_a_small_breadth_save_nodes() {
    let tree = start(linja());
    let nodes = |idea: Idea<Linja>| run_with(idea, serial(), &tree, Limits::depth(5)).1;
    let all = nodes(Idea::new());
    assert!(nodes(Idea::new().reduce(.., |_, _| u8::MAX)) < all);
    assert!(nodes(Idea::new().breadth(2.., |_| 0)) < all / 10);
}

#[test]
fn the_searches_of_a_hook_are_counted_and_change_no_result() {
    let tree = start(linja());
    let expected = run(serial(), &tree, Limits::depth(5));
    for method in schemes() {
        let idea = Idea::<Linja>::new().prune(3.., |node| {
            node.search(u8::MAX, i32::MIN, i32::MAX);
            None
        });
        let (result, nodes) = run_with(idea, method, &tree, Limits::depth(5));
        assert_eq!(result, expected.0, "{method:?}");
        assert!(nodes > expected.1.nodes, "{method:?}");
    }
}

#[test]
fn an_answer_that_rests_on_a_cancelled_search_is_dropped() {
    let tree = start(linja());
    let cancelled = Arc::new(AtomicU64::new(0));
    for nodes in [5_000, 20_000, 40_000] {
        let count = cancelled.clone();
        let idea = Idea::<Linja>::new().prune(3.., move |node| {
            let is_cancelled = node.search(node.depth() - 1, -INFINITE, INFINITE).is_none();
            count.fetch_add(is_cancelled.into(), Relaxed);
            is_cancelled.then_some(-9_999)
        });
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        let (result, spent) = run_with(idea, serial(), &tree, limits);
        assert_eq!(result, run(serial(), &tree, Limits::depth(result.depth)).0);
        assert!((nodes..nodes + 2_000).contains(&spent), "{spent}");
    }
    assert!(cancelled.load(Relaxed) > 0);
}

#[test]
fn a_value_out_of_range_is_cut_down_and_proves_nothing() {
    for value in [i32::MIN, i32::MAX] {
        let idea = Idea::<Linja>::new().prune(.., move |_| Some(value));
        let (result, _) = run_with(idea, serial(), &start(linja()), Limits::depth(3));
        assert_eq!(result.score, Score::estimate(-value.signum() * (INFINITE - 1)));
    }
}
