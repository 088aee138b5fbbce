//! Openings from EPD and PGN files, of which only as much is read and kept as a run needs.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::path::Path;

use super::notation::{read_move, write_move};
use super::pgn_reader::{LineError, PgnGame, PgnReader};
use super::position::Chess;
use crate::error::{Error, Result, excerpt};
use crate::game::{Game, LargeFiles, OpeningSample, Position, Records, TextPosition, rules_of};
use crate::random::combine;
use crate::text::visit_lines;

/// More turns than any opening has.
const MAX_TURNS: u32 = 1000;
/// What a `Variant` tag calls ordinary chess.
const STANDARD: [&str; 5] = ["standard", "chess", "normal", "from position", ""];

/// EPD and PGN.
pub struct BookFormats;

impl Records for BookFormats {
    fn max_turns(&self) -> u32 {
        MAX_TURNS
    }

    fn are_in(&self, path: &Path) -> bool {
        is_pgn(path).unwrap_or(false)
    }

    fn read_openings(
        &self,
        path: &Path,
        turns: Option<u32>,
        each: &mut dyn FnMut(Box<dyn Position>),
    ) -> Result<Option<String>> {
        let all = OpeningSample { count: usize::MAX, shuffle_seed: None };
        visit_sample(path, turns, all, each).map(|()| None)
    }

    fn large_files(&self) -> Option<&dyn LargeFiles> {
        Some(self)
    }
}

impl LargeFiles for BookFormats {
    fn sample(
        &self,
        path: &Path,
        turns: Option<u32>,
        sample: OpeningSample,
    ) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        visit_sample(path, turns, sample, &mut |opening| texts.push(opening.text()))?;
        Ok(texts)
    }
}

/// An opening as its file has it.
enum Entry {
    /// A position or a list of moves, with the number of its line.
    Line(usize, String),
    Game(PgnGame),
}

/// Gives `each` the openings of the sample in order, without any that repeats an earlier one.
fn visit_sample(
    path: &Path,
    turns: Option<u32>,
    sample: OpeningSample,
    each: &mut dyn FnMut(Box<dyn Position>),
) -> Result<()> {
    if turns.is_some() && !is_pgn(path)? {
        return Err(Error::Input(format!(
            "`opening_turns` does not apply to {}, which holds positions and not PGN",
            path.display()
        )));
    }
    let mut seen = HashSet::new();
    let mut take = |entry: Entry| {
        let opening = opening_of(entry, turns).map_err(|error| error_in(path, error))?;
        if seen.insert(opening.identity()) {
            each(opening);
        }
        Ok(if seen.len() < sample.count {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        })
    };
    match sample.shuffle_seed {
        Some(seed) => visit_shuffled(path, seed, sample.count, &mut take)?,
        None => visit_entries(path, |_| true, |_, entry| take(entry))?,
    }
    if seen.is_empty() {
        return Err(Error::Input(format!("{} holds no position", path.display())));
    }
    Ok(())
}

/// Gives `each` the entries in the order of a hash of the seed and their place in the file.
/// The order does not depend on how many are `expected`, but the memory and the passes do.
fn visit_shuffled(
    path: &Path,
    seed: u64,
    expected: usize,
    each: &mut impl FnMut(Entry) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let rank_of = |place: u64| combine(&[seed, place]);
    let mut last_rank = None;
    // A few spare entries save a second pass over a book with repeats.
    let mut room = expected.saturating_add(expected / 4);
    loop {
        let mut batch = BTreeMap::new();
        let worst_kept = Cell::new(u64::MAX);
        let is_wanted = |place| {
            let rank = rank_of(place);
            Some(rank) > last_rank && rank <= worst_kept.get()
        };
        visit_entries(path, is_wanted, |place, entry| {
            batch.insert(rank_of(place), entry);
            if batch.len() > room
                && let Some((dropped, _)) = batch.pop_last()
            {
                worst_kept.set(dropped);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let is_last_batch = batch.len() < room;
        for (rank, entry) in batch {
            last_rank = Some(rank);
            if each(entry)?.is_break() {
                return Ok(());
            }
        }
        if is_last_batch {
            return Ok(());
        }
        room = room.saturating_mul(4);
    }
}

/// Gives `each` the entries whose place in the file, from 0, `is_wanted`.
fn visit_entries(
    path: &Path,
    is_wanted: impl Fn(u64) -> bool,
    mut each: impl FnMut(u64, Entry) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut count = 0;
    let mut next_place = || {
        count += 1;
        Some(count - 1).filter(|&place| is_wanted(place))
    };
    if !is_pgn(path)? {
        let visit = |number, line: &str| {
            let line = without_wrapping(line);
            match (!is_blank(line)).then(&mut next_place).flatten() {
                Some(place) => each(place, Entry::Line(number, line.into())),
                None => Ok(ControlFlow::Continue(())),
            }
        };
        return visit_lines(path, visit).map(drop);
    }

    let mut reader = PgnReader::default();
    let mut pass_on = |reader: &mut PgnReader| {
        for game in reader.finished.drain(..) {
            if let Some(place) = next_place()
                && each(place, Entry::Game(game))?.is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    };
    let flow = visit_lines(path, |number, line| {
        reader.read_line(number, line).map_err(|error| error_in(path, error))?;
        pass_on(&mut reader)
    })?;
    if flow.is_break() {
        return Ok(());
    }
    reader.end_game().map_err(|error| error_in(path, error))?;
    pass_on(&mut reader).map(drop)
}

/// Whether the file starts as PGN does: with a tag, a comment or a move number.
fn is_pgn(path: &Path) -> Result<bool> {
    let mut is_pgn = false;
    let _ = visit_lines(path, |_, line| {
        if is_blank(without_wrapping(line)) {
            return Ok(ControlFlow::Continue(()));
        }
        let line = line.trim_start();
        is_pgn = line.starts_with(['[', '{', ';', '%']) || line.starts_with("1.");
        Ok(ControlFlow::Break(()))
    })?;
    Ok(is_pgn)
}

/// A line without the quotes and empty cells that a spreadsheet puts around one column.
fn without_wrapping(line: &str) -> &str {
    line.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '"' | ',' | ';'))
}

fn is_blank(line: &str) -> bool {
    line.is_empty() || line.starts_with('#')
}

fn error_in(path: &Path, (line, cause): LineError) -> Error {
    Error::Input(format!("{}:{line}: {cause}", path.display()))
}

fn opening_of(entry: Entry, turns: Option<u32>) -> Checked<Box<dyn Position>> {
    let (line, opening, advice) = match entry {
        Entry::Line(line, text) => (line, opening_in_line(line, &text)?, ""),
        Entry::Game(game) => {
            let advice = "; `opening_turns` cuts each game of a PGN file short";
            (game.line, opening_in_game(&game, turns)?, advice)
        }
    };
    let position =
        rules_of::<Chess>().parse(&opening.to_string()).map_err(|cause| (line, cause))?;
    if position.is_over() {
        return Err((line, format!("the game is already over in this opening{advice}")));
    }
    Ok(position)
}

type Checked<T> = std::result::Result<T, LineError>;

/// Reads a FEN with any operations, `FEN moves …`, or moves from the start.
fn opening_in_line(line: usize, text: &str) -> Checked<TextPosition> {
    // An operation may have a `#` or the word `moves` in its quotes.
    let text = match text.split_once(" #") {
        Some((before, _)) if !before.contains('"') => before,
        _ => text,
    };
    let before_operations = text.split(['"', ';']).next().unwrap_or_default();
    let TextPosition { fen, turns } = TextPosition::parse(before_operations);
    let (fen, moves) = match fen {
        Some(words) if !words.contains('/') => (None, words),
        Some(fen) => (Some(fen + &text[before_operations.len()..]), turns.join(" ")),
        None => (None, turns.join(" ")),
    };
    let fen = fen.as_deref().map(|fen| (line, fen));
    played_out(fen, moves.split_whitespace().map(|word| (line, word)))
}

fn opening_in_game(game: &PgnGame, turns: Option<u32>) -> Checked<TextPosition> {
    if let Some((line, variant)) = &game.variant
        && !STANDARD.iter().any(|name| name.eq_ignore_ascii_case(variant.trim()))
    {
        return Err((*line, format!("the variant `{}` is not supported", excerpt(variant))));
    }
    let fen = game.fen.as_ref().map(|(line, fen)| (*line, fen.as_str()));
    let moves = game.move_lines.iter().copied().zip(game.moves.split(' '));
    played_out(fen, moves.take(turns.map_or(usize::MAX, |turns| turns as usize)))
}

/// Checks a FEN and moves, each given with the number of its line, and spells them for engines.
fn played_out<'a>(
    fen: Option<(usize, &str)>,
    moves: impl Iterator<Item = (usize, &'a str)>,
) -> Checked<TextPosition> {
    let mut position = match fen {
        Some((line, fen)) => Chess::parse_position(fen)
            .map_err(|cause| (line, format!("illegal Chess position: {cause}")))?,
        None => Chess::start(),
    };
    let fen = fen.and_then(|_| position.position_text());
    let mut turns = Vec::new();
    for (line, word) in moves {
        let Some(chosen) = read_move(&position.0, word) else {
            let fen = position.position_text().unwrap_or_default();
            return Err((line, format!("`{}` is no legal move in `{fen}`", excerpt(word))));
        };
        turns.push(write_move(&position.0, chosen));
        position.0.play_unchecked(chosen);
    }
    Ok(TextPosition { fen, turns })
}
