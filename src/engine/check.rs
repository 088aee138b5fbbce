//! Tries an engine on each part of its protocol.

use std::time::Duration;

use super::client::{Fault, QUIT_TIMEOUT, RulesQuery, printable};
use super::command::EngineSettings;
use super::process::{Answer, EngineProcess};
use crate::error::{Error, Result};
use crate::game::{DEFAULT_MAX_TURNS, Rulebook, Side, State, Status, TextPosition};
use crate::player::{Budget, Choice, Clock, LimitWatch, Request};
use crate::random::generator;
use crate::search::Stop;

/// The time limit that is tried, and what an engine may take beyond it on a busy machine.
const MOVETIME: Duration = Duration::from_millis(100);
const MARGIN: Duration = Duration::from_secs(1);
/// The node limit that is tried, unless the engine's own is lower.
const NODES: u64 = 1000;
/// How long an answer that needs no search may take.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);
/// The turns of the opening that is tried; an odd number, so that the second side is to move.
const OPENING_TURNS: u32 = 3;

/// The result of one check.
pub struct CheckResult {
    /// What the engine should do.
    pub check: String,
    /// Whether plybench needs it for a tournament.
    pub is_needed: bool,
    /// What the engine did instead.
    pub fault: Option<String>,
}

/// Runs every check that the engine's protocol has, and gives `on_result` each result as it comes.
pub fn check_engine(
    settings: &EngineSettings,
    rulebook: &dyn Rulebook,
    stop: &Stop,
    on_result: &mut dyn FnMut(CheckResult) -> Result<()>,
) -> Result<()> {
    let mut checker = Checker { settings, rulebook, stop, process: None, on_result };
    if !checker.starts()? {
        return Ok(());
    }
    let protocol = settings.engine.protocol;
    let games = checker.plays_games()?;
    let choices: Vec<&Choice> = games.iter().flat_map(|game| &game.choices).collect();
    if protocol.carries("depth") && !choices.is_empty() {
        let kept = kept_to(Budget::depth(1), choices.iter().copied());
        checker.needs("keeps to a depth limit", |_| Ok(kept))?;
    }
    if protocol.sets_up_positions {
        checker.keeps_limits()?;
    }
    if protocol.carries("nodes") {
        let reports = choices.iter().any(|choice| choice.depth.is_some() && choice.nodes.is_some());
        checker.notes("reports its depth and nodes", |_| {
            Ok(expect(reports, "sent no `info depth D nodes N` before `bestmove`"))
        })?;
    }
    if protocol.answers_queries && !rulebook.relies_on_players() {
        checker.notes("answers `query`", |process| Ok(games[0].compare_statuses(process)))?;
    }
    if protocol.searches_until_stopped {
        checker.stops()?;
    }
    checker.notes("exits on `quit`", |process| {
        process.quit();
        Ok(expect(process.pipes.ends_within(QUIT_TIMEOUT), "was still running, and was killed"))
    })
}

/// A trial's outer error is not the engine's fault, and ends all the checks.
trait Trial: FnOnce(&mut EngineProcess) -> Result<Answer> {}

impl<F: FnOnce(&mut EngineProcess) -> Result<Answer>> Trial for F {}

struct Checker<'a> {
    settings: &'a EngineSettings,
    rulebook: &'a dyn Rulebook,
    stop: &'a Stop,
    /// The process is kept from check to check, as in a tournament, but not after a fault.
    process: Option<EngineProcess>,
    on_result: &'a mut dyn FnMut(CheckResult) -> Result<()>,
}

impl Checker<'_> {
    /// Tries something that a tournament needs.
    fn needs(&mut self, check: &str, trial: impl Trial) -> Result<()> {
        let fault = self.fault_in(trial)?;
        (self.on_result)(CheckResult { check: check.into(), is_needed: true, fault })
    }

    /// Tries something that a tournament can do without.
    fn notes(&mut self, check: &str, trial: impl Trial) -> Result<()> {
        let fault = self.fault_in(trial)?;
        (self.on_result)(CheckResult { check: check.into(), is_needed: false, fault })
    }

    /// Runs `trial` in a new game.
    fn fault_in(&mut self, trial: impl Trial) -> Result<Option<String>> {
        let engine = &self.settings.engine;
        let start = || EngineProcess::start(engine, self.stop, &engine.short_name());
        let mut process = match self.process.take().map_or_else(start, Ok) {
            Ok(process) => process,
            Err(cause) => return Ok(Some(cause)),
        };
        let answer = match process.new_game(self.settings) {
            Ok(()) => trial(&mut process)?,
            fault => fault,
        };
        match answer {
            Ok(()) | Err(Fault::Resigned) => {
                self.process = Some(process);
                Ok(None)
            }
            Err(Fault::Interrupted) => Err(Error::Interrupted),
            Err(fault) => Ok(Some(format!("it {}", process.explain_trial(&fault, self.settings)))),
        }
    }

    fn with_budget(&self, budget: Budget) -> EngineSettings {
        EngineSettings { budget, time_margin: MARGIN, ..self.settings.clone() }
    }

    fn starts(&mut self) -> Result<bool> {
        self.needs("starts, gives its name and gets ready", |_| Ok(Ok(())))?;
        let Some(process) = &self.process else { return Ok(false) };
        for warning in process.client().warnings() {
            let fault = Some(format!("it {warning}"));
            let check = "takes its options".into();
            (self.on_result)(CheckResult { check, is_needed: false, fault })?;
        }
        Ok(true)
    }

    /// The engine plays each side against random turns, or itself if nobody lists the legal ones.
    fn plays_games(&mut self) -> Result<Vec<TrialGame>> {
        let rulebook = self.rulebook;
        let shallow = self.with_budget(Budget::depth(1));
        let has_opponent = rulebook.start()?.random_turn(&mut generator(&[])).is_some();
        let sides: &[_] = if has_opponent { &[Side::First, Side::Second] } else { &[Side::First] };
        let mut games = Vec::new();
        for &side in sides {
            let check = match has_opponent {
                true => format!("plays a whole game as {}", shallow.game.colours()[side.index()]),
                false => "plays a whole game against itself".into(),
            };
            let mut game = TrialGame::default();
            self.needs(&check, |process| game.play(process, &shallow, rulebook, side))?;
            games.push(game);
        }
        Ok(games)
    }

    /// Tries a position that is set up, under each kind of limit that the protocol carries.
    fn keeps_limits(&mut self) -> Result<()> {
        let opening = self.opening()?;
        let none = Budget::default();
        let nodes = self.settings.budget.nodes.map_or(NODES, |own| own.min(NODES));
        let is_coarse = self.settings.engine.protocol.has_coarse_time;
        let movetime = if is_coarse { Duration::from_secs(1) } else { MOVETIME };
        let clock = Clock { base: 10 * movetime, increment: Duration::ZERO, period: None };
        for (key, check, budget) in [
            ("depth", "plays from a position that is set up", Budget::depth(1)),
            ("nodes", "keeps to `go nodes`", Budget { nodes: Some(nodes), ..none }),
            ("movetime", "keeps to a time for a turn", Budget { movetime: Some(movetime), ..none }),
            ("clock", "keeps to a game clock", Budget { clock: Some(clock), ..none }),
        ] {
            if key != "depth" && !self.settings.engine.protocol.carries(key) {
                continue;
            }
            let settings = self.with_budget(budget);
            // One turn says too little of depth, which the whole games have shown.
            let watched = Budget { depth: None, ..budget };
            self.needs(check, |process| {
                let answer = process.choose(&settings, &Request::of(&*opening))?;
                Ok(with_position(answer.and_then(|choice| kept_to(watched, [&choice])), &*opening))
            })?;
        }
        Ok(())
    }

    /// A random opening, or the start if there is none, after any rolls that follow it.
    fn opening(&self) -> Result<Box<dyn State>> {
        let openings = self.rulebook.random_openings(OPENING_TURNS, generator(&[])).ok();
        let mut opening = match openings.and_then(|mut openings| openings.next()) {
            Some(opening) => self.rulebook.state_at(&opening?.text())?,
            None => self.rulebook.start()?,
        };
        opening.roll_on(&mut generator(&[]))?;
        Ok(opening)
    }

    fn stops(&mut self) -> Result<()> {
        let start = self.rulebook.start()?;
        if start.is_roll() {
            return Ok(());
        }
        self.notes("searches from `go infinite` until `stop`", |process| {
            Ok(process.search_until_stopped(MOVETIME, ANSWER_TIMEOUT).and_then(|turn| {
                let illegal = |rule| Fault::Wrong(format!("played `{}`: {rule}", printable(&turn)));
                start.check_turn(&turn).map_err(illegal)
            }))
        })
    }
}

/// A game of the engine from the start, as far as it went.
#[derive(Default)]
struct TrialGame {
    turns: Vec<String>,
    /// The status at the start and after each turn. At a roll, an engine may name either side.
    statuses: Vec<Option<Status>>,
    choices: Vec<Choice>,
}

impl TrialGame {
    /// The engine has `side`, and the other too if the legal turns are not known.
    fn play(
        &mut self,
        process: &mut EngineProcess,
        settings: &EngineSettings,
        rulebook: &dyn Rulebook,
        side: Side,
    ) -> Result<Answer> {
        let mut state = rulebook.start()?;
        let mut generator = generator(&[side.index() as u64]);
        while self.turns.len() < DEFAULT_MAX_TURNS as usize {
            let status = match state.status().map_or_else(|| process.status(&*state), Ok) {
                Ok(status) => status,
                Err(fault) => return Ok(with_position(Err(fault), &*state)),
            };
            self.statuses.push((!state.is_roll()).then_some(status));
            let Status::ToMove(mover) = status else { break };
            let is_asked = mover == side && !state.is_roll();
            let random = if is_asked { None } else { state.random_turn(&mut generator) };
            let request = Request { side: mover, ..Request::of(&*state) };
            let turn = match random {
                Some(turn) => turn,
                None => match process.choose(settings, &request)? {
                    Ok(choice) => {
                        self.choices.push(choice.clone());
                        choice.turn
                    }
                    Err(fault) => return Ok(with_position(Err(fault), &*state)),
                },
            };
            if let Err(rule) = state.play(&turn)? {
                let fault = Fault::Wrong(format!("played `{}`: {rule}", printable(&turn)));
                return Ok(with_position(Err(fault), &*state));
            }
            self.turns.extend(state.turns().last().cloned());
        }
        Ok(Ok(()))
    }

    /// Asks the engine for the status of each position of the game.
    fn compare_statuses(&self, process: &mut EngineProcess) -> Answer {
        let start = TextPosition::default();
        for (count, &expected) in self.statuses.iter().enumerate() {
            let Some(expected) = expected else { continue };
            let turns = &self.turns[..count];
            let given = process.ruling(&RulesQuery::status(&start, turns, ANSWER_TIMEOUT))?.status;
            if given != expected {
                let position = start.command(turns);
                let wrong =
                    format!("says that {given} after `{position}`, and not that {expected}");
                return Err(Fault::Wrong(wrong));
            }
        }
        Ok(())
    }
}

fn expect(holds: bool, otherwise: &str) -> Answer {
    if holds { Ok(()) } else { Err(Fault::Wrong(otherwise.into())) }
}

fn kept_to<'a>(budget: Budget, choices: impl IntoIterator<Item = &'a Choice>) -> Answer {
    let mut watch = LimitWatch::new(budget);
    for choice in choices {
        watch.add(choice.effort());
    }
    watch.ignored_limit().map_or(Ok(()), |ignored| Err(Fault::Wrong(ignored.to_string())))
}

/// `answer`, with a fault naming the position, so that it can be tried by hand.
fn with_position(answer: Answer, state: &dyn State) -> Answer {
    answer.map_err(|fault| match fault {
        Fault::Interrupted | Fault::Resigned => fault,
        _ => Fault::Wrong(format!("{fault} (position: {})", state.text())),
    })
}
