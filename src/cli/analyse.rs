//! `plybench analyse`.

use std::path::PathBuf;
use std::time::Duration;

use super::arguments::{check_engines, rulebook_for};
use crate::config::{PlayerConfig, declare_name, parse_spec};
use crate::console::{print, print_csv, stop_on_signal, tell};
use crate::error::{Error, Result, excerpt};
use crate::experiment::Seat;
use crate::game::{GameId, Problem, Rulebook, State, read_suite};
use crate::os::millis;
use crate::player::{Analysis, Analyst, Budget, Choice, Grade, PerfectPlayer, Proof, Settings};
use crate::plugin::Run;
use crate::search::{Algorithm, Stop, Tree};

const COLUMNS: [&str; 10] =
    ["position", "turn", "value", "proof", "depth", "nodes", "wall_ms", "cpu_ms", "line", "grade"];
/// What a file with best turns adds.
const SUITE_COLUMNS: [&str; 4] = ["solved", "solved_depth", "solved_nodes", "solved_ms"];

/// The most positions that rolls may lead to, since a roll may follow a roll without end.
const MAX_ROLLED: usize = 100_000;

/// A cell for each column; empty where nothing was measured.
type Row = Vec<String>;

/// Search positions, and print the best turn with its value and cost.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench analyse linja --player drake,depth=6,threads=2")]
pub struct Args {
    /// The game, such as linja, connect6, or a `[[game]]` of the config in --player
    #[arg(value_parser = declare_name)]
    game: GameId,
    /// The position to search
    #[arg(long, default_value = "start")]
    position: String,
    /// A file of positions, one a line, each with an optional `; bm TURN...`; `-` for standard input
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    positions: Option<PathBuf>,
    /// The player's keys, such as `drake,depth=4`, or `CONFIG.toml:NAME`
    #[arg(long, value_name = "SPEC", default_value = "neutral")]
    player: String,
    /// Give a row for every branch, best first, graded optimal, valid or worst
    #[arg(long)]
    all: bool,
    /// Print CSV
    #[arg(long)]
    csv: bool,
    /// Seeds the `random` style and the `uct` search
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let stop = Stop::default();
        let rulebook = rulebook_for(self.game, &self.player, &stop)?;
        let (name, player) = parse_spec(self.game, &self.player)?;
        if self.all {
            check_values_every_turn(&name, &player).map_err(Error::Input)?;
        }
        check_engines([(name.as_str(), &player)], &stop)?;
        // Every position is checked before the first is searched.
        let problems = after_rolls(&*rulebook, self.problems(&*rulebook)?)?;
        self.print_analyses(&*rulebook, &problems, &player)
    }
}

fn check_values_every_turn(name: &str, player: &PlayerConfig) -> std::result::Result<(), String> {
    match player {
        PlayerConfig::Search(_) | PlayerConfig::Perfect => Ok(()),
        PlayerConfig::Random => Err("`--all` needs values, and the `random` style has none".into()),
        PlayerConfig::Own(_) => Err(format!("`--all` needs a search, and `{name}` gives one turn")),
        PlayerConfig::Engine(_) => {
            Err("`--all` needs a built-in player: an engine gives one turn".into())
        }
    }
}

/// `problems`, with one for each outcome in place of any that is a roll.
fn after_rolls(rulebook: &dyn Rulebook, mut problems: Vec<Problem>) -> Result<Vec<Problem>> {
    if !rulebook.has_chance() {
        return Ok(problems);
    }
    let mut rolled = Vec::new();
    problems.reverse();
    while let Some(problem) = problems.pop() {
        let state = rulebook.state_at(&problem.position)?;
        let rolls = state.rolls();
        if rolls.is_empty() {
            rolled.push(problem);
        } else if problem.has_answer() {
            let position = excerpt(&problem.position);
            return Err(Error::Input(format!(
                "`{position}` ends before a roll, so it has no `bm`"
            )));
        } else if rolled.len() + problems.len() > MAX_ROLLED {
            return Err(Error::Input(format!(
                "the rolls lead to more than {MAX_ROLLED} positions; end each position after its rolls"
            )));
        }
        for roll in rolls.iter().rev() {
            let text = state.text_after(&roll.text).map_err(Error::Failure)?;
            problems.push(Problem::unanswered(&*rulebook.state_at(&text)?));
        }
    }
    Ok(rolled)
}

impl Args {
    fn problems(&self, rulebook: &dyn Rulebook) -> Result<Vec<Problem>> {
        if let Some(path) = &self.positions {
            return read_suite(rulebook, path);
        }
        match rulebook.read_position(&self.position) {
            Ok(state) => Ok(vec![Problem::unanswered(&*state)]),
            Err(error) => Err(Error::Input(format!("bad --position: {error}"))),
        }
    }

    fn print_analyses(
        &self,
        rulebook: &dyn Rulebook,
        problems: &[Problem],
        player: &PlayerConfig,
    ) -> Result<()> {
        let with_answers = problems.iter().filter(|problem| problem.has_answer()).count();
        let columns = [&COLUMNS[..], if with_answers > 0 { &SUITE_COLUMNS } else { &[] }].concat();
        let stop = stop_on_signal()?;
        let mut analyse = self.analyser(player, &stop)?;
        if self.csv {
            print_csv([&columns])?;
        }
        let mut solved = 0;
        for problem in problems {
            let text = &problem.position;
            let state = rulebook.state_at(text)?;
            let analyses = if state.is_over() { Vec::new() } else { analyse(&*state)? };
            let mut rows = match &analyses[..] {
                [] => vec![finished_row(self.game, &*state)?],
                branches if self.all => graded_rows(text, branches),
                [best, ..] => vec![row(text, best, None)],
            };
            if let Some(Analysis { choice, .. }) = analyses.first()
                && problem.has_answer()
            {
                let solves = |choice: &Choice| problem.is_solved_by(&*state, &choice.turn);
                solved += usize::from(solves(choice));
                rows[0].push(solves(choice).to_string());
                if solves(choice) && !self.all {
                    let search = |player: &PlayerConfig| {
                        let mut analyse = self.analyser(player, &stop)?;
                        Ok(analyse(&*state)?.remove(0).choice)
                    };
                    let least = least_search(player, choice, search, solves)?;
                    rows[0].extend([cell(least.depth), cell(least.nodes), time(least.wall)]);
                }
            }
            if stop.is_requested() {
                return Err(Error::Interrupted);
            }
            for row in &mut rows {
                row.resize(columns.len(), String::new());
            }
            if self.csv { print_csv(&rows) } else { print(&table(text, &columns, &rows)) }?;
        }
        let total = format!("Solved {solved} of {with_answers}.");
        match (with_answers, self.csv) {
            (0, _) => {}
            (_, true) => tell(&total),
            (_, false) => print(&format!("\n{total}\n"))?,
        }
        Ok(())
    }

    fn analyser(&self, player: &PlayerConfig, stop: &Stop) -> Result<Analyser> {
        let Args { game, all, seed, .. } = *self;
        Ok(match player {
            PlayerConfig::Search(settings) => {
                let mut analyst = Analyst::new(settings, seed, stop.clone())?;
                Box::new(move |state| {
                    let position = state.position()?;
                    if all { analyst.all(position) } else { Ok(vec![analyst.best(position)?]) }
                })
            }
            PlayerConfig::Perfect => {
                let player = PerfectPlayer::new(game, stop.clone())?;
                let count = if all { usize::MAX } else { 1 };
                Box::new(move |state| player.analyse(state.position()?, count))
            }
            other => {
                let player = other.clone();
                let mut seat = Seat::new(stop.clone());
                seat.begin(game, &player, seed)?;
                Box::new(move |state| {
                    if player != PlayerConfig::Random {
                        seat.begin(game, &player, seed)?;
                    }
                    Ok(vec![Analysis::of(seat.choose_in(state)?)])
                })
            }
        })
    }
}

/// Gives a position's best turn, or with `--all` every branch from the best down.
type Analyser = Box<dyn FnMut(&dyn State) -> Result<Vec<Analysis>>>;

/// The smallest search from which on `player` keeps to a best turn, given that its `full` search
/// `solves` the position. Each try is a turn shallower than the last, or for `uct` has half the nodes.
fn least_search(
    player: &PlayerConfig,
    full: &Choice,
    search: impl Fn(&PlayerConfig) -> Result<Choice>,
    solves: impl Fn(&Choice) -> bool,
) -> Result<Choice> {
    let budget = player.budget();
    let smaller: Vec<Budget> = match player {
        PlayerConfig::Search(settings) if settings.method.algorithm == Algorithm::Uct => {
            let halves = std::iter::successors(full.nodes, |nodes| Some(nodes / 2)).skip(1);
            let halves = halves.take_while(|&nodes| nodes > 0);
            halves.map(|nodes| Budget { nodes: Some(nodes), ..budget }).collect()
        }
        PlayerConfig::Engine(settings) if !settings.engine.protocol.carries("depth") => Vec::new(),
        PlayerConfig::Random | PlayerConfig::Perfect => Vec::new(),
        // Under another limit, the full search also paid for an iteration that it did not finish.
        _ => {
            let depths = (1..=full.depth.unwrap_or(0)).rev();
            let depths = depths.filter(|&depth| budget.depth.is_none_or(|limit| depth < limit));
            depths.map(|depth| Budget { depth: Some(depth), ..budget }).collect()
        }
    };
    let mut least = full.clone();
    let mut player = player.clone();
    for smaller in smaller {
        match &mut player {
            PlayerConfig::Search(settings) | PlayerConfig::Own(settings) => {
                settings.budget = smaller
            }
            PlayerConfig::Engine(settings) => settings.budget = smaller,
            PlayerConfig::Random | PlayerConfig::Perfect => {}
        }
        match search(&player)? {
            choice if solves(&choice) => least = choice,
            _ => break,
        }
    }
    Ok(least)
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn time(time: Duration) -> String {
    format!("{:.3}", millis(time))
}

fn graded_rows(position: &str, branches: &[Analysis]) -> Vec<Row> {
    let values: Vec<_> = branches.iter().map(|branch| branch.choice.value).collect();
    let grade = |branch: &Analysis| Grade::of(&branch.choice.value, &values);
    branches.iter().map(|branch| row(position, branch, Some(grade(branch)))).collect()
}

fn row(position: &str, Analysis { choice, proof, line }: &Analysis, grade: Option<Grade>) -> Row {
    vec![
        position.into(),
        choice.turn.clone(),
        cell(choice.value),
        cell(*proof),
        cell(choice.depth),
        cell(choice.nodes),
        time(choice.wall),
        cell(choice.cpu.map(time)),
        line.join(" "),
        cell(grade),
    ]
}

/// A referee engine does not say who would move, so its finished game has no value.
fn finished_row(game: GameId, state: &dyn State) -> Result<Row> {
    let Ok(position) = state.position() else { return Ok(vec![state.text()]) };
    let settings = Settings::defaults(game)?;
    let value = settings.tree(position).leaf().value;
    let cells = COLUMNS.map(|column| match column {
        "position" => position.text(),
        "value" => (f64::from(value) / settings.value_scale()).to_string(),
        "proof" => Proof::of(value).to_string(),
        _ => String::new(),
    });
    Ok(cells.into())
}

/// The position, then its rows in aligned columns, without those that are empty.
fn table(position: &str, columns: &[&str], rows: &[Row]) -> String {
    let header: Row = columns.iter().map(|&name| name.into()).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let shown: Vec<(usize, usize)> = (1..columns.len())
        .filter(|&column| width(column) > 0)
        .map(|column| (column, width(column).max(columns[column].len())))
        .collect();
    let line = |row: &Row| {
        let cells: Vec<String> =
            shown.iter().map(|&(column, width)| format!("{:width$}", row[column])).collect();
        format!("  {}\n", cells.join("  ").trim_end())
    };
    format!("{position}\n") + &std::iter::once(&header).chain(rows).map(line).collect::<String>()
}
