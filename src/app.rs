//! The whole program, with whatever a user adds to it.

use std::any::{TypeId, type_name};
use std::process::ExitCode;

use crate::error::Error;
use crate::game::{
    Game, Player, Style, check_declaration, check_style_name, clones_of, evaluation_by,
    neutral_style, rules_of, styles_of,
};
use crate::plugin::Plugin;
use crate::{cli, games, panics};

/// Runs the `plybench` program on the process's arguments, and returns its exit status.
pub fn main() -> ExitCode {
    App::new().main()
}

/// The `plybench` program, to which games, evaluations and players can be added.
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
    /// The first thing that could not be added.
    fault: Option<String>,
}

impl App {
    /// The program with Linja and Connect6.
    pub fn new() -> Self {
        Self { plugins: games::built_in(), fault: None }
    }

    /// Adds a game, which configs and arguments then know by its [`Game::NAME`].
    pub fn game<G: Game>(self) -> Self {
        self.with(|plugins| {
            check_declaration::<G>()?;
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
        self.style::<G>(neutral_style::<G>().with_evaluation(name, evaluation_by(evaluate)))
    }

    /// Adds the style `name` to Linja, Connect6 or a game that has been added. In each game that
    /// a player of that style has, a clone of `player` chooses its turns.
    pub fn player<G: Game>(self, name: &'static str, player: impl Player<G>) -> Self {
        self.style::<G>(neutral_style::<G>().with_player(name, clones_of(player)))
    }

    /// Runs the command in the process's arguments, and returns its exit status.
    ///
    /// From then on, a panic on any thread ends the program with its message and exit status 1.
    pub fn main(self) -> ExitCode {
        panics::exit_on_panic();
        cli::exit_status(match self.fault {
            Some(fault) => Err(Error::Input(fault)),
            None => cli::run(&self.plugins),
        })
    }

    /// Adds a style, for this crate's own trainer.
    #[doc(hidden)]
    pub fn style<G: Game>(self, style: Style) -> Self {
        self.with(|plugins| {
            let Some(plugin) =
                plugins.iter_mut().find(|plugin| plugin.game_type == TypeId::of::<G>())
            else {
                return Err(format!(
                    "`{style}` is for a game that has not been added: call `.game::<{}>()` first",
                    type_name::<G>()
                ));
            };
            let styles = [plugin.rules.styles(), plugin.styles.clone()].concat();
            check_style_name(style.name(), &styles.iter().map(Style::name).collect::<Vec<_>>())
                .map_err(|cause| format!("in the game `{}`, {cause}", G::NAME))?;
            plugin.styles.push(style);
            Ok(())
        })
    }

    fn with(mut self, add: impl FnOnce(&mut Vec<Plugin>) -> Result<(), String>) -> Self {
        self.fault = self.fault.or_else(|| add(&mut self.plugins).err());
        self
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
