//! The trait that a user's own game implements.

use std::time::Duration;

use super::diagram::Diagram;
use super::side::{Outcome, Side};
use super::turn::Turn;
use crate::params::{Param, Params};

/// The text of the position before the first turn.
pub const START: &str = "start";
/// The most legal turns of a position.
pub const MAX_TURNS: usize = u16::MAX as usize;
/// [`Game::order`] is no further from zero than this.
pub const MAX_ORDER: i32 = 1_000;

/// A position of a game for two sides, with perfect information.
///
/// The nine required items are the rules, the notation and an evaluation. The others have
/// defaults. The search clones a position for every turn that it tries, so keep it small.
///
/// Every method must depend on the position alone, and every game must end, if only by
/// [repetition](Game::REPETITION_LIMIT) or by [chance](Game::HAS_CHANCE).
/// [`assert_conforms`](crate::assert_conforms) checks that, and the rules stated below.
///
/// ```
/// use plybench::{Game, Outcome, Side};
///
/// /// Take one to three matches. Whoever takes the last one wins.
/// #[derive(Clone)]
/// struct Nim { left: u8, side: Side }
///
/// impl Game for Nim {
///     const NAME: &'static str = "nim";
///     type Turn = u8;
///
///     fn start() -> Self {
///         Self { left: 21, side: Side::First }
///     }
///     fn to_move(&self) -> Side {
///         self.side
///     }
///     fn turns(&self) -> impl IntoIterator<Item = u8> {
///         1..=self.left.min(3)
///     }
///     fn play(&mut self, taken: u8) {
///         *self = Self { left: self.left - taken, side: self.side.other() };
///     }
///     fn outcome(&self) -> Option<Outcome> {
///         (self.left == 0).then_some(Outcome::Win(self.side.other()))
///     }
///     fn evaluate(&self, _weights: &[i32]) -> i32 {
///         if self.left % 4 == 0 { -100 } else { 100 }
///     }
///     fn turn_text(&self, taken: u8) -> String {
///         taken.to_string()
///     }
/// }
///
/// assert_eq!(Nim::start().parse_turn("2"), Some(2));
/// assert_eq!(Nim::start().parse_turn("4"), None);
/// plybench::assert_conforms::<Nim>();
/// ```
pub trait Game: Clone + Send + Sync + 'static {
    /// The game's name in configs, arguments and results: lower-case letters, digits, `-` and `_`.
    const NAME: &'static str;

    /// What a player does when it is to move.
    type Turn: Turn;

    /// The position before the first turn.
    fn start() -> Self;

    /// The side to move. It may be the one that has just moved.
    fn to_move(&self) -> Side;

    /// The legal turns, each once. It is called only while the game is not over, and must then
    /// give from 1 to 65,535: a pass is a turn like any other.
    fn turns(&self) -> impl IntoIterator<Item = Self::Turn>;

    /// Plays one of [`Game::turns`].
    fn play(&mut self, turn: Self::Turn);

    /// How the game has ended, or `None` if it goes on.
    fn outcome(&self) -> Option<Outcome>;

    /// How good a position whose game is not over is for the side to move, from -20,000 to 20,000.
    /// `weights` has a number for each of [`Game::WEIGHTS`], in their order.
    fn evaluate(&self, weights: &[i32]) -> i32;

    /// The text of a legal turn: one word, which no other turn of this position has.
    fn turn_text(&self, turn: Self::Turn) -> String;

    /// The game's name in prose.
    const TITLE: &'static str = Self::NAME;

    /// What the first and the second side are called.
    const COLOURS: [&'static str; 2] = ["first", "second"];

    /// The search depth of a player that sets no limit.
    const DEFAULT_DEPTH: u8 = 4;

    /// The names of the evaluation's numbers, each with its value in the `neutral` style. A
    /// player's `weights` replace any of them.
    const WEIGHTS: &'static [(&'static str, i32)] = &[];

    /// More styles than `neutral`: each a name, and a number for each of [`Game::WEIGHTS`].
    const STYLES: &'static [(&'static str, &'static [i32])] = &[];

    /// How many of [`Game::evaluate`]'s units make one unit of a printed value, such as 100 for
    /// an evaluation in hundredths of a pawn.
    const VALUE_SCALE: u16 = 1;

    /// For a person in `play`: the rules and how to type a turn, in lines of under 80 characters.
    const HELP: Option<&'static str> = None;

    /// What a config's `[[game]]` may set, such as the board's size.
    const PARAMS: &'static [Param] = &[];

    /// The position before the first turn with these [`Game::PARAMS`], or why they do not go
    /// together. With their defaults it is [`Game::start`]. A position keeps what it needs of them,
    /// and so does its [`Game::position_text`].
    fn start_with(_params: &Params) -> Result<Self, String> {
        Ok(Self::start())
    }

    /// What stands between the turns in the text of a position, unless the game has
    /// [`Game::position_text`]. It may be empty if no turn's text starts with another's.
    const TURN_SEPARATOR: &'static str = " ";

    /// The legal turn that `text` names. By default it is the one with that [`Game::turn_text`],
    /// in any letter case.
    fn parse_turn(&self, text: &str) -> Option<Self::Turn> {
        let named = |is_match: fn(&str, &str) -> bool| {
            self.turns().into_iter().find(|&turn| is_match(&self.turn_text(turn), text))
        };
        named(str::eq).or_else(|| named(str::eq_ignore_ascii_case))
    }

    /// The position as one line of text, which [`Game::parse_position`] reads. By default a
    /// position's text is the turns that led to it, or `start`.
    fn position_text(&self) -> Option<String> {
        None
    }

    /// Reads what [`Game::position_text`] writes, or says what is wrong with it.
    fn parse_position(text: &str) -> Result<Self, String> {
        Err(format!("the game has no `parse_position` to read `{text}` with"))
    }

    /// A number that is equal for equal positions, and differs for all others or nearly all. It
    /// need not look random, nor show the side to move, but a mirror image is another position.
    /// With it the search knows a position that it reaches again by other turns, which often makes
    /// it several times faster.
    fn key(&self) -> Option<u64> {
        None
    }

    /// How promising a legal turn looks, from -1,000 to 1,000. The highest is searched first, and
    /// is chosen among turns of equal value. By default the order is that of [`Game::turns`].
    fn order(&self, _turn: Self::Turn) -> i32 {
        0
    }

    /// The first and the second side's points, in every position of a game that ends in points.
    /// The results keep them, and the search prefers a wider win.
    fn points(&self) -> Option<[i32; 2]> {
        None
    }

    /// The board, for `play`, `show` and the replay. By default they show the position's text.
    fn diagram(&self) -> Option<Diagram> {
        None
    }

    /// Every reflection and rotation of the position in which the same game goes on, with the same
    /// side to move. Openings that are images of each other then count as one. It needs
    /// [`Game::key`] or [`Game::position_text`]. A game that gives no image gets longer random
    /// openings, among which hardly any two are alike.
    fn mirror_images(&self) -> impl IntoIterator<Item = Self> {
        []
    }

    /// The game is drawn once a position stands for this many times, from 2, with the same side to
    /// move. The harness and the search keep count, so [`Game::outcome`] need not. Counting starts
    /// afresh at a position that is read from its [`Game::position_text`].
    const REPETITION_LIMIT: Option<u8> = None;

    /// A number that is equal for positions that count as a repetition. It differs from
    /// [`Game::key`] if that holds a count of turns, as for the fifty-move rule of chess.
    fn repetition_key(&self) -> Option<u64> {
        self.key()
    }

    /// Whether no position before a legal turn can come again after it, as after a capture. Saying
    /// so speeds the search up in a game with a [`Game::REPETITION_LIMIT`].
    fn is_irreversible(&self, _turn: Self::Turn) -> bool {
        false
    }

    /// The most noisy turns in a row that the search follows beyond its depth.
    const QUIESCENCE_DEPTH: u8 = 0;

    /// Whether a legal turn may change the evaluation so much, as a capture does, that the search
    /// should try it before it trusts the evaluation. It needs a [`Game::QUIESCENCE_DEPTH`].
    fn is_noisy(&self, _turn: Self::Turn) -> bool {
        false
    }

    /// What a simulated core is charged for each node: the time of a serial search in `analyse`,
    /// divided by its nodes. It must be below a second. The default charges are those of Connect
    /// Four. A slower game that keeps them shows too low a speed-up, since sharing work then seems
    /// to cost more than it does.
    const NODE_TIME: Option<Duration> = None;

    /// Whether `perft` counts on through drawn positions, as published counts for chess do.
    /// [`Game::turns`] is then called in them too, and may give no turn.
    const PERFT_IGNORES_DRAWS: bool = false;

    /// Whether any position [is a roll](Game::is_roll).
    const HAS_CHANCE: bool = false;

    /// Whether chance moves next in a game that is not over. [`Game::turns`] then gives the roll's
    /// outcomes, and [`Game::to_move`] the side whose roll it is, for which [`Game::evaluate`]
    /// values the position. The referee rolls: no player is asked.
    fn is_roll(&self) -> bool {
        false
    }

    /// How likely an outcome of this roll is, relative to the others: at least 1.
    fn roll_weight(&self, _outcome: Self::Turn) -> u16 {
        1
    }
}
