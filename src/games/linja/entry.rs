//! Linja typed a step at a time, with the rule that each illegal step breaks.

use super::notation::{self, row_name, step_text};
use super::rows::{self, ROW_CAPACITY, Rows, TARGET};
use super::turns::{Step, all_turns, moved};
use crate::game::{Entered, Side};

const STEP_NAMES: [&str; 4] =
    ["Initial step", "Following step", "Extra turn! Initial step", "Extra turn's following step"];

pub const HELP: &str = "\
Red moves up toward row h, and blue down toward row a. Pieces never go back.
A turn has two steps. First move any piece one row. Then move any piece as many
rows as there were pieces on the row where the first landed (one row, if that
was your last row; none, if it was empty). If the second step lands on an empty
row you get one extra turn. Rows b to g hold six pieces at most. The game ends
when the two sides have passed each other. A piece then scores 5 on its last
row, and 3, 2 and 1 on the rows before that.
Type a step as its two rows (ab), or only the first (a); or a turn, as in ab-df.";

/// Reads all that has been `typed` for this turn, or says which rule it breaks.
pub fn enter(rows: Rows, side: Side, typed: &str) -> Result<Entered, String> {
    let mut turn = PartialTurn { start: rows, side, rows, steps: Vec::new(), length: 1 };
    let words = typed.split([' ', '\t', ',', '-']).filter(|word| !word.is_empty());
    for word in words.clone() {
        turn.add(&word.to_ascii_lowercase())?;
    }
    let legal = turn.legal_steps();
    let request = if !legal.is_empty() {
        let mut texts: Vec<_> = legal.iter().map(|&step| step_text(step, side)).collect();
        texts.sort_unstable();
        let name = STEP_NAMES[turn.steps.len()];
        format!("{name}, {}: {}", rows_in_words(turn.length), texts.join(" "))
    } else if words.count() == 0 {
        "You have no legal step: type pass.".into()
    } else {
        return Ok(Entered::Whole(turn.text()));
    };
    Ok(Entered::Partly { diagram: Some(notation::diagram(turn.rows, side)), request })
}

/// What a piece on each row scores for each side, under a heading.
pub fn row_notes() -> Vec<String> {
    let worth = |row: u32| match (Rows { own: 1 << (8 * row), other: 0 }).points() {
        0 => String::new(),
        points => points.to_string(),
    };
    let note = |row| format!("{:^3} {:^4}", worth(row), worth(TARGET - row));
    ["red blue".into()].into_iter().chain((0..=TARGET).rev().map(note)).collect()
}

/// A turn of which the first steps are made.
struct PartialTurn {
    start: Rows,
    side: Side,
    rows: Rows,
    steps: Vec<Step>,
    /// How far the next step goes.
    length: u32,
}

impl PartialTurn {
    fn text(&self) -> String {
        let texts: Vec<_> = self.steps.iter().map(|&step| step_text(step, self.side)).collect();
        if texts.is_empty() { "pass".into() } else { texts.join("-") }
    }

    /// The steps that may come next. They are taken from the game's own list of turns, so that the
    /// rules are not written twice.
    fn legal_steps(&self) -> Vec<Step> {
        let mut legal = Vec::new();
        for (_, steps) in all_turns(self.start) {
            let steps: Vec<Step> = steps.iter().collect();
            let next = steps.strip_prefix(&self.steps[..]).and_then(<[Step]>::first);
            if let Some(&step) = next
                && !legal.contains(&step)
            {
                legal.push(step);
            }
        }
        legal
    }

    fn add(&mut self, word: &str) -> Result<(), String> {
        let legal = self.legal_steps();
        let side = self.side;
        let row = |letter: u8| (0..=TARGET).find(|&row| row_name(row, side) == char::from(letter));
        let step = match *word.as_bytes() {
            _ if word == "pass" && legal.is_empty() && self.steps.is_empty() => return Ok(()),
            _ if word == "pass" && !legal.is_empty() => {
                return Err("a step is compulsory whenever one is legal".into());
            }
            _ if legal.is_empty() && self.steps.is_empty() => {
                return Err("no step is legal, so the turn is `pass`".into());
            }
            _ if legal.is_empty() => return Err(self.why_it_is_over()),
            [from] => row(from).map(|from| Step { from, to: TARGET.min(from + self.length) }),
            [from, to] => row(from).zip(row(to)).map(|(from, to)| Step { from, to }),
            _ => None,
        };
        let step = step.ok_or("a step is two of the rows a to h, as in ab")?;
        if !legal.contains(&step) {
            return Err(self.broken_rule(step));
        }
        let is_initial = self.steps.len().is_multiple_of(2);
        self.length = if is_initial && step.to != TARGET { self.pieces_on(step.to) } else { 1 };
        self.rows = moved(self.rows, step);
        self.steps.push(step);
        Ok(())
    }

    fn pieces_on(&self, row: u32) -> u32 {
        rows::count(self.rows.own + self.rows.other, row)
    }

    fn broken_rule(&self, Step { from, to }: Step) -> String {
        let name = |row| row_name(row, self.side);
        let is_initial = self.steps.len().is_multiple_of(2);
        match self.steps.last() {
            _ if rows::count(self.rows.own, from) == 0 => {
                format!("you have no piece on row {}", name(from))
            }
            _ if from == TARGET => "a piece on its last row never moves again".into(),
            _ if to <= from => format!("your pieces move only toward row {}", name(TARGET)),
            _ if to == TARGET.min(from + self.length) => {
                format!("row {} is full: it holds at most {ROW_CAPACITY} pieces", name(to))
            }
            Some(last) if !is_initial && last.to == TARGET => {
                "after an initial step onto the last row, the following step is one row".into()
            }
            Some(last) if !is_initial => format!(
                "the following step is {}, one for each piece that stood on row {}",
                rows_in_words(self.length),
                name(last.to)
            ),
            _ => "an initial step is exactly one row".into(),
        }
    }

    fn why_it_is_over(&self) -> String {
        let cause = match self.steps.len() {
            _ if self.rows.is_over() => "the game is over",
            1 | 3 if self.length == 0 => "a step onto an empty row has no following step",
            1 | 3 => "no following step is legal",
            2 => "an extra turn needs a following step onto an empty row, and a legal step",
            _ => "an extra turn never earns a second",
        };
        format!("the turn ends after {}: {cause}", self.text())
    }
}

fn rows_in_words(count: u32) -> String {
    if count == 1 { "one row".into() } else { format!("{count} rows") }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Position;
    use crate::games::Linja;
    use crate::random::generator;

    #[test]
    fn every_legal_turn_can_be_typed_in_full_or_by_its_starting_rows() {
        for seed in 0..10 {
            let mut position = Linja::START;
            let mut generator = generator(&[seed]);
            while !position.is_over() {
                for (_, steps) in all_turns(position.rows).into_iter().step_by(7) {
                    let text = notation::turn_text(steps, position.side);
                    let short: Vec<&str> = text
                        .split('-')
                        .map(|step| if step == "pass" { step } else { &step[..1] })
                        .collect();
                    assert_eq!(position.enter(&short.join(" ")), Ok(Entered::Whole(text.clone())));
                    assert_eq!(position.enter(&text), Ok(Entered::Whole(text)));
                }
                position.play(position.random_branch(&mut generator));
            }
        }
    }
}
