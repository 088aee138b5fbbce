//! The search that adapts to a game, on seeded games of several shapes.

use std::time::Duration;

use super::history::History;
use super::simple_tree::{SimpleTree, TreeRoot};
use super::{Game, Outcome, Side};
use crate::random::combine;
use crate::search::{
    Algorithm, DECISIVE, Limits, Method, Root, Scheme, SearchCost, SearchResult, Searcher, Stop,
    Task, Tree,
};

/// A game that follows from a seed. It has few positions at each ply, so lines often meet.
#[derive(Clone, Copy)]
struct Seeded {
    seed: u64,
    most_turns: u64,
    /// Evaluations lie within this of zero.
    spread: u64,
    /// One position in so many ends the game.
    ending_odds: u64,
    ply: u64,
    place: u64,
    side: Side,
}

impl Seeded {
    fn new(seed: u64, most_turns: u64) -> Self {
        let spread = [3, 200, 20_000][seed as usize % 3];
        let ending_odds = [12, 500][seed as usize % 2];
        Self { seed, most_turns, spread, ending_odds, ply: 0, place: 0, side: Side::First }
    }

    /// A number below `bound` that depends only on the position and on what it is for.
    fn draw(&self, purpose: u64, bound: u64) -> u64 {
        combine(&[self.seed, self.ply, self.place, purpose]) % bound
    }
}

impl Game for Seeded {
    const NAME: &'static str = "seeded";
    /// Nodes are so slow that small searches are shared.
    const NODE_TIME: Option<Duration> = Some(Duration::from_micros(3));

    type Turn = u8;

    fn start() -> Self {
        Self::new(0, 4)
    }

    fn to_move(&self) -> Side {
        self.side
    }

    fn turns(&self) -> impl IntoIterator<Item = u8> {
        let fewest = self.most_turns / 4;
        0..(fewest + self.draw(1, self.most_turns - fewest + 1)) as u8
    }

    fn play(&mut self, turn: u8) {
        let moves_again = self.draw(200 + u64::from(turn), 5) == 0;
        self.side = if moves_again { self.side } else { self.side.other() };
        self.place = self.draw(100 + u64::from(turn), 500);
        self.ply += 1;
    }

    fn outcome(&self) -> Option<Outcome> {
        let outcomes = [Outcome::Win(Side::First), Outcome::Win(Side::Second), Outcome::Draw];
        let is_over = self.ply > 1 && self.draw(2, self.ending_odds) == 0;
        is_over.then(|| outcomes[self.draw(3, 3) as usize])
    }

    fn evaluate(&self, _weights: &[i32]) -> i32 {
        self.draw(4, 2 * self.spread + 1) as i32 - self.spread as i32
    }

    fn turn_text(&self, turn: u8) -> String {
        turn.to_string()
    }

    fn key(&self) -> Option<u64> {
        Some(combine(&[self.seed, self.place]))
    }
}

fn tree(position: Seeded) -> impl Tree {
    let history = History::new(&position);
    let root = TreeRoot { position, ply: 0, hash: 0, history, is_selective: false };
    SimpleTree::new(root, |game: &Seeded| game.evaluate(&[]))
}

fn search(method: Method, position: Seeded, limits: Limits) -> (SearchResult, SearchCost) {
    let mut searcher = Searcher::new(Method { hash_mb: 1, ..method }, Stop::default()).unwrap();
    searcher.search(&tree(position), Task { limits, root: Root::Plain, seed: 0 }).unwrap()
}

fn simulated(scheme: Scheme, threads: usize) -> Method {
    Method { scheme, threads, simulate: true, ..Method::DEFAULT }
}

fn assert_exact(most_turns: u64, depth: u8) {
    let methods = [
        Method::DEFAULT,
        Method { algorithm: Algorithm::AlphaBeta, ..Method::DEFAULT },
        Method { history: false, ..Method::DEFAULT },
        Method { ordering: false, ..Method::DEFAULT },
        Method { scheme: Scheme::Ybw, threads: 2, ..Method::DEFAULT },
        Method { algorithm: Algorithm::Mtdf, ..simulated(Scheme::Ybw, 3) },
        simulated(Scheme::Ybw, 6),
        simulated(Scheme::Root, 3),
        simulated(Scheme::Abdada, 3),
    ];
    let minimax = Method { algorithm: Algorithm::Minimax, ..Method::DEFAULT };
    // A second limit makes the search deepen one turn at a time.
    let stepwise = Limits { nodes: Some(1 << 40), ..Limits::depth(depth) };
    for seed in 0..12 {
        let position = Seeded::new(seed, most_turns);
        let expected = search(minimax, position, Limits::depth(depth)).0;
        for method in methods {
            let limits = if seed < 6 { Limits::depth(depth) } else { stepwise };
            let found = search(method, position, limits).0;
            assert_eq!(
                (found.branch, found.score.value),
                (expected.branch, expected.score.value),
                "seed {seed}, {method:?}"
            );
        }
    }
}

#[test]
fn every_exact_search_of_a_narrow_game_equals_minimax() {
    assert_exact(5, 9);
}

#[test]
fn every_exact_search_of_a_wide_game_equals_minimax() {
    assert_exact(22, 4);
}

#[test]
fn a_search_with_no_depth_limit_ends_once_it_has_proved_a_win() {
    let mut wins = 0;
    for seed in (0..60).step_by(2) {
        let position = Seeded::new(seed, 5);
        let value = search(Method::DEFAULT, position, Limits::depth(8)).0.score.value;
        if value.abs() > DECISIVE {
            let limits = Limits { nodes: Some(1_000_000), ..Limits::default() };
            let found = search(Method::DEFAULT, position, limits).0;
            assert_eq!(found.score.value, value, "seed {seed}");
            assert!(!found.score.is_estimate && found.depth <= 10, "seed {seed}: {found:?}");
            wins += 1;
        }
    }
    assert!(wins >= 5, "{wins}");
}

#[test]
fn simulated_cores_are_charged_the_stated_time_and_repeat_exactly() {
    let cost = |method| search(method, Seeded::new(1, 5), Limits::depth(12)).1;
    let serial = cost(simulated(Scheme::Serial, 1));
    let serial_time = serial.simulated.unwrap().elapsed;
    assert_eq!(serial_time, Duration::from_micros(3 * serial.nodes));

    let [first, second] = [(); 2].map(|()| cost(simulated(Scheme::Ybw, 4)));
    assert_eq!((first.nodes, first.simulated), (second.nodes, second.simulated));
    assert!(2 * first.simulated.unwrap().elapsed < serial_time, "{first:?} {serial:?}");
}
