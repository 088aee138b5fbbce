//! The Smart Game Format: openings from games of Go, and the records of a results folder.

use std::path::Path;

use super::session::{PASS, colour_after};
use crate::config::EngineGame;
use crate::engine::RecordReader;
use crate::error::{self, Error, excerpt};
use crate::game::{DEFAULT_OPENING_TURNS, TextPosition};
use crate::games::sgf::{Property, escaped, main_lines, next_record, read_records, starts_sgf};
use crate::player::Termination;
use crate::results::{Folder, GameResult, GameRow};

/// The protocol's columns from the left. It counts rows from the bottom, and SGF from the top.
const COLUMNS: &[u8] = b"abcdefghjklmnopqrstuvwxyz";
/// The size of a board that neither a record nor a config gives.
const USUAL_SIZE: u8 = 19;
/// What the name of a game of Hex has in it.
const HEX: &str = "hex";

/// Reads SGF.
#[derive(Debug)]
pub struct GoRecords;

impl RecordReader for GoRecords {
    fn are_in(&self, path: &Path) -> bool {
        text_of(path).is_ok_and(|text| has_records(&text))
    }

    fn read_openings(
        &self,
        path: &Path,
        commands: &[String],
        turns: Option<u32>,
    ) -> error::Result<Vec<TextPosition>> {
        let refuse = |cause| Error::Input(format!("{}: {cause}", path.display()));
        let size = board_size(commands).map_err(refuse)?;
        let text = text_of(path)?;
        let mut openings = Vec::new();
        let mut rest = &text[next_record(&text)..];
        while !rest.is_empty() {
            let mut length = 1;
            if starts_sgf(rest) {
                length = main_lines(rest, |line| {
                    openings.push(line.and_then(|line| opening(line, size, turns)));
                });
            }
            rest = &rest[length..];
            rest = &rest[next_record(rest)..];
        }
        let numbered = (1..).zip(openings).map(|(number, opening)| {
            let turns = opening.map_err(|cause| refuse(format!("game {number}: {cause}")))?;
            Ok(TextPosition { fen: None, turns })
        });
        numbered.collect()
    }
}

fn text_of(path: &Path) -> error::Result<String> {
    read_records(path, |_| Vec::new())
}

/// Whether `text` is records, and not positions, which may have anything in their comments.
fn has_records(text: &str) -> bool {
    let (before, rest) = text.split_at(next_record(text));
    starts_sgf(rest) && !before.rsplit('\n').next().is_some_and(|line| line.contains('#'))
}

/// The first `turns` moves of a record. By default they are a few if it has a result, or else all.
fn opening(line: &[Property<'_>], size: u8, turns: Option<u32>) -> Result<Vec<String>, String> {
    let value_of = |name: &str| {
        let property = line.iter().find(|property| property.name == name)?;
        Some(property.value.trim())
    };
    if let Some(game) = value_of("GM").filter(|&game| game != "1") {
        return Err(format!("it is not Go, but `GM[{}]`", excerpt(game)));
    }
    let usual = USUAL_SIZE.to_string();
    let own_size = value_of("SZ").unwrap_or(&usual);
    if own_size.split(':').any(|side| side.trim().parse() != Ok(size)) {
        return Err(format!("its board has size {}, and the game's has {size}", excerpt(own_size)));
    }
    let has_result = value_of("RE").is_some_and(|result| !matches!(result, "" | "?"));
    let wanted = turns.or(has_result.then_some(DEFAULT_OPENING_TURNS)).unwrap_or(u32::MAX);
    let mut moves = Vec::new();
    for Property { name, value } in line {
        if moves.len() == wanted as usize {
            break;
        }
        let number = moves.len() + 1;
        match &name[..] {
            "AB" | "AW" | "AE" => {
                return Err(format!("it sets up stones with `{name}`, and only moves can be read"));
            }
            "B" | "W" if !name.eq_ignore_ascii_case(colour_after(moves.len())) => {
                return Err(format!("move {number}: it is not the turn of `{name}`"));
            }
            "B" | "W" => moves.push(vertex_of(value.trim(), size).ok_or_else(|| {
                format!("move {number}: `{}` is not a point of the board", excerpt(value))
            })?),
            _ => {}
        }
    }
    Ok(moves)
}

/// The protocol's word for an SGF move.
fn vertex_of(point: &str, size: u8) -> Option<String> {
    let along = |letter: u8| letter.checked_sub(b'a').filter(|&index| index < size);
    match *point.to_ascii_lowercase().as_bytes() {
        [] | [b'p', b'a', b's', b's'] => Some(PASS.into()),
        [b't', b't'] if size <= USUAL_SIZE => Some(PASS.into()),
        [column, row] => {
            let column = char::from(COLUMNS[usize::from(along(column)?)]);
            Some(format!("{column}{}", size - along(row)?))
        }
        _ => None,
    }
}

/// The SGF move for a word of the protocol.
fn point_of(vertex: &str, size: u8) -> Option<String> {
    if vertex == PASS {
        return Some(String::new());
    }
    let (column, row) = vertex.split_at_checked(1)?;
    let column = (0..size).find(|&index| [COLUMNS[usize::from(index)]] == column.as_bytes())?;
    let row: u8 = row.parse().ok().filter(|row| (1..=size).contains(row))?;
    Some([column, size - row].map(|along| char::from(b'a' + along)).iter().collect())
}

/// The last value that `commands` give to `name`, as in `komi 7` or `--komi=7`.
fn setting<'a>(commands: &'a [String], name: &str) -> Option<&'a str> {
    let words = commands.iter().flat_map(|command| command.split([' ', '\t', '=']));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    Some(words.windows(2).rfind(|pair| pair[0].trim_start_matches('-') == name)?[1])
}

fn board_size(commands: &[String]) -> Result<u8, String> {
    let Some(text) = setting(commands, "boardsize") else { return Ok(USUAL_SIZE) };
    let size = text.parse().ok().filter(|&size| (1..=COLUMNS.len()).contains(&usize::from(size)));
    size.ok_or_else(|| format!("`{}` is not the size of a Go board", excerpt(text)))
}

/// Writes the games of one results folder that were played over GTP.
pub struct GtpWriter<'a>(Vec<GtpGame<'a>>);

struct GtpGame<'a> {
    name: &'a str,
    /// The referee's command and the game's `setup`.
    commands: Vec<String>,
    /// The board's size, unless the game is seen not to be Go.
    go_size: Option<u8>,
}

impl<'a> GtpWriter<'a> {
    /// Reads the rows of `folder` once for each such game.
    pub fn of(folder: &'a Folder) -> error::Result<Self> {
        let declared = folder.manifest.plan.engine_games.iter();
        let over_gtp = declared.filter(|game| game.protocol().keeps_board);
        over_gtp.map(|game| GtpGame::of(game, folder)).collect::<error::Result<_>>().map(Self)
    }

    /// The contents of an SGF file that holds `row`, if its game was played over GTP.
    pub fn record_of(&self, row: &GameRow) -> Option<Vec<u8>> {
        let game = self.0.iter().find(|game| game.name == row.game.name())?;
        Some(game.write(row).into())
    }
}

impl<'a> GtpGame<'a> {
    /// The protocol does not name its game, so it is taken for Go unless a row shows otherwise.
    fn of(declared: &'a EngineGame, folder: &Folder) -> error::Result<Self> {
        let name = declared.name.as_str();
        let commands = [declared.referee.as_deref().unwrap_or_default(), &declared.setup].concat();
        let mut go_size = board_size(&commands).ok().filter(|_| !name.contains(HEX));
        for row in folder.games()? {
            let row = row?;
            if row.game.name() == name {
                go_size = go_size.filter(|&size| may_be_go(&row, size));
            }
        }
        Ok(Self { name, commands, go_size })
    }

    /// Only Go's moves are converted. Others stay as the protocol has them, as SGF asks for Hex.
    fn write(&self, row: &GameRow) -> String {
        // The standard gives 0 to no game, and takes a record with no number for Go.
        let (number, size) = match self.go_size {
            Some(size) => (1, Some(size.to_string())),
            None if self.name.contains(HEX) => {
                (11, setting(&self.commands, "boardsize").map(escaped))
            }
            None => (0, setting(&self.commands, "boardsize").map(escaped)),
        };
        let mut text = format!("(;FF[4]GM[{number}]CA[UTF-8]");
        if let Some(size) = size {
            text += &format!("SZ[{size}]");
        }
        if let Some(komi) =
            setting(&self.commands, "komi").and_then(|komi| komi.parse::<f64>().ok())
        {
            text += &format!("KM[{komi}]");
        }
        let [black, white, result] =
            [&row.first, &row.second, &result_of(row)].map(|text| escaped(text));
        text += &format!("PB[{black}]PW[{white}]RE[{result}]\n");
        for (index, vertex) in moves_of(row).iter().enumerate() {
            let point = self.go_size.and_then(|size| point_of(vertex, size));
            let value = point.unwrap_or_else(|| escaped(vertex));
            text += &format!(";{}[{value}]", colour_after(index).to_uppercase());
        }
        text + ")\n"
    }
}

/// Whether every move of `row` lies on a Go board, and its rules ended it only after two passes.
fn may_be_go(row: &GameRow, size: u8) -> bool {
    let moves = moves_of(row);
    let ends_in_passes = moves.ends_with(&[PASS.into(), PASS.into()]);
    (ends_in_passes || row.termination != Termination::Normal)
        && moves.iter().all(|vertex| point_of(vertex, size).is_some())
}

/// The moves from the empty board.
fn moves_of(row: &GameRow) -> Vec<String> {
    let mut moves = TextPosition::parse(&row.opening).turns;
    moves.extend(row.record.split_whitespace().map(String::from));
    moves
}

fn result_of(row: &GameRow) -> String {
    let winner = match row.result {
        GameResult::First => "B+",
        GameResult::Second => "W+",
        GameResult::Draw if row.counts() => return "0".into(),
        GameResult::Draw | GameResult::None => return "Void".into(),
    };
    let is_margin = |margin: &&str| margin.parse::<f64>().is_ok();
    let how = match row.termination {
        Termination::Normal => {
            row.reason.strip_prefix(winner).filter(is_margin).unwrap_or_default()
        }
        Termination::Resigned => "R",
        Termination::Time => "T",
        Termination::Illegal | Termination::Crash | Termination::Stalled => "F",
        Termination::Abandoned | Termination::Adjudicated | Termination::Disputed => "",
    };
    format!("{winner}{how}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_skip_i_and_rows_count_from_the_bottom() {
        for (vertex, point, size) in
            [("a1", "as", 19), ("j9", "ia", 9), ("t19", "sa", 19), ("u2", "tt", 21), (PASS, "", 9)]
        {
            assert_eq!(point_of(vertex, size).as_deref(), Some(point));
            assert_eq!(vertex_of(point, size).as_deref(), Some(vertex));
        }
        assert_eq!(vertex_of("tt", 19).as_deref(), Some(PASS));
        assert_eq!([vertex_of("ja", 9), vertex_of("a", 9), vertex_of("é", 9)], [None, None, None]);
        for vertex in ["i1", "k1", "a0", "a10", "é1", ""] {
            assert_eq!(point_of(vertex, 9), None, "{vertex}");
        }
    }
}
