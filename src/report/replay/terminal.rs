//! One game as `plybench show` prints it.

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::board::{LINE_BREAK, cells};
use super::game::Replay;
use super::samples::Sample;
use crate::error::{Error, Result};
use crate::game::{Diagram, GameId, Position};
use crate::report::table::paragraph;
use crate::report::words::{count, plain, right_aligned};
use crate::results::{Folder, GameRow, Row};

/// A game's turns, and its position after `turn` of them or else at the end.
pub fn show(folder: &Path, game_id: u64, turn: Option<usize>) -> Result<String> {
    let sample = find(&Folder::open(folder)?, game_id)?;
    let replay = Replay::of(&sample).map_err(|cause| {
        let path = folder.join(GameRow::FILE);
        Error::Input(format!("{}: game {game_id} cannot be replayed: {cause}", path.display()))
    })?;
    let turn = turn.unwrap_or(replay.length());
    if turn > replay.length() {
        let turns = count(replay.length(), "turn");
        return Err(Error::Input(format!("--turn is {turn}, but game {game_id} has {turns}")));
    }
    let when = if turn == 0 { "At the opening".into() } else { format!("After turn {turn}") };
    let position = match (replay.positions.get(turn), replay.text_board(turn)) {
        (Some(position), _) => describe(&**position, &when, sample.game.game),
        (None, Some(board)) => format!("{when}\n{board}\n"),
        (None, None) => paragraph("", &replay.missing_rules().unwrap_or_default()),
    };
    Ok(format!(
        "{}\n{}Opening: {}\n\n{}\n{position}",
        replay.heading(),
        paragraph("", &replay.ending()) + &paragraph("", &replay.course().unwrap_or_default()),
        replay.opening(),
        replay.turns().text(),
    ))
}

fn find(folder: &Folder, game_id: u64) -> Result<Sample> {
    let mut ids: Option<[u64; 2]> = None;
    for row in folder.games()? {
        let row = row?;
        if row.game_id == game_id {
            return with_turns(folder, Sample::new(row));
        }
        let [least, most] = ids.unwrap_or([row.game_id; 2]);
        ids = Some([least.min(row.game_id), most.max(row.game_id)]);
    }
    let has = match ids {
        Some([least, most]) => format!("its `game_id`s run from {least} to {most}"),
        None => "it has no games".into(),
    };
    Err(Error::Input(format!("{} has no game {game_id}; {has}", folder.path.display())))
}

fn with_turns(folder: &Folder, mut sample: Sample) -> Result<Sample> {
    let mut rows = folder.turns()?;
    let mut missing = sample.length();
    while missing > 0 {
        let Some(row) = rows.next().transpose()? else { break };
        if row.game_id == sample.game.game_id {
            sample.add_turn(&row);
            missing -= 1;
        }
    }
    Ok(sample)
}

fn describe(position: &dyn Position, when: &str, game: GameId) -> String {
    let text = plain(&position.text());
    let Some(diagram) = position.diagram() else { return format!("{when}\nPosition: {text}\n") };
    let [first, second] = game.colours().map(plain);
    let marks = match diagram.marks[..] {
        [] => "",
        _ => "; X, O or * is a point that the game marks",
    };
    format!("{when} (x is {first}, o is {second}{marks})\n{}Position: {text}\n", board(&diagram))
}

fn board(diagram: &Diagram) -> String {
    let cells = cells(diagram);
    let mut lines = cells.split(|cell| cell == LINE_BREAK);
    let top = lines.next().filter(|labels| !labels.is_empty()).map(|labels| ("", labels));
    let rows = lines.filter_map(<[String]>::split_first).map(|(label, row)| (label.as_str(), row));
    let lines: Vec<(&str, &[String])> = top.into_iter().chain(rows).collect();
    let label_width = lines.iter().map(|(label, _)| label.width()).max().unwrap_or(0);
    let widths = lines.iter().flat_map(|(_, cells)| cells.iter().map(|cell| cell.width()));
    let cell_width = 1 + widths.max().unwrap_or(0);
    let line = |(label, cells): (&str, &[String])| {
        let cells: String = cells.iter().map(|cell| right_aligned(cell, cell_width)).collect();
        format!("  {} {cells}", right_aligned(label, label_width)).trim_end().to_owned() + "\n"
    };
    lines.into_iter().map(line).collect()
}
