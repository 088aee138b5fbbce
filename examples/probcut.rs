//! ProbCut for Linja: a search idea that is added from outside the crate.
//!
//! A shallow search predicts a deep one well. So if it ends far outside the window, the deep one
//! very likely would too, and is left out. The idea is Michael Buro's.
//!
//! ```sh
//! cargo run --release --example probcut -- analyse linja --player search=probcut,depth=9
//! ```
//!
//! `docs/guides/idea.md` sweeps its margin, and measures its strength and its scaling.

use std::process::ExitCode;

use plybench::{App, Idea, Linja, Param, SearchNode};

/// How far outside the window the shallow search must end, in hundredths of a point.
const MARGIN: Param = Param::integer("margin", 100, 0..=10_000);

/// How much shallower the search is. It is even, since values swing between odd and even depths.
const REDUCTION: u8 = 4;

/// The node's value, if a shallow search shows that it very likely lies outside the window.
fn probcut(node: &SearchNode<Linja>, margin: i32) -> Option<i32> {
    // A wider window lies on the principal line, whose values must be right.
    if node.beta() - node.alpha() > 1 {
        return None;
    }
    let depth = node.depth() - REDUCTION;
    let high = node.beta() + margin;
    if node.search(depth, high - 1, high)? >= high {
        return Some(node.beta());
    }
    let low = node.alpha() - margin;
    if node.search(depth, low, low + 1)? <= low {
        return Some(node.alpha());
    }
    None
}

/// Adds the search `probcut` to `app`.
pub fn with_probcut(app: App) -> App {
    app.search("probcut", &[MARGIN], |params| {
        let margin = params.integer("margin");
        Ok(Idea::new().prune(REDUCTION.., move |node| probcut(node, margin)))
    })
    .version("probcut", "1")
}

fn main() -> ExitCode {
    with_probcut(App::new()).main()
}
