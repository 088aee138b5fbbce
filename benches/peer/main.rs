//! plybench's `pvs` against the `minimax` crate, with the same game code, evaluation, depth and
//! table size, and games on the public trait on simulated cores. Nothing is tuned on the positions.
//!
//! `cargo bench --bench peer -- [serial | threads | charges | cores]... [GAME]...` does all of a
//! kind that is not named.

mod adapter;
#[allow(dead_code, reason = "the example's own `main`")]
#[path = "../../examples/connect_four.rs"]
mod connect_four;
mod games {
    pub mod breakthrough;
    pub mod kalah;
    pub mod othello;
}
mod simple;
#[allow(dead_code, reason = "the other benchmarks use the rest")]
#[path = "../support/mod.rs"]
mod support;

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::time::Instant;

use adapter::{Order, Rules, State};
use connect_four::ConnectFour;
use games::breakthrough::Breakthrough;
use games::kalah::Kalah;
use games::othello::Othello;
use minimax::{
    Evaluator, IterativeOptions, IterativeSearch, ParallelOptions, ParallelSearch, Strategy,
};
use plybench::internals::{
    AnyTree, Chess, DECISIVE, Limits, Method, Root, Scheme, SearchCost, Searcher, Stop, Task, Tree,
    TreeKeys, Value, neutral_style, rules_of,
};
use plybench::{Connect6, Game, Linja};
use simple::{AS_LISTED, BY_ORDER, ENDING_FIRST, Simple};
use support::{HASH_MB, Timed, positions, searcher};

const PARTS: [&str; 4] = ["serial", "threads", "charges", "cores"];
const GAMES: [&str; 7] =
    ["linja", "connect6", "connect4", "kalah", "othello", "breakthrough", "chess"];

/// A position in the forms that plybench and the crate's game `P` take.
struct Sample<P: minimax::Game> {
    tree: AnyTree,
    state: P::S,
}

/// Whether the arguments name `word`, or none of its `kind`.
fn is_wanted(word: &str, kind: &[&str]) -> bool {
    let named: Vec<_> = std::env::args().filter(|given| kind.contains(&given.as_str())).collect();
    named.is_empty() || named.iter().any(|given| given == word)
}

fn geometric_mean(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = numbers.len() as f64;
    (numbers.map(f64::ln).sum::<f64>() / count).exp()
}

fn search(searcher: &mut Searcher, tree: &AnyTree, depth: u8) -> (Value, SearchCost) {
    let task = Task { limits: Limits::depth(depth), root: Root::Plain, seed: 0 };
    let (result, cost) = tree.search(searcher, task).expect("nothing stops it");
    (result.score.value, cost)
}

/// The milliseconds that `search` takes, and its value.
fn timed(search: impl FnOnce() -> Value) -> (f64, Value) {
    let started = Instant::now();
    let value = search();
    (1e3 * started.elapsed().as_secs_f64(), value)
}

/// Prints the geometric means of both searches' times at each of `depths`. The searches take
/// turns, each with an empty table. Making the table and the threads is not timed.
fn compare<P>(
    title: &str,
    peer: &P,
    options: IterativeOptions,
    samples: &[Sample<P>],
    depths: RangeInclusive<u8>,
    threads: usize,
) where
    P: Evaluator<G = P> + minimax::Game<S: Clone + Send + Sync, M: Eq + Send + Sync>,
    P: Clone + Send + Sync + 'static,
{
    let ours = |sample: &Sample<P>, depth| {
        let mut searcher =
            searcher(if threads > 1 { Scheme::Ybw } else { Scheme::Serial }, threads);
        timed(|| search(&mut searcher, &sample.tree, depth).0)
    };
    let theirs = |Sample { state, .. }: &Sample<P>, depth| {
        if threads > 1 {
            let threads = ParallelOptions::new().with_num_threads(threads);
            let mut search = ParallelSearch::new(peer.clone(), options, threads);
            search.set_max_depth(depth);
            return timed(|| search.choose_move(state).map_or(0, |_| search.root_value().into()));
        }
        let mut search = IterativeSearch::new(peer.clone(), options);
        search.set_max_depth(depth);
        timed(|| search.choose_move(state).map_or(0, |_| search.root_value().into()))
    };
    for depth in depths {
        let measure = |sample| {
            // A core that was idle is slow for a while.
            ours(sample, depth - 1);
            (ours(sample, depth), theirs(sample, depth))
        };
        let results: Vec<_> = samples.iter().map(measure).collect();
        let our_time = geometric_mean(results.iter().map(|(ours, _)| ours.0));
        let their_time = geometric_mean(results.iter().map(|(_, theirs)| theirs.0));
        // The two have different numbers for a win.
        let differ = |ours: Value, theirs: Value| ours != theirs && ours.abs() < DECISIVE;
        let differing = results.iter().filter(|(ours, theirs)| differ(ours.1, theirs.1)).count();
        println!(
            "{title}, depth {depth}, threads {threads}: plybench {our_time:.1} ms, the crate \
             {their_time:.1} ms, ratio {:.2}; {differing} of {} values differ",
            their_time / our_time,
            samples.len()
        );
    }
}

/// The options that are the crate's fastest in every game. Countermoves and aspiration windows
/// were tried too.
fn peer_options() -> IterativeOptions {
    let options = IterativeOptions::new().with_table_byte_size(HASH_MB << 20);
    options.with_double_step_increment().with_mtdf()
}

/// Compares the searches in a game with a tree of its own. The crate is fastest in this `order`.
fn compare_built_in<G: Timed<Tree: Tree<Undo: Clone> + 'static>>(file: &str, order: Order) {
    let read = |text| {
        let tree = G::tree(text, &neutral_style::<G>());
        Sample { state: State::new(&tree, order), tree: AnyTree::new(tree) }
    };
    let samples: Vec<_> = positions(file).map(read).collect();
    let peer = Rules::<G::Tree>(PhantomData);
    for (part, threads) in [("serial", 1), ("threads", 2)] {
        if is_wanted(part, &PARTS) && is_wanted(G::NAME, &GAMES) {
            compare(G::TITLE, &peer, peer_options(), &samples, G::DEPTH..=G::DEPTH, threads);
        }
    }
}

/// The positions in `file` of a game that has only the public trait.
fn read_public<G: Game>(file: &str) -> impl Iterator<Item = (AnyTree, G)> {
    let keys = TreeKeys { width: 0, selective: false, exhaustive: None };
    positions(file).map(move |text| {
        let position = rules_of::<G>().parse(text).expect("a legal position");
        let game = position.as_game().downcast_ref::<G>().expect("the rules' own game").clone();
        (position.tree(&neutral_style::<G>(), keys), game)
    })
}

/// Compares the serial searches in a game on the public trait. The crate is fastest with this
/// `ORDER` and these `options`.
fn compare_public<G: Game<Turn: Eq>, const ORDER: u8>(
    file: &str,
    options: IterativeOptions,
    depths: RangeInclusive<u8>,
) {
    if is_wanted("serial", &PARTS) && is_wanted(G::NAME, &GAMES) {
        let samples: Vec<_> =
            read_public(file).map(|(tree, state)| Sample { tree, state }).collect();
        compare(G::TITLE, &Simple::<G, ORDER>::default(), options, &samples, depths, 1);
    }
}

/// Prints how long serial searches take, beside what a simulated core is charged for them.
fn weigh(name: &str, trees: impl Iterator<Item = AnyTree>, depth: u8) {
    if !is_wanted("charges", &PARTS) || !is_wanted(name, &GAMES) {
        return;
    }
    let method = Method { hash_mb: HASH_MB, simulate: true, ..Method::DEFAULT };
    let measure = |tree: AnyTree| {
        let mut simulated = Searcher::new(method, Stop::default()).expect("memory");
        let cost = search(&mut simulated, &tree, depth).1;
        let charged = 1e3 * cost.simulated.unwrap_or_default().elapsed.as_secs_f64();
        let mut real = searcher(Scheme::Serial, 1);
        let time = timed(|| search(&mut real, &tree, depth).0).0;
        (1e6 * time / cost.nodes as f64, time / charged)
    };
    let results: Vec<_> = trees.map(measure).collect();
    println!(
        "{name}, depth {depth}: a node takes {:.0} ns, which is {:.2} times its charge",
        geometric_mean(results.iter().map(|result| result.0)),
        geometric_mean(results.iter().map(|result| result.1))
    );
}

/// Prints the speed-up of `ybw` on 16 simulated cores over the serial search on one.
fn simulate<G: Game>(file: &str, depths: [u8; 2]) {
    weigh(G::NAME, read_public::<G>(file).map(|(tree, _)| tree), depths[0]);
    if !is_wanted("cores", &PARTS) || !is_wanted(G::NAME, &GAMES) {
        return;
    }
    let trees: Vec<_> = read_public::<G>(file).map(|(tree, _)| tree).collect();
    for depth in depths {
        let [serial, parallel] =
            [(Scheme::Serial, 1), (Scheme::Ybw, 16)].map(|(scheme, threads)| {
                let method =
                    Method { scheme, threads, hash_mb: HASH_MB, simulate: true, ..Method::DEFAULT };
                let mut searcher = Searcher::new(method, Stop::default()).expect("memory");
                let measure = |tree| {
                    searcher.reset(method).expect("memory");
                    search(&mut searcher, tree, depth)
                };
                trees.iter().map(measure).collect::<Vec<_>>()
            });
        assert!(serial.iter().zip(&parallel).all(|(serial, parallel)| serial.0 == parallel.0));
        let ratio = |figure: fn(&SearchCost) -> f64| {
            let pairs = serial.iter().zip(&parallel);
            geometric_mean(pairs.map(|(serial, parallel)| figure(&parallel.1) / figure(&serial.1)))
        };
        println!(
            "{}, depth {depth}, 16 simulated cores: speed-up {:.2}, extra nodes {:.0}%",
            G::TITLE,
            1.0 / ratio(|cost| cost.simulated.unwrap_or_default().elapsed.as_secs_f64()),
            100.0 * (ratio(|cost| cost.nodes as f64) - 1.0)
        );
    }
}

fn main() {
    let connect_four = include_str!("positions/connect4.txt");
    let othello = include_str!("positions/othello.txt");
    let breakthrough = include_str!("positions/breakthrough.txt");
    // Each range begins where the crate takes under 10 ms. The crate cannot search Kalah, in which a
    // side may move again, and its quiescence search, which chess needs, never stands pat.
    compare_public::<ConnectFour, ENDING_FIRST>(connect_four, peer_options(), 11..=19);
    compare_public::<Othello, AS_LISTED>(
        othello,
        peer_options().with_countermove_history(),
        7..=11,
    );
    compare_public::<Breakthrough, BY_ORDER>(breakthrough, peer_options(), 5..=9);

    let linja = include_str!("../../configs/positions/linja-held-out.txt");
    let connect6 = include_str!("../../configs/positions/connect6-held-out.txt");
    compare_built_in::<Linja>(linja, Order::AsGenerated);
    compare_built_in::<Connect6>(connect6, Order::MostUrgentFirst);

    // The charges are in the time of one machine. Linja's figure tells how much faster this one is.
    weigh(Linja::NAME, Linja::trees().into_iter().map(AnyTree::new), 7);
    simulate::<ConnectFour>(connect_four, [18, 22]);
    simulate::<Kalah>(include_str!("positions/kalah.txt"), [16, 20]);
    simulate::<Chess>(include_str!("positions/chess.txt"), [5, 7]);
    simulate::<Othello>(othello, [10, 12]);
    simulate::<Breakthrough>(breakthrough, [7, 9]);
}
