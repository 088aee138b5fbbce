//! The Smart Game Format. It is read by hand so that one broken game does not lose its neighbours.

use std::iter;

use super::record::{Draft, Ending, Manner, RecordedGame, SIZE, excerpt, name, point};
use crate::games::Side;

/// What follows the `+` of a result, for each manner but [`Manner::Board`].
const MANNERS: [(char, Manner); 3] =
    [('R', Manner::Conceded), ('T', Manner::Time), ('F', Manner::Forfeit)];

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Open,
    Close,
    Property(&'a str),
    /// With its escapes.
    Value(&'a str),
}

/// Whether a game tree starts at the start of `text`.
pub fn starts(text: &str) -> bool {
    text.strip_prefix('(').is_some_and(|inside| inside.trim_start().starts_with(';'))
}

/// Gives the main line of `each` game of `text` in turn.
pub fn read(text: &str, mut each: impl FnMut(Result<Draft, String>)) {
    // What follows a tree that never closes are games, and not its variations.
    let mut unclosed = Vec::new();
    for (index, token) in tokens(text).enumerate() {
        match token {
            Token::Open => unclosed.push(index),
            Token::Close => drop(unclosed.pop()),
            _ => {}
        }
    }
    let mut tokens = tokens(text).enumerate();
    while let Some((index, _)) = tokens.find(|&(_, token)| token == Token::Open) {
        if unclosed.binary_search(&index).is_ok() {
            each(Err("it is cut short: its `)` is missing".into()));
            continue;
        }
        // The main line takes the first variation at each fork, so it ends at the first `)`.
        let (mut depth, mut is_main, mut line) = (1, true, Vec::new());
        while depth > 0
            && let Some((_, token)) = tokens.next()
        {
            depth += i64::from(token == Token::Open) - i64::from(token == Token::Close);
            is_main &= token != Token::Close;
            line.extend(is_main.then_some(token));
        }
        each(draft(&line));
    }
}

fn tokens(mut text: &str) -> impl Iterator<Item = Token<'_>> {
    iter::from_fn(move || {
        loop {
            let first = text.chars().next()?;
            let (token, length) = match first {
                '(' if starts(text) => (Some(Token::Open), 1),
                ')' => (Some(Token::Close), 1),
                '[' => {
                    let mut is_escaped = false;
                    let end = text.bytes().position(|byte| {
                        let is_end = byte == b']' && !is_escaped;
                        is_escaped = byte == b'\\' && !is_escaped;
                        is_end
                    })?;
                    (Some(Token::Value(&text[1..end])), end + 1)
                }
                'A'..='Z' | 'a'..='z' => {
                    let end = text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len());
                    (Some(Token::Property(&text[..end])), end)
                }
                _ => (None, first.len_utf8()),
            };
            text = &text[length..];
            if token.is_some() {
                return token;
            }
        }
    })
}

fn draft(line: &[Token<'_>]) -> Result<Draft, String> {
    let (mut draft, mut property) = (Draft::default(), String::new());
    for token in line {
        match token {
            Token::Property(word) => property = word.to_ascii_uppercase(),
            Token::Value(value) => set(&mut draft, &property, value.trim())?,
            Token::Open | Token::Close => {}
        }
    }
    Ok(draft)
}

fn set(draft: &mut Draft, property: &str, value: &str) -> Result<(), String> {
    let side = if property.ends_with('B') { Side::First } else { Side::Second };
    match property {
        "B" | "W" if value.eq_ignore_ascii_case("resign") => {
            draft.ending.get_or_insert(Ending::stated(Some(side.other())));
        }
        "B" | "W" => {
            for stone in stones(value) {
                draft.place(side, stone, point(stone))?;
            }
        }
        "PB" | "PW" => draft.players[side.index()] = name(&unescaped(value)),
        "RE" => draft.ending = ending(value).or(draft.ending),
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
        let mut rest = value.char_indices().skip(2).skip_while(|(_, c)| c.is_ascii_digit());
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
    let manner = MANNERS.iter().find(|(letter, _)| how.starts_with(*letter));
    Some(Ending { winner, manner: manner.map_or(Manner::Conceded, |it| it.1) })
}

fn unescaped(value: &str) -> String {
    let mut letters = value.chars();
    let next = || letters.next().and_then(|c| if c == '\\' { letters.next() } else { Some(c) });
    iter::from_fn(next).collect()
}

/// The record of `game`, with a turn in each node.
pub fn write(game: &RecordedGame) -> Vec<u8> {
    let [black, white] = game.players.clone().map(|it| it.replace('\\', r"\\").replace(']', r"\]"));
    let result = match game.ending {
        None => "?".into(),
        Some(Ending { winner: None, .. }) => "0".into(),
        Some(Ending { winner: Some(side), manner }) => {
            let how = MANNERS.iter().filter(|it| it.1 == manner).map(|it| it.0);
            format!("{}+{}", ["B", "W"][side.index()], how.collect::<String>())
        }
    };
    let mut text = format!("(;FF[4]GM[511]CA[UTF-8]SZ[{SIZE}]PB[{black}]PW[{white}]RE[{result}]\n");
    for (side, stones) in game.stones() {
        text += [";B", ";W"][side.index()];
        for (column, row) in stones {
            text += &format!("[{}{}]", char::from(b'a' + column), char::from(b'a' + row));
        }
    }
    (text + ")\n").into()
}
