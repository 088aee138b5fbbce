//! `plybench completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;

use super::{Cli, print};
use crate::error::Result;
use crate::games::GameKind;
use crate::named::Named;
use crate::player::Protocol;
use crate::records::RecordFormat;
use crate::stats::Model;

/// Print a script that completes plybench's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  source <(plybench completions bash)\n  \
    plybench completions fish > ~/.config/fish/completions/plybench.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: &Args) -> Result<()> {
    let mut command = Cli::command().mut_subcommands(|command| command.mut_args(with_choices));
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "plybench", &mut script);
    print(&String::from_utf8_lossy(&script))
}

/// Names parse themselves, for the sake of their suggestions, so clap has to be told of them.
fn with_choices(arg: Arg) -> Arg {
    fn offer<T: Named>(arg: Arg) -> Arg {
        if arg.get_value_parser().type_id() != std::any::TypeId::of::<T>() {
            return arg;
        }
        arg.value_parser(PossibleValuesParser::new(T::ALL.iter().map(|value| value.name())))
    }
    let offers = [
        offer::<GameKind>,
        offer::<Protocol>,
        offer::<RecordFormat>,
        offer::<Model>,
        offer::<super::init::Template>,
    ];
    offers.iter().fold(arg, |arg, offer| offer(arg))
}
