//! Positions and turns as text.

use super::rows::{self, Counts, PIECES, ROW_CAPACITY, Rows, TARGET};
use super::turns::{Step, Steps, all_turns, outcome_of};
use crate::error::excerpt;
use crate::game::{Diagram, Side};

const FORM: &str = "red's eight counts, blue's eight and `r` or `b`, as in 61111110/01111116/r";

/// The board as red sees it, from the board as `side` sees it, or the other way round.
pub fn oriented(rows: Rows, side: Side) -> Rows {
    if side == Side::First { rows } else { rows.flipped() }
}

pub fn position_text(rows: Rows, side: Side) -> String {
    let digits = |counts| -> String {
        (0..=TARGET).map(|row| format!("{:X}", rows::count(counts, row))).collect()
    };
    let red = oriented(rows, side);
    format!("{}/{}/{}", digits(red.own), digits(red.other), ["r", "b"][side.index()])
}

/// The rows from `h` down to `a`, so that red moves up.
pub fn diagram(rows: Rows, side: Side) -> Diagram {
    let red = oriented(rows, side);
    let row = |row| {
        let pieces = |counts, side| vec![Some(side); rows::count(counts, row) as usize];
        let both = [pieces(red.own, Side::First), pieces(red.other, Side::Second)];
        (row_name(row, Side::First).to_string(), both.concat())
    };
    let rows = (0..=TARGET).rev().map(row).collect();
    Diagram { rows, ..Diagram::grid("", "", |_, _| None) }
}

pub fn parse_position(text: &str) -> Result<(Rows, Side), String> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("start") {
        return Ok((Rows::START, Side::First));
    }
    let [red, blue, side] = text.splitn(4, '/').collect::<Vec<_>>()[..] else {
        return Err(format!("a Linja position is {FORM}"));
    };
    let side = match side {
        "r" | "R" => Side::First,
        "b" | "B" => Side::Second,
        _ => return Err(format!("the side to move is `r` or `b`, not `{}`", excerpt(side))),
    };
    let red = Rows { own: parse_counts(red, "red")?, other: parse_counts(blue, "blue")? };
    for row in 1..TARGET {
        let name = row_name(row, Side::First);
        let pieces = rows::count(red.own + red.other, row);
        if pieces > ROW_CAPACITY {
            return Err(format!(
                "row {name} has {pieces} pieces, and holds at most {ROW_CAPACITY}"
            ));
        }
    }
    Ok((oriented(red, side), side))
}

fn parse_counts(text: &str, colour: &str) -> Result<Counts, String> {
    let digits: Option<Vec<u8>> =
        text.chars().take(9).map(|digit| Some(digit.to_digit(13)? as u8)).collect();
    let digits: [u8; 8] = digits.and_then(|digits| digits.try_into().ok()).ok_or_else(|| {
        format!("{colour}'s counts `{}` are not eight of 0-9, A, B and C", excerpt(text))
    })?;
    match digits.iter().map(|&count| u32::from(count)).sum() {
        PIECES => Ok(u64::from_le_bytes(digits)),
        pieces => Err(format!("{colour} has {pieces} pieces, and must have {PIECES}")),
    }
}

pub fn row_name(row: u32, side: Side) -> char {
    char::from(b'a' + if side == Side::First { row } else { TARGET - row } as u8)
}

pub fn step_text(step: Step, side: Side) -> String {
    [row_name(step.from, side), row_name(step.to, side)].into_iter().collect()
}

pub fn turn_text(steps: Steps, side: Side) -> String {
    let mut text = String::with_capacity("ab-cd-ef-gh-".len());
    for step in steps.iter() {
        text.extend([row_name(step.from, side), row_name(step.to, side), '-']);
    }
    if text.pop().is_some() { text } else { "pass".into() }
}

/// The steps that `text` names, legal or not.
pub fn parse_steps(text: &str, side: Side) -> Result<Vec<Step>, String> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("pass") {
        return Ok(Vec::new());
    }
    let row =
        |letter: u8| (0..=TARGET).find(|&row| row_name(row, side) == char::from(letter | 0x20));
    let step = |text: &str| match *text.as_bytes() {
        [from, to] => Some(Step { from: row(from)?, to: row(to)? }),
        _ => None,
    };
    text.splitn(4, '-').map(step).collect::<Option<_>>().ok_or_else(|| {
        "a Linja turn is `pass` or up to four steps between rows a to h, as in ab-df".into()
    })
}

/// Where the mover's pieces stand after the legal turn `text`.
pub fn parse_turn(rows: Rows, side: Side, text: &str) -> Result<Counts, String> {
    let given = parse_steps(text, side)?;
    if let Some(own) = outcome_of(rows, &given) {
        return Ok(own);
    }
    Err(broken_rule(rows, side, &given))
}

/// Says at which step the illegal turn `given` departs from every legal one.
fn broken_rule(rows: Rows, side: Side, given: &[Step]) -> String {
    let turns = all_turns(rows);
    let agreed =
        |steps: Steps| steps.iter().zip(given).take_while(|(legal, given)| legal == *given).count();
    let good = turns.iter().map(|&(_, steps)| agreed(steps)).max().unwrap_or(0);
    let mut legal: Vec<String> = (turns.iter().filter(|&&(_, steps)| agreed(steps) == good))
        .filter_map(|(_, steps)| Some(step_text(steps.iter().nth(good)?, side)))
        .collect();
    legal.sort_unstable();
    legal.dedup();
    let number = good + 1;
    let legal = legal.join(", ");
    match given.get(good) {
        None => format!("step {number} is compulsory, and may be {legal}"),
        Some(_) if legal.is_empty() && good == 0 => {
            "no step is legal, so the turn is `pass`".into()
        }
        Some(_) if legal.is_empty() => format!("the turn ends after step {good}"),
        Some(&step) => format!("step {number} may be {legal}, but not {}", step_text(step, side)),
    }
}
