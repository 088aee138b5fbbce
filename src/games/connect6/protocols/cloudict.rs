//! The referee's side of Cloudict's protocol, and of the way in which ConnectMore uses it.

use std::time::Duration;

use super::stones::{single_if_doubled, stones_after_other_output};
use crate::engine::client::{
    ClientSettings, EnginePipes, Fault, ProtocolClient, SearchInfo, TurnQuery, after_word,
    node_count, printable,
};

/// What a Cloudict engine has been told.
#[derive(Default)]
pub struct Cloudict {
    /// How many turns are on its board once it has answered, or `None` between games.
    known: Option<usize>,
    depth: Option<u8>,
    is_connectmore: bool,
}

impl Cloudict {
    /// Sets up the whole board for each turn, and never sends `move`, as the ConnectMore GUI does.
    pub fn connectmore() -> Self {
        Self { is_connectmore: true, ..Self::default() }
    }

    fn set_up(&self, pipes: &mut EnginePipes, turns: &[&str]) {
        pipes.queue(if self.is_connectmore { "new xxx" } else { "new white" });
        for (colour, turn) in ["black", "white"].iter().cycle().zip(turns) {
            let copies = if self.is_connectmore && turn.len() == 2 { 2 } else { 1 };
            pipes.queue(&format!("{colour} {}", turn.repeat(copies)));
        }
        pipes.queue("next");
    }
}

impl ProtocolClient for Cloudict {
    fn answer_word(&self) -> &'static str {
        "move"
    }

    fn handshake(
        &mut self,
        pipes: &mut EnginePipes,
        settings: &ClientSettings<'_>,
    ) -> Result<String, Fault> {
        ask_name(pipes, settings.timeout)
    }

    fn new_game(
        &mut self,
        pipes: &mut EnginePipes,
        settings: &ClientSettings<'_>,
    ) -> Result<(), Fault> {
        self.known = None;
        self.depth = settings.depth;
        if let Some(depth) = self.depth {
            pipes.queue(&format!("depth {depth}"));
        }
        pipes.queue(if settings.threats { "vcf" } else { "unvcf" });
        ask_name(pipes, settings.timeout).map(drop)
    }

    fn ask(&mut self, pipes: &mut EnginePipes, query: &TurnQuery<'_>) -> Result<(), String> {
        let turns = query.all_turns();
        match turns.split_last() {
            _ if self.is_connectmore => self.set_up(pipes, &turns),
            None => pipes.queue("new black"),
            // `new` would make it forget a forced win that it has found.
            Some((last, earlier)) if self.known == Some(earlier.len()) => {
                pipes.queue(&format!("move {last}"));
            }
            Some(_) => self.set_up(pipes, &turns),
        }
        self.known = Some(turns.len() + 1);
        Ok(())
    }

    fn read(&mut self, line: &str, info: &mut SearchInfo) -> Option<String> {
        match line.split_once(':').map(|(label, figure)| (label.trim(), figure.trim())) {
            Some(("VCF node", count)) => info.nodes = node_count(count),
            Some(("Node", count)) => {
                info.nodes = node_count(count).map(|count| count + info.nodes.unwrap_or(0));
                info.depth = self.depth;
            }
            Some(("Score", score)) => {
                info.value = score.parse().ok().filter(|score: &f64| score.is_finite());
            }
            _ => {}
        }
        let stones = answer_in(line)?;
        Some(match stones.as_bytes() {
            // Cloudict writes a single stone, and only that, with its row first.
            [_, _] if !self.is_connectmore => stones.chars().rev().collect(),
            _ => single_if_doubled(stones).into(),
        })
    }
}

/// The stones after `move`. That word may follow other output with no line break, and is in the help.
fn answer_in(line: &str) -> Option<&str> {
    if let Some(stones) = after_word("move", line) {
        return Some(stones).filter(|stones| !stones.contains(" - "));
    }
    stones_after_other_output(line)
}

fn ask_name(pipes: &mut EnginePipes, limit: Duration) -> Result<String, Fault> {
    pipes.queue("name");
    pipes.wait_for("name", limit, |line| {
        // It would play on without its threat search, and be a far weaker engine.
        if line.contains("Can't open patterns.in") {
            let cause = "cannot open patterns.in; set `dir` to the folder that holds it";
            return Some(Err(Fault::Wrong(cause.into())));
        }
        let name = after_word("name", line.trim_start_matches("We loss!"))?;
        let is_help = name.starts_with('-');
        (!is_help).then(|| Ok(printable(name)))
    })?
}
