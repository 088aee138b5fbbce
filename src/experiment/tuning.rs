//! Tuning by SPSA as an experiment. Each step is a small match, and one row of the log.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::game_task::{Conditions, Entrant, GameTask, PlayedGame};
use super::openings::{OpeningSequence, Purpose};
use super::runner::{Entry, Experiment, Logged, Next, Status, WholeEntries};
use crate::config::{Openings, Plan, Tuning};
use crate::error::{Error, Result};
use crate::random::{combine, generator};
use crate::results::{Folder, GameRow, Identity, Manifest, Shard, TuningFault, TuningRow};
use crate::stats::{Parameter, Perturbation, damping};

/// The steps of a tuning.
pub struct Tuner<'a> {
    plan: &'a Plan,
    pub config: &'a Tuning,
    /// The player's files are the same at any values.
    pub identity: Arc<Identity>,
    parameters: Vec<Parameter>,
    conditions: Arc<Conditions>,
    /// One opening for each pair.
    openings: OpeningSequence,
    /// The parameters at the start, and after each recorded step.
    values: Vec<Vec<f64>>,
    /// The steps that follow, as far as they have begun.
    under_way: VecDeque<Step>,
    games_given: u64,
}

/// A step that has begun.
struct Step {
    perturbation: Perturbation,
    /// The player with the perturbation added, and with it subtracted.
    players: [Arc<Entrant>; 2],
    games_left: u64,
    /// The wins, draws and losses of the first of `players`.
    results: [u64; 3],
    /// The games that ended in a forfeit or a dispute.
    faults: Vec<GameRow>,
}

impl<'a> Tuner<'a> {
    pub fn new(plan: &'a Plan, config: &'a Tuning, manifest: &Manifest) -> Result<Self> {
        if manifest.shard != Shard::WHOLE {
            let cause = "`[tuning]` cannot be used with --shard: each step rests on earlier ones";
            return Err(Error::Input(cause.into()));
        }
        let game = config.game;
        // A bad line in a large file must be refused before the first game.
        let is_file = matches!(config.conditions.openings[&game], Openings::File(..));
        let checked_ahead = if is_file { config.pairs + config.match_pairs } else { 1 };
        let referee = plan.referee(game);
        Ok(Self {
            plan,
            config,
            identity: manifest.identities.of_player(&config.player, game),
            parameters: config.parameters.iter().map(|(_, parameter)| *parameter).collect(),
            conditions: Arc::new(Conditions::of_tuning(plan, config)),
            openings: OpeningSequence::new(
                game,
                referee.as_ref(),
                &config.conditions,
                plan.seed,
                checked_ahead,
            )?,
            values: vec![config.values(|parameter| parameter.start)],
            under_way: VecDeque::new(),
            games_given: 0,
        })
    }

    /// Leaves the first openings to the closing match. If tuning would then have fewer than the
    /// match, they share them, and the warning that it returns says so.
    pub fn reserve_openings(&mut self) -> Result<Option<String>> {
        let reserved_count = self.config.match_pairs as usize;
        let mut first = Vec::new();
        let mut seen = HashSet::new();
        for text in self.openings.texts.by_ref().take(2 * reserved_count) {
            let text = text?;
            // A supply repeats itself only once it has given every opening.
            if !seen.insert(text.clone()) {
                break;
            }
            first.push(text);
        }
        if first.len() < 2 * reserved_count {
            let warning = format!(
                "the distinct {} openings ({}) are fewer than twice `match_pairs`, so the closing \
                 match has openings that tuning used too, which can flatter the result; give more \
                 `openings` or `opening_turns`, or lower `match_pairs`",
                self.config.game,
                first.len()
            );
            self.openings = OpeningSequence::cycle(first, 1);
            // With chance, the match has dice of its own.
            return Ok((!self.config.game.has_chance()).then_some(warning));
        }
        let own = first.split_off(reserved_count);
        let reserved: HashSet<String> = first.into_iter().collect();
        let later = std::mem::replace(&mut self.openings.texts, Box::new(std::iter::empty()));
        let later = later.filter(move |text| !matches!(text, Ok(text) if reserved.contains(text)));
        self.openings.texts = Box::new(own.into_iter().map(Ok).chain(later));
        Ok(None)
    }

    /// The parameters after the last recorded step.
    pub fn latest_values(&self) -> &[f64] {
        &self.values[self.steps_done() as usize]
    }

    fn steps_done(&self) -> u64 {
        self.values.len() as u64 - 1
    }

    fn step_of(&self, pair: u64) -> u64 {
        pair.div_ceil(self.config.pairs_per_step)
    }

    /// Where the step of `pair` stands, or will stand, in `under_way`.
    fn place_of(&self, pair: u64) -> usize {
        (self.step_of(pair) - self.steps_done() - 1) as usize
    }

    fn begin_step(&self, number: u64) -> Result<Step> {
        let Self { plan, config, .. } = self;
        let centre = &self.values[number.saturating_sub(config.steps_at_once) as usize];
        let mut random = generator(&[plan.seed, Purpose::Perturbation as u64, number]);
        let perturbation =
            Perturbation::new(&self.parameters, centre, [number, config.steps()], &mut random);
        let player = |sign: &str, values: &[f64]| -> Result<Arc<Entrant>> {
            // A game may refuse a combination of weights. The centre, which is always valid, then
            // stands in, and the step still measures the slope on the other side.
            let (player, values) = match plan.tuned(config, values) {
                Ok(player) => (player, values),
                Err(_) => (plan.tuned(config, centre)?, centre.as_slice()),
            };
            let name = format!("{} {sign}", config.player);
            Ok(Arc::new(Entrant {
                name,
                config: player,
                identity: self.identity.clone(),
                tuned: Some(values.to_vec()),
            }))
        };
        Ok(Step {
            players: [player("+", &perturbation.sides[0])?, player("-", &perturbation.sides[1])?],
            perturbation,
            games_left: 2 * (config.pairs_after(number) - config.pairs_after(number - 1)),
            results: [0; 3],
            faults: Vec::new(),
        })
    }

    /// The entry of the finished step `number`, which moves the parameters on from `before`.
    fn end_step(&self, number: u64, step: Step, before: &[f64]) -> Entry<TuningRow> {
        let Step { perturbation, results, mut faults, .. } = step;
        let [wins, _, losses] = results;
        let share = damping([number, self.config.steps()], self.config.steps_at_once);
        let lead = share * (wins as f64 - losses as f64);
        let after = perturbation.update(&self.parameters, before, lead);
        let is_valid = self.plan.tuned(self.config, &after).is_ok();
        faults.sort_by_key(|game| game.game_id);
        let row = TuningRow {
            pairs: self.config.pairs_after(number),
            values: if is_valid { after } else { before.to_vec() },
            results,
            forfeits: faults.iter().filter(|game| game.termination.is_forfeit()).count() as u64,
        };
        Entry {
            row,
            has_fault: !faults.is_empty(),
            details: faults.into_iter().map(TuningFault).collect(),
        }
    }
}

/// The side that the player with the perturbation added has in the game `game_id`.
fn side_of_added(game_id: u64) -> usize {
    usize::from(game_id.is_multiple_of(2))
}

impl Experiment for Tuner<'_> {
    type Task = GameTask;
    type Row = TuningRow;

    fn next(&mut self) -> Result<Next<GameTask>> {
        let game_id = self.games_given + 1;
        let pair = game_id.div_ceil(2);
        if pair > self.config.pairs {
            return Ok(Next::Done);
        } else if self.step_of(pair) > self.steps_done() + self.config.steps_at_once {
            return Ok(Next::Wait);
        }
        let place = self.place_of(pair);
        if place == self.under_way.len() {
            self.under_way.push_back(self.begin_step(self.step_of(pair))?);
        }
        let mut players = self.under_way[place].players.clone();
        players.rotate_left(side_of_added(game_id));
        let seed = |side| combine(&[self.plan.seed, Purpose::TuningGame as u64, game_id, side]);
        self.games_given = game_id;
        Ok(Next::Task(GameTask {
            game_id,
            iteration: pair,
            conditions: self.conditions.clone(),
            opening: self.openings.of(pair)?,
            players,
            seeds: [0, 1].map(seed),
            knowledge: None,
        }))
    }

    fn entries(&mut self, PlayedGame { row, .. }: PlayedGame) -> Vec<Entry<TuningRow>> {
        let place = self.place_of(row.iteration);
        let step = &mut self.under_way[place];
        step.games_left -= 1;
        if let Some(half_points) = row.half_points() {
            step.results[2 - half_points[side_of_added(row.game_id)]] += 1;
        }
        if row.is_fault() {
            step.faults.push(row);
        }

        let mut entries: Vec<Entry<TuningRow>> = Vec::new();
        while let Some(step) = self.under_way.pop_front_if(|step| step.games_left == 0) {
            let number = self.steps_done() + entries.len() as u64 + 1;
            let before = entries.last().map_or(self.latest_values(), |entry| &entry.row.values);
            entries.push(self.end_step(number, step, before));
        }
        entries
    }

    fn record(&mut self, row: &TuningRow) -> Result<()> {
        self.values.push(row.values.clone());
        self.games_given = self.games_given.max(2 * row.pairs);
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.steps_done() == self.config.steps()
    }

    fn status(&self) -> Status {
        Status {
            done: self.config.pairs_after(self.steps_done()),
            total: self.config.pairs,
            units: "pairs of tuning",
            ..Status::default()
        }
    }
}

impl Logged for TuningRow {
    type Detail = TuningFault;

    fn stored(folder: &Folder) -> Result<(impl Iterator<Item = Result<Self>>, WholeEntries)> {
        let steps = folder.tuning()?;
        let whole = WholeEntries::up_to(steps.last().map_or(0, |step| step.pairs));
        Ok((steps.into_iter().map(Ok), whole))
    }

    fn number(&self) -> u64 {
        self.pairs
    }

    /// The iteration of a tuning's game is the number of its pair.
    fn number_of(TuningFault(game): &TuningFault) -> u64 {
        game.iteration
    }
}
