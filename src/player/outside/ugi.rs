//! The referee's side of UGI.

use std::time::Duration;

use super::dialect::{
    Dialect, Question, Report, after_word, greeting_time, node_count, readying_time,
};
use super::engine::Engine;
use super::fault::{Fault, shown};
use super::link::Link;
use crate::named::unknown;
use crate::player::Settings;

/// The most option names that are remembered.
const MAX_OPTIONS: usize = 1000;

/// What is known of a UGI engine.
#[derive(Default)]
pub struct Ugi {
    /// The options that it lists, as it spells them.
    options: Vec<String>,
    /// What its threads option was last set to.
    threads: Option<usize>,
}

impl Ugi {
    fn spelling(&self, option: &str) -> Option<&String> {
        self.options.iter().find(|listed| listed.eq_ignore_ascii_case(option))
    }

    fn set_threads(&mut self, link: &mut Link, threads: usize) -> Result<(), Fault> {
        match self.spelling("threads") {
            Some(_) if self.threads == Some(threads) => {}
            Some(name) => link.queue(&format!("setoption name {name} value {threads}")),
            None if threads == 1 => {}
            None => {
                let cause =
                    format!("lists no `Threads` option, so it cannot use {threads} threads");
                return Err(Fault::Wrong(cause));
            }
        }
        self.threads = Some(threads);
        Ok(())
    }
}

impl Dialect for Ugi {
    fn answer_word(&self) -> &'static str {
        "bestmove"
    }

    fn greet(&mut self, link: &mut Link, engine: &Engine) -> Result<String, Fault> {
        let mut name = String::new();
        link.queue("ugi");
        link.wait_for("ugiok", greeting_time(engine), |line| {
            let named = |word| after_word("name", after_word(word, line)?);
            if let Some(given) = named("id") {
                name = shown(given);
            } else if let Some(option) = named("option")
                && self.options.len() < MAX_OPTIONS
            {
                self.options.push(shown(option.split(" type ").next().unwrap_or(option)));
            }
            after_word("ugiok", line).map(drop)
        })?;
        for (option, value) in &engine.options {
            // An engine that lists nothing may still take options, so only a list can show a typo.
            let Some(option) = self.spelling(option).or(self.options.is_empty().then_some(option))
            else {
                let listed: Vec<&str> = self.options.iter().map(String::as_str).collect();
                let cause = unknown("option", option, &listed);
                return Err(Fault::Wrong(format!("was given an {cause}")));
            };
            link.queue(format!("setoption name {option} value {value}").trim_end());
        }
        wait_until_ready(link, readying_time(engine)).map(|()| name)
    }

    fn new_game(
        &mut self,
        link: &mut Link,
        engine: &Engine,
        settings: &Settings,
    ) -> Result<(), Fault> {
        self.set_threads(link, settings.method.threads)?;
        link.queue("uginewgame");
        wait_until_ready(link, readying_time(engine))
    }

    fn ask(&mut self, link: &mut Link, question: &Question<'_>) -> Result<(), String> {
        link.queue(&position_command(question.from, &question.turns));
        link.queue(&go_command(question));
        Ok(())
    }

    fn read(&mut self, line: &str, report: &mut Report) -> Option<String> {
        if let Some(info) = after_word("info", line) {
            *report = updated(*report, info).unwrap_or(*report);
        }
        // A `ponder` turn may follow.
        Some(after_word("bestmove", line)?.split_whitespace().next().unwrap_or_default().into())
    }
}

/// Sends `isready` after whatever is queued, and waits for its answer.
pub fn wait_until_ready(link: &mut Link, limit: Duration) -> Result<(), Fault> {
    link.queue("isready");
    link.wait_for("readyok", limit, |line| after_word("readyok", line).map(drop))
}

/// The command that sets up the position after `turns`.
pub fn position_command(from: Option<&str>, turns: &[&str]) -> String {
    let mut command = from.map_or("position startpos".into(), |fen| format!("position fen {fen}"));
    if !turns.is_empty() {
        command.push_str(" moves ");
        command.push_str(&turns.join(" "));
    }
    command
}

fn go_command(question: &Question<'_>) -> String {
    // Some engines take a time of 0 for no limit.
    let millis = |time: Duration| time.as_millis().max(1);
    let clocks = question.clocks.map(|[(p1time, p1inc), (p2time, p2inc)]| {
        let (p1time, p2time) = (millis(p1time), millis(p2time));
        let (p1inc, p2inc) = (p1inc.as_millis(), p2inc.as_millis());
        format!(" p1time {p1time} p2time {p2time} p1inc {p1inc} p2inc {p2inc}")
    });
    let limits = [
        clocks,
        question.budget.movetime.map(|time| format!(" movetime {}", millis(time))),
        question.budget.depth.map(|depth| format!(" depth {depth}")),
        question.budget.nodes.map(|nodes| format!(" nodes {nodes}")),
    ];
    limits.into_iter().flatten().fold("go".into(), |command, limit| command + &limit)
}

/// `report` with the figures of an `info` line, or `None` if any of them is odd.
fn updated(mut report: Report, info: &str) -> Option<Report> {
    let mut words = info.split_whitespace();
    while let Some(word) = words.next() {
        match word {
            "string" => break,
            "multipv" if words.next()? != "1" => return None,
            "depth" => report.depth = Some(words.next()?.parse().ok()?),
            "nodes" => report.nodes = Some(node_count(words.next()?)?),
            "cp" => report.value = Some(words.next()?.parse::<i64>().ok()? as f64 / 100.0),
            "mate" => report.value = None,
            _ => {}
        }
    }
    Some(report)
}
