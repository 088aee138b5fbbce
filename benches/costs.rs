//! Measures what simulated cores are charged, in nanoseconds. It needs two idle cores.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod support;

use std::hint::{black_box, spin_loop};
use std::sync::Mutex;
use std::sync::atomic::{
    AtomicU32,
    Ordering::{Acquire, Release},
};
use std::thread;
use std::time::{Duration, Instant};

use plybench::internals::*;
use plybench::{Connect6, Linja};
use support::{HASH_MB, Timed};

/// The median of 21 measurements.
fn median(mut measure: impl FnMut() -> f64) -> f64 {
    let mut times: Vec<f64> = (0..21).map(|_| measure()).collect();
    times.sort_by(f64::total_cmp);
    times[10]
}

/// The time of one call, out of `calls` in a row.
fn time_of(calls: u32, mut work: impl FnMut()) -> f64 {
    median(|| {
        let start = Instant::now();
        (0..calls).for_each(|_| work());
        start.elapsed().as_nanos() as f64 / f64::from(calls)
    })
}

/// The time of one turn, when two threads take turns at `work`.
fn in_turns(work: impl Fn(u32) + Sync) -> f64 {
    const TURNS: u32 = 4_000;
    median(|| {
        let next = AtomicU32::new(0);
        let take_turns = |first: u32| {
            let mut start = Instant::now();
            for turn in (first..TURNS).step_by(2) {
                while next.load(Acquire) != turn {
                    spin_loop();
                }
                if turn == TURNS / 2 {
                    start = Instant::now();
                }
                work(turn);
                next.store(turn + 1, Release);
            }
            start.elapsed().as_nanos() as f64 / f64::from(TURNS / 2)
        };
        thread::scope(|scope| {
            scope.spawn(|| take_turns(1));
            take_turns(0)
        })
    })
}

fn search<T: Tree>(tree: &T, scheme: Scheme, simulate: bool, depth: u8) -> (SearchCost, f64) {
    let method = Method { scheme, hash_mb: HASH_MB, simulate, ..Method::DEFAULT };
    let mut searcher = Searcher::new(method, Stop::default()).expect("memory");
    let task = Task { limits: Limits::depth(depth), root: Root::Plain, seed: 0 };
    let start = Instant::now();
    let (_, cost) = searcher.search(tree, task).expect("nothing stops it");
    (cost, start.elapsed().as_nanos() as f64)
}

/// A root with many branches that cost nothing.
#[derive(Clone)]
struct Flat;

impl Flat {
    const BRANCHES: u32 = 20_000;
}

impl Tree for Flat {
    type Undo = ();
    const SPLIT_DEPTH: u8 = 2;

    fn key(&self) -> u64 {
        0
    }
    fn key_after(&self, _: Branch) -> u64 {
        0
    }
    fn terminal_value(&self) -> Option<Value> {
        None
    }
    fn evaluate(&self) -> Value {
        0
    }
    fn candidates(&self, list: &mut Vec<Candidate>) {
        list.extend((0..Self::BRANCHES).map(|branch| Candidate::new(branch, 0)));
    }
    fn root_bonus(&mut self, _: Branch) -> Value {
        0
    }
    fn play(&mut self, _: Branch) {}
    fn undo(&mut self, _: Branch, (): ()) {}
    fn history_key(&self, _: Branch) -> u64 {
        0
    }
}

/// Fits a time for every node and one for inner nodes, by least squares of the relative error.
fn game<G: Timed>(transfer: f64) {
    let (trees, charged) = (G::trees(), G::Tree::WORK_TIMES);
    let mut samples = Vec::new();
    for (tree, depth) in trees.iter().flat_map(|it| [2, 3].map(|less| (it, G::DEPTH - less))) {
        let (cost, _) = search(tree, Scheme::Serial, true, depth);
        let simulated = cost.simulated.unwrap_or_default().elapsed.as_nanos() as u64;
        let inner = (simulated - cost.nodes * charged.node) / charged.inner_node;
        let time = search(tree, Scheme::Serial, false, depth).1;
        samples.push((cost.nodes as f64 / time, inner as f64 / time));
    }
    let sum = |term: fn(f64, f64) -> f64| samples.iter().map(|&(x, y)| term(x, y)).sum::<f64>();
    let [xx, xy, yy] = [sum(|x, _| x * x), sum(|x, y| x * y), sum(|_, y| y * y)];
    let ([x, y], determinant) = ([sum(|x, _| x), sum(|_, y| y)], xx * yy - xy * xy);
    let (node, inner) = ((x * yy - y * xy) / determinant, (y * xx - x * xy) / determinant);

    let mut deep = trees[0].clone();
    for _ in 0..G::DEPTH / 2 {
        deep.play(deep.best_first()[0].branch());
    }
    let shared = Mutex::new(deep);
    let copy = in_turns(|_| {
        let mut tree = shared.lock().expect("no panic");
        *tree = black_box(tree.clone());
    });
    println!("{}: node {node:.1}, inner node {inner:.0}, copy {:.0}", G::TITLE, copy - transfer);
}

fn main() {
    let transfer = in_turns(|_| {});
    println!("transfer {transfer:.0}");

    let clock = time_of(1000, || _ = black_box(Instant::now()));
    let [serial, shared] =
        [Scheme::Serial, Scheme::Root].map(|it| median(|| search(&Flat, it, false, 1).1));
    println!("job {:.0}", (shared - serial) / f64::from(Flat::BRANCHES) + clock);

    let history = Mutex::new([0_i16; 4096]);
    let merge = in_turns(|turn| {
        let mut common = history.lock().expect("no panic");
        (0..64).for_each(|change| common[((turn + change) * 2477 % 4096) as usize] ^= 1);
        black_box(*common);
    });
    println!("merge {:.0}", merge - transfer);

    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread");
    let wake = median(|| {
        thread::sleep(Duration::from_millis(5));
        let (start, nanos) = (Instant::now(), AtomicU32::new(0));
        pool.in_place_scope(|scope| {
            scope.spawn(|_| nanos.store(start.elapsed().as_nanos() as u32, Release));
            while nanos.load(Acquire) == 0 {
                spin_loop();
            }
        });
        nanos.into_inner().into()
    });
    println!("wake {wake:.0}");

    println!("spin {:.0}", time_of(1000, spin_loop) + clock);
    println!("yield {:.0}", time_of(1000, thread::yield_now) + clock);
    println!("sleep {:.0}", time_of(10, || thread::sleep(Duration::from_micros(100))));
    game::<Linja>(transfer);
    game::<Connect6>(transfer);
}
