//! What the properties of an SGF record mean in Connect6.

use std::iter;

use super::record::{
    Ending, EndingKind, ParsedGame, RecordedGame, SIZE, colour, excerpt, name, point,
};
use crate::game::Side;
use crate::games::sgf::{Property, escaped, main_lines, unescaped};

/// What follows the `+` of a result, for each kind of ending that has a letter.
const ENDING_LETTERS: [(char, EndingKind); 3] =
    [('R', EndingKind::Stated), ('T', EndingKind::Time), ('F', EndingKind::Forfeit)];

/// `text` from its first stone on, if it has one.
pub fn find_stone(text: &str) -> Option<&str> {
    let starts_move = |rest: &&str| {
        let node = rest[1..].trim_start();
        ["B[", "W[", "b[", "w[", "Black[", "White["].iter().any(|name| node.starts_with(name))
    };
    text.match_indices(';').map(|(at, _)| &text[at..]).find(starts_move)
}

/// Gives `each` the game that `text` starts with, and returns the length of what it has read.
///
/// What it reads includes further games if the first is cut short.
pub fn read(text: &str, mut each: impl FnMut(Result<ParsedGame, String>)) -> usize {
    main_lines(text, |line| each(line.and_then(parse)))
}

fn parse(line: &[Property<'_>]) -> Result<ParsedGame, String> {
    let mut parsed = ParsedGame::default();
    let mut passer = None;
    let mut is_little_golem = false;
    let mut has_result = false;
    for Property { name, value } in line {
        let value = unescaped(value);
        match (&name[..], value.trim()) {
            ("B", value) => play(&mut parsed, Side::First, value, &mut passer)?,
            ("W", value) => play(&mut parsed, Side::Second, value, &mut passer)?,
            ("SO" | "PC", place) => {
                is_little_golem |= place.to_lowercase().replace(' ', "").contains("littlegolem");
            }
            ("RE", result) => {
                has_result |= !matches!(result, "" | "?");
                parsed.ending = ending(result).or(parsed.ending);
            }
            (name, value) => set(&mut parsed, name, value)?,
        }
    }
    parsed.infers_ending = is_little_golem && !has_result;
    Ok(parsed)
}

/// Plays a move's `value`. `passer` is the side that has passed since the last stone.
fn play(
    parsed: &mut ParsedGame,
    side: Side,
    value: &str,
    passer: &mut Option<Side>,
) -> Result<(), String> {
    if value.eq_ignore_ascii_case("resign") {
        parsed.ending.get_or_insert(Ending::stated(Some(side.other())));
        return Ok(());
    }
    let is_pass =
        |text: &str| ["", "tt", "pass"].iter().any(|pass| text.eq_ignore_ascii_case(pass));
    if is_pass(value) {
        *passer = Some(side);
        return Ok(());
    }
    for stone in stones(value).filter(|stone| !is_pass(stone)) {
        // Go editors alternate colours, so they put a pass between the two stones of a turn.
        let due = parsed.next_side();
        if passer.take() == Some(due) && side != due {
            let turn = parsed.next_turn();
            let colour = colour(due);
            return Err(format!("turn {turn}: {colour} passes, which Connect6 does not allow"));
        }
        parsed.place(side, stone, point(stone))?;
    }
    Ok(())
}

fn set(parsed: &mut ParsedGame, property: &str, value: &str) -> Result<(), String> {
    match property {
        "PB" => parsed.players[0] = name(value),
        "PW" => parsed.players[1] = name(value),
        "SZ" if value.split(':').any(|size| size.trim().parse() != Ok(SIZE)) => {
            return Err(format!(
                "its board has size {}, and Connect6's has {SIZE}",
                excerpt(value)
            ));
        }
        "AB" | "AW" | "AE" => {
            return Err(format!("it sets up stones with `{property}`, and only turns can be read"));
        }
        _ => {}
    }
    Ok(())
}

/// The points in a value such as `jj`, `ihhi` or `i8h9`.
fn stones(mut value: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let mut rest = value.char_indices().skip(2).skip_while(|(_, digit)| digit.is_ascii_digit());
        let (stone, rest) = value.split_at(rest.next().map_or(value.len(), |(at, _)| at));
        value = rest.trim_start_matches([' ', ',']);
        Some(stone).filter(|stone| !stone.is_empty())
    })
}

fn ending(result: &str) -> Option<Ending> {
    let result = result.to_ascii_uppercase();
    let (winner, how) = result.split_once('+').unwrap_or((&result, ""));
    let winner = match winner.trim() {
        "B" | "BLACK" => Some(Side::First),
        "W" | "WHITE" => Some(Side::Second),
        "0" | "DRAW" => None,
        _ => return None,
    };
    let kind = ENDING_LETTERS.iter().find(|(letter, _)| how.starts_with(*letter));
    Some(Ending { winner, kind: kind.map_or(EndingKind::Stated, |&(_, kind)| kind) })
}

/// The record of `game`. Each node has one stone, because the standard gives a move one value.
pub fn write(game: &RecordedGame) -> Vec<u8> {
    let [black, white] = game.players.each_ref().map(|name| escaped(name));
    let result = match game.ending {
        None => "?".into(),
        Some(Ending { winner: None, .. }) => "0".into(),
        Some(Ending { winner: Some(side), kind }) => {
            let mut result = String::from(["B+", "W+"][side.index()]);
            if let Some(&(letter, _)) = ENDING_LETTERS.iter().find(|&&(_, other)| other == kind) {
                result.push(letter);
            }
            result
        }
    };
    let mut text = format!("(;FF[4]GM[511]CA[UTF-8]SZ[{SIZE}]PB[{black}]PW[{white}]RE[{result}]\n");
    for (side, stones) in game.stones() {
        let colour = ["B", "W"][side.index()];
        for (column, row) in stones {
            text += &format!(";{colour}[{}{}]", char::from(b'a' + column), char::from(b'a' + row));
        }
    }
    (text + ")\n").into()
}
