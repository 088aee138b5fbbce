//! `plybench check`.

use std::path::PathBuf;
use std::time::Duration;

use super::arguments::{protocol_help, rulebook_for};
use crate::config::{declare_name, parse_spec, spec_sets};
use crate::console::{print, stop_on_signal};
use crate::engine::{CheckResult, Engine, EngineSettings, Protocol, check_engine, log};
use crate::error::{Error, Result};
use crate::game::GameId;
use crate::plugin::Run;

/// Shorter than a tournament's, since a person is waiting.
const DEFAULT_STALL: Duration = Duration::from_secs(10);

/// Check that an outside engine speaks its protocol, and say what is wrong
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  plybench check connect6 -- python3 examples/ugi_engine.py connect6\n  \
    plybench check connect6 --player configs/cloudict.toml:Cloudict"
)]
pub struct Args {
    /// The game, such as linja, connect6, or a `[[game]]` of the config in --player
    #[arg(value_parser = declare_name)]
    game: GameId,
    /// The engine's program and its arguments
    #[arg(trailing_var_arg = true, required_unless_present = "player")]
    command: Vec<String>,
    #[arg(long, help = protocol_help(|_| true))]
    protocol: Option<Protocol>,
    /// The engine's working folder
    #[arg(long, default_value = ".")]
    dir: PathBuf,
    /// An engine of a config instead, as `CONFIG.toml:NAME`
    #[arg(long, value_name = "SPEC", conflicts_with_all = ["command", "protocol", "dir"])]
    player: Option<String>,
    /// The longest wait for it to start, or for a turn with no time limit [default: its config's, or 10s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    stall: Option<Duration>,
    /// Also print every line to and from the engine
    #[arg(long)]
    log_engines: bool,
}

impl Run for Args {
    fn run(&self) -> Result<()> {
        let stop = stop_on_signal()?;
        if self.log_engines {
            log::start_printing();
        }
        let rulebook = rulebook_for(self.game, self.player.as_deref().unwrap_or_default(), &stop)?;
        let settings = subject(self)?;
        let mut failures = 0;
        let mut tell = |CheckResult { check, is_needed, fault }| {
            failures += usize::from(is_needed && fault.is_some());
            print(&match fault {
                None => format!("ok    {check}\n"),
                Some(fault) => {
                    format!("{}  {check}: {fault}\n", if is_needed { "FAIL" } else { "note" })
                }
            })
        };
        check_engine(&settings, &*rulebook, &stop, &mut tell)?;
        if failures > 0 {
            return Err(Error::Failure(format!("the engine failed {failures} of the checks")));
        }
        print(&format!("The engine can play {} over {}.\n", self.game, settings.engine.protocol))
    }
}

fn subject(args: &Args) -> Result<EngineSettings> {
    let Some(spec) = &args.player else {
        let protocol = args.protocol.unwrap_or_else(|| Protocol::default_for(args.game));
        protocol.check_game(args.game).map_err(Error::Input)?;
        let engine = Engine {
            dir: args.dir.clone(),
            stall: args.stall.unwrap_or(DEFAULT_STALL),
            ..Engine::new(args.command.clone(), protocol)
        };
        return Ok(EngineSettings::new(args.game, engine));
    };
    let (name, settings) = parse_spec(args.game, spec)?;
    match settings.engine().cloned() {
        Some(mut settings) => {
            let own = spec_sets(args.game, spec, &["stall"])?.then_some(settings.engine.stall);
            settings.engine.stall = args.stall.or(own).unwrap_or(DEFAULT_STALL);
            Ok(settings)
        }
        None => {
            Err(Error::Input(format!("`{name}` is not an outside engine: it has no `command`")))
        }
    }
}
