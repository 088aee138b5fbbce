//! What a finished run must show for `--require` to pass it.

use std::collections::BTreeMap;
use std::path::Path;

use crate::config::Plan;
use crate::error::{Error, Result};
use crate::named::named_enum;
use crate::results::{Folder, GameRow, Sequential, TuningFault};
use crate::stats::Verdict;

named_enum! {
    /// A condition on a run's results.
    pub enum Requirement as "requirement" {
        /// The sequential test accepts `elo1`.
        H1 = "h1",
        /// The sequential test accepts `elo0`.
        H0 = "h0",
        /// No game is lost by a fault, or disputed.
        NoForfeits = "no-forfeits",
    }
}

impl Requirement {
    /// Refuses a requirement that `plan` can say nothing about.
    pub fn check_applies(self, plan: &Plan) -> Result<()> {
        let tournament = plan.tournament.as_ref();
        let missing = match self {
            Self::H1 | Self::H0
                if tournament.is_none_or(|tournament| tournament.sprt.is_none()) =>
            {
                "`sprt` in the config's `[tournament]`"
            }
            Self::NoForfeits if plan.tournaments().next().is_none() => "a config that plays games",
            _ => return Ok(()),
        };
        Err(Error::Input(format!("`--require {self}` needs {missing}")))
    }

    /// Fails with [`Error::Unmet`] unless the finished run at `path` meets all the `requirements`.
    pub fn check(requirements: &[Self], path: &Path) -> Result<()> {
        let mut unmet = Vec::new();
        for requirement in requirements {
            let folder = Folder::open(path)?;
            let shortfall = match requirement {
                Self::H1 => other_verdict(&folder, Verdict::H1)?,
                Self::H0 => other_verdict(&folder, Verdict::H0)?,
                Self::NoForfeits => all_faults(&folder)?,
            };
            if let Some(shortfall) = shortfall {
                unmet.push(format!("`--require {requirement}` is not met: {shortfall}"));
            }
        }
        if unmet.is_empty() { Ok(()) } else { Err(Error::Unmet(unmet.join("\n"))) }
    }
}

fn other_verdict(folder: &Folder, wanted: Verdict) -> Result<Option<String>> {
    let Some(mut test) = folder.manifest.plan.tournament.as_ref().and_then(Sequential::of) else {
        return Ok(Some("the run has no sequential test".into()));
    };
    for row in folder.games()? {
        test.add(&row?);
    }
    let verdict = test.verdict();
    let outcomes = test.outcomes();
    let remedy = match verdict {
        Verdict::Undecided if outcomes.has_disputes() => {
            "; disputed games count against either verdict, so give the game a `referee` that \
             lists moves, or play where plybench is not paused"
        }
        Verdict::Undecided if outcomes.repeats() > outcomes.distinct() => {
            "; most games repeat earlier ones, so give more `openings` or `opening_turns`"
        }
        Verdict::Undecided => "; raise `iterations` to go on",
        Verdict::H0 | Verdict::H1 => "",
    };
    let status = test.status();
    Ok((verdict != wanted).then(|| format!("the test's verdict is {verdict}, at {status}{remedy}")))
}

fn all_faults(folder: &Folder) -> Result<Option<String>> {
    let mut all = faults(folder.games()?, "")?;
    let in_tuning =
        faults(folder.rows()?.map(|row| row.map(|TuningFault(game)| game)), " in tuning")?;
    // A folder from before tuning kept these games has only their number.
    let counted: u64 = folder.tuning()?.iter().map(|step| step.forfeits).sum();
    if in_tuning.is_empty() && counted > 0 {
        all.push(format!("games forfeited in tuning: {counted}"));
    }
    all.extend(in_tuning);
    if let Some(closing) = folder.closing_match()? {
        all.extend(faults(closing.games()?, " in the closing match")?);
    }
    Ok((!all.is_empty()).then(|| all.join("; ")))
}

/// A phrase for the forfeits among `games`, and one for the disputes, each with its first case.
fn faults(games: impl Iterator<Item = Result<GameRow>>, place: &str) -> Result<Vec<String>> {
    let mut kinds = BTreeMap::new();
    for row in games {
        let row = row?;
        if row.is_fault() {
            kinds.entry(row.is_disputed()).or_insert((0, row)).0 += 1;
        }
    }
    let phrase = |(count, row): (u64, GameRow)| {
        let players = [&row.first, &row.second];
        let (kind, who) = match row.loser() {
            Some(loser) => ("forfeited", format!("by `{}`", players[loser])),
            None => ("disputed", format!("between `{}` and `{}`", row.first, row.second)),
        };
        format!(
            "games {kind}{place}: {count}, the first of them game {}, {who} ({}: {})",
            row.game_id,
            row.termination,
            row.reason.replace(char::is_control, " ")
        )
    };
    Ok(kinds.into_values().map(phrase).collect())
}
