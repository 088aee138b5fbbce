//! The positions and searches that the benchmarks share.

use plybench::internals::{
    Algorithm, Connect6, Limits, Linja, Method, Playable, Root, Scheme, Searcher, Stop, Style,
    Task, Tree, TreeKeys, Value,
};

/// The size of every transposition table, in MiB.
pub const HASH_MB: usize = 16;

/// A game with positions to time.
pub trait Timed: Playable {
    /// The depth at which a serial search of each position takes 0.2 s or more.
    const DEPTH: u8;
    /// The text of its positions file.
    const POSITIONS: &'static str;

    /// The positions, as the `neutral` player searches them.
    fn trees() -> Vec<Self::Tree> {
        let keys =
            TreeKeys { style: Style::Neutral, width: 16, selective: false, exhaustive: None };
        let lines = Self::POSITIONS.lines().filter(|line| !line.starts_with('#'));
        lines.map(|line| Self::parse(line).expect("a legal position").tree(keys)).collect()
    }
}

impl Timed for Linja {
    const DEPTH: u8 = 9;
    const POSITIONS: &'static str = include_str!("../../configs/positions/linja.txt");
}

impl Timed for Connect6 {
    const DEPTH: u8 = 8;
    const POSITIONS: &'static str = include_str!("../../configs/positions/connect6.txt");
}

/// A `pvs` searcher with an empty table.
pub fn searcher(scheme: Scheme, threads: usize) -> Searcher {
    let method =
        Method { algorithm: Algorithm::Pvs, scheme, threads, hash_mb: HASH_MB, selective: false };
    Searcher::new(method, Stop::default()).expect("memory and threads")
}

/// The value of `tree` at `depth`.
pub fn value<T: Tree>(searcher: &mut Searcher, tree: &T, depth: u8) -> Value {
    let task = Task { limits: Limits::depth(depth), root: Root::Plain, seed: 0 };
    searcher.search(tree, task).expect("nothing stops it").0.score.value
}
