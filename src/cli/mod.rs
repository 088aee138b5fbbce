//! The command line: a file for each command that is not one game's own.

mod analyse;
mod arguments;
mod batch;
mod bench;
mod check;
mod check_game;
mod compare;
mod completions;
mod engine;
mod init;
mod merge;
mod perft;
mod play;
mod report;
mod run;
mod show;
mod stats;

use std::process::ExitCode;

use clap::builder::StyledStr;
use clap::{Args, FromArgMatches};

use crate::console::tell;
use crate::error::{Error, Result};
use crate::experiment::BATCH_COMMAND;
use crate::games::export;
use crate::os::run_main;
use crate::plugin::{Command, Group, Plugin};
use crate::program::{PLYBENCH, own_command};

/// Runs the command in the process's arguments. The `plugins` have been installed.
pub fn run(plugins: &[Plugin]) -> Result<()> {
    let commands = commands(plugins);
    run_main(|| dispatch(&commands))
}

/// Prints a command's error, if it has one, and returns its exit status.
pub fn exit_status(outcome: Result<()>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            if error != Error::Interrupted {
                tell(&format!("error: {error}"));
            }
            ExitCode::from(error.exit_status())
        }
    }
}

fn commands(plugins: &[Plugin]) -> Vec<Command> {
    let general = [
        Command::new::<init::Args>("init", Group::Experiments),
        Command::new::<run::Args>("run", Group::Experiments),
        Command::new::<merge::Args>("merge", Group::Experiments),
        Command::new::<report::Args>("report", Group::Results),
        Command::new::<show::Args>("show", Group::Results),
        Command::new::<export::Args>("export", Group::Results),
        Command::new::<compare::Args>("compare", Group::Results),
        Command::new::<stats::Args>("stats", Group::Results),
        Command::new::<analyse::Args>("analyse", Group::Play),
        Command::new::<play::Args>("play", Group::Play),
        Command::new::<engine::Args>("engine", Group::Play),
        Command::new::<check::Args>("check", Group::Checks),
        Command::new::<check_game::Args>("check-game", Group::Checks),
        Command::new::<perft::Args>("perft", Group::Checks),
        Command::new::<bench::Args>("bench", Group::Checks),
        Command::new::<batch::Args>(BATCH_COMMAND, Group::Other),
    ];
    general.into_iter().chain(plugins.iter().flat_map(|plugin| plugin.commands.clone())).collect()
}

fn dispatch(commands: &[Command]) -> Result<()> {
    let program = clap::Command::new(PLYBENCH)
        .about("Tournaments and serial-against-parallel search benchmarks for board games")
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(100)
        .after_help("Example:\n  plybench init && plybench run plybench.toml")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(
            commands.iter().map(|command| (command.describe)(clap::Command::new(command.name))),
        )
        .subcommand(completions::Args::augment_args(clap::Command::new("completions")));
    let find = |name: &str| commands.iter().find(|command| command.name == name);
    let group_of = |name: &str| find(name).map_or(Group::Other, |command| command.group);
    let program = with_groups(with_own_examples(program), group_of);
    // The shells of Windows leave wildcards to the program.
    let matches = program.clone().get_matches_from(wild::args_os());
    let Some((name, arguments)) = matches.subcommand() else { return Ok(()) };
    match find(name) {
        Some(command) => (command.run)(arguments),
        // `completions` describes all the others, so it is not one of them.
        None => completions::Args::from_arg_matches(arguments)
            .unwrap_or_else(|error| error.exit())
            .print(program),
    }
}

/// `command` with this program's name in its examples and in those of its subcommands.
fn with_own_examples(mut command: clap::Command) -> clap::Command {
    if let Some(examples) = command.get_after_help().map(StyledStr::to_string) {
        command = command.after_help(examples.replace(&format!("{PLYBENCH} "), &own_command("")));
    }
    command.mut_subcommands(with_own_examples)
}

/// `program` with a help that lists each command under its group's heading, which clap cannot do.
fn with_groups(program: clap::Command, group_of: impl Fn(&str) -> Group) -> clap::Command {
    let heading = program.get_styles().get_header();
    let literal = program.get_styles().get_literal();
    let shown = program.get_subcommands().filter(|command| !command.is_hide_set());
    let mut commands: Vec<_> =
        shown.map(|command| (group_of(command.get_name()), command)).collect();
    commands.sort_by_key(|&(group, _)| group);
    let width = commands.iter().map(|(_, command)| command.get_name().len()).max().unwrap_or(0);
    let mut text = String::new();
    for group in commands.chunk_by(|one, other| one.0 == other.0) {
        text += &format!("{heading}{}:{heading:#}\n", group[0].0.heading());
        for (_, command) in group {
            let name = command.get_name();
            let about = command.get_about().map(StyledStr::to_string).unwrap_or_default();
            text += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
        text += "\n";
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{{before-help}}\
         {heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    program.before_help(text.trim_end().to_owned()).help_template(template)
}
