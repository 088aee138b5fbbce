//! The positions and searches that the benchmarks share.

use plybench::internals::{
    Connect6Tree, Limits, LinjaTree, Method, Root, Scheme, Searcher, Stop, Style, Task, Tree,
    TreeKeys, Value, neutral_style,
};
use plybench::{Connect6, Game, Linja};

/// The size of every transposition table, in MiB.
pub const HASH_MB: usize = 16;

/// A game with positions to time.
pub trait Timed: Game {
    /// The game's own tree.
    type Tree: Tree;
    /// The depth at which a serial search of each position takes 0.2 s or more.
    const DEPTH: u8;
    /// The positions that the search is tuned on, as the text of their file.
    const POSITIONS: &'static str;

    /// The position `text`, as a player with `style` and no other key searches it.
    fn tree(text: &str, style: &Style) -> Self::Tree;

    /// The positions, as the `neutral` player searches them.
    fn trees() -> Vec<Self::Tree> {
        let neutral = neutral_style::<Self>();
        positions(Self::POSITIONS).map(|text| Self::tree(text, &neutral)).collect()
    }
}

/// The lines of a positions `file` that are not comments.
pub fn positions(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.starts_with('#'))
}

impl Timed for Linja {
    type Tree = LinjaTree;
    const DEPTH: u8 = 9;
    const POSITIONS: &'static str = include_str!("../../configs/positions/linja.txt");

    fn tree(text: &str, style: &Style) -> LinjaTree {
        Self::parse_position(text).expect("a legal position").own_tree(style)
    }
}

impl Timed for Connect6 {
    type Tree = Connect6Tree;
    const DEPTH: u8 = 8;
    const POSITIONS: &'static str = include_str!("../../configs/positions/connect6.txt");

    fn tree(text: &str, style: &Style) -> Connect6Tree {
        let mut position = Self::start();
        for turn in text.split_whitespace() {
            position.play(position.parse_turn(turn).expect("a legal turn"));
        }
        position.own_tree(style, TreeKeys { width: 16, selective: false, exhaustive: None })
    }
}

/// A `pvs` searcher with an empty table.
pub fn searcher(scheme: Scheme, threads: usize) -> Searcher {
    let method = Method { scheme, threads, hash_mb: HASH_MB, ..Method::DEFAULT };
    Searcher::new(method, Stop::default()).expect("memory and threads")
}

/// The value of `tree` at `depth`.
pub fn value<T: Tree>(searcher: &mut Searcher, tree: &T, depth: u8) -> Value {
    let task = Task { limits: Limits::depth(depth), root: Root::Plain, seed: 0 };
    searcher.search(tree, task).expect("nothing stops it").0.score.value
}
