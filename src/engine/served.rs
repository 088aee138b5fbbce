//! A built-in player as an engine, for other programs' GUIs and match runners.

use std::io::{self, BufRead, Read, Write};

use crate::error::{Error, Result};
use crate::game::{Position, RustRulebook};
use crate::player::{Budget, Choice, OwnPlayer, Player, Request, SearchingPlayer, Settings};
use crate::random::combine;
use crate::search::{Algorithm, Limits, Stop};
use crate::text::{Charset, decode};

/// A longer command is ignored. The longest game's is under a kilobyte.
const MAX_LINE: u64 = 1 << 16;

/// Makes a player that does not search, from a seed and the stop flag that ends its turn.
pub type NewPlayer = Box<dyn Fn(u64, &Stop) -> Result<Box<dyn Player>> + Send>;

/// A built-in player, and what its keys leave to the referee.
pub struct Served {
    /// What the engine answers when asked for its name.
    pub name: String,
    /// The player's keys, including changes made by `setoption`.
    pub settings: Settings,
    /// Whether the keys set a limit. If not, the default depth gives way to any that is asked for.
    pub sets_limit: bool,
    /// Whether the keys set `selective`. If not, it follows from each request's limits.
    pub sets_selective: bool,
    /// Ends the search under way.
    pub(super) stop: Stop,
    seed: u64,
    games: u64,
    /// Made when first needed, since the handshake must be cheap.
    player: Option<SearchingPlayer>,
    /// Takes the place of `player` if the style is a user's own player.
    own: Option<OwnPlayer>,
    /// A player that takes the place of the search, and what makes it anew for each game.
    other: Option<(Box<dyn Player>, NewPlayer)>,
}

impl Served {
    /// The player with these keys, none of which set a limit or `selective`.
    pub fn new(name: String, settings: Settings, seed: u64) -> Self {
        Self {
            name,
            settings,
            sets_limit: false,
            sets_selective: false,
            stop: Stop::default(),
            seed,
            games: 0,
            player: None,
            own: None,
            other: None,
        }
    }

    /// Serves the players that `new` makes, in place of a search.
    pub fn with_player(self, new: NewPlayer) -> Result<Self> {
        Ok(Self { other: Some((new(self.game_seed(), &self.stop)?, new)), ..self })
    }

    /// Empties the player's table, and takes up whatever the options have changed.
    pub fn new_game(&mut self) -> Result<()> {
        self.games += 1;
        let seed = self.game_seed();
        if let Some((player, new)) = &mut self.other {
            return new(seed, &self.stop).map(|fresh| *player = fresh);
        }
        if self.settings.style.is_player() {
            self.own = None;
            return Ok(());
        }
        let method = self.player.as_ref().map_or(&self.settings, SearchingPlayer::settings).method;
        self.reset(&self.with_selective(method.selective)).map(drop)
    }

    /// The player's turn in a game that is not over, within the limits that are `asked` for and its own.
    /// With none at all it searches until it is stopped.
    pub fn choose(&mut self, game: &dyn Position, asked: Option<Budget>) -> Result<Choice> {
        if let Some((player, _)) = &mut self.other {
            let state = RustRulebook::of(self.settings.game)?.state_from(game.boxed());
            return player.choose(&Request::of(&*state))?.into_choice();
        }
        // A node limit makes every search deepen step by step, so that it has a turn when stopped.
        let endless = Budget { nodes: Some(i64::MAX as u64), ..Budget::default() };
        let budget = asked.map_or(endless, |asked| self.budget(asked));
        if self.settings.style.is_player() {
            let seed = self.game_seed();
            let new = || OwnPlayer::new(&self.settings, seed, self.stop.clone());
            let mut player = self.own.take().map_or_else(new, Ok)?;
            player.set_threads(self.settings.method.threads);
            return self.own.insert(player).choose_within(game, budget).into_choice();
        }
        let own = self.settings.method;
        let by_default = own.algorithm.uses_table() && budget.depth.is_none();
        let settings =
            self.with_selective(if self.sets_selective { own.selective } else { by_default });
        let player = match &mut self.player {
            Some(player) if *player.settings() == settings => player,
            _ => self.reset(&settings)?,
        };
        let mut choice = match player.choose_within(game, budget.limits()) {
            // It was stopped before it had a turn. The first step of a deepening cannot be.
            Err(Error::Interrupted) => {
                player.choose_within(game, Limits { nodes: Some(1), ..Limits::depth(1) })?
            }
            choice => choice?,
        };
        // The height of a `uct` tree is not the kind of depth that was asked for.
        if budget.depth.is_none() && asked.is_some_and(|asked| asked.depth.is_some()) {
            choice.depth = None;
        }
        Ok(choice)
    }

    /// A limit that is asked for replaces the player's own of the same kind.
    fn budget(&self, asked: Budget) -> Budget {
        let has_depth = self.settings.method.algorithm != Algorithm::Uct;
        let keeps_own = self.sets_limit || asked == Budget::default();
        let own = if keeps_own { self.settings.budget } else { Budget::default() };
        Budget {
            depth: asked.depth.or(own.depth).filter(|_| has_depth),
            nodes: asked.nodes.or(own.nodes),
            movetime: asked.movetime.or(own.movetime),
            clock: asked.clock.or(own.clock),
        }
    }

    fn game_seed(&self) -> u64 {
        combine(&[self.seed, self.games])
    }

    fn with_selective(&self, selective: bool) -> Settings {
        let mut settings = self.settings.clone();
        settings.method.selective = selective;
        settings
    }

    fn reset(&mut self, settings: &Settings) -> Result<&mut SearchingPlayer> {
        let seed = self.game_seed();
        let player = match self.player.take() {
            Some(mut player) => player.reset(settings, seed).map(|()| player),
            None => SearchingPlayer::new(settings, seed, self.stop.clone()),
        };
        Ok(self.player.insert(player?))
    }
}

/// Each line of standard input as its first word and the rest.
pub fn commands() -> impl Iterator<Item = (String, String)> {
    let mut input = io::stdin().lock();
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = (&mut input).take(MAX_LINE).read_until(b'\n', &mut line).ok()?;
        if length as u64 == MAX_LINE && line.pop_if(|last| *last == b'\n').is_none() {
            input.skip_until(b'\n').ok()?;
            line.clear();
        }
        let line = decode(&line, Charset::UTF_8);
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        (length > 0).then(|| (word.to_ascii_lowercase(), rest.trim().into()))
    })
}

/// Writes lines at once. If nobody reads them, the input is about to end too.
pub fn respond(lines: &str) {
    let mut output = io::stdout().lock();
    let _ = output.write_all(format!("{lines}\n").as_bytes()).and_then(|()| output.flush());
}
