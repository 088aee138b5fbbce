//! `plybench completions`.

use std::any::TypeId;

use clap::Arg;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use crate::console::print;
use crate::engine::Protocol;
use crate::error::Result;
use crate::game::GameId;
use crate::games::export::ExportFormat;
use crate::named::Named;
use crate::program::program_name;
use crate::stats::Model;

/// Print a script that completes plybench's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  source <(plybench completions bash)\n  \
    plybench completions fish > ~/.config/fish/completions/plybench.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    /// Prints the script for `program`.
    pub fn print(&self, program: clap::Command) -> Result<()> {
        let mut program = program.mut_subcommands(|command| command.mut_args(with_choices));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, program_name(), &mut script);
        print(&String::from_utf8_lossy(&script))
    }
}

/// Names parse themselves, for the sake of their suggestions, so clap has to be told of them.
fn with_choices(arg: Arg) -> Arg {
    fn named<T: Named>() -> (TypeId, Vec<&'static str>) {
        (TypeId::of::<T>(), T::ALL.iter().map(|value| value.name()).collect())
    }
    let choices = [
        (TypeId::of::<GameId>(), GameId::all().into_iter().map(GameId::name).collect()),
        (TypeId::of::<Protocol>(), Protocol::all().iter().map(|protocol| protocol.name).collect()),
        named::<ExportFormat>(),
        named::<Model>(),
        named::<super::init::Template>(),
    ];
    match choices.into_iter().find(|(kind, _)| arg.get_value_parser().type_id() == *kind) {
        Some((_, names)) => arg.value_parser(PossibleValuesParser::new(names)),
        None => arg,
    }
}
