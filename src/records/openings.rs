//! Files of positions, one a line.

use std::path::Path;

use super::read_text;
use crate::error::{Error, Result};
use crate::games::Game;

/// Gives `each` position of the file in turn, none of them a finished game.
pub fn read_positions<G: Game>(path: &Path, mut each: impl FnMut(G)) -> Result<()> {
    visit_positions(path, |position: G| {
        if position.is_over() {
            return Err("the game is already over in this position".into());
        }
        each(position);
        Ok(())
    })
}

/// Gives `each` position of the file in turn, until it says what is wrong with one.
///
/// Blank lines are skipped, and `#` starts a comment. A file with no position is an error.
pub fn visit_positions<G: Game>(
    path: &Path,
    mut each: impl FnMut(G) -> std::result::Result<(), String>,
) -> Result<()> {
    let mut any = false;
    for (index, line) in read_text(path)?.lines().enumerate() {
        let text = unquoted(line.split('#').next().unwrap_or_default());
        if text.is_empty() {
            continue;
        }
        let refuse = |cause| Error::Input(format!("{}:{}: {cause}", path.display(), index + 1));
        let position = G::parse(text)
            .map_err(|cause| refuse(format!("illegal {} position: {cause}", G::TITLE)))?;
        any = true;
        each(position).map_err(refuse)?;
    }
    if any { Ok(()) } else { Err(Error::Input(format!("{} holds no position", path.display()))) }
}

/// A line without the quotes and empty cells that a spreadsheet puts around one column.
fn unquoted(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | ',' | ';' | '\u{feff}'))
}
