//! `plybench stats`.

use std::str::FromStr;

use crate::console::{print, tell};
use crate::error::{Error, Result};
use crate::plugin::Run;
use crate::report;
use crate::stats::{Model, Outcomes, Sprt};

/// Far above any real match, and low enough for every sum to be exact.
const MAX_COUNT: u64 = 1_000_000_000_000;

/// Work out Elo, its interval and a sequential test from one player's results.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("counts").required(true))]
#[command(after_help = "Examples:\n  plybench stats --wdl 76,123,89\n  \
    plybench stats --pairs 34,54,63,64,75 --sprt 0,10")]
pub struct Args {
    /// Wins, draws and losses of independent games
    #[arg(long, value_name = "W,D,L", group = "counts", allow_hyphen_values = true)]
    #[arg(value_parser = counts::<3>)]
    wdl: Option<[u64; 3]>,
    /// Pairs of games with colours swapped that earned 0, 0.5, 1, 1.5 and 2 points
    #[arg(long, value_name = "A,B,C,D,E", group = "counts", allow_hyphen_values = true)]
    #[arg(value_parser = counts::<5>)]
    pairs: Option<[u64; 5]>,
    /// Test a lead of ELO0 against one of ELO1
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| list::<f64, 2>(text, "a number"))]
    sprt: Option<[f64; 2]>,
    /// The scale of ELO0 and ELO1: normalized or logistic
    #[arg(long, default_value_t = Model::Normalized)]
    model: Model,
    /// The test's chance of accepting ELO1 when ELO0 is true
    #[arg(long, default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// The test's chance of accepting ELO0 when ELO1 is true
    #[arg(long, default_value_t = 0.05, requires = "sprt")]
    beta: f64,
    /// Print CSV
    #[arg(long)]
    csv: bool,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let outcomes = match self.wdl {
            Some([wins, draws, losses]) => Outcomes::games([losses, draws, wins]),
            None => Outcomes::pairs(self.pairs.unwrap_or_default()),
        };
        if outcomes.total() == 0 {
            return Err(Error::Input("every count is zero; at least one game is needed".into()));
        }
        let &Self { alpha, beta, model, .. } = self;
        let sprt = self.sprt.map(|[elo0, elo1]| Sprt { elo0, elo1, alpha, beta, model });
        if let Some(sprt) = &sprt {
            sprt.check().map_err(|cause| Error::Input(format!("--sprt: {cause}")))?;
        }
        let figures = report::MatchStats::new(outcomes, sprt);
        if !self.csv {
            return print(&figures.text());
        }
        if let Some(reason) = figures.gaps() {
            tell(&format!("note: {reason}"));
        }
        print(&figures.csv())
    }
}

fn counts<const N: usize>(text: &str) -> std::result::Result<[u64; N], String> {
    let counts = list(text, "a whole number of 0 or more")?;
    match counts.iter().find(|&&count| count > MAX_COUNT) {
        Some(count) => Err(format!("{count} is above the limit of {MAX_COUNT}")),
        None => Ok(counts),
    }
}

fn list<T: FromStr, const N: usize>(text: &str, kind: &str) -> std::result::Result<[T; N], String> {
    let parse = |item: &str| item.trim().parse().map_err(|_| format!("`{item}` is not {kind}"));
    let items = text.split(',').map(parse).collect::<std::result::Result<Vec<T>, _>>()?;
    let found = items.len();
    items.try_into().map_err(|_| format!("expected {N} numbers with commas between, found {found}"))
}
