//! A whole run: checked first, then begun or carried on in its folder.

use super::amend::Amendment;
use super::capacity::{choose_jobs, fitting_jobs, largest_match};
use super::cluster::{Brief, Cluster, Slots};
use super::engines::refresh_manifest;
use super::game_task::GameTask;
use super::grading::{self, SolutionNeed};
use super::rule_check::RuleCheck;
use super::runner::{Console, Experiment, Local, Notes, Repair, Runner, replay};
use super::scaling::{self, Searches};
use super::search_task::SearchRow;
use super::tournament::Games;
use super::tuning::Tuner;
use super::words::list;
use crate::config::{OpeningOrder, Openings, Plan, Tournament, Tuning};
use crate::engine::log;
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::os::Machine;
use crate::results::{
    EXCHANGE_LOG, ErrorLog, ErrorOutput, Folder, GameRow, Manifest, ScalingRow, Shard,
    SimulatedRow, TUNED_FILE, sort_games,
};
use crate::search::Stop;

const OTHER_FOLDER: &str = "Choose another --out, or replace that run with --fresh.";

/// A run that has passed every check, and has written nothing yet.
pub struct Run<'a> {
    plan: &'a Plan,
    manifest: Manifest,
    // The experiments, in the order in which they run.
    games: Option<Games<'a>>,
    timed: Option<Searches<ScalingRow>>,
    simulated: Option<Searches<SimulatedRow>>,
    tuner: Option<Tuner<'a>>,
    // How many tasks each carries out at once. Searches are timed one at a time.
    tournament_jobs: usize,
    simulation_jobs: usize,
    tuning_jobs: usize,
    /// Where the games are played, unless that is here, and what the batches there are told.
    via: Option<(&'a Cluster, Brief)>,
    to_solve: Vec<SolutionNeed>,
    /// What the user should know before it starts.
    pub warnings: Vec<String>,
    /// The error output of the engines that are left out because they do not start.
    pub start_errors: Vec<ErrorOutput>,
}

/// What to do with a folder that holds a run of another config.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnChange {
    /// Leave it as it is, and fail.
    Refuse,
    /// Keep what the unchanged players did, if only players differ.
    Amend,
    /// Empty the folder, even if nothing differs.
    Replace,
}

impl<'a> Run<'a> {
    /// Reads the files that `plan` names and fits it to this machine. With a `cluster`, each of its
    /// batches fits the games to its own.
    pub fn prepare(
        plan: &'a Plan,
        shard: Shard,
        jobs: Option<usize>,
        cluster: Option<&'a Cluster>,
    ) -> Result<Self> {
        let machine = Machine::current();
        let mut run = Self {
            plan,
            manifest: Manifest::new(plan, shard, 1)?,
            games: None,
            timed: None,
            simulated: None,
            tuner: None,
            tournament_jobs: 1,
            simulation_jobs: 1,
            tuning_jobs: 1,
            via: None,
            to_solve: Vec::new(),
            warnings: Vec::new(),
            start_errors: Vec::new(),
        };
        if let Some(cluster) = cluster {
            run.prepare_cluster(cluster)?;
        }
        if let Some(tuning) = &plan.tuning {
            run.prepare_tuning(tuning, jobs, &machine)?;
        }
        if let Some(tournament) = &plan.tournament {
            run.prepare_tournament(tournament, jobs, &machine)?;
        }
        run.prepare_scaling(jobs, &machine)?;
        Ok(run)
    }

    fn prepare_cluster(&mut self, cluster: &'a Cluster) -> Result<()> {
        self.via = Some((cluster, cluster.brief(self.plan, &self.manifest.identities)?));
        if self.plan.scaling.is_some() {
            self.warnings
                .push("--via takes only games, so `[scaling]` runs on this machine".into());
        } else {
            // Batches add their machines as they play, and this one times nothing.
            self.manifest.machines.clear();
        }
        Ok(())
    }

    /// How many games of `tournament` this machine plays at once.
    fn fit_games(
        &mut self,
        plan: &Plan,
        tournament: &Tournament,
        asked_jobs: Option<usize>,
        machine: &Machine,
    ) -> Result<usize> {
        if self.via.is_some() {
            return Ok(0);
        }
        let (jobs, warning) = choose_jobs(plan, tournament, asked_jobs, machine)?;
        self.manifest.jobs = jobs;
        self.warnings.extend(warning);
        Ok(jobs)
    }

    fn prepare_tournament(
        &mut self,
        tournament: &'a Tournament,
        asked_jobs: Option<usize>,
        machine: &Machine,
    ) -> Result<()> {
        self.to_solve.extend(grading::solution_needs(self.plan, tournament)?);
        self.tournament_jobs = self.fit_games(self.plan, tournament, asked_jobs, machine)?;
        if !tournament.swap_colours {
            let warning = "with `swap_colours = false`, wins and ratings mix a player's strength \
                           with the advantage of its colour";
            self.warnings.push(warning.into());
        }
        let games = self.games.insert(Games::new(self.plan, tournament, &self.manifest)?);
        for (game, openings) in games.openings() {
            self.warnings.extend(openings.shortage_warning(tournament, game));
        }
        Ok(())
    }

    /// For each game whose openings another seed would leave as they are, a warning that says so.
    pub fn seed_warnings(&mut self) -> Vec<String> {
        let Some(tournament) = &self.plan.tournament else { return Vec::new() };
        let games = self.games.iter_mut().flat_map(Games::openings);
        let exhausted: Vec<GameId> =
            games.filter(|(_, openings)| openings.uses_all).map(|(game, _)| game).collect();
        let mut warnings = Vec::new();
        for (&game, openings) in tournament.openings.iter().filter(|(game, _)| !game.has_chance()) {
            let cause = match openings {
                Openings::Random(0) => "every game begins at the start",
                _ if exhausted.contains(&game) => "the run uses all of them",
                Openings::File(..) if tournament.opening_order == OpeningOrder::File => {
                    "they are taken in order, unless `opening_order = \"random\"`"
                }
                _ => continue,
            };
            warnings.push(format!(
                "--seed does not choose the openings of {game}, so deterministic players repeat \
                     the games of any other seed: {cause}"
            ));
        }
        warnings
    }

    fn prepare_scaling(&mut self, asked_jobs: Option<usize>, machine: &Machine) -> Result<()> {
        let Some(scaling) = &self.plan.scaling else { return Ok(()) };
        let positions = scaling::positions(self.plan, scaling)?;
        self.timed = Some(Searches::new(self.plan, scaling, &positions, &self.manifest, machine)?);
        let simulated = Searches::new(self.plan, scaling, &positions, &self.manifest, machine)?;
        let fitting = fitting_jobs(1, simulated.table_mb(), machine);
        self.simulation_jobs = fitting.min(asked_jobs.unwrap_or(fitting));
        self.simulated = (!simulated.is_done()).then_some(simulated);
        if let Some(most) = scaling.threads.iter().max().filter(|&&most| most > machine.cores) {
            self.warnings.push(format!(
                "scaling uses up to {most} threads, more than the cores ({}); the report marks \
                 those figures",
                machine.cores
            ));
        }
        Ok(())
    }

    fn prepare_tuning(
        &mut self,
        tuning: &'a Tuning,
        asked_jobs: Option<usize>,
        machine: &Machine,
    ) -> Result<()> {
        let plan = self.plan;
        self.tuner = Some(Tuner::new(plan, tuning, &self.manifest)?);
        let largest = largest_match(plan, tuning)?;
        let at_once = tuning.tournament(tuning.pairs_at_once());
        self.tuning_jobs = self.fit_games(&largest, &at_once, asked_jobs, machine)?;
        self.to_solve.extend(grading::solution_needs(plan, &tuning.conditions)?);
        Ok(())
    }

    /// Shows these warnings, and keeps them for the report.
    pub fn keep_warnings(&mut self, warnings: impl IntoIterator<Item = String>, console: Console) {
        for warning in warnings {
            console.warn(&warning);
            self.manifest.warnings.insert(warning);
        }
    }

    /// Loads or solves the solutions that the games need, and picks the fair openings.
    pub fn load_solution(&mut self, console: Console, stop: &Stop) -> Result<()> {
        for need in &self.to_solve {
            need.solution.prepare(&need.positions, stop)?;
        }
        let Some(games) = self.games.as_mut().filter(|games| games.config.fair_openings) else {
            return Ok(());
        };
        let iterations = games.config.openings_needed();
        for (game, openings) in games.openings() {
            let Some(need) = self.to_solve.iter().find(|need| need.game == game) else { continue };
            *openings = grading::fair_openings(need, openings, iterations, stop)?;
            if let Some(count) = openings.shortage {
                console
                    .warn(&format!("the fair {game} openings are only {count}, and will repeat"));
            }
        }
        Ok(())
    }

    /// A line about each experiment.
    pub fn outline(&self) -> Vec<String> {
        let names = |games: &[GameId]| list(games.iter().map(GameId::to_string).collect());
        let batches = self.via.as_ref().map(|(cluster, _)| match cluster.batches() {
            1 => "1 batch".into(),
            count => format!("{count} batches"),
        });
        let mut lines = Vec::new();
        if let Some(games) = &self.games {
            let Tournament { players, sprt, .. } = games.config;
            lines.push(format!(
                "Tournament: {}{} games, {} at a time ({}) of {} among {}",
                if sprt.is_some() { "up to " } else { "" },
                games.status().total,
                batches.clone().unwrap_or(self.tournament_jobs.to_string()),
                games.config.outline(),
                names(&games.config.games),
                list(players.clone())
            ));
        }
        for need in &self.to_solve {
            lines.extend(need.solution.cost_ahead(&need.positions));
        }
        if let Some((scaling, timed)) = self.plan.scaling.as_ref().zip(self.timed.as_ref()) {
            lines.push(format!(
                "Scaling: {} timed searches (threads = {:?}, repeats = {}) of {} by {}",
                timed.status().total,
                scaling.threads,
                scaling.repeats,
                names(&scaling.games),
                list(scaling.players.clone())
            ));
            if let Some(simulated) = &self.simulated {
                let total = simulated.status().total;
                lines
                    .push(format!("Simulation: {total} searches (cores = {:?})", scaling.simulate));
            }
        }
        if let Some(Tuning { game, player, pairs, match_pairs, parameters, .. }) = &self.plan.tuning
        {
            lines.push(format!(
                "Tuning: {pairs} pairs of {game} and a closing match of {match_pairs}, {} at \
                 a time, of {player} (parameters: {})",
                batches.unwrap_or(format!("{} games", self.tuning_jobs)),
                parameters.len()
            ));
        }
        lines
    }

    /// What carrying on from `folder` would discard, in words, or why it would be refused.
    pub fn preview(&self, folder: Folder, on_change: OnChange) -> Result<Option<String>> {
        let amendment = self.amendment(folder, on_change)?;
        Ok(amendment.map(|change| format!("The run would be amended by {}.", change.describe())))
    }

    /// How `folder` must change before this run can carry it on, if it must and may.
    fn amendment(&self, mut folder: Folder, on_change: OnChange) -> Result<Option<Amendment<'_>>> {
        refresh_manifest(&mut folder.manifest, &self.manifest, on_change == OnChange::Amend);
        let Some(conflict) = folder.manifest.conflict_with_extension(&self.manifest) else {
            return Ok(None);
        };
        let has_rounds = self.games.as_ref().is_some_and(|games| games.config.format.has_rounds());
        let advice = match (folder.manifest.conflict_besides_players(&self.manifest), on_change) {
            (None, OnChange::Amend) => return Amendment::new(folder, &self.manifest).map(Some),
            (None, _) if !has_rounds => format!(
                "{conflict}\n{OTHER_FOLDER}\nOr add --amend, which keeps the games between the players \
                 who have not changed."
            ),
            (Some(rest), OnChange::Amend) => {
                format!("{rest}\n--amend takes only changes of players. {OTHER_FOLDER}")
            }
            _ => format!("{conflict}\n{OTHER_FOLDER}"),
        };
        Err(Error::Input(format!("{} holds a different run: {advice}", folder.path.display())))
    }

    /// Produces every row that the runner's folder lacks.
    pub fn execute(mut self, runner: Runner<'_>, on_change: OnChange) -> Result<()> {
        let Runner { folder: locked, console, .. } = runner;
        if on_change == OnChange::Replace || !locked.holds_run() {
            locked.clear()?;
        } else {
            let amendment = self.amendment(Folder::open(locked.path())?, on_change)?;
            self.check_rules(runner)?;
            if let Some(amendment) = amendment {
                console.warn(&format!("amending the run by {}", amendment.describe()));
                let copy = amendment.apply(self.plan, locked)?;
                console.note(&format!("The run as it was is kept in {copy}."));
            }
            self.resume(runner)?;
        }
        locked.write_manifest(&self.manifest)?;
        locked.replace_start_errors(&self.start_errors)?;
        if self.manifest.finished {
            console.note("The run is already finished; redrawing its report.");
            return Ok(());
        }
        log::append_to(&locked.path().join(EXCHANGE_LOG))?;

        if let Some(games) = self.games.take() {
            self.play(games, runner)?;
        }
        if let Some(timed) = self.timed.take() {
            self.search(timed, 1, runner)?;
        }
        if let Some(simulated) = self.simulated.take() {
            self.search(simulated, self.simulation_jobs, runner)?;
        }
        if let Some(tuner) = self.tuner.take() {
            self.tune(tuner, runner)?;
        }
        locked.write_manifest(&Manifest { finished: true, ..self.manifest })
    }

    /// Refuses a folder whose games would go differently under today's rules.
    fn check_rules(&self, Runner { folder: locked, stop, .. }: Runner<'_>) -> Result<()> {
        if !RuleCheck::is_needed(self.plan) {
            return Ok(());
        }
        let mut check = RuleCheck::new(self.plan, stop);
        for row in Folder::open(locked.path())?.games()? {
            if let Some(difference) = check.difference(&row?)? {
                let path = locked.path().display();
                return Err(Error::Input(format!(
                    "{path} holds a different run: {difference}\n{OTHER_FOLDER}"
                )));
            }
        }
        Ok(())
    }

    /// Replays the folder of an earlier process, and takes over its manifest. Unless that run is
    /// finished, it readies the folder for more rows.
    fn resume(&mut self, Runner { folder: locked, console, .. }: Runner<'_>) -> Result<()> {
        let folder = Folder::open(locked.path())?;
        let mut resumed = Resumed::default();
        resumed.replay(&mut self.games, &folder)?;
        resumed.replay(&mut self.timed, &folder)?;
        resumed.replay(&mut self.simulated, &folder)?;
        resumed.replay(&mut self.tuner, &folder)?;
        if self.tuner.is_some() {
            let is_closed =
                folder.closing_match()?.is_some_and(|closing| closing.manifest.finished);
            resumed.has_work_left |= !is_closed || !folder.path.join(TUNED_FILE).exists();
        }

        // A decided test stays decided, but the cap in run.toml should be the config's.
        let mut manifest = Manifest { plan: self.plan.stored(), ..folder.manifest.clone() };
        if let Some(warning) = refresh_manifest(&mut manifest, &self.manifest, false) {
            console.warn(&warning);
        }
        if resumed.has_work_left {
            // A run through a launcher records no machine until one has played.
            manifest.machines.retain(|machine| *machine != Machine::default());
            manifest.absorb(&self.manifest);
            manifest.finished = false;
            if let Some(warning) = manifest.mixed_machines() {
                console.warn(&warning);
            }
        }
        if !manifest.finished {
            manifest.merged = false;
            locked.clear_report()?;
            for repair in resumed.repairs {
                repair(&folder, locked, console)?;
            }
            console.note(&format!("Resuming after {}.", list(resumed.counts)));
        }
        self.manifest = manifest;
        Ok(())
    }

    /// Carries `experiment` to its end in this process, with that many `jobs`.
    fn carry_out(
        &mut self,
        experiment: &mut impl Experiment,
        jobs: usize,
        runner: Runner<'_>,
    ) -> Result<()> {
        let log = ErrorLog::new(runner.folder.path());
        let errors = |row: &GameRow, outputs| log.add(row, outputs);
        let executor = Local::new(jobs, &errors, runner.console);
        let ending = runner.run(experiment, &executor);
        self.keep_notes(executor.take_notes(), ending, runner)
    }

    /// Carries the tournament or the tuning to its end, through the launchers if there are any.
    fn play_out(
        &mut self,
        experiment: &mut impl Experiment<Task = GameTask>,
        is_tuning: bool,
        runner: Runner<'_>,
    ) -> Result<()> {
        let Some((cluster, brief)) = &self.via else {
            let jobs = if is_tuning { self.tuning_jobs } else { self.tournament_jobs };
            return self.carry_out(experiment, jobs, runner);
        };
        let brief = Brief { is_tuning, ..brief.clone() };
        let slots = Slots::new(cluster, brief, &mut self.manifest, runner);
        let ending = runner.run(experiment, &slots);
        let notes = slots.into_notes();
        self.keep_notes(notes, ending, runner)
    }

    /// Keeps an executor's warnings, which are about rows that are stored, whatever its `ending`.
    fn keep_notes(&mut self, notes: Notes, ending: Result<()>, runner: Runner<'_>) -> Result<()> {
        let warnings = notes.into_warnings();
        if warnings.is_empty() {
            return ending;
        }
        self.keep_warnings(warnings, runner.console);
        ending.and(runner.folder.write_manifest(&self.manifest))
    }

    /// Plays the tournament, and leaves its rows in schedule order.
    fn play(&mut self, mut games: Games<'_>, runner: Runner<'_>) -> Result<()> {
        games.learners.keep_copies(runner.folder, games.status().done > 0)?;
        self.play_out(&mut games, false, runner)?;
        sort_games(runner.folder, games.deciding_game().unwrap_or(u64::MAX))?;
        if games.deciding_game().is_some() {
            // Games after the test's verdict were given up or dropped, and must teach nothing.
            games.learners.start_over_from(&Folder::open(runner.folder.path())?)?;
        }
        games.learners.write_memories(runner.stop)
    }

    /// Carries out the searches, and leaves their rows in order.
    fn search<R: SearchRow>(
        &mut self,
        mut searches: Searches<R>,
        jobs: usize,
        runner: Runner<'_>,
    ) -> Result<()> {
        self.carry_out(&mut searches, jobs, runner)?;
        runner.folder.write_rows(searches.into_rows().map(Ok))
    }

    /// Tunes, and then plays the closing match as a run of its own, in a folder within this one.
    fn tune(&mut self, mut tuner: Tuner<'_>, runner: Runner<'_>) -> Result<()> {
        let warning = tuner.reserve_openings()?;
        self.keep_warnings(warning, runner.console);
        runner.folder.write_manifest(&self.manifest)?;
        self.play_out(&mut tuner, true, runner)?;
        runner.folder.write_tuned(&self.plan.tuned_config(tuner.config, tuner.latest_values())?)?;

        let plan = self.plan.closing_match(tuner.config, tuner.latest_values())?;
        let cluster = self.via.as_ref().map(|&(cluster, _)| cluster);
        let closing = Run::prepare(&plan, Shard::WHOLE, Some(self.tuning_jobs), cluster)?;
        // The match has hashed the files anew, and they must be the ones that were tuned.
        tuner.identity.check()?;
        let locked = runner.folder.take_closing_match(&closing.manifest.plan)?;
        // Steps that were lost and played again may have led to other values.
        let earlier = Folder::open(locked.path());
        let is_same = earlier.and_then(|folder| closing.preview(folder, OnChange::Refuse)).is_ok();
        let on_change = if is_same { OnChange::Refuse } else { OnChange::Replace };
        runner.console.note("Closing match: tuned against untuned");
        closing.execute(Runner { folder: &locked, ..runner }, on_change)
    }
}

/// What replaying a folder's logs has found.
#[derive(Default)]
struct Resumed {
    has_work_left: bool,
    repairs: Vec<Repair>,
    /// What each experiment has done, such as `12 games`.
    counts: Vec<String>,
}

impl Resumed {
    fn replay(&mut self, experiment: &mut Option<impl Experiment>, folder: &Folder) -> Result<()> {
        let Some(experiment) = experiment else { return Ok(()) };
        self.repairs.push(replay(experiment, folder)?);
        self.has_work_left |= !experiment.is_done();
        let status = experiment.status();
        self.counts.push(format!("{} {}", status.done, status.units));
        Ok(())
    }
}
