//! What the outcomes of one match say about the difference in strength.

use super::Estimate;
use super::estimate::Z_95;
use super::sample::Sample;

/// One player's outcomes against another. An outcome is a single game, or a pair of games from one
/// opening with colours swapped. Counts run from the worst outcome to the best.
///
/// Every outcome counts in the score, but only distinct ones add certainty. A disputed game may
/// have gone either way, so every claim must hold both ways.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outcomes {
    games_each: u64,
    undisputed: [u64; 5],
    /// The outcomes with a disputed game, if the player lost all such games, and if it won them.
    disputed: [[u64; 5]; 2],
    repeats: u64,
}

/// What may be claimed about the player whose outcomes these are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    /// The player is the stronger.
    Ahead,
    /// The opponent is the stronger.
    Behind,
    /// The score is uneven, but may be luck.
    Unclear {
        /// About how many more distinct games would settle it, if the score stayed as it is.
        more_games: u64,
    },
    /// The score is exactly even, or there is none.
    Level,
    /// Who has scored more depends on the disputed games.
    Disputed,
}

impl Outcomes {
    /// Distinct single games: losses, draws and wins.
    pub fn games([losses, draws, wins]: [u64; 3]) -> Self {
        Self { games_each: 1, ..Self::pairs([losses, draws, wins, 0, 0]) }
    }

    /// Distinct pairs of games worth 0, ½, 1, 1½ and 2 points.
    pub fn pairs(counts: [u64; 5]) -> Self {
        Self { games_each: 2, undisputed: counts, disputed: [[0; 5]; 2], repeats: 0 }
    }

    /// Adds an outcome worth from `least` to `most` half points, which differ after a dispute.
    pub fn add(&mut self, [least, most]: [usize; 2], is_repeat: bool) {
        if least == most {
            self.undisputed[least] += 1;
        } else {
            self.disputed[0][least] += 1;
            self.disputed[1][most] += 1;
        }
        self.repeats += u64::from(is_repeat);
    }

    /// The counts of the outcomes that have no disputed game.
    pub fn counts(&self) -> &[u64] {
        &self.undisputed[..self.kinds()]
    }

    /// How many games make one outcome: 1 or 2.
    pub fn games_each(&self) -> u64 {
        self.games_each
    }

    /// The number of outcomes, repeated and disputed ones included.
    pub fn total(&self) -> u64 {
        self.undisputed.iter().chain(&self.disputed[0]).sum()
    }

    /// The number of outcomes that repeat an earlier one turn for turn.
    pub fn repeats(&self) -> u64 {
        self.repeats
    }

    /// The number of different outcomes, which is the amount of evidence.
    pub fn distinct(&self) -> u64 {
        self.total() - self.repeats
    }

    /// Whether any of the games was disputed.
    pub fn has_disputes(&self) -> bool {
        self.disputed[0] != [0; 5]
    }

    /// The same outcomes as the opponent sees them.
    pub fn reversed(mut self) -> Self {
        let kinds = self.kinds();
        self.disputed.reverse();
        for counts in self.disputed.iter_mut().chain([&mut self.undisputed]) {
            counts[..kinds].reverse();
        }
        self
    }

    /// The player's share of the points, from 0 to 1, if it lost every disputed game and if it
    /// won them all.
    pub fn score_range(&self) -> Option<[f64; 2]> {
        Some(self.extremes()?.map(|sample| sample.mean()))
    }

    /// Whether the outcomes differ at all. If not, their variance says nothing about luck.
    pub fn vary(&self) -> bool {
        self.extremes().is_some_and(|samples| samples.iter().all(Sample::varies))
    }

    /// The player's lead in Elo. It has no value if disputed games decide its sign.
    pub fn elo(&self) -> Estimate {
        self.estimate(Sample::elo)
    }

    /// The player's lead in normalised Elo.
    pub fn normalized_elo(&self) -> Estimate {
        if self.vary() { self.estimate(Sample::normalized_elo) } else { Estimate::default() }
    }

    /// The likelihood that the player is the stronger, in percent. It passes 97.5 just when the
    /// interval of [`Outcomes::elo`] lies above zero.
    pub fn superiority(&self) -> Option<f64> {
        let samples = self.extremes().filter(|_| self.vary() && !self.hangs_on_disputes())?;
        Some(least_decisive(samples.map(|sample| sample.superiority()), 50.0))
    }

    /// Who is ahead, going by the interval of [`Outcomes::elo`].
    pub fn lead(&self) -> Lead {
        let Some([worst, best]) = self.extremes() else { return Lead::Level };
        let elo = self.elo();
        if elo.excludes(0.0) {
            return if elo.low > Some(0.0) { Lead::Ahead } else { Lead::Behind };
        }
        if self.hangs_on_disputes() {
            return Lead::Disputed;
        }
        if worst.is_even() {
            return Lead::Level;
        }
        let nearest = if worst.mean() > 0.5 { worst } else { best };
        let more = nearest.size_to_reach(Z_95) - self.distinct();
        Lead::Unclear { more_games: more.saturating_mul(self.games_each) }
    }

    /// The outcomes if the player lost every disputed game, and if it won them all.
    pub(super) fn extremes(&self) -> Option<[Sample; 2]> {
        let sample = |disputed: [u64; 5]| {
            let counts: [u64; 5] = std::array::from_fn(|i| self.undisputed[i] + disputed[i]);
            Sample::new(&counts[..self.kinds()], self.distinct())
        };
        (self.total() > 0).then(|| self.disputed.map(sample))
    }

    fn kinds(&self) -> usize {
        2 * self.games_each as usize + 1
    }

    fn hangs_on_disputes(&self) -> bool {
        let is_open = |[worst, best]: [Sample; 2]| {
            (worst.mean() < 0.5 || worst.is_even()) && (best.mean() > 0.5 || best.is_even())
        };
        self.has_disputes() && self.extremes().is_some_and(is_open)
    }

    /// The figure's interval spans both extremes, and its value is the one nearer to zero.
    fn estimate(&self, figure: fn(&Sample) -> [f64; 3]) -> Estimate {
        let Some(samples) = self.extremes() else { return Estimate::default() };
        let [worst, best] = samples.each_ref().map(figure);
        let value = match self.hangs_on_disputes() {
            true => f64::NAN,
            false => least_decisive([worst[0], best[0]], 0.0),
        };
        Estimate::between(value, worst[1].min(best[1]), worst[2].max(best[2]))
    }
}

/// The number between the two `figures` that is nearest to `even`.
pub(super) fn least_decisive([one, other]: [f64; 2], even: f64) -> f64 {
    even.clamp(one.min(other), one.max(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clean_sweep_counts_from_the_sixth_pair() {
        assert_eq!(Outcomes::pairs([0, 0, 0, 0, 3]).lead(), Lead::Unclear { more_games: 6 });
        assert_eq!(Outcomes::pairs([0, 0, 0, 0, 6]).lead(), Lead::Ahead);
        assert_eq!(Outcomes::pairs([6, 0, 0, 0, 0]).lead(), Lead::Behind);
    }

    #[test]
    fn one_pair_repeated_proves_nothing() {
        let mut outcomes = Outcomes::pairs([0; 5]);
        for number in 0..200 {
            outcomes.add([4, 4], number > 0);
        }
        assert_eq!(outcomes.elo(), Outcomes::pairs([0, 0, 0, 0, 1]).elo());
        assert!(matches!(outcomes.lead(), Lead::Unclear { .. }));
    }

    #[test]
    fn a_lead_must_survive_the_loss_of_every_disputed_game() {
        for (disputed, lead) in [(5, Lead::Ahead), (40, Lead::Disputed)] {
            let mut outcomes = Outcomes::pairs([0, 0, 0, 0, 30]);
            for _ in 0..disputed {
                outcomes.add([0, 4], false);
            }
            assert_eq!(outcomes.lead(), lead);
            assert_eq!(outcomes.elo().low, Outcomes::pairs([disputed, 0, 0, 0, 30]).elo().low);
            let mirrored = outcomes.reversed().elo().high.unwrap();
            assert!((mirrored + outcomes.elo().low.unwrap()).abs() < 1e-9);
        }
    }
}
