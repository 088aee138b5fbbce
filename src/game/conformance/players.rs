//! Checks whatever chooses a turn: the searches, and the players that were added to a game.

use std::time::{Duration, Instant};

use super::sample::Sample;
use crate::game::any_tree::{AnyTree, TreeKeys};
use crate::game::api::Game;
use crate::game::player::Context;
use crate::game::position::Position;
use crate::game::rules::Rules;
use crate::game::style::{Style, neutral_style};
use crate::game::turn::Turn;
use crate::random::mix;
use crate::search::{
    Algorithm, Branch, Candidate, Limits, Method, Root, Searcher, Stop, Task, Tree, Value,
};

const POSITIONS: usize = 12;
/// Each position is searched as deep as minimax gets with this many nodes, up to this depth.
const NODES: usize = 20_000;
const MAX_DEPTH: u8 = 10;
const ALGORITHMS: [Algorithm; 3] = [Algorithm::AlphaBeta, Algorithm::Pvs, Algorithm::Mtdf];
const KEYS: TreeKeys = TreeKeys { width: 8, selective: false, exhaustive: None };
/// The limits of an added player's turn, besides a depth of 1.
const PLAYER_NODES: u64 = 1_000;
const PLAYER_TIME: Duration = Duration::from_millis(20);

/// Checks that the players among `styles` choose legal turns.
pub fn check_players<G: Game>(sample: &Sample<G>, styles: &[Style]) -> Result<(), String> {
    for style in styles {
        for index in sample.spread(POSITIONS) {
            sample.at(index, |game| check_player(game, style, mix(index as u64)))?;
        }
    }
    Ok(())
}

fn check_player<G: Game>(game: &G, style: &Style, seed: u64) -> Result<(), String> {
    let Some(mut player) = style.new_player().filter(|_| !game.is_roll()) else { return Ok(()) };
    let mut context = Context {
        seed,
        weights: style.weights().to_vec(),
        depth_limit: Some(1),
        node_limit: Some(PLAYER_NODES),
        time_limit: Some((Instant::now(), PLAYER_TIME)),
        ..Context::default()
    };
    let bits = player(game, &mut context);
    if game.turns().into_iter().any(|turn| turn.to_bits() == bits) {
        return Ok(());
    }
    Err(format!("the player `{style}` chose a turn that is not legal (its bits are {bits})"))
}

/// Checks that the searches find the turn and the value that plain minimax does.
pub fn check_searches<G: Game>(sample: &Sample<G>, rules: &dyn Rules) -> Result<(), String> {
    let neutral = neutral_style::<G>();
    sample.spread(POSITIONS).try_for_each(|index| {
        sample.at(index, |_| compare(&*rules.parse(&sample.text(index))?, &neutral))
    })
}

fn compare(position: &dyn Position, style: &Style) -> Result<(), String> {
    let mut tree = position.tree(style, KEYS);
    let mut nodes_left = NODES;
    if tree.terminal_value().is_some() || tree.is_roll() {
        return Ok(());
    }
    let at_depth = |depth| Some((depth, minimax(&mut tree, depth, &mut nodes_left)?));
    let Some((depth, expected)) = (1..=MAX_DEPTH).map_while(at_depth).last() else { return Ok(()) };
    for algorithm in ALGORITHMS {
        let method = Method { algorithm, hash_mb: 1, ..Method::DEFAULT };
        let task = Task { limits: Limits::depth(depth), root: Root::Plain, seed: 0 };
        let searched = Searcher::new(method, Stop::default())
            .and_then(|mut searcher| position.tree(style, KEYS).search(&mut searcher, task));
        let (result, _) = searched.map_err(|error| error.to_string())?;
        let found = (result.branch, result.score.value);
        if found != expected {
            let [found, expected] = [found, expected]
                .map(|(turn, value)| format!("{value} with `{}`", position.turn_text(turn)));
            return Err(format!(
                "a search differs from minimax: at depth {depth}, `{algorithm}` gives {found}, and \
                 minimax {expected}. Every method must depend on the position alone, and `key` on \
                 all of it"
            ));
        }
    }
    Ok(())
}

/// The first best branch and its value, with no pruning and no table; `None` if the nodes run out.
fn minimax(tree: &mut AnyTree, depth: u8, nodes_left: &mut usize) -> Option<(Branch, Value)> {
    let mut best = None;
    for branch in tree.best_first().into_iter().map(Candidate::branch) {
        let value = after(tree, branch, |tree| value_of(tree, depth - 1, nodes_left))?;
        if best.is_none_or(|(_, most)| value > most) {
            best = Some((branch, value));
        }
    }
    best
}

/// The position's value at `depth`. A roll uses no depth.
fn value_of(tree: &mut AnyTree, depth: u8, nodes_left: &mut usize) -> Option<Value> {
    if depth == 0 || tree.terminal_value().is_some() {
        return quiet_value(tree, tree.quiescence_depth(), nodes_left);
    }
    *nodes_left = nodes_left.checked_sub(1)?;
    if !tree.is_roll() {
        return Some(minimax(tree, depth, nodes_left)?.1);
    }
    let mut sum = 0;
    let mut total_weight = 0;
    for outcome in tree.best_first() {
        let value = after(tree, outcome.branch(), |tree| value_of(tree, depth, nodes_left))?;
        sum += i64::from(outcome.priority()) * i64::from(value);
        total_weight += i64::from(outcome.priority());
    }
    Some((sum / total_weight) as Value)
}

/// The better of the evaluation and of what up to `depth` noisy turns lead to.
fn quiet_value(tree: &mut AnyTree, depth: u8, nodes_left: &mut usize) -> Option<Value> {
    *nodes_left = nodes_left.checked_sub(1)?;
    let mut noisy = Vec::new();
    if depth > 0 && tree.terminal_value().is_none() {
        tree.noisy_candidates(&mut noisy);
    }
    let mut best = tree.leaf().value;
    for turn in noisy {
        best =
            best.max(after(tree, turn.branch(), |tree| quiet_value(tree, depth - 1, nodes_left))?);
    }
    Some(best)
}

/// What `value` gives after `branch`, for the side that takes it.
fn after(
    tree: &mut AnyTree,
    branch: Branch,
    value: impl FnOnce(&mut AnyTree) -> Option<Value>,
) -> Option<Value> {
    tree.play(branch);
    let sign = if tree.moves_again() { 1 } else { -1 };
    let value = value(tree);
    tree.undo(branch, ());
    Some(sign * value?)
}
