//! The search tree of a game that implements only [`Game`].

use std::any::Any;
use std::time::Duration;

use super::api::{Game, MAX_ORDER};
use super::history::History;
use super::instructions::HotLoop;
use super::side::Outcome;
use super::turn::Turn;
use crate::random::mix;
use crate::search::{
    BestLeaf, Branch, Candidate, DECISIVE, Frontier, MAX_EVALUATION, Preview, Score, Tree, Value,
    WorkTimes,
};

/// A win is worth this, less the number of turns that the game had.
const WIN: Value = 30_000;
/// In a game with points, a win is worth this and its margin.
const WIN_BY_POINTS: Value = 26_000;
/// The most turns or points that count toward a win's value, which must stay decisive.
const MAX_ADJUSTMENT: u32 = 4_000;
const _: () = assert!(WIN - MAX_ADJUSTMENT as Value > DECISIVE);
/// In a game with chance, the lowest value of a win. Values are averaged there, so none is decisive.
const LEAST_WIN_WITH_CHANCE: Value = DECISIVE - MAX_ADJUSTMENT as Value;
const _: () = assert!(LEAST_WIN_WITH_CHANCE > MAX_EVALUATION);
/// A random playout that is this long counts as a draw, since a faulty game may not end.
const MAX_PLAYOUT: u32 = 2_000;
/// Each step of [`Game::order`] outweighs this many places in the list of turns.
const PLACES: i32 = 64;
/// In ordering turns, what a step of [`Game::order`] and a place in the list count, beside history.
const ORDER_WEIGHT: i32 = 12_800;
const PLACE_WEIGHT: i32 = 30;

/// A position and an evaluation. A branch is played on a copy, and taken back by restoring it.
#[derive(Clone)]
pub struct SimpleTree<G, E> {
    node: Node<G>,
    history: History,
    is_selective: bool,
    root_ply: u32,
    evaluate: E,
}

/// What a tree starts from.
#[derive(Clone)]
pub struct TreeRoot<G> {
    pub position: G,
    /// The number of turns played so far.
    pub ply: u32,
    /// A hash of the position, for a game with no key of its own.
    pub hash: u64,
    pub history: History,
    /// Whether the search may depart from minimax.
    pub is_selective: bool,
}

/// A position, with what its value and its key depend on.
#[derive(Clone)]
pub struct Node<G> {
    position: G,
    /// The number of turns played so far.
    ply: u32,
    /// A hash of those turns, for a game with no key of its own.
    path: u64,
    moves_again: bool,
}

impl<G: Game> Node<G> {
    #[inline(always)]
    fn after(&self, branch: Branch) -> Self {
        let mut next = self.clone();
        next.play(branch);
        next
    }

    #[inline(always)]
    fn play(&mut self, branch: Branch) {
        let mover = self.position.to_move();
        self.position.play(G::Turn::from_bits(branch));
        self.moves_again = self.position.to_move() == mover;
        self.path = mix(self.path) ^ u64::from(branch);
        self.ply += 1;
    }

    /// The ply is part of it, because the value of a win depends on it.
    #[inline]
    fn key(&self) -> u64 {
        let side_and_ply = u64::from(self.ply) << 1 | self.position.to_move().index() as u64;
        mix(mix(self.position.key().unwrap_or(self.path)) ^ side_and_ply)
    }

    #[inline(always)]
    fn terminal_value(&self) -> Option<Value> {
        let Outcome::Win(winner) = self.position.outcome()? else { return Some(0) };
        let (least, most) =
            if G::HAS_CHANCE { (LEAST_WIN_WITH_CHANCE, DECISIVE) } else { (WIN_BY_POINTS, WIN) };
        let value = match self.position.points() {
            Some([first, second]) => least + adjustment(first.abs_diff(second)),
            None => most - adjustment(self.ply),
        };
        Some(if winner == self.position.to_move() { value } else { -value })
    }

    #[inline(always)]
    fn history_key(&self, branch: Branch) -> u64 {
        u64::from(branch) << 1 | self.position.to_move().index() as u64
    }

    /// The node's `score`, for the side that took the branch to the node.
    #[inline(always)]
    fn for_parent(&self, score: Score) -> Score {
        if self.moves_again { score } else { -score }
    }
}

/// The number of turns in a game of `G` that ends with this `value`, if that shows it.
pub fn length_of_win<G: Game>(position: &G, value: Value) -> Option<u32> {
    let shows_length = position.points().is_none() && value.abs() > DECISIVE;
    shows_length.then(|| WIN.abs_diff(value.abs())).filter(|&length| length < MAX_ADJUSTMENT)
}

#[inline]
fn adjustment(amount: u32) -> Value {
    amount.min(MAX_ADJUSTMENT) as Value
}

impl<G: Game, E: Fn(&G) -> i32> SimpleTree<G, E> {
    /// The tree below `root`.
    pub fn new(root: TreeRoot<G>, evaluate: E) -> Self {
        let TreeRoot { position, ply, hash, history, is_selective } = root;
        let node = Node { position, ply, path: hash, moves_again: false };
        Self { node, history, is_selective, root_ply: ply, evaluate }
    }

    #[inline(always)]
    fn evaluation(&self, position: &G) -> Value {
        (self.evaluate)(position).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// What a `leaf` is worth with no search, to the side that took the branch to it.
    #[inline(always)]
    fn score_of(&self, leaf: &Node<G>) -> Score {
        leaf.for_parent(match leaf.terminal_value() {
            Some(value) => Score::certain(value),
            None => Score::estimate(self.evaluation(&leaf.position)),
        })
    }

    /// The key of `next`, which `branch` leads to.
    #[inline(always)]
    fn key_of(&self, branch: Branch, next: &Node<G>) -> u64 {
        let turn = G::Turn::from_bits(branch);
        let visit = self.history.visit(&self.node.position, turn, &next.position);
        next.key() ^ visit.filter(|_| !self.is_selective).map_or(0, |visit| visit.live_hash)
    }

    #[inline(always)]
    fn best_leaf_of(&self, node: &Node<G>, beta: Value) -> BestLeaf {
        let mut best = BestLeaf::new(beta);
        for turn in node.position.turns() {
            if best.is_cut_by(self.score_of(&node.after(turn.to_bits()))) {
                break;
            }
        }
        if best.leaves == 0 {
            no_turns::<G>();
        }
        best
    }

    #[inline(always)]
    fn best_of_depth_2(
        &self,
        mut alpha: Value,
        beta: Value,
        frontier: &mut Frontier,
    ) -> (Branch, BestLeaf) {
        let branches = self.node.position.turns().into_iter().map(Turn::to_bits);
        let count = frontier.list(branches.map(|branch| (branch, self.node.history_key(branch))));
        if count == 0 {
            no_turns::<G>();
        }
        let mut best_branch = 0;
        let mut best = BestLeaf::new(beta);
        for tried in 0..count {
            let branch = frontier.next(tried);
            let child = self.node.after(branch);
            let score = child.for_parent(match child.terminal_value() {
                Some(value) => Score::certain(value),
                None => {
                    let reply =
                        self.best_leaf_of(&child, if child.moves_again { beta } else { -alpha });
                    best.leaves += reply.leaves;
                    reply.score
                }
            });
            if score.value > best.score.value {
                best_branch = branch;
                alpha = alpha.max(score.value);
            }
            let has_cut = best.is_cut_by(score);
            frontier.note(self.node.history_key(branch), has_cut);
            if has_cut {
                break;
            }
        }
        (best_branch, best)
    }

    #[inline(always)]
    fn can_win_at_once(&self) -> bool {
        let win = Some(Outcome::Win(self.node.position.to_move()));
        for turn in self.node.position.turns() {
            if self.node.after(turn.to_bits()).position.outcome() == win {
                return true;
            }
        }
        false
    }
}

/// What simulated cores are charged in a game that states this [`Game::NODE_TIME`]. One that states
/// none is charged what was measured in Connect Four.
const fn work_times(node_time: Option<Duration>) -> WorkTimes {
    let connect_four = WorkTimes { node: 40, inner_node: 190, copy: 300 };
    let Some(time) = node_time else { return connect_four };
    assert!(!time.is_zero() && time.as_secs() == 0, "`NODE_TIME` must be above 0 and below 1 s");
    WorkTimes { node: time.subsec_nanos() as u64, inner_node: 0, ..connect_four }
}

/// A legal turn, which has this `place` in its list.
#[inline(always)]
fn candidate<G: Game>(position: &G, turn: G::Turn, place: i32) -> Candidate {
    let order = position.order(turn).clamp(-MAX_ORDER, MAX_ORDER);
    Candidate::new(turn.to_bits(), order * PLACES - (PLACES - 1).min(place))
}

/// Ends the program, which cannot go on from a position that has no turn and no outcome.
#[cold]
pub fn no_turns<G: Game>() -> ! {
    panic!(
        "`turns` gives no turn, but the game is not over; `check-game {}` may name the position",
        G::NAME
    )
}

impl<G: Game, E: Fn(&G) -> i32 + Clone + Send + Sync> Tree for SimpleTree<G, E> {
    type Undo = Node<G>;

    const SPLIT_DEPTH: u8 = 3;
    const DEEPENING_STRIDE: u8 = 4;
    const ADAPTS: bool = true;
    const WORK_TIMES: WorkTimes = work_times(G::NODE_TIME);

    fn position(&self) -> Box<dyn Any> {
        Box::new(self.node.position.clone())
    }

    /// The history is part of it, since a repetition may change the value. That hides most
    /// transpositions, so a selective search leaves it out.
    #[inline]
    fn key(&self) -> u64 {
        self.node.key() ^ if self.is_selective { 0 } else { self.history.hash::<G>() }
    }

    #[inline]
    fn key_after(&self, branch: Branch) -> u64 {
        self.key_of(branch, &self.node.after(branch))
    }

    #[inline]
    fn terminal_value(&self) -> Option<Value> {
        let is_endless = self.node.ply - self.root_ply >= MAX_PLAYOUT;
        self.node.terminal_value().or((is_endless || self.history.is_drawn::<G>()).then_some(0))
    }

    #[inline]
    fn is_roll(&self) -> bool {
        G::HAS_CHANCE && self.node.position.is_roll()
    }

    #[inline]
    fn quiescence_depth(&self) -> u8 {
        G::QUIESCENCE_DEPTH
    }

    #[inline]
    fn noisy_candidates(&self, list: &mut Vec<Candidate>) {
        if self.is_roll() {
            return;
        }
        let position = &self.node.position;
        let noisy = position.turns().into_iter().filter(|&turn| position.is_noisy(turn));
        list.extend((0..).zip(noisy).map(|(place, turn)| candidate(position, turn, place)));
    }

    #[inline]
    fn shortcut(&self, alpha: Value, beta: Value) -> Option<Value> {
        let position = &self.node.position;
        if G::HAS_CHANCE || position.points().is_some() {
            return None;
        }
        // Mate distance pruning: nothing beats a win with the next turn.
        let most = WIN - adjustment(self.node.ply + 1);
        if -most >= beta {
            return Some(-most);
        }
        let wins = most <= alpha
            || G::hot_loop(
                #[inline(always)]
                || self.can_win_at_once(),
            );
        wins.then_some(most)
    }

    #[inline]
    fn evaluate(&self) -> Value {
        self.evaluation(&self.node.position)
    }

    #[inline]
    fn candidates(&self, list: &mut Vec<Candidate>) {
        let position = &self.node.position;
        let start = list.len();
        let is_roll = self.is_roll();
        for (place, turn) in (0..).zip(position.turns()) {
            list.push(if is_roll {
                Candidate::new(turn.to_bits(), position.roll_weight(turn).max(1).into())
            } else {
                candidate(position, turn, place)
            });
        }
        if list.len() == start {
            no_turns::<G>();
        }
    }

    fn root_bonus(&mut self, _branch: Branch) -> Value {
        0
    }

    #[inline]
    fn play(&mut self, branch: Branch) -> Node<G> {
        let before = self.node.clone();
        self.node.play(branch);
        self.history.push(&before.position, G::Turn::from_bits(branch), &self.node.position);
        before
    }

    #[inline]
    fn moves_again(&self) -> bool {
        self.node.moves_again
    }

    #[inline]
    fn has_same_mover(&self, ancestor: &Self, _turns: u8) -> bool {
        self.node.position.to_move() == ancestor.node.position.to_move()
    }

    #[inline]
    fn undo(&mut self, _branch: Branch, before: Node<G>) {
        self.node = before;
        self.history.pop::<G>();
    }

    #[inline]
    fn history_key(&self, branch: Branch) -> u64 {
        self.node.history_key(branch)
    }

    #[inline]
    fn order_score(&self, candidate: Candidate, history: i32) -> i32 {
        let order = (candidate.priority() + PLACES - 1).div_euclid(PLACES);
        let place = order * PLACES - candidate.priority();
        ORDER_WEIGHT * order - PLACE_WEIGHT * place + history
    }

    #[inline]
    fn preview(&self, candidates: &[Candidate], enough: Value, previews: &mut Vec<Preview>) {
        G::hot_loop(
            #[inline(always)]
            || {
                for candidate in candidates {
                    let next = self.node.after(candidate.branch());
                    let key = self.key_of(candidate.branch(), &next);
                    let value = self.score_of(&next).value;
                    previews.push(Preview { key, value, moves_again: next.moves_again });
                    if value >= enough {
                        break;
                    }
                }
            },
        );
    }

    #[inline]
    fn best_leaf(&mut self, beta: Value, scratch: &mut Vec<Candidate>) -> BestLeaf {
        if G::REPETITION_LIMIT.is_some() {
            return BestLeaf::by_playing(self, beta, scratch);
        }
        self.best_leaf_of(&self.node, beta)
    }

    #[inline]
    fn search_depth_2(
        &self,
        alpha: Value,
        beta: Value,
        frontier: &mut Frontier,
    ) -> Option<(Branch, BestLeaf)> {
        if G::HAS_CHANCE || G::REPETITION_LIMIT.is_some() {
            return None;
        }
        Some(G::hot_loop(
            #[inline(always)]
            || self.best_of_depth_2(alpha, beta, frontier),
        ))
    }
}
