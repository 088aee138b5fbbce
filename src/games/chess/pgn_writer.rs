//! A played game as PGN, in the standard's export format.

use cozy_chess::Color;
use cozy_chess::util::display_san_move;

use super::notation::read_move;
use super::position::Chess;
use crate::engine::ugi::mate_in;
use crate::error::excerpt;
use crate::game::{Game, TextPosition};
use crate::player::Termination;
use crate::results::{GameResult, GameRow, TurnRow};

/// The standard keeps lines under 80 characters.
const LINE_WIDTH: usize = 79;

/// The game with a blank line after it, or what is wrong with its row. `turns` are in order, and
/// `date` starts as `2026-01-31` does.
pub fn write_pgn(row: &GameRow, turns: &[TurnRow], date: Option<&str>) -> Result<String, String> {
    let opening = TextPosition::parse(&row.opening);
    let mut position = opening.fen.as_deref().map_or(Ok(Chess::start()), Chess::parse_position)?;
    let fen =
        position.position_text().filter(|fen| Chess::start().position_text().as_ref() != Some(fen));

    let book = opening.turns.iter().map(|turn| (turn.as_str(), "book".to_owned()));
    let played = (1..).zip(row.record.split_whitespace()).map(|(number, turn)| {
        let found = turns.binary_search_by_key(&number, |turn| turn.number);
        (turn, found.map(|index| figures(&turns[index])).unwrap_or_default())
    });
    let mut words = Vec::new();
    let mut plies = 0;
    for (turn, comment) in book.chain(played) {
        let board = &mut position.0;
        plies += 1;
        let chosen = read_move(board, turn)
            .ok_or_else(|| format!("turn {plies} (`{}`) is not legal", excerpt(turn)))?;
        let dots = if board.side_to_move() == Color::White { "." } else { "..." };
        words.push(format!(
            "{}{dots} {}",
            board.fullmove_number(),
            display_san_move(board, chosen)
        ));
        if !comment.is_empty() {
            words.push(format!("{{{comment}}}"));
        }
        board.play_unchecked(chosen);
    }
    let result = match row.result {
        GameResult::First => "1-0",
        GameResult::Second => "0-1",
        GameResult::Draw if row.counts() => "1/2-1/2",
        GameResult::Draw | GameResult::None => "*",
    };
    words.push(format!("{{{}}}", ending(row, &position).replace('{', "(").replace('}', ")")));
    words.push(result.into());

    let date = date.and_then(|date| date.get(..10)).unwrap_or("????-??-??");
    let mut tags = vec![
        ("Event", "plybench".into()),
        ("Site", "?".into()),
        ("Date", date.replace('-', ".")),
        ("Round", row.iteration.to_string()),
        ("White", row.first.clone()),
        ("Black", row.second.clone()),
        ("Result", result.into()),
    ];
    if let Some(fen) = fen {
        tags.extend([("SetUp", "1".into()), ("FEN", fen)]);
    }
    tags.extend([
        ("GameId", row.game_id.to_string()),
        ("PlyCount", plies.to_string()),
        ("Termination", termination(row).into()),
    ]);
    let tags: String = tags.iter().map(|(name, value)| tag(name, value)).collect();
    Ok(format!("{tags}\n{}\n\n", wrapped(&words)))
}

fn tag(name: &str, value: &str) -> String {
    let value = value.replace(char::is_control, " ").replace('\\', r"\\").replace('"', "\\\"");
    format!("[{name} \"{value}\"]\n")
}

/// The mover's value, depth and time as other runners write them: `+0.31/12 0.052s`.
fn figures(turn: &TurnRow) -> String {
    let value = turn.value.map(|value| match mate_in(value) {
        // Other runners count a mate in plies here.
        Some(moves @ 1..) => format!("+M{}", 2 * moves - 1),
        Some(moves) => format!("-M{}", -2 * moves),
        // Adding zero takes the sign off a negative zero.
        None => format!("{:+.2}", value + 0.0),
    });
    let search = match (value, turn.depth) {
        (Some(value), Some(depth)) => Some(format!("{value}/{depth}")),
        (value, _) => value,
    };
    let time = turn.wall_ms.map(|millis| format!("{:.3}s", millis / 1000.0));
    search.into_iter().chain(time).collect::<Vec<_>>().join(" ")
}

/// The value of the `Termination` tag, among those that the standard lists.
fn termination(row: &GameRow) -> &'static str {
    match row.termination {
        _ if !row.counts() => "unterminated",
        Termination::Normal | Termination::Resigned => "normal",
        Termination::Time => "time forfeit",
        Termination::Illegal => "rules infraction",
        Termination::Crash | Termination::Stalled | Termination::Abandoned => "abandoned",
        Termination::Adjudicated | Termination::Disputed => "adjudication",
    }
}

/// How the game ended in its `last` position, in words.
fn ending(row: &GameRow, last: &Chess) -> String {
    let verdict = match row.result {
        GameResult::First => "White wins",
        GameResult::Second => "Black wins",
        GameResult::Draw if row.counts() => "Draw",
        GameResult::Draw | GameResult::None => "No result",
    };
    if row.termination == Termination::Normal {
        let rule = last.ending().map_or("threefold repetition", |(_, rule)| rule);
        return format!("{verdict} by {rule}");
    }
    // The reason for a loss is a sentence without its subject.
    let loser = match row.result {
        GameResult::First => "Black ",
        GameResult::Second => "White ",
        GameResult::Draw | GameResult::None => "",
    };
    format!("{verdict}: {loser}{}", row.reason.replace(char::is_control, " "))
}

/// A comment is never split, so that no line of it can pass for a tag.
fn wrapped(words: &[String]) -> String {
    let mut text = String::new();
    let mut line_start = 0;
    for word in words {
        if text.len() - line_start + 1 + word.len() > LINE_WIDTH && !text.is_empty() {
            text.push('\n');
            line_start = text.len();
        } else if !text.is_empty() {
            text.push(' ');
        }
        text.push_str(word);
    }
    text
}
