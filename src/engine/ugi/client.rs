//! The referee's side of UGI.

use std::collections::BTreeMap;
use std::time::Duration;

use super::option::ListedOption;
use super::queries::Queries;
use crate::engine::client::{
    ClientSettings, EnginePipes, Fault, ProtocolClient, RulesQuery, Ruling, SearchInfo, TurnQuery,
    after_word, node_count, printable,
};
use crate::game::TextPosition;
use crate::named::unknown;

/// The value of a mate, less its distance.
const MATE: f64 = 1e9;
/// Evaluations are held within this, so that every mate lies beyond them.
const MAX_EVALUATION: f64 = 1e8;
/// The most options that an error names.
const MAX_NAMED_OPTIONS: usize = 50;

/// The words in which UGI and its relatives, such as UCI, differ.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// The first command.
    pub greeting: &'static str,
    /// The last line of the answer to the first command.
    pub greeting_done: &'static str,
    /// The command that starts a game.
    pub new_game: &'static str,
    /// The words of `go` for the first and the second side's time left.
    pub times: [&'static str; 2],
    /// The words of `go` for the first and the second side's increment.
    pub increments: [&'static str; 2],
    /// Whether engines name a depth as soon as they begin it, so that only one beside an exact
    /// score has been searched.
    pub reports_unfinished_depths: bool,
    /// What plybench's own engine gives as its `bestmove` when it has no turn.
    pub no_turn: &'static str,
    /// Whether plybench's own engine gives a proven result as a `mate`.
    pub names_mates: bool,
}

/// What is known of one process of an engine.
pub struct Client {
    dialect: Dialect,
    /// By their names in lower case.
    options: BTreeMap<String, ListedOption>,
    warnings: Vec<String>,
    /// What the engine's threads option was last set to.
    threads: Option<usize>,
    queries: Queries,
}

impl Client {
    /// The client of an engine that has just started.
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            options: BTreeMap::new(),
            warnings: Vec::new(),
            threads: None,
            queries: Queries::default(),
        }
    }

    /// A value outside the option's range is still sent, since the engine may take it.
    fn set_option(
        &mut self,
        pipes: &mut EnginePipes,
        name: &str,
        value: &str,
    ) -> Result<(), Fault> {
        let option = match self.options.get(&name.to_ascii_lowercase()) {
            Some(listed) => listed,
            // An engine that lists nothing may still take options, so only a list can show a typo.
            None if self.options.is_empty() => &ListedOption::unlisted(name),
            None => return Err(self.unknown_option(name)),
        };
        let value = option.spelling(value).map_err(Fault::Wrong)?;
        if let Some(command) = option.command(&value) {
            pipes.queue(&command);
        }
        if let Some(warning) = option.warning(&value)
            && !self.warnings.contains(&warning)
        {
            self.warnings.push(warning);
        }
        Ok(())
    }

    fn unknown_option(&self, name: &str) -> Fault {
        let mut names: Vec<&str> = self.options.values().map(|option| &*option.name).collect();
        let mut more = String::new();
        if names.len() > MAX_NAMED_OPTIONS {
            more = format!(", and {} more", names.len() - MAX_NAMED_OPTIONS);
            names.sort_by_cached_key(|listed| strsim::levenshtein(listed, name));
            names.truncate(MAX_NAMED_OPTIONS);
        }
        Fault::Wrong(format!("was given an {}{more}", unknown("option", name, &names)))
    }

    fn set_threads(
        &mut self,
        pipes: &mut EnginePipes,
        &ClientSettings { threads, threads_option, .. }: &ClientSettings<'_>,
    ) -> Result<(), Fault> {
        if self.threads == Some(threads) {
            return Ok(());
        }
        let usual = self.options.contains_key("threads").then_some("threads");
        if let Some(option) = threads_option.or(usual) {
            self.set_option(pipes, option, &threads.to_string())?;
        } else if threads > 1 {
            return Err(Fault::Wrong(format!(
                "lists no `Threads` option, so it cannot use {threads} threads; if its option has \
                 another name, set `threads_option`"
            )));
        }
        self.threads = Some(threads);
        Ok(())
    }

    /// The command that gives the game's seed to an engine that lists a `Seed`, unless that is set.
    fn seed_command(&self, settings: &ClientSettings<'_>) -> Option<String> {
        let option = self.options.get("seed")?;
        if settings.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("seed")) {
            return None;
        }
        option.command(&option.value_for_seed(settings.seed)?.to_string())
    }

    fn go_command(&self, query: &TurnQuery<'_>) -> String {
        // Some engines take a time of 0 for no limit.
        let millis = |time: Duration| time.as_millis().max(1);
        let mut command = String::from("go");
        if let Some(clocks) = query.clocks {
            for (word, (left, _)) in self.dialect.times.iter().zip(clocks) {
                command += &format!(" {word} {}", millis(left));
            }
            for (word, (_, increment)) in self.dialect.increments.iter().zip(clocks) {
                command += &format!(" {word} {}", increment.as_millis());
            }
        }
        command.extend(query.turns_to_go.map(|turns| format!(" movestogo {turns}")));
        command.extend(query.budget.movetime.map(|time| format!(" movetime {}", millis(time))));
        command.extend(query.budget.depth.map(|depth| format!(" depth {depth}")));
        command.extend(query.budget.nodes.map(|nodes| format!(" nodes {nodes}")));
        command
    }
}

impl ProtocolClient for Client {
    fn answer_word(&self) -> &'static str {
        "bestmove"
    }

    fn handshake(
        &mut self,
        pipes: &mut EnginePipes,
        settings: &ClientSettings<'_>,
    ) -> Result<String, Fault> {
        let Dialect { greeting, greeting_done, .. } = self.dialect;
        let mut name = String::new();
        pipes.queue(greeting);
        pipes.wait_for(greeting_done, settings.timeout, |line| {
            let named = |word| after_word("name", after_word(word, line)?);
            if let Some(given) = named("id") {
                name = printable(given);
            } else if let Some(description) = named("option") {
                let option = ListedOption::parse(description);
                self.options.entry(option.name.to_ascii_lowercase()).or_insert(option);
            }
            if rejects(line, greeting) {
                let what = format!("answered `{greeting}` with `{}`", printable(line));
                return Some(Err(Fault::Misunderstood(what)));
            }
            after_word(greeting_done, line).map(|_| Ok(()))
        })??;
        // Threads come first, as in fastchess, so that an engine clears its table on all of them.
        self.set_threads(pipes, settings)?;
        for (option, value) in settings.options {
            self.set_option(pipes, option, value)?;
        }
        wait_until_ready(pipes, settings.timeout)?;
        Ok(name)
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn takes_whole_numbers(&self, option: &str) -> bool {
        self.options.get(&option.to_ascii_lowercase()).is_some_and(ListedOption::is_spin)
    }

    fn new_game(
        &mut self,
        pipes: &mut EnginePipes,
        settings: &ClientSettings<'_>,
    ) -> Result<(), Fault> {
        self.set_threads(pipes, settings)?;
        for command in self.seed_command(settings).iter().chain(settings.setup) {
            pipes.queue(command);
        }
        pipes.queue(self.dialect.new_game);
        wait_until_ready(pipes, settings.timeout)
    }

    fn ask(&mut self, pipes: &mut EnginePipes, query: &TurnQuery<'_>) -> Result<(), String> {
        pipes.queue(&query.opening.command(query.turns));
        pipes.queue(&self.go_command(query));
        Ok(())
    }

    fn read(&mut self, line: &str, info: &mut SearchInfo) -> Option<String> {
        if let Some(fields) = after_word("info", line) {
            read_info(self.dialect, fields, info);
        }
        best_move(line)
    }

    fn ruling(&mut self, pipes: &mut EnginePipes, query: &RulesQuery<'_>) -> Result<Ruling, Fault> {
        self.queries.ruling(pipes, query)
    }

    fn search_until_stopped(
        &mut self,
        pipes: &mut EnginePipes,
        time: Duration,
        timeout: Duration,
    ) -> Result<String, Fault> {
        pipes.queue("position startpos");
        pipes.queue("go infinite");
        match pipes.wait_for("bestmove", time, best_move) {
            Ok(_) => return Err(Fault::Wrong("sent `bestmove` before `stop`".into())),
            Err(Fault::Silent { .. }) => wait_until_ready(pipes, timeout)?,
            Err(fault) => return Err(fault),
        }
        pipes.queue("stop");
        pipes.wait_for("bestmove", timeout, best_move)
    }
}

/// Whether `line` is how UCI engines or GTP engines say that they do not know a `command`.
fn rejects(line: &str, command: &str) -> bool {
    let line = line.trim().to_ascii_lowercase();
    let mut words = line.split(|letter: char| !letter.is_alphanumeric());
    line == "? unknown command"
        || line.starts_with("unknown command") && words.any(|word| word == command)
}

/// Gives an engine the position after `turns`, and waits until it has read that.
pub fn set_position(
    pipes: &mut EnginePipes,
    opening: &TextPosition,
    turns: &[String],
    limit: Duration,
) -> Result<(), Fault> {
    pipes.queue(&opening.command(turns));
    wait_until_ready(pipes, limit)
}

/// Sends `isready` after whatever is queued, and waits for its answer.
fn wait_until_ready(pipes: &mut EnginePipes, limit: Duration) -> Result<(), Fault> {
    pipes.queue("isready");
    pipes.wait_for("readyok", limit, |line| after_word("readyok", line).map(drop))
}

fn best_move(line: &str) -> Option<String> {
    // A `ponder` turn may follow.
    Some(after_word("bestmove", line)?.split_whitespace().next().unwrap_or_default().into())
}

/// Adds to `info` each figure that can be read in the `fields` of an `info` line.
fn read_info(dialect: Dialect, fields: &str, info: &mut SearchInfo) {
    let words: Vec<&str> = fields.split_whitespace().take_while(|&word| word != "string").collect();
    let field = |key| words.windows(2).find(|pair| pair[0] == key).map(|pair| pair[1]);
    if field("multipv").and_then(|rank| rank.parse::<u32>().ok()) > Some(1) {
        return;
    }
    info.nodes = field("nodes").and_then(node_count).or(info.nodes);
    let is_bound = words.iter().any(|&word| word == "lowerbound" || word == "upperbound");
    let score = field("mate").and_then(mate).or(field("cp").and_then(evaluation));
    let score = score.filter(|_| !is_bound);
    let keeps_depth = dialect.reports_unfinished_depths && score.is_none() && info.value.is_some();
    let depth = field("depth").and_then(|depth| depth.parse().ok());
    info.depth = if keeps_depth { info.depth.or(depth) } else { depth.or(info.depth) };
    info.value = score.or(info.value);
}

/// `mate 0` says that the engine has been mated.
fn mate(distance: &str) -> Option<f64> {
    let distance = f64::from(distance.parse::<i16>().ok()?);
    Some(if distance > 0.0 { MATE - distance } else { -MATE - distance })
}

/// The distance that an engine gave as its `mate`, if `value` stands for one.
pub fn mate_in(value: f64) -> Option<i32> {
    (value.abs() > MAX_EVALUATION).then(|| (MATE.copysign(value) - value) as i32)
}

fn evaluation(hundredths: &str) -> Option<f64> {
    let hundredths = hundredths.parse().ok().filter(|number: &f64| number.is_finite())?;
    Some((hundredths / 100.0).clamp(-MAX_EVALUATION, MAX_EVALUATION))
}
