//! The engine's side of UGI.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::client::Dialect;
use crate::engine::served::{Served, commands, respond};
use crate::error::{Error, Result};
use crate::game::{Outcome, Position, Roll, Rules, Side};
use crate::os::STACK_BYTES;
use crate::player::{Budget, Choice, Clock, MAX_HASH_MB, MAX_THREADS};
use crate::search::{MAX_DEPTH, Method, Scheme, Stop, Value};

/// How often a search that has nothing left to find looks for `stop`.
const STOP_POLL: Duration = Duration::from_millis(1);

/// A value, or what is wrong with the command.
type Parsed<T> = std::result::Result<T, String>;

/// The player, which a search takes to a thread of its own so that `stop` can be read meanwhile.
enum Activity {
    Idle(Box<Served>),
    Searching { thread: JoinHandle<Result<Box<Served>>>, is_endless: bool },
}

impl Activity {
    /// Waits for a search to end, and ends one that never would.
    fn finish(self, stop: &Stop) -> Result<Box<Served>> {
        match self {
            Self::Idle(player) => Ok(player),
            Self::Searching { thread, is_endless } => {
                if is_endless {
                    stop.request();
                }
                thread.join().map_err(|_| Error::Failure("the search failed".into()))?
            }
        }
    }
}

/// Answers the commands on standard input until `quit` or its end.
pub fn serve(dialect: Dialect, player: Served) -> Result<()> {
    let stop = player.stop.clone();
    let mut position = Ok(player.settings.game.rules()?.start());
    let mut activity = Activity::Idle(Box::new(player));
    let needs_player = [dialect.greeting, dialect.new_game, "setoption", "position", "query", "go"];
    for (word, rest) in commands() {
        match word.as_str() {
            "" => {}
            "isready" => respond("readyok"),
            "stop" => stop.request(),
            "quit" => {
                stop.request();
                break;
            }
            word if needs_player.contains(&word) => {
                let player = activity.finish(&stop)?;
                stop.withdraw();
                activity = execute(dialect, word, &rest, player, &mut position)?;
            }
            _ => report_error(&format!("unknown command `{}`", word.escape_debug())),
        }
    }
    activity.finish(&stop).map(drop)
}

/// A bad `position` stays bad until the next, so that no turn is played in a stale one.
fn execute(
    dialect: Dialect,
    word: &str,
    rest: &str,
    mut player: Box<Served>,
    position: &mut Parsed<Box<dyn Position>>,
) -> Result<Activity> {
    let rules = player.settings.game.rules()?;
    match word {
        _ if word == dialect.greeting => identify(dialect, &player),
        _ if word == dialect.new_game => {
            *position = Ok(rules.start());
            player.new_game()?;
        }
        "setoption" => set_option(&mut player, rest).unwrap_or_else(|cause| report_error(&cause)),
        "position" => {
            *position = parse_position(rules, rest).inspect_err(|cause| report_error(cause))
        }
        "query" => match position.clone().and_then(|position| query(&*position, rest)) {
            Ok(answer) => respond(&format!("response {answer}")),
            Err(cause) => {
                report_error(&cause);
                respond("response none");
            }
        },
        _ => match position.clone().and_then(|game| Ok((parse_go(dialect, rest, &*game)?, game))) {
            Ok((budget, game)) => return search(dialect, player, game, budget),
            Err(cause) => {
                report_error(&cause);
                respond(&format!("bestmove {}", dialect.no_turn));
            }
        },
    }
    Ok(Activity::Idle(player))
}

fn report_error(cause: &str) {
    respond(&format!("info string error: {cause}"));
}

fn identify(dialect: Dialect, player: &Served) {
    let Method { threads, hash_mb, .. } = player.settings.method;
    let mut lines = format!(
        "id name {}\nid author the plybench project\n\
         option name Threads type spin default {threads} min 1 max {MAX_THREADS}\n",
        player.name
    );
    // A user's whole player has no table of plybench's.
    if !player.settings.style.is_player() {
        lines += &format!("option name Hash type spin default {hash_mb} min 0 max {MAX_HASH_MB}\n");
    }
    respond(&(lines + dialect.greeting_done));
}

fn set_option(player: &mut Served, words: &str) -> Parsed<()> {
    let method = &mut player.settings.method;
    let words = words.to_ascii_lowercase();
    match words.split_whitespace().collect::<Vec<_>>()[..] {
        ["name", "threads", "value", count] => {
            method.threads = number(count, 1, MAX_THREADS as i64)? as usize;
            if method.threads > 1 && method.scheme == Scheme::Serial {
                method.scheme = method.algorithm.default_scheme();
            }
        }
        ["name", "hash", "value", size] => {
            method.hash_mb = number(size, 0, MAX_HASH_MB as i64)? as usize;
        }
        _ => return Err("the options are `name Threads value N` and `name Hash value MIB`".into()),
    }
    Ok(())
}

fn number(text: &str, least: i64, most: i64) -> Parsed<i64> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("`{}` is no number from {least} to {most}", text.escape_debug()))
}

fn parse_position(rules: &dyn Rules, words: &str) -> Parsed<Box<dyn Position>> {
    let (start, turns) = words.split_once("moves").unwrap_or((words, ""));
    let mut position = match start.strip_prefix("fen") {
        Some(text) => rules.parse(text)?,
        None if start.trim() == "startpos" => rules.start(),
        None => return Err("`position` takes `startpos` or `fen POSITION`, then `moves`".into()),
    };
    for (number, turn) in (1..).zip(turns.split_whitespace()) {
        position.try_play(turn).map_err(|rule| format!("turn {number} of `moves`: {rule}"))?;
    }
    Ok(position)
}

fn query(position: &dyn Position, question: &str) -> Parsed<String> {
    let truth = |holds| if holds { "true" } else { "false" };
    let answer = match question {
        "rolls" if position.is_roll() => {
            let words = |roll: &Roll| format!("{} {}", roll.text, roll.weight);
            return Ok(position.rolls().iter().map(words).collect::<Vec<_>>().join(" "));
        }
        "rolls" => "none",
        "p1turn" => truth(position.side() == Side::First),
        "gameover" => truth(position.is_over()),
        "result" => match position.outcome() {
            None => "none",
            Some(Outcome::Win(Side::First)) => "p1win",
            Some(Outcome::Win(Side::Second)) => "p2win",
            Some(Outcome::Draw) => "draw",
        },
        _ => return Err("the queries are `p1turn`, `gameover`, `result` and `rolls`".into()),
    };
    Ok(answer.into())
}

/// The limits of a `go`, or `None` for `infinite`.
fn parse_go(dialect: Dialect, words: &str, position: &dyn Position) -> Parsed<Option<Budget>> {
    if position.is_over() {
        return Err("the game is over".into());
    } else if position.is_roll() {
        return Err("a roll comes next, and that is for the referee".into());
    }
    let mut budget = Budget::default();
    let mut left = None;
    let mut increment = Duration::ZERO;
    let mut period = None;
    let side = position.side().index();
    let mut words = words.split_whitespace();
    while let Some(word) = words.next() {
        let mut value = |least, most| number(words.next().unwrap_or_default(), least, most);
        // Some referees send a negative time to an engine that is within its margin.
        let mut time = || {
            value(i32::MIN.into(), 1 << 40)
                .map(|millis| Duration::from_millis(millis.max(0) as u64))
        };
        match word {
            "infinite" => return Ok(None),
            "movetime" => budget.movetime = Some(time()?),
            _ if word == dialect.times[side] => left = Some(time()?),
            _ if word == dialect.increments[side] => increment = time()?,
            // Some referees send 0 for a clock with no periods.
            "movestogo" => {
                period = Some(value(0, u32::MAX.into())? as u32).filter(|&turns| turns > 0)
            }
            "depth" => budget.depth = Some(value(1, i64::MAX)?.min(MAX_DEPTH.into()) as u8),
            "nodes" => budget.nodes = Some(value(1, i64::MAX)? as u64),
            _ => {}
        }
    }
    // A clock of zero has run out. It is not one that starts with its increment.
    let left = left.map(|time| time.max(Duration::from_millis(1)));
    budget.clock = left.map(|base| Clock { base, increment, period });
    Ok(Some(budget))
}

fn search(
    dialect: Dialect,
    mut player: Box<Served>,
    game: Box<dyn Position>,
    budget: Option<Budget>,
) -> Result<Activity> {
    let is_endless = budget.is_none();
    let work = move || {
        let choice = player.choose(&*game, budget);
        while is_endless && !player.stop.is_requested() {
            thread::sleep(STOP_POLL);
        }
        let scale = player.settings.value_scale();
        let mate = |value: f64| {
            let turns = game.turns_to_win((value * scale).round() as Value)?;
            // A mate is counted in the winner's moves.
            dialect.names_mates.then(|| (turns + turns.signum()) / 2)
        };
        match &choice {
            Ok(choice) => respond(&answer(choice, choice.value.and_then(mate))),
            Err(error) => {
                respond(&format!("info string error: {error}\nbestmove {}", dialect.no_turn))
            }
        }
        choice.map(|_| player)
    };
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    let thread =
        thread.map_err(|cause| Error::Failure(format!("cannot start a search: {cause}")))?;
    Ok(Activity::Searching { thread, is_endless })
}

fn answer(Choice { turn, value, depth, nodes, wall, .. }: &Choice, mate: Option<i32>) -> String {
    let hundredths = value.map(|value| format!(" score cp {}", (value * 100.0).round() as i64));
    let figures = [
        depth.map(|depth| format!(" depth {depth}")),
        mate.map(|moves| format!(" score mate {moves}")).or(hundredths),
        nodes.map(|nodes| format!(" nodes {nodes}")),
    ];
    let figures: String = figures.into_iter().flatten().collect();
    format!("info{figures} time {} pv {turn}\nbestmove {turn}", wall.as_millis())
}
