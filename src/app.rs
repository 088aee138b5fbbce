//! The whole program, with whatever a user adds to it.

use std::any::{TypeId, type_name};
use std::path::Path;
use std::process::ExitCode;

use parking_lot::Mutex;

use crate::error::Error;
use crate::game::{
    Context, Game, Idea, Player, Provenance, Style, check_declaration, check_style_name, clones_of,
    evaluation_by, neutral_style, rules_of, styles_of,
};
use crate::library::{self, PlayedGame, Searcher};
use crate::params::{Param, Params};
use crate::player::{Addition, AdditionKind, Code};
use crate::plugin::Plugin;
use crate::search::Algorithm;
use crate::{cli, games, panics};

/// What a user's code gives for some values of its parameters, or why it refuses them.
type Made<T> = Result<T, Box<dyn std::error::Error>>;

/// The games of a results folder, or what is wrong with each.
type PlayedGames<G> = Box<dyn Iterator<Item = Result<PlayedGame<G>, library::Error>>>;

/// Runs the `plybench` program on the process's arguments, and returns its exit status.
pub fn main() -> ExitCode {
    App::new().main()
}

/// The `plybench` program, to which games, searches, evaluations and players can be added.
///
/// A name that cannot be used makes [`App::main`] print why and return exit status 2.
///
/// ```
/// use plybench::{App, Context, Game, Linja};
///
/// fn pieces_home(position: &Linja) -> i32 {
///     let home = |side| i32::from(position.pieces(side)[0]);
///     100 * (home(position.to_move().other()) - home(position.to_move()))
/// }
///
/// fn first_turn(position: &Linja, _: &mut Context) -> u32 {
///     position.turns().into_iter().next().unwrap()
/// }
///
/// let app = App::new().evaluation("eager", pieces_home).player("hasty", first_turn);
/// // A program's `main` returns `app.main()`.
/// ```
#[must_use = "an app does nothing until `main` is called"]
pub struct App {
    plugins: Vec<Plugin>,
    additions: Vec<Addition>,
    /// The first thing that could not be added.
    fault: Option<String>,
}

impl App {
    /// The program with Linja, Connect6 and chess.
    pub fn new() -> Self {
        Self { plugins: games::built_in(), additions: Vec::new(), fault: None }
    }

    /// Adds a game, which configs and arguments then know by its [`Game::NAME`]. One that is
    /// called `chess` takes the place of the built-in game.
    pub fn game<G: Game>(self) -> Self {
        self.with(|Self { plugins, .. }| {
            check_declaration::<G>()?;
            plugins.retain(|plugin| {
                plugin.name != G::NAME || plugin.provenance != Provenance::BuiltIn
            });
            if plugins.iter().any(|plugin| plugin.name == G::NAME) {
                return Err(format!("there is a game called `{}` already", G::NAME));
            }
            plugins.push(Plugin::new::<G>(rules_of::<G>()));
            Ok(())
        })
    }

    /// Adds the style `name` to Linja, Connect6 or a game that has been added. Its players search
    /// as `neutral` does, with `evaluate` in place of [`Game::evaluate`].
    pub fn evaluation<G: Game>(
        self,
        name: &'static str,
        evaluate: impl Fn(&G) -> i32 + Send + Sync + 'static,
    ) -> Self {
        let evaluation = evaluation_by(evaluate);
        self.add::<G>(AdditionKind::Evaluation, name, &[], move |_| {
            Ok(Code::Evaluation(evaluation.clone()))
        })
    }

    /// [`App::evaluation`] with parameters. `make` gets a player's values for the declared `params`
    /// before any game is played, and its error refuses the config.
    ///
    /// ```
    /// use plybench::{App, Game, Linja, Param};
    ///
    /// let params = [Param::integer("home", 100, 0..=1000)];
    /// let app = App::new().evaluation_with("eager", &params, |params| {
    ///     let weight = params.integer("home");
    ///     Ok(move |position: &Linja| {
    ///         let home = |side| i32::from(position.pieces(side)[0]);
    ///         weight * (home(position.to_move().other()) - home(position.to_move()))
    ///     })
    /// });
    /// ```
    pub fn evaluation_with<G: Game, E: Fn(&G) -> i32 + Send + Sync + 'static>(
        self,
        name: &'static str,
        params: &[Param],
        make: impl Fn(&Params) -> Made<E> + Send + Sync + 'static,
    ) -> Self {
        self.add::<G>(AdditionKind::Evaluation, name, params, move |params| {
            Ok(Code::Evaluation(evaluation_by(make(params)?)))
        })
    }

    /// Adds the style `name` to Linja, Connect6 or a game that has been added. In each game that
    /// a player of that style has, a clone of `player` chooses its turns.
    pub fn player<G: Game>(self, name: &'static str, player: impl Player<G>) -> Self {
        self.player_with(name, &[], move |_| Ok(player.clone()))
    }

    /// [`App::player`] with parameters. `make` gets a player's values for the declared `params`
    /// before any game is played, and its error refuses the config.
    pub fn player_with<G: Game, P: Player<G>>(
        self,
        name: &'static str,
        params: &[Param],
        make: impl Fn(&Params) -> Made<P> + Send + Sync + 'static,
    ) -> Self {
        self.add::<G>(AdditionKind::Player, name, params, move |params| {
            Ok(Code::Player(clones_of(make(params)?)))
        })
    }

    /// Adds the search `name` to Linja, Connect6 or a game that has been added: `pvs` with an
    /// [`Idea`]. `make` gets a player's values for the declared `params` before any game is played,
    /// and its error refuses the config.
    ///
    /// ```
    /// use plybench::{App, Idea, Linja, Param};
    ///
    /// let params = [Param::integer("margin", 300, 0..=2000)];
    /// let app = App::new().search("futility", &params, |params| {
    ///     let margin = params.integer("margin");
    ///     Ok(Idea::<Linja>::new().prune(2..=3, move |node| {
    ///         (node.evaluate() - margin >= node.beta()).then_some(node.beta())
    ///     }))
    /// });
    /// let app = app.version("futility", "1");
    /// ```
    pub fn search<G: Game>(
        self,
        name: &'static str,
        params: &[Param],
        make: impl Fn(&Params) -> Made<Idea<G>> + Send + Sync + 'static,
    ) -> Self {
        let is_free = |_: &mut Self| match name.parse::<Algorithm>() {
            Ok(_) => Err(format!("`{name}` cannot name a search: that name is taken")),
            Err(_) => Ok(()),
        };
        self.with(is_free).add::<G>(AdditionKind::Search, name, params, move |params| {
            Ok(Code::Search(make(params)?.into_hooks()))
        })
    }

    /// Declares the version of every search, evaluation and player that has been added as `name`.
    /// Change it whenever their code changes what they do, or how fast.
    ///
    /// Without a version, any rebuild counts as a change to that code: its run cannot be resumed,
    /// and `--amend` plays its games again.
    pub fn version(self, name: &str, version: &'static str) -> Self {
        self.with(|app| {
            if !app.additions.iter().any(|addition| addition.name == name) {
                return Err(format!(
                    "`{name}` has not been added: call `.version` after adding it"
                ));
            }
            for addition in app.additions.iter_mut().filter(|addition| addition.name == name) {
                addition.version = Some(version);
            }
            Ok(())
        })
    }

    /// One of plybench's searching players, to search positions of `G` with. `spec` has its keys, as
    /// after `--player` on the command line. It may name any search or evaluation of this app.
    ///
    /// ```
    /// use plybench::{App, Game, Linja};
    ///
    /// let mut searcher = App::new().searcher::<Linja>("drake,depth=3")?;
    /// let position = Linja::start();
    /// let found = searcher.search(&position)?;
    /// println!("{} is worth {}", position.turn_text(found.turn), found.value);
    /// assert_eq!(found.line.len(), 3);
    /// assert_eq!(found.line[0], found.turn);
    /// # Ok::<(), plybench::Error>(())
    /// ```
    pub fn searcher<G: Game>(&self, spec: &str) -> Result<Searcher<G>, library::Error> {
        // Another thread's app may have other code under the same names.
        static INSTALLING: Mutex<()> = Mutex::new(());
        let _guard = INSTALLING.lock();
        self.install().map_err(library::Error::new)?;
        Searcher::new(spec)
    }

    /// The games of `G` in a results `folder`, one at a time and in the order of `games.csv`.
    /// Games that were forfeited or disputed are left out, since their results say nothing of their
    /// positions. The folder's run may be unfinished.
    ///
    /// The games of variants of `G` are included. A file among a variant's parameters is sought
    /// from the working folder, and must be as it was in the run.
    ///
    /// ```
    /// use plybench::{App, Game, Linja, Outcome};
    ///
    /// let mut examples: Vec<(Linja, f64)> = Vec::new();
    /// for game in App::new().read_games::<Linja>("results/sample")? {
    ///     let game = game?;
    ///     for (position, _turn) in game.turns {
    ///         let result = match game.outcome {
    ///             Outcome::Win(side) if side == position.to_move() => 1.0,
    ///             Outcome::Win(_) => 0.0,
    ///             Outcome::Draw => 0.5,
    ///         };
    ///         examples.push((position, result));
    ///     }
    /// }
    /// assert!(examples.len() > 100);
    /// # Ok::<(), plybench::Error>(())
    /// ```
    pub fn read_games<G: Game>(
        &self,
        folder: impl AsRef<Path>,
    ) -> Result<PlayedGames<G>, library::Error> {
        self.install_games().map_err(library::Error::new)?;
        Ok(Box::new(PlayedGame::read_all(folder.as_ref())?))
    }

    /// Runs the command in the process's arguments, and returns its exit status.
    ///
    /// From then on, a panic on any thread ends the program with its message and exit status 1.
    pub fn main(self) -> ExitCode {
        panics::exit_on_panic();
        cli::exit_status(self.install().and_then(|()| cli::run(&self.plugins)))
    }

    /// Adds a style, for this crate's own trainer.
    #[doc(hidden)]
    pub fn style<G: Game>(self, style: Style) -> Self {
        self.with(|app| {
            app.plugin_for::<G>(style.name())?.styles.push(style);
            Ok(())
        })
    }

    fn add<G: Game>(
        self,
        kind: AdditionKind,
        name: &'static str,
        params: &[Param],
        make: impl Fn(&Params) -> Made<Code> + Send + Sync + 'static,
    ) -> Self {
        self.with(|app| {
            let params = Params::new(params);
            params.check_declaration().map_err(|cause| format!("in `{name}`, {cause}"))?;
            app.plugin_for::<G>(name)?.styles.extend(unmade_style::<G>(kind, name));
            let make = move |params: &Params| make(params).map_err(|cause| cause.to_string());
            app.additions.push(Addition::new::<G>(kind, name, params, make));
            Ok(())
        })
    }

    /// The game `G`, if something can be added to it as `name`.
    fn plugin_for<G: Game>(&mut self, name: &str) -> Result<&mut Plugin, String> {
        let game_type = TypeId::of::<G>();
        let Some(plugin) = self.plugins.iter_mut().find(|plugin| plugin.game_type == game_type)
        else {
            return Err(format!(
                "`{name}` is for a game that has not been added: call `.game::<{}>()` first",
                type_name::<G>()
            ));
        };
        let styles = [plugin.rules.styles(), plugin.styles.clone()].concat();
        let mut taken: Vec<&str> = styles.iter().map(Style::name).collect();
        let added = self.additions.iter().filter(|addition| addition.game_type == game_type);
        taken.extend(added.map(|addition| addition.name));
        check_style_name(name, &taken)
            .map_err(|cause| format!("in the game `{}`, {cause}", G::NAME))?;
        Ok(plugin)
    }

    fn with(mut self, add: impl FnOnce(&mut Self) -> Result<(), String>) -> Self {
        if self.fault.is_none() {
            self.fault = add(&mut self).err();
        }
        self
    }

    /// Makes all that has been added known to the harness.
    fn install(&self) -> Result<(), Error> {
        self.install_games()?;
        for addition in &self.additions {
            addition.register();
        }
        Ok(())
    }

    fn install_games(&self) -> Result<(), Error> {
        if let Some(fault) = &self.fault {
            return Err(Error::Input(fault.clone()));
        }
        for plugin in &self.plugins {
            plugin.install();
        }
        games::GTP.register();
        Ok(())
    }
}

/// The style that a game lists for an evaluation or a player. A player of that style replaces the
/// code with what is made from its own parameters.
fn unmade_style<G: Game>(kind: AdditionKind, name: &'static str) -> Option<Style> {
    let neutral = neutral_style::<G>();
    match kind {
        AdditionKind::Search => None,
        AdditionKind::Evaluation => {
            let unmade = move |_: &G| unreachable!("`{name}` was not made");
            Some(neutral.with_evaluation(name, evaluation_by(unmade)))
        }
        AdditionKind::Player => {
            let unmade = move |_: &G, _: &mut Context| unreachable!("`{name}` was not made");
            Some(neutral.with_player(name, clones_of(unmade)))
        }
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}

/// Checks that `G` keeps to what [`Game`] asks of it, in a seeded sample of its positions.
///
/// Call it from a test. The command `check-game` does the same, and also tries the evaluations
/// and players that were added to the game.
///
/// # Panics
///
/// At the first rule that `G` breaks, with the rule and the position. [`Game`] has an example.
#[track_caller]
pub fn assert_conforms<G: Game>() {
    if let Err(rule) = rules_of::<G>().check(&styles_of::<G>()) {
        panic!("{} breaks a rule: {rule}", G::NAME);
    }
}
