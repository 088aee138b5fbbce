//! All that a game may add to the program.

use std::any::TypeId;

use clap::ArgMatches;

use crate::engine::{Protocol, UGI};
use crate::error::Result;
use crate::game::{Game, GameId, Provenance, Rules, Style};
use crate::player::Addition;
use crate::report::papers::Paper;

/// A game, with whatever comes with it.
pub struct Plugin {
    /// The game's name.
    pub name: &'static str,
    /// The type of the game's positions in the public API.
    pub game_type: TypeId,
    /// The game's rules.
    pub rules: &'static dyn Rules,
    /// More styles than the game's rules have.
    pub styles: Vec<Style>,
    /// What makes those of the styles that have parameters.
    pub additions: Vec<Addition>,
    /// The protocols of engines that play only this game.
    pub protocols: Vec<Protocol>,
    /// The game's own commands.
    pub commands: Vec<Command>,
    /// The publications that reports on the game compare a run with.
    pub papers: Vec<Paper>,
    /// How the program comes to have the game.
    pub provenance: Provenance,
}

impl Plugin {
    /// A game with nothing but its rules.
    pub fn new<G: Game>(rules: &'static dyn Rules) -> Self {
        Self {
            name: G::NAME,
            game_type: TypeId::of::<G>(),
            rules,
            styles: Vec::new(),
            additions: Vec::new(),
            protocols: Vec::new(),
            commands: Vec::new(),
            papers: Vec::new(),
            provenance: Provenance::Added,
        }
    }

    /// Makes the game known to the harness.
    pub fn install(&self) -> GameId {
        for protocol in [UGI].iter().chain(&self.protocols) {
            protocol.register();
        }
        let game = GameId::register(self.rules, self.styles.clone(), self.provenance);
        for addition in &self.additions {
            addition.register();
        }
        for paper in &self.papers {
            paper.register(game);
        }
        game
    }
}

/// A command's arguments. Their doc comment is its help.
pub trait Run: clap::Args {
    /// Does what the command is for.
    fn run(&self) -> Result<()>;
}

/// What a command is for. The help lists the groups in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    /// Making a results folder.
    Experiments,
    /// Reading a results folder.
    Results,
    /// Single positions and games.
    Play,
    /// Testing an engine or a game.
    Checks,
    /// What one game alone has.
    OneGame,
    /// Whatever fits no other group.
    Other,
}

impl Group {
    /// The group's heading in the help.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Experiments => "Run an experiment",
            Self::Results => "Read its results",
            Self::Play => "Analyse and play",
            Self::Checks => "Check an engine, a game or a build",
            Self::OneGame => "For one game",
            Self::Other => "Other",
        }
    }
}

/// A command of the program.
#[derive(Clone, Copy)]
pub struct Command {
    /// The command's name on the command line.
    pub name: &'static str,
    /// Where the help lists the command.
    pub group: Group,
    /// Adds the command's help and arguments to a clap command.
    pub describe: fn(clap::Command) -> clap::Command,
    /// Runs the command with the arguments that clap has matched.
    pub run: fn(&ArgMatches) -> Result<()>,
}

impl Command {
    /// The command that takes the arguments `A`.
    pub fn new<A: Run>(name: &'static str, group: Group) -> Self {
        let run = |matches: &ArgMatches| {
            A::from_arg_matches(matches).unwrap_or_else(|error| error.exit()).run()
        };
        Self { name, group, describe: A::augment_args, run }
    }
}
