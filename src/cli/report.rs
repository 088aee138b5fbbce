//! `plybench report`.

use std::path::PathBuf;

use crate::config::ReportSettings;
use crate::error::Result;
use crate::plugin::Run;
use crate::report::{self, ReportOptions};

/// Redraw a results folder's tables, charts and report, playing nothing.
///
/// The options other than --full stand for the keys of the config's `[report]`, this once.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench report results/quick --full")]
pub struct Args {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print every table and finding, and not only the answers
    #[arg(long)]
    full: bool,
    /// The page's title
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Leave out the published claims
    #[arg(long)]
    no_papers: bool,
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

impl Run for Args {
    fn run(&self) -> Result<()> {
        let &Self { full, bare, greyscale, private, .. } = self;
        let (title, papers) = (self.title.clone(), self.no_papers.then_some(false));
        let settings =
            ReportSettings { title, papers, bare, greyscale, private, ..Default::default() };
        report::draw_with(&self.folder, &ReportOptions { full, settings })
    }
}
