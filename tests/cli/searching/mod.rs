//! The games and the search, through `perft`, `analyse`, `bench` and `book`.

mod analyse;
mod books;
mod expert;
mod library;
mod rules;
mod styles;
mod suites;

use crate::support::{Row, output, plybench, rows};

/// The rows of `analyse` for one position.
fn analyse(game: &str, position: &str, player: &str, more: &[&str]) -> Vec<Row> {
    let arguments = ["analyse", game, "--position", position, "--player", player, "--csv"];
    rows(&output(plybench(&arguments).args(more)))
}

#[test]
fn the_search_changes_only_on_purpose() {
    let printed = output(&mut plybench(&["bench"]));
    assert!(printed.contains("Signature: 21344748\n"), "{printed}");
}
