//! `plybench book`.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};

use crate::config::parse_spec;
use crate::console::{print, stop_on_signal, tell};
use crate::error::{Error, Result};
use crate::games::connect6::book::Book;
use crate::games::connect6::book_building::{TurnStatistics, searched_book};
use crate::games::connect6::position::Connect6;
use crate::games::connect6::records::{EndingKind, read_games};
use crate::os::files::{Replacement, replace_file};
use crate::plugin::Run;

/// Build a Connect6 opening book from game records, or from a player's own search.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench book games.sgf --out my.book")]
pub struct Args {
    /// C6, SGF or CSV records. Each position gets the turn that scored best in them
    #[arg(value_name = "FILE", required_unless_present = "player")]
    files: Vec<PathBuf>,
    /// The book to write; a player uses it with `book = "FILE"`
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many turns of a game the book covers
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..=40))]
    turns: u8,
    /// Leave out turns played in fewer games than this
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "player")]
    min_games: u32,
    /// Search with this player instead of reading records, as in `nodes=1000000`
    #[arg(long, value_name = "SPEC", conflicts_with = "files")]
    player: Option<String>,
    /// With --player: how many of the opponent's turns to prepare for, from the third turn on
    #[arg(long, value_name = "N", default_value_t = 2, requires = "player")]
    replies: u8,
    /// Replace a file that is already there
    #[arg(long)]
    force: bool,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let out = &self.out;
        if out.exists() && !self.force {
            return Err(Error::Input(format!(
                "{} exists; add --force to replace it",
                out.display()
            )));
        }
        // This is tried first, so that a bad path does not waste a long search.
        Replacement::open(out)
            .map_err(|cause| Error::Input(format!("cannot create {}: {cause}", out.display())))?;
        let book = match &self.player {
            Some(spec) => from_search(spec, self)?,
            None => from_records(self)?,
        };
        replace_file(out, book.to_string().as_bytes())
            .map_err(|cause| Error::io("write", out, &cause))?;
        print(&format!("Wrote {} positions to {}\n", book.len(), out.display()))
    }
}

fn from_search(spec: &str, args: &Args) -> Result<Book> {
    let (_, player) = parse_spec(Connect6::id()?, spec)?;
    let Some(settings) = player.search() else {
        return Err(Error::Input(
            "`--player` must be built in, and search; for an engine, export its games and read those".into(),
        ));
    };
    let style = ProgressStyle::with_template("{spinner} {pos} positions searched");
    let bar = ProgressBar::new_spinner().with_style(style.expect("the template is fixed"));
    let turns = args.turns.into();
    let replies = args.replies.into();
    let book = searched_book(settings, turns, replies, &stop_on_signal()?, || bar.inc(1));
    bar.finish_and_clear();
    book
}

fn from_records(args: &Args) -> Result<Book> {
    let mut statistics = TurnStatistics::default();
    let mut inferred = 0;
    for path in &args.files {
        for entry in read_games(path)? {
            match entry.game.map(|game| (game.ending, game.turns)) {
                Ok((Some(ending), mut turns)) => {
                    turns.truncate(args.turns.into());
                    statistics.add(&turns, ending.winner);
                    inferred += usize::from(ending.kind == EndingKind::Inferred);
                }
                Ok((None, _)) => {
                    tell(&format!("warning: {}: left out: it has no result", entry.place))
                }
                Err(cause) => tell(&format!("warning: {}: left out: {cause}", entry.place)),
            }
        }
    }
    super::import::tell_inferred(inferred);
    let book = statistics.book(args.min_games);
    if book.len() == 0 {
        return Err(Error::Input(format!(
            "the book would be empty: no turn that scored was played in {} finished game(s)",
            args.min_games.max(1)
        )));
    }
    Ok(book)
}
