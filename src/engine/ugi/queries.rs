//! Asking a UGI engine about the rules.

use std::time::{Duration, Instant};

use crate::engine::client::{EnginePipes, Fault, RulesQuery, Ruling, after_word, printable};
use crate::game::{Outcome, Roll, Side, Status, TextBoard};

/// In a perft listing, the number after one of these words is a total.
const TOTALS: [&str; 6] = ["nodes", "searched", "total", "moves", "leaves", "count"];
/// Other words that start a line of a perft listing that is not a move.
const REMARKS: [&str; 5] = ["time", "nps", "depth", "perft", "info"];
/// How long an engine's first listing has to be quiet, if it has no total, to have ended.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A later listing has to be quiet for this many times the longest wait between two of its moves,
/// and for at least so long.
const PAUSE_FACTOR: u32 = 4;
const LEAST_PAUSE: Duration = Duration::from_millis(100);

/// What shows that an engine has listed all its moves. `readyok` alone does not, since an engine
/// that lists them on its search thread answers `isready` at once.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum ListingEnd {
    #[default]
    Unknown,
    /// A `response` line, or a total that agrees with the moves.
    LastLine,
    /// `readyok`, which has never yet come before a move.
    Ready,
    /// No move for a while.
    Pause,
}

/// Asks one process, and remembers how its listings end.
#[derive(Default)]
pub struct Queries {
    listing_end: ListingEnd,
    longest_wait: Duration,
}

impl Queries {
    /// What the engine says of a position. `query gameover` is not sent: `result` answers that too,
    /// and a real engine gets it wrong.
    pub fn ruling(
        &mut self,
        pipes: &mut EnginePipes,
        query: &RulesQuery<'_>,
    ) -> Result<Ruling, Fault> {
        let timeout = query.timeout;
        pipes.discard_output();
        pipes.queue(&query.opening.command(query.turns));
        let outcome = ask_result(pipes, timeout)?;
        let rolls = match query.list_rolls.filter(|_| outcome.is_none()) {
            Some(command) => ask_rolls(pipes, command, timeout)?,
            None => Vec::new(),
        };
        let (status, legal) = match (outcome, query.list_moves) {
            (Some(outcome), _) => (Status::Over(outcome), None),
            (None, _) if !rolls.is_empty() => {
                let outcomes = rolls.iter().map(|roll| roll.text.clone()).collect();
                (Status::ToMove(ask_side(pipes, timeout, |_| ())?), Some(outcomes))
            }
            (None, None) => (Status::ToMove(ask_side(pipes, timeout, |_| ())?), None),
            (None, Some(command)) => {
                let (side, legal) = self.ask_side_and_turns(pipes, command, timeout)?;
                (Status::ToMove(side), Some(legal))
            }
        };
        let board = match query.show_board {
            Some(command) => ask_board(pipes, command, timeout)?,
            None => TextBoard::default(),
        };
        Ok(Ruling { status, legal, rolls, board, score: None })
    }

    /// The turns are sorted, so that a seed's games do not depend on the order of the listing.
    fn ask_side_and_turns(
        &mut self,
        pipes: &mut EnginePipes,
        command: &str,
        timeout: Duration,
    ) -> Result<(Side, Vec<String>), Fault> {
        let mut listing = Listing::default();
        pipes.queue(command);
        pipes.queue("isready");
        let needs_last_line = self.listing_end == ListingEnd::LastLine;
        let waited = pipes.wait_for("readyok", timeout, |line| {
            listing.read(line);
            let has_begun = !listing.turns.is_empty();
            (listing.is_ready && (listing.is_closed || has_begun && !needs_last_line)).then_some(())
        });
        match waited {
            Err(Fault::Silent { .. }) if listing.is_ready => {}
            other => other?,
        }
        if listing.turns.is_empty() {
            return Err(Fault::Wrong(format!(
                "listed no move for `{command}`, but answered `none` to `query result` (if a side \
                 must pass, list the pass as a move)"
            )));
        }

        let trusts_ready = self.listing_end == ListingEnd::Ready;
        if !trusts_ready {
            self.read_until_pause(pipes, &mut listing, timeout)?;
        }
        // Most engines finish a listing before they answer a query, so this comes after it.
        let side = ask_side(pipes, timeout, |line| listing.read(line))?;
        if trusts_ready && listing.has_late_turns {
            self.read_until_pause(pipes, &mut listing, timeout)?;
        }
        self.listing_end = if listing.is_closed {
            ListingEnd::LastLine
        } else if listing.has_late_turns || self.listing_end == ListingEnd::Pause {
            ListingEnd::Pause
        } else if trusts_ready || listing.turns.len() > 1 {
            ListingEnd::Ready
        } else {
            // `readyok` cannot come inside a listing of one move.
            ListingEnd::Unknown
        };
        listing.turns.sort_unstable();
        listing.turns.dedup();
        Ok((side, listing.turns))
    }

    fn read_until_pause(
        &mut self,
        pipes: &mut EnginePipes,
        listing: &mut Listing,
        timeout: Duration,
    ) -> Result<(), Fault> {
        let start = Instant::now();
        let least = if self.listing_end == ListingEnd::Pause { LEAST_PAUSE } else { FIRST_PAUSE };
        while !listing.is_closed {
            if start.elapsed() > timeout {
                return Err(Fault::Wrong(format!("was still listing moves after {timeout:?}")));
            }
            let known = listing.turns.len();
            let since = Instant::now();
            let pause = least.max(self.longest_wait * PAUSE_FACTOR).min(timeout);
            let waited = pipes.wait_for("move", pause, |line| {
                listing.read(line);
                (listing.is_closed || listing.turns.len() > known).then_some(())
            });
            match waited {
                Ok(()) => self.longest_wait = self.longest_wait.max(since.elapsed()),
                Err(Fault::Silent { .. }) => break,
                Err(fault) => return Err(fault),
            }
        }
        Ok(())
    }
}

/// What an engine has written since it was asked for its moves.
#[derive(Default)]
struct Listing {
    turns: Vec<String>,
    /// The sum of the counts beside the moves.
    total: u64,
    is_ready: bool,
    /// Whether the listing's last line has come.
    is_closed: bool,
    /// Whether a move has come after `readyok`.
    has_late_turns: bool,
}

impl Listing {
    fn read(&mut self, line: &str) {
        // Two threads that write at once may share a line.
        if let Some((before, after)) = line.split_once("readyok") {
            self.is_ready = true;
            self.read_part(&format!("{before}{after}"));
        } else {
            self.read_part(line);
        }
    }

    fn read_part(&mut self, line: &str) {
        if let Some(turns) = after_word("response", line) {
            self.turns = turns.split_whitespace().map(String::from).collect();
            self.is_closed = true;
        } else if self.is_closed {
            // Whatever follows the last line, such as a time, is no move.
        } else if let Some((turn, count)) = perft_turn(line) {
            self.turns.push(turn.into());
            self.total = self.total.saturating_add(count);
            self.has_late_turns |= self.is_ready;
        } else {
            // A search may report that it has begun, with no nodes yet.
            let may_close = self.total > 0 || after_word("info", line).is_none();
            self.is_closed = may_close && gives_total(line, self.total);
        }
    }
}

/// The turn and its count in a line such as `a1b2 1`, `a1b2: 1` or `a1b2 - 1`.
fn perft_turn(line: &str) -> Option<(&str, u64)> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let ([turn, count] | [turn, ":" | "-", count]) = words[..] else { return None };
    let turn = turn.strip_suffix(':').unwrap_or(turn);
    if TOTALS.iter().chain(&REMARKS).any(|word| word.eq_ignore_ascii_case(turn)) {
        return None;
    }
    Some((turn, count.parse().ok()?))
}

/// Whether `line` is like `Nodes searched: 20`, `info depth 1 nodes 20` or `20`, for this `total`.
fn gives_total(line: &str, total: u64) -> bool {
    let separates = |letter: char| !letter.is_alphanumeric();
    let words: Vec<&str> = line.split(separates).filter(|word| !word.is_empty()).collect();
    let is_total = |word: &str| word.parse() == Ok(total);
    let is_label = |word: &str| TOTALS.iter().any(|label| label.eq_ignore_ascii_case(word));
    match words[..] {
        [only] => is_total(only),
        _ => words.windows(2).any(|pair| is_label(pair[0]) && is_total(pair[1])),
    }
}

/// Sends `query NAME`, and returns the answer in lower case. `other` gets the lines before it.
fn ask(
    pipes: &mut EnginePipes,
    name: &str,
    timeout: Duration,
    mut other: impl FnMut(&str),
) -> Result<String, Fault> {
    pipes.queue(&format!("query {name}"));
    pipes.wait_for("response", timeout, |line| {
        let answer = after_word("response", line);
        if answer.is_none() {
            other(line);
        }
        answer.map(|answer| printable(answer).to_ascii_lowercase())
    })
}

fn ask_result(pipes: &mut EnginePipes, timeout: Duration) -> Result<Option<Outcome>, Fault> {
    match ask(pipes, "result", timeout, |_| ())?.as_str() {
        "p1win" => Ok(Some(Outcome::Win(Side::First))),
        "p2win" => Ok(Some(Outcome::Win(Side::Second))),
        "draw" => Ok(Some(Outcome::Draw)),
        "none" => Ok(None),
        answer => Err(Fault::Wrong(format!("answered `{answer}` to `query result`"))),
    }
}

fn ask_side(
    pipes: &mut EnginePipes,
    timeout: Duration,
    other: impl FnMut(&str),
) -> Result<Side, Fault> {
    match ask(pipes, "p1turn", timeout, other)?.as_str() {
        "true" => Ok(Side::First),
        "false" => Ok(Side::Second),
        answer => Err(Fault::Wrong(format!("answered `{answer}` to `query p1turn`"))),
    }
}

fn ask_rolls(
    pipes: &mut EnginePipes,
    command: &str,
    timeout: Duration,
) -> Result<Vec<Roll>, Fault> {
    pipes.queue(command);
    let answer = pipes
        .wait_for("response", timeout, |line| after_word("response", line).map(String::from))?;
    read_rolls(&answer).ok_or_else(|| {
        Fault::Wrong(format!(
            "answered `{}` to `{command}`, and not `none` or each outcome once with a weight above \
             zero, as in `d1 1 d2 1`",
            printable(&answer)
        ))
    })
}

/// Reads `none` or nothing, or else outcomes that are each followed by a weight.
fn read_rolls(answer: &str) -> Option<Vec<Roll>> {
    if answer.eq_ignore_ascii_case("none") {
        return Some(Vec::new());
    }
    let mut words = answer.split_whitespace();
    let mut rolls = Vec::new();
    while let Some(text) = words.next() {
        let weight: f64 = words.next()?.parse().ok().filter(|&weight| weight > 0.0)?;
        rolls.push(Roll { text: text.into(), weight });
    }
    rolls.sort_by(|one, other| one.text.cmp(&other.text));
    let total: f64 = rolls.iter().map(|roll| roll.weight).sum();
    let are_distinct = rolls.windows(2).all(|pair| pair[0].text != pair[1].text);
    (are_distinct && total.is_finite()).then_some(rolls)
}

/// The board is all that `command` prints, with or without `response` before each line.
fn ask_board(
    pipes: &mut EnginePipes,
    command: &str,
    timeout: Duration,
) -> Result<TextBoard, Fault> {
    let mut board = TextBoard::default();
    pipes.queue(command);
    pipes.queue("isready");
    pipes.wait_for("readyok", timeout, |line| {
        if after_word("readyok", line).is_some() {
            return Some(());
        }
        if line.trim() != "response" {
            board.push(line.strip_prefix("response ").unwrap_or(line));
        }
        None
    })?;
    if board.is_empty() {
        return Err(Fault::Wrong(format!("printed no board for `{command}`")));
    }
    Ok(board)
}

#[cfg(test)]
mod tests {
    use super::{Listing, read_rolls};

    #[test]
    fn rolls_are_sorted_and_each_needs_a_text_of_its_own_and_a_weight() {
        let rolls = read_rolls("tails 0.75  heads 2.5e-1").unwrap();
        let read: Vec<_> = rolls.iter().map(|roll| (&*roll.text, roll.weight)).collect();
        assert_eq!(read, [("heads", 0.25), ("tails", 0.75)]);
        assert_eq!([read_rolls("None"), read_rolls("")], [Some(Vec::new()), Some(Vec::new())]);
        for answer in ["d1", "d1 d2", "d1 0", "d1 -1", "d1 nan", "d1 inf", "d1 1 d1 1"] {
            assert_eq!(read_rolls(answer), None, "{answer}");
        }
    }

    fn listing_of(text: &str) -> Listing {
        let mut listing = Listing::default();
        for line in text.lines() {
            listing.read(line);
        }
        listing
    }

    #[test]
    fn a_perft_listing_gives_its_moves_and_ends_at_a_total_that_agrees() {
        let moves = "info depth 1 nodes 0\ng2\t1\ninfo depth 1\na1b2: 1readyok\n0000 - 1\n4 1\n\n";
        for (last_line, closes) in [
            ("Nodes searched: 4", true),
            ("Total: 4", true),
            ("info depth 1 nodes 4 time 0", true),
            ("4", true),
            ("Total: 5", false),
            ("info depth 4", false),
            ("Welcome back", false),
        ] {
            let listing = listing_of(&format!("{moves}{last_line}"));
            assert_eq!(listing.turns, ["g2", "a1b2", "0000", "4"]);
            assert!(listing.is_ready && listing.has_late_turns);
            assert_eq!(listing.is_closed, closes, "{last_line}");
        }
    }
}
