//! `plybench report`.

use std::path::PathBuf;

use crate::config::ReportSettings;
use crate::error::Result;
use crate::plugin::Run;
use crate::report::{self, ReportOptions};

/// Redraw a results folder's tables, charts and report, playing nothing.
///
/// The options other than --full and --by-player stand for the keys of the config's `[report]`, this once.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench report results/quick --full")]
pub struct Args {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print every table and finding, and not only the answers
    #[arg(long)]
    full: bool,
    /// Also write players/NAME.html: one player's results, games, forfeits and error output
    #[arg(long)]
    by_player: bool,
    /// Leave out the published claims
    #[arg(long)]
    no_papers: bool,
    #[command(flatten)]
    look: Look,
}

/// The options of every command that writes a report.
#[derive(clap::Args)]
pub struct Look {
    /// The page's title
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Leave the titles off the charts' files, for a caption
    #[arg(long)]
    bare: bool,
    /// Tell series apart by marker and hatching, and not by colour
    #[arg(long, alias = "grayscale")]
    greyscale: bool,
    /// Also leave out the machine's description, text options and engines' messages
    #[arg(long)]
    private: bool,
}

impl Look {
    pub fn settings(&self) -> ReportSettings {
        let &Self { bare, greyscale, private, .. } = self;
        ReportSettings { title: self.title.clone(), bare, greyscale, private, ..Default::default() }
    }
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let papers = self.no_papers.then_some(false);
        let settings = ReportSettings { papers, ..self.look.settings() };
        let options = ReportOptions { full: self.full, by_player: self.by_player, settings };
        report::draw_with(&self.folder, &options)
    }
}
