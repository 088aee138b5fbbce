//! The games of a page as JSON: a plain list, and compressed blocks that are opened on demand.

use std::collections::HashMap;
use std::io::Read;

use base64::Engine;
use base64::alphabet::Alphabet;
use base64::engine::{GeneralPurpose, general_purpose};
use flate2::Compression;
use flate2::read::ZlibEncoder;
use rayon::prelude::*;
use serde::Serialize;

use super::board::{cells, changes};
use super::game::{Replay, cause, result};
use super::samples::{Sample, Samples};
use crate::game::Position;
use crate::named::Named;
use crate::program::own_command;
use crate::report::privacy::Privacy;
use crate::report::words::plain;
use crate::results::GameRow;

const GAMES_PER_BLOCK: usize = 64;
/// At zlib's usual 6, compressing is the largest cost of a long run's report.
const COMPRESSION_LEVEL: u32 = 4;
/// The digits of base 64. They have no vowel and no slash, so that whoever searches a page for a
/// name or a path before publishing it finds none by chance.
const DIGITS: &str = "BCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz0123456789!#$%*+-:;?@_";

/// `Data` in `list.js`.
#[derive(Serialize)]
struct Data {
    kinds: Vec<Kind>,
    words: Vec<String>,
    games: Vec<ListedGame>,
    blocks: Vec<String>,
    games_per_block: usize,
    digits: &'static str,
    show_command: String,
}

#[derive(Serialize)]
struct Kind {
    title: String,
    colours: [String; 2],
}

/// A game's id, iteration and turns, and its place among the kinds. Then the places among the words
/// of its two players, its result and its termination, and of those two in words.
type ListedGame = (u64, u64, usize, usize, [usize; 6]);

/// `Game` in `replay.js`.
#[derive(Serialize)]
struct Game {
    heading: String,
    ending: String,
    /// What best play gave, if the game was graded.
    course: String,
    turning_points: Vec<usize>,
    opening: String,
    /// For the opening and each turn, or none.
    pictures: Vec<Picture>,
    /// The table of turns, column by column, which compresses better than row by row.
    columns: Vec<Vec<String>>,
    note: String,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Picture {
    /// The [`cells`] of a diagram, if each is one character.
    Board(String),
    /// The cells of any other diagram.
    Cells { cells: Vec<String> },
    /// The cells that differ from the board before, each with its place.
    Changes(Vec<(usize, String)>),
    /// The text of a position that has no diagram, or the board that a referee drew.
    Text { text: String },
}

/// Every game that is `kept`. It has no `<`, so no name can end the element that holds it.
pub fn json(kept: &Samples, privacy: &Privacy) -> String {
    let mut words = Vec::new();
    let mut places = HashMap::new();
    let mut place = |word: String| {
        *places.entry(word).or_insert_with_key(|word| {
            words.push(plain(word));
            words.len() - 1
        })
    };
    let mut games = Vec::new();
    let mut samples = Vec::new();
    for (kind, (_, selection)) in kept.kinds().enumerate() {
        for sample in selection.iter() {
            let game = &public(&sample.game, privacy);
            let texts = [
                game.first.clone(),
                game.second.clone(),
                if game.counts() { game.result.name() } else { "none" }.into(),
                game.termination.to_string(),
                result(game),
                cause(game).unwrap_or_default(),
            ];
            games.push((
                game.game_id,
                game.iteration,
                sample.turn_count(),
                kind,
                texts.map(&mut place),
            ));
            samples.push(sample);
        }
    }
    let kinds = kept
        .kinds()
        .map(|(game, _)| Kind { title: plain(game.title()), colours: game.colours().map(plain) });
    let data = Data {
        kinds: kinds.collect(),
        words,
        games,
        blocks: samples.par_chunks(GAMES_PER_BLOCK).map(|games| block(games, privacy)).collect(),
        games_per_block: GAMES_PER_BLOCK,
        digits: DIGITS,
        show_command: own_command("show DIR"),
    };
    serde_json::to_string(&data).expect("it has no map").replace('<', r"\u003c")
}

/// `game` with its names and its reason as a report may show them.
fn public(game: &GameRow, privacy: &Privacy) -> GameRow {
    GameRow {
        first: privacy.text(&game.first),
        second: privacy.text(&game.second),
        reason: privacy.reason(game),
        ..game.clone()
    }
}

fn block(samples: &[&Sample], privacy: &Privacy) -> String {
    let game = |&sample: &&Sample| {
        Game::of(&Sample { game: public(&sample.game, privacy), ..sample.clone() })
    };
    let games: Vec<Game> = samples.iter().map(game).collect();
    let json = serde_json::to_vec(&games).expect("it has no map");
    let mut compressed = Vec::new();
    let mut encoder = ZlibEncoder::new(&json[..], Compression::new(COMPRESSION_LEVEL));
    encoder.read_to_end(&mut compressed).expect("it reads from memory");
    let alphabet = Alphabet::new(DIGITS).expect("there are 64 different digits");
    GeneralPurpose::new(&alphabet, general_purpose::NO_PAD).encode(compressed)
}

impl Game {
    fn of(sample: &Sample) -> Self {
        let (replay, fault) = match Replay::of(sample) {
            Ok(replay) => (replay, None),
            Err(cause) => {
                let fault = format!("There is no board, because the record is not legal: {cause}.");
                (Replay::unplayed(sample), Some(fault))
            }
        };
        let table = replay.turns();
        let column = |index: usize| table.lines.iter().map(|line| plain(&line[index])).collect();
        let notes = fault.or(replay.missing_rules()).into_iter().chain(table.notes.clone());
        Self {
            heading: replay.heading(),
            ending: replay.ending(),
            course: replay.course().unwrap_or_default(),
            turning_points: replay.turning_points(),
            opening: replay.opening(),
            pictures: if replay.positions.is_empty() {
                text_boards(&replay)
            } else {
                pictures(&replay.positions)
            },
            columns: (0..table.lines[0].len()).map(column).collect(),
            note: plain(&notes.collect::<Vec<_>>().join(" ")),
        }
    }
}

fn text_boards(replay: &Replay) -> Vec<Picture> {
    let picture = |turn| Picture::Text {
        text: replay.text_board(turn).unwrap_or("The page holds no board for this turn.".into()),
    };
    if replay.text_board(0).is_some() {
        (0..=replay.length()).map(picture).collect()
    } else {
        Vec::new()
    }
}

fn pictures(positions: &[Box<dyn Position>]) -> Vec<Picture> {
    let mut before = None;
    let picture = |position: &dyn Position| {
        let Some(diagram) = position.diagram() else {
            return Picture::Text { text: plain(&position.text()) };
        };
        let changed = before.as_ref().and_then(|before| changes(before, &diagram));
        let picture = changed.map_or_else(|| whole(cells(&diagram)), Picture::Changes);
        before = Some(diagram);
        picture
    };
    positions.iter().map(AsRef::as_ref).map(picture).collect()
}

fn whole(cells: Vec<String>) -> Picture {
    match cells.iter().all(|cell| cell.chars().count() == 1) {
        true => Picture::Board(cells.concat()),
        false => Picture::Cells { cells },
    }
}
