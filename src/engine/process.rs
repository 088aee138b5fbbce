//! One process of an engine, from its handshake to its end, and what its turns cost.

use std::thread::sleep;
use std::time::{Duration, Instant};

use super::client::{
    EnginePipes, Fault, ProtocolClient, RulesQuery, Ruling, SearchInfo, TurnQuery, printable,
};
use super::command::{Engine, EngineSettings};
use super::guess::protocol_hint;
use super::launch::launch;
use crate::error::{Error, Result};
use crate::game::{Side, State, Status};
use crate::os::{BusyMeter, CpuMeter, PauseWatch, line_end_problem};
use crate::player::{Choice, Deadline, Request, Source, is_resignation};
use crate::search::Stop;

/// A turn this long is worth the extra work of [`EngineProcess::cpu_after`].
const LONG_TURN: Duration = Duration::from_millis(1);
/// Long enough for an engine that has answered to go back to waiting.
const SETTLING_TIME: Duration = Duration::from_micros(50);
/// In a shorter wait, an engine's work just after its own turn would look like pondering.
const LONG_WAIT: Duration = Duration::from_millis(5);

/// Long enough for a busy engine to get a core on a crowded machine.
const BUSY_SAMPLE: Duration = Duration::from_millis(500);

/// A value, or what the engine did instead of giving it.
pub type Answer<T = ()> = std::result::Result<T, Fault>;

/// The time that an engine spent waiting for its opponent, and the CPU time that it used meanwhile.
#[derive(Debug, Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct IdleUse {
    /// Wall time.
    pub wall: Duration,
    /// CPU time.
    pub cpu: Duration,
}

impl IdleUse {
    /// Adds another wait.
    pub fn add(&mut self, other: Self) {
        self.wall += other.wall;
        self.cpu += other.cpu;
    }
}

/// A running engine.
pub struct EngineProcess {
    /// How the engine was started.
    pub engine: Engine,
    /// The lines to and from the engine.
    pub pipes: EnginePipes,
    /// The name that the engine gave in the handshake.
    pub name: Option<String>,
    /// What the engine has used during its opponent's turns in this game.
    pub idle_use: IdleUse,
    /// When the engine last answered in this game, and its CPU time then.
    last_answer: Option<(Instant, Duration)>,
    client: Box<dyn ProtocolClient>,
    meter: CpuMeter,
}

impl EngineProcess {
    /// Starts the engine, or says why it cannot be started. `label` marks its lines in the log.
    pub fn start(engine: &Engine, stop: &Stop, label: &str) -> std::result::Result<Self, String> {
        let (process, pipes) = launch(engine)?;
        Ok(Self {
            engine: engine.clone(),
            meter: process.cpu_meter(),
            pipes: EnginePipes::new(process, pipes, stop.clone(), label),
            name: None,
            idle_use: IdleUse::default(),
            last_answer: None,
            client: (engine.protocol.client)(),
        })
    }

    /// Makes the handshake, unless that is done.
    pub fn handshake(&mut self, settings: &EngineSettings) -> Answer {
        if self.name.is_none() {
            self.name = Some(self.client.handshake(&mut self.pipes, &settings.for_client())?);
            self.check_memory()?;
        }
        Ok(())
    }

    /// [`EngineProcess::explain`] for a fault that ends the engine's first trial. An engine that
    /// has failed its handshake is asked whether it speaks another protocol.
    pub fn explain_trial(&mut self, fault: &Fault, settings: &EngineSettings) -> String {
        let explanation = self.explain(fault);
        let may_speak_another = match fault {
            Fault::Silent { awaited, .. } => *awaited != "readyok",
            Fault::Misunderstood(_) => true,
            _ => false,
        };
        if self.name.is_some() || !may_speak_another {
            return explanation;
        }
        explanation + &protocol_hint(&mut self.pipes, settings).unwrap_or_default()
    }

    /// What the protocol's client has learnt of the engine.
    pub fn client(&self) -> &dyn ProtocolClient {
        &*self.client
    }

    /// Gets the engine ready for a game.
    pub fn new_game(&mut self, settings: &EngineSettings) -> Answer {
        let is_first = self.name.is_none();
        self.last_answer = None;
        self.idle_use = IdleUse::default();
        self.handshake(settings)?;
        self.client.new_game(&mut self.pipes, &settings.for_client())?;
        if is_first {
            self.meter.refresh();
        }
        self.rest();
        Ok(())
    }

    /// Suspends a submission until it is next sent a line, so that it thinks only on its own time.
    fn rest(&mut self) {
        if self.engine.submission.is_some() {
            self.pipes.process.suspend();
        }
    }

    /// The engine's legal turn, or its fault. The outer error is the caller's: it asked for
    /// something that the protocol cannot carry.
    pub fn choose(
        &mut self,
        settings: &EngineSettings,
        request: &Request<'_>,
    ) -> Result<Answer<Choice>> {
        let query = turn_query(settings, request);
        self.client.ask(&mut self.pipes, &query).map_err(Error::Input)?;
        self.pipes.discard_output();
        let left = query.clocks.map(|clocks| clocks[query.side.index()].0);
        let deadline = Deadline::new(settings.budget.movetime, left, settings.time_margin);
        let answer = self.answer(settings, deadline);
        self.rest();
        if let Some(cause) = self.pipes.process.check_disk() {
            return Ok(Err(Fault::Ended(cause)));
        }
        Ok(answer.and_then(|choice| {
            let turn = &choice.turn;
            match request.state.check_turn(turn) {
                Ok(()) => Ok(choice),
                Err(_) if is_resignation(turn) => Err(Fault::Resigned),
                Err(_) if turn.is_empty() => Err(Fault::Wrong("sent a blank turn".into())),
                Err(rule) => Err(Fault::Wrong(format!("played `{}`: {rule}", printable(turn)))),
            }
        }))
    }

    /// What the engine says of a position.
    pub fn ruling(&mut self, query: &RulesQuery<'_>) -> Answer<Ruling> {
        self.client.ruling(&mut self.pipes, query)
    }

    /// What a player says of a game that has no referee.
    pub fn status(&mut self, state: &dyn State) -> Answer<Status> {
        let query = RulesQuery::status(state.opening(), state.turns(), self.engine.start_timeout());
        let before = self.meter.read();
        let ruling = self.ruling(&query);
        // Answering is not pondering.
        if let (Some((_, cpu)), Some(before), Some(after)) =
            (&mut self.last_answer, before, self.meter.read())
        {
            *cpu += after.saturating_sub(before);
        }
        self.rest();
        Ok(ruling?.status)
    }

    /// The turn that the engine gives at the game's start when it is stopped after `time`.
    pub fn search_until_stopped(&mut self, time: Duration, timeout: Duration) -> Answer<String> {
        self.client.search_until_stopped(&mut self.pipes, time, timeout)
    }

    /// Whether the engine uses the processor in the next moments.
    pub fn is_busy(&mut self) -> bool {
        self.meter.refresh();
        let before = self.meter.read();
        sleep(BUSY_SAMPLE);
        self.meter.read() > before
    }

    /// The CPU time that the engine has used so far, if the system tells.
    pub fn cpu_time(&mut self) -> Option<Duration> {
        self.meter.read()
    }

    /// Ends the engine's game and tells it to quit.
    pub fn quit(&mut self) {
        self.client.end_game(&mut self.pipes);
        self.pipes.quit();
    }

    /// Tells the engine to quit, and says whether it did so within `timeout`. If not, it is killed.
    pub fn close(mut self, timeout: Duration) -> bool {
        self.quit();
        self.pipes.close_input();
        self.pipes.ends_within(timeout)
    }

    /// A fault as a sentence without its subject, with what may show its cause.
    pub fn explain(&mut self, fault: &Fault) -> String {
        let has_started = self.name.is_some();
        let hint = if has_started { None } else { self.line_end_hint() }.unwrap_or_default();
        let output = match fault {
            Fault::Silent { .. } | Fault::Late(_) => self.pipes.last_output_line(),
            _ => String::new(),
        };
        let errors = self.pipes.last_error_line();
        let is_confined = self.engine.is_sandboxed() && errors.contains("Permission denied");
        let sandbox = if is_confined { " (it runs in a sandbox)" } else { "" };
        let log = self.pipes.log_fault(fault).unwrap_or_default();
        format!("{fault}{hint}{output}{errors}{sandbox}{log}")
    }

    fn line_end_hint(&self) -> Option<String> {
        self.engine.command_files().into_iter().find_map(|(name, file)| {
            let problem = line_end_problem(&file, name == self.engine.command[0])?;
            Some(format!("; `{name}` {problem}"))
        })
    }

    fn check_memory(&self) -> Answer {
        self.pipes.process.check_memory().map_or(Ok(()), |cause| Err(Fault::Ended(cause)))
    }

    fn answer(&mut self, settings: &EngineSettings, deadline: Option<Deadline>) -> Answer<Choice> {
        let _cores = self.pipes.process.lease_cores();
        let mut busy_meter = settings.measures_busy_time.then(|| self.pipes.process.busy_meter());
        let cpu_before = self.meter.read();
        self.note_idle_use(cpu_before);
        self.pipes.process.resume();

        let limit = deadline.map_or(self.engine.stall, Deadline::time);
        let mut info = SearchInfo::default();
        let watch = PauseWatch::start();
        let start = Instant::now();
        let answer = self.wait_for_turn(limit, &mut info, busy_meter.as_mut());
        let wall = start.elapsed();
        self.check_memory()?;
        // An answer that came in time may have waited for a pause of plybench to end.
        let own_time = if answer.is_ok() { wall.saturating_sub(watch.time_lost()) } else { wall };
        let turn = match (answer, deadline.and_then(|deadline| deadline.missed_by(own_time))) {
            (Ok(_) | Err(Fault::Silent { .. }), Some(reason)) => return Err(Fault::Late(reason)),
            (answer, _) => answer?,
        };

        let cpu_after = self.cpu_after(wall);
        self.last_answer = cpu_after.map(|after| (Instant::now(), after));
        let cpu = cpu_after.zip(cpu_before).map(|(after, before)| after.saturating_sub(before));
        Ok(Choice {
            value: info.value,
            depth: info.depth,
            nodes: info.nodes,
            threads: self.engine.protocol.carries("threads").then_some(settings.threads),
            cpu,
            busy: busy_meter.zip(cpu).and_then(|(meter, cpu)| meter.finish(cpu)),
            ..Choice::unmeasured(turn, wall, Source::Engine)
        })
    }

    fn wait_for_turn(
        &mut self,
        limit: Duration,
        info: &mut SearchInfo,
        mut busy_meter: Option<&mut BusyMeter>,
    ) -> Answer<String> {
        let sample = || {
            if let Some(meter) = &mut busy_meter {
                meter.sample();
            }
        };
        self.client.prepare(&mut self.pipes, limit)?;
        let awaited = self.client.answer_word();
        self.pipes.wait_and_tick(awaited, limit, |line| self.client.read(line, info), sample)
    }

    /// Adds the time since the engine's last answer to `idle_use`, given its CPU time now.
    fn note_idle_use(&mut self, cpu_now: Option<Duration>) {
        let Some(((answered, cpu_then), cpu_now)) = self.last_answer.zip(cpu_now) else { return };
        let wall = answered.elapsed();
        if wall >= LONG_WAIT {
            self.idle_use.add(IdleUse { wall, cpu: cpu_now.saturating_sub(cpu_then) });
        }
    }

    /// The engine's CPU time so far, after a turn that took `wall`.
    fn cpu_after(&mut self, wall: Duration) -> Option<Duration> {
        if wall >= LONG_TURN {
            // Another process's clock lags by up to a scheduler tick until that process sleeps.
            sleep(SETTLING_TIME);
            self.meter.refresh();
        }
        self.meter.read()
    }
}

fn turn_query<'a>(settings: &EngineSettings, request: &Request<'a>) -> TurnQuery<'a> {
    let &Request { state, side, .. } = request;
    let unstarted = settings.budget.clock.map(|clock| (clock.at_start(), clock.increment));
    let own = request.clock_of(side).or(unstarted);
    // UGI has no word for an opponent without a clock, so that one is given the engine's.
    let clocks = own
        .map(|own| [Side::First, Side::Second].map(|side| request.clock_of(side).unwrap_or(own)));
    TurnQuery {
        opening: state.opening(),
        turns: state.turns(),
        side,
        budget: settings.budget,
        clocks,
        turns_to_go: settings.budget.left_in(request).clock.and_then(|clock| clock.period),
    }
}
