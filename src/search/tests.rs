//! Rolls, quiescence and ablations, on seeded trees that have them all.

use super::*;
use crate::random::combine;

/// A tree that follows from a seed. It has few positions at each ply, so lines often meet.
#[derive(Clone)]
struct Seeded {
    seed: u64,
    has_rolls: bool,
    quiescence_depth: u8,
    /// Evaluations lie within this of zero. A small spread puts many means on a rounding's edge.
    spread: u64,
    ply: u64,
    place: u64,
    moves_again: bool,
}

impl Seeded {
    fn new(seed: u64, has_rolls: bool, quiescence_depth: u8) -> Self {
        let spread = [2, 50, MAX_EVALUATION as u64][seed as usize % 3];
        Self { seed, has_rolls, quiescence_depth, spread, ply: 0, place: 0, moves_again: false }
    }

    /// A number below `bound` that depends only on the position and on what it is for.
    fn draw(&self, purpose: u64, bound: u64) -> u64 {
        combine(&[self.key(), purpose]) % bound
    }

    fn after(&self, branch: Branch) -> Self {
        let place = self.draw(100 + u64::from(branch), 40);
        let moves_again = self.draw(200 + u64::from(branch), 4) == 0;
        Self { ply: self.ply + 1, place, moves_again, ..*self }
    }

    fn listed(&self) -> Vec<Candidate> {
        let mut list = Vec::new();
        self.candidates(&mut list);
        list
    }

    /// What `value` makes of the position after `candidate`, for the side that takes it.
    fn worth(&self, candidate: Candidate, value: impl FnOnce(&Self) -> Value) -> Value {
        let next = self.after(candidate.branch());
        if next.moves_again { value(&next) } else { -value(&next) }
    }
}

impl Tree for Seeded {
    type Undo = Self;

    const SPLIT_DEPTH: u8 = 2;
    const TRANSPOSES_OFTEN: bool = true;

    fn key(&self) -> u64 {
        combine(&[self.seed, self.ply, self.place])
    }

    fn key_after(&self, branch: Branch) -> u64 {
        self.after(branch).key()
    }

    fn terminal_value(&self) -> Option<Value> {
        let is_over = self.ply > 0 && self.draw(1, 16) < self.ply.min(2) || self.ply >= 12;
        is_over.then(|| [-DECISIVE, -21_001, 0, 22_222, DECISIVE][self.draw(2, 5) as usize])
    }

    fn is_roll(&self) -> bool {
        self.has_rolls && self.ply > 0 && self.draw(3, 5) < 2
    }

    fn quiescence_depth(&self) -> u8 {
        self.quiescence_depth
    }

    fn evaluate(&self) -> Value {
        self.draw(4, 2 * self.spread + 1) as Value - self.spread as Value
    }

    fn candidates(&self, list: &mut Vec<Candidate>) {
        let most = if self.draw(5, 4) == 0 { u16::MAX.into() } else { 3 };
        let priority = |branch: Branch| 1 + self.draw(300 + u64::from(branch), most) as i32;
        let count = if self.ply == 0 { 4 } else { 1 + self.draw(6, 4) as Branch };
        list.extend((0..count).map(|branch| Candidate::new(branch, priority(branch))));
    }

    fn noisy_candidates(&self, list: &mut Vec<Candidate>) {
        let is_noisy = |listed: &Candidate| self.draw(400 + u64::from(listed.branch()), 2) == 0;
        list.extend(self.listed().into_iter().filter(is_noisy));
    }

    fn root_bonus(&mut self, _branch: Branch) -> Value {
        0
    }

    fn play(&mut self, branch: Branch) -> Self {
        let next = self.after(branch);
        std::mem::replace(self, next)
    }

    fn moves_again(&self) -> bool {
        self.moves_again
    }

    fn undo(&mut self, _branch: Branch, before: Self) {
        *self = before;
    }

    fn history_key(&self, branch: Branch) -> u64 {
        branch.into()
    }
}

/// Expectiminimax with no pruning, which follows up to `noisy` turns beyond `depth`.
fn plain_value(tree: &Seeded, depth: u8, noisy: u8) -> Value {
    if let Some(value) = tree.terminal_value() {
        return value;
    }
    let below =
        |candidate, depth, noisy| tree.worth(candidate, |next| plain_value(next, depth, noisy));
    if depth == 0 {
        let mut turns = Vec::new();
        if noisy > 0 && !tree.is_roll() {
            tree.noisy_candidates(&mut turns);
        }
        let values = turns.into_iter().map(|turn| below(turn, 0, noisy - 1));
        return values.fold(tree.evaluate(), Value::max);
    }
    if !tree.is_roll() {
        return tree.listed().into_iter().map(|turn| below(turn, depth - 1, noisy)).max().unwrap();
    }
    let mut sum = 0;
    let mut total = 0;
    for outcome in tree.listed() {
        sum += i64::from(outcome.priority()) * i64::from(below(outcome, depth, noisy));
        total += i64::from(outcome.priority());
    }
    (sum / total) as Value
}

fn plain_result(tree: &Seeded, depth: u8, noisy: u8) -> (Branch, Value) {
    let result = |turn: Candidate| {
        (turn.branch(), tree.worth(turn, |next| plain_value(next, depth - 1, noisy)))
    };
    tree.best_first().into_iter().map(result).rev().max_by_key(|&(_, value)| value).unwrap()
}

fn searcher(method: Method) -> Searcher {
    Searcher::new(Method { hash_mb: 1, ..method }, Stop::default()).unwrap()
}

fn search(searcher: &mut Searcher, tree: &Seeded, limits: Limits) -> (SearchResult, u64) {
    let task = Task { limits, root: Root::Plain, seed: 0 };
    let (result, cost) = searcher.search(tree, task).unwrap();
    (result, cost.nodes)
}

/// Every algorithm under every scheme that must equal minimax, on real and simulated cores.
fn exact_methods() -> Vec<Method> {
    let schemes = [
        (Scheme::Serial, 1, false),
        (Scheme::Root, 3, true),
        (Scheme::Ybw, 2, false),
        (Scheme::Ybw, 7, true),
        (Scheme::Abdada, 4, true),
    ];
    let mut methods = Vec::new();
    for algorithm in [Algorithm::Minimax, Algorithm::AlphaBeta, Algorithm::Pvs, Algorithm::Mtdf] {
        for (scheme, threads, simulate) in schemes {
            if algorithm.supports(scheme) {
                methods.push(Method { algorithm, scheme, threads, simulate, ..Method::DEFAULT });
            }
        }
    }
    methods
}

/// Each method keeps its table from search to search, and meets both deeper and shallower entries.
fn assert_exact(methods: &[Method], has_rolls: bool, quiescence_depth: u8) {
    let mut searchers: Vec<_> = methods.iter().copied().map(searcher).collect();
    for seed in 0..24 {
        let tree = Seeded::new(seed, has_rolls, quiescence_depth);
        for depth in [3, 1, 4, 2] {
            let expected = [0, quiescence_depth].map(|noisy| plain_result(&tree, depth, noisy));
            for (method, searcher) in methods.iter().zip(&mut searchers) {
                let (result, _) = search(searcher, &tree, Limits::depth(depth));
                assert_eq!(
                    (result.branch, result.score.value),
                    expected[usize::from(method.quiescence)],
                    "seed {seed}, depth {depth}, {method:?}"
                );
            }
        }
    }
}

#[test]
fn every_exact_search_of_rolls_equals_expectiminimax() {
    assert_exact(&exact_methods(), true, 0);
}

#[test]
fn every_exact_search_follows_noisy_turns_to_one_value() {
    assert_exact(&exact_methods(), false, 3);
}

#[test]
fn rolls_and_noisy_turns_go_together() {
    assert_exact(&exact_methods(), true, 2);
}

fn ablations(method: Method) -> [Method; 4] {
    [
        Method { ordering: false, ..method },
        Method { history: false, ..method },
        Method { deepening: false, ..method },
        Method { quiescence: false, ..method },
    ]
}

#[test]
fn only_turning_quiescence_off_changes_a_value() {
    let mtdf = Method { algorithm: Algorithm::Mtdf, ..Method::DEFAULT };
    let ybw = Method { scheme: Scheme::Ybw, threads: 4, simulate: true, ..Method::DEFAULT };
    assert_exact([mtdf, ybw].map(ablations).as_flattened(), true, 2);
}

/// The nodes of ten searches.
fn nodes(method: Method) -> u64 {
    let nodes = |seed| {
        let tree = Seeded::new(seed, false, 2);
        search(&mut searcher(method), &tree, Limits::depth(5)).1
    };
    (0..10).map(nodes).sum()
}

#[test]
fn each_ablation_changes_the_work() {
    let methods = [&[Method::DEFAULT], &ablations(Method::DEFAULT)[..]].concat();
    let counts: Vec<u64> = methods.into_iter().map(nodes).collect();
    for (index, count) in counts.iter().enumerate() {
        assert!(!counts[..index].contains(count), "{counts:?}");
    }
}

/// Alpha-beta from the textbook, in the listed order. It counts its `nodes`.
fn plain_alphabeta(
    tree: &Seeded,
    depth: u8,
    mut alpha: Value,
    beta: Value,
    nodes: &mut u64,
) -> Value {
    *nodes += 1;
    if depth == 0 || tree.terminal_value().is_some() {
        return tree.leaf().value;
    }
    let mut best = -INFINITE;
    for turn in tree.listed() {
        best = best.max(tree.worth(turn, |next| {
            let (alpha, beta) = if next.moves_again { (alpha, beta) } else { (-beta, -alpha) };
            plain_alphabeta(next, depth - 1, alpha, beta, nodes)
        }));
        alpha = alpha.max(best);
        if best >= beta {
            break;
        }
    }
    best
}

#[test]
fn without_ordering_alphabeta_visits_the_nodes_of_the_textbook() {
    let method = Method { algorithm: Algorithm::AlphaBeta, ordering: false, ..Method::DEFAULT };
    let mut searcher = searcher(method);
    for seed in 0..30 {
        let tree = Seeded::new(seed, false, 0);
        let mut expected = 0;
        plain_alphabeta(&tree, 6, -INFINITE, INFINITE, &mut expected);
        // The root settles ties in this order, so it need not search for them.
        let listed: Vec<Branch> = tree.listed().into_iter().map(Candidate::branch).collect();
        let task = Task { limits: Limits::depth(6), root: Root::Among(&listed), seed: 0 };
        assert_eq!(searcher.search(&tree, task).unwrap().1.nodes, expected, "seed {seed}");
    }
}

/// A choice between two bets, each of which one roll settles. The first wins with a chance of 3 in
/// 10, on two of its three outcomes. The second wins with 8 in 10, on one of its three.
#[derive(Clone, Default)]
struct Bets(Vec<Branch>);

impl Bets {
    const OUTCOMES: [[(i32, Value); 3]; 2] =
        [[(7, -1), (1, 1), (2, 1)], [(1, -1), (8, 1), (1, -1)]];
}

impl Tree for Bets {
    type Undo = ();

    const SPLIT_DEPTH: u8 = 2;

    fn key(&self) -> u64 {
        self.0.iter().fold(1, |key, &branch| combine(&[key, branch.into()]))
    }

    fn key_after(&self, branch: Branch) -> u64 {
        combine(&[self.key(), branch.into()])
    }

    fn terminal_value(&self) -> Option<Value> {
        let [bet, outcome] = self.0[..] else { return None };
        Some(DECISIVE * Self::OUTCOMES[bet as usize][outcome as usize].1)
    }

    fn is_roll(&self) -> bool {
        self.0.len() == 1
    }

    /// It favours the worse bet.
    fn evaluate(&self) -> Value {
        if self.0 == [0] { 1 } else { -1 }
    }

    fn candidates(&self, list: &mut Vec<Candidate>) {
        let Some(&bet) = self.0.first() else {
            return list.extend([0, 1].map(|bet| Candidate::new(bet, 0)));
        };
        let outcomes = (0..).zip(Self::OUTCOMES[bet as usize]);
        list.extend(outcomes.map(|(outcome, (weight, _))| Candidate::new(outcome, weight)));
    }

    fn root_bonus(&mut self, _branch: Branch) -> Value {
        0
    }

    fn play(&mut self, branch: Branch) {
        self.0.push(branch);
    }

    fn moves_again(&self) -> bool {
        true
    }

    fn undo(&mut self, _branch: Branch, (): ()) {
        self.0.pop();
    }

    fn history_key(&self, branch: Branch) -> u64 {
        branch.into()
    }
}

#[test]
fn star1_leaves_a_roll_that_cannot_reach_alpha() {
    // The first outcome of the worse bet shows that it is worse, and its other two are not visited.
    for (algorithm, nodes) in [(Algorithm::Minimax, 9), (Algorithm::AlphaBeta, 7)] {
        let task = Task { limits: Limits::depth(2), root: Root::Among(&[1, 0]), seed: 0 };
        let mut searcher = searcher(Method { algorithm, ..Method::DEFAULT });
        let (result, cost) = searcher.search(&Bets::default(), task).unwrap();
        assert_eq!((result.branch, result.score.value, cost.nodes), (1, DECISIVE * 6 / 10, nodes));
    }
}

const UCT: Method = Method { algorithm: Algorithm::Uct, ..Method::DEFAULT };

fn bet(method: Method, depth: Option<u8>) -> SearchResult {
    let limits = Limits { nodes: Some(20_000), depth, ..Limits::default() };
    let task = Task { limits, root: Root::Plain, seed: 1 };
    searcher(method).search(&Bets::default(), task).unwrap().0
}

#[test]
fn uct_samples_rolls_by_weight_in_its_tree_and_in_playouts() {
    let shared = Method { scheme: Scheme::Tree, threads: 2, simulate: true, ..UCT };
    // A tree of depth 1 leaves the roll to the playouts.
    for result in [bet(UCT, None), bet(UCT, Some(1)), bet(shared, None)] {
        assert_eq!((result.branch, result.depth), (1, 1));
        // The mean is 0.6, and five standard errors are 0.04.
        assert!((5_600..=6_400).contains(&result.score.value), "{result:?}");
    }
}

#[test]
fn the_evaluation_decides_a_playout_that_is_cut_short() {
    let result = bet(Method { playout_turns: Some(0), ..UCT }, Some(1));
    assert_eq!((result.branch, result.score.value), (0, UCT_WIN));
}

#[test]
fn less_exploration_grows_a_deeper_tree() {
    let depths = |exploration| -> u32 {
        let mut searcher = searcher(Method { exploration, ..UCT });
        let limits = Limits { nodes: Some(1_000), ..Limits::default() };
        let depth = |seed| search(&mut searcher, &Seeded::new(seed, false, 0), limits).0.depth;
        (0..20).map(depth).map(u32::from).sum()
    };
    assert!(depths(0.5) > depths(50.0));
}
