//! `plybench run`.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{process, thread};

use clap::builder::RangedU64ValueParser;

use crate::config::{MAX_JOBS, MAX_SEED, Plan, Tournament};
use crate::console::{print, stop_on_signal, tell};
use crate::engine::{hide_from_sandboxes, log};
use crate::error::{Error, Result};
use crate::experiment::{
    BatchOptions, Cluster, Console, OnChange, Requirement, Run, Runner, check_engines,
};
use crate::os::shell_command;
use crate::plugin;
use crate::report;
use crate::results::{CLOSING_MATCH, Folder, LockedFolder, Manifest, Shard, Watch};
use crate::search::Stop;

/// How often the stop flag is looked at, and how long a run then has to stop by itself.
const STOP_POLL: Duration = Duration::from_millis(100);
const STOP_GRACE: Duration = Duration::from_millis(400);

/// Each slot holds a thread, two processes and four open files.
const MAX_SLOTS: u64 = 4096;

const SAVED: &str = "Finished games and searches are saved.";

/// The watch over the folder, once that holds this run.
static WATCH: OnceLock<Watch> = OnceLock::new();

/// Run a config's tournament, scaling experiment and tuning, and report on them
///
/// To finish an interrupted run, give the command again. To extend a run, first raise its
/// `iterations`, or in a Swiss its `rounds`.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plybench run configs/quick.toml --out results/quick")]
pub struct Args {
    /// The config, a TOML file; `plybench init` writes one
    config: PathBuf,
    /// The results folder [default: results/<the config's name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Games to play at once, or in each batch with --via [default: as many as fit the cores]
    #[arg(long, short, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_JOBS as u64))]
    jobs: Option<usize>,
    /// Use this seed instead of the config's
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_SEED))]
    seed: Option<u64>,
    /// Run only part K of N; `plybench merge` joins the parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Play the games in batches through a launcher, such as "srun -n1 -c8" or "ssh node1"; repeatable
    #[arg(long, value_name = "COMMAND")]
    via: Vec<String>,
    /// Batches at once for each --via
    #[arg(long, value_name = "N", default_value_t = 1, requires = "via")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_SLOTS))]
    slots: usize,
    /// Replace the run in the folder; only files that plybench wrote are removed
    #[arg(long)]
    fresh: bool,
    /// Carry the run on with players added, dropped or changed, keeping the games between the others
    #[arg(long, conflicts_with = "fresh")]
    amend: bool,
    /// Exit with status 3 unless the results meet these: h1 or h0 (the verdict of `sprt`), no-forfeits
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    require: Vec<Requirement>,
    /// Leave out the engines that cannot start, and say so in the report
    #[arg(long)]
    skip_broken: bool,
    /// Keep every line to and from each engine in engines.log
    #[arg(long)]
    log_engines: bool,
    /// Check the config and print the plan, writing nothing
    #[arg(long)]
    dry_run: bool,
    /// Print every table and finding, and not only the answers
    #[arg(long)]
    full: bool,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

impl plugin::Run for Args {
    fn run(&self) -> Result<()> {
        let stop = stop_on_signal()?;
        exit_if_slow_to_stop(stop.clone());
        check_and_run(self, &stop).map_err(say_what_is_saved)
    }
}

fn check_and_run(args: &Args, stop: &Stop) -> Result<()> {
    let mut plan = Plan::load(&args.config)?;
    plan.seed = args.seed.unwrap_or(plan.seed);
    args.require.iter().try_for_each(|requirement| requirement.check_applies(&plan))?;
    let refusal_to_amend = plan.tournament.as_ref().and_then(Tournament::refusal_to_amend);
    if let Some(refusal) = refusal_to_amend.filter(|_| args.amend) {
        return Err(Error::Input(refusal));
    }
    let on_change = match (args.fresh, args.amend) {
        (true, _) => OnChange::Replace,
        (_, true) => OnChange::Amend,
        _ => OnChange::Refuse,
    };
    let default_out = Path::new("results").join(args.config.file_stem().unwrap_or_default());
    let out = args.out.as_ref().unwrap_or(&default_out);
    hide_from_sandboxes(out);
    if args.log_engines {
        log::start();
    }
    let options =
        BatchOptions { jobs: args.jobs, logs_engines: args.log_engines, results: out.clone() };
    let cluster = Cluster::new(&args.via, args.slots, options)?;
    let checked = check_engines(&mut plan, args.skip_broken, stop)?;
    // A folder that cannot be read is refused later.
    let earlier = if args.fresh { None } else { Manifest::read(out).ok() };
    let earlier = earlier.as_ref().map(|manifest| &manifest.plan);
    plan.choose_opening_turns(earlier, stop)?;
    if let Some(tuning) = &mut plan.tuning
        && let Some(stored) = earlier.and_then(|plan| plan.tuning.as_ref())
    {
        tuning.keep_steps_of(stored);
    }
    let mut run =
        Run::prepare(&plan, args.shard.unwrap_or(Shard::WHOLE), args.jobs, cluster.as_ref())?;
    let console = Console { quiet: args.quiet };
    if args.seed.is_some() {
        for warning in run.seed_warnings() {
            console.warn(&warning);
        }
    }
    for warning in &run.warnings {
        console.warn(warning);
    }
    run.keep_warnings(checked.warnings, console);
    run.start_errors = checked.start_errors;
    if args.dry_run {
        return dry_run(&run, &plan, out, on_change);
    }

    run.load_solution(console, stop)?;
    let locked = LockedFolder::take(out, &plan.stored())?;
    for line in run.outline() {
        console.note(&line);
    }
    WATCH.get_or_init(|| locked.watch().clone());
    run.execute(Runner { folder: &locked, console, stop }, on_change)?;
    // Rows have been written, so whatever goes wrong now is a failure and not a refusal.
    if plan.tuning.is_some() {
        report::write(&out.join(CLOSING_MATCH))
            .map_err(|error| Error::Failure(error.to_string()))?;
    }
    let options = report::ReportOptions { full: args.full, ..Default::default() };
    report::draw_with(out, &options).map_err(|error| Error::Failure(error.to_string()))?;
    Requirement::check(&args.require, out)
}

/// Prints the plan as a config that can itself be run.
fn dry_run(run: &Run<'_>, plan: &Plan, out: &Path, on_change: OnChange) -> Result<()> {
    if on_change != OnChange::Replace && out.join(Manifest::FILE).exists() {
        match Folder::open(out).and_then(|folder| run.preview(folder, on_change)) {
            Ok(Some(change)) => tell(&change),
            Ok(None) => {}
            Err(refusal) => tell(&format!("warning: {refusal}")),
        }
    }
    let outline: String = run.outline().iter().map(|line| format!("# {line}\n")).collect();
    print(&format!("{outline}# Results: {}\n\n{}", out.display(), plan.to_table()))
}

/// The error to end on, with word of what is saved. A lost file is worse than any other ending.
fn say_what_is_saved(error: Error) -> Error {
    match (error, WATCH.get().map(Watch::check)) {
        (_, Some(Err(loss))) => loss,
        (Error::Failure(cause), Some(Ok(()))) => Error::Failure(format!(
            "{cause}\n{SAVED} To go on once that is fixed, run:\n  {}",
            command_to_go_on()
        )),
        (Error::Interrupted, Some(Ok(()))) => {
            tell(&format!("Interrupted. {SAVED} To go on, run:\n  {}", command_to_go_on()));
            Error::Interrupted
        }
        (Error::Interrupted, None) => {
            tell(&format!(
                "Interrupted before the start. To go on, run:\n  {}",
                shell_command(|_| true)
            ));
            Error::Interrupted
        }
        (error, _) => error,
    }
}

/// The command that carries on a run that has begun, whose work `--fresh` would throw away.
fn command_to_go_on() -> String {
    shell_command(|word| word != "--fresh")
}

/// Reading, sorting and drawing a large run do not watch the stop flag. Ending the process in the
/// middle of them is safe, because the folder survives even `kill -9`.
fn exit_if_slow_to_stop(stop: Stop) {
    // Without this thread a stop is only slower.
    let _ = thread::Builder::new().spawn(move || {
        while !stop.is_requested() {
            thread::sleep(STOP_POLL);
        }
        thread::sleep(STOP_GRACE);
        tell("");
        let error = say_what_is_saved(Error::Interrupted);
        if error != Error::Interrupted {
            tell(&format!("error: {error}"));
        }
        process::exit(error.exit_status().into());
    });
}
