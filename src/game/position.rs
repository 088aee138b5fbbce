//! A position as the harness sees it: one dynamic call for each turn.

use std::any::Any;

use rand::RngExt;

use super::any_tree::{AnyTree, TreeKeys};
use super::api::Game;
use super::diagram::Diagram;
use super::dice::Roll;
use super::side::{Outcome, Side};
use super::style::Style;
use super::text_position::TextPosition;
use crate::random::{Generator, hash_text};
use crate::search::{Branch, NodeBudget, SearchResult, Value};

/// The most legal turns that a prompt lists.
const LISTED_TURNS: usize = 24;

/// What a search for forced wins found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ThreatResult {
    /// A win that holds against every legal reply.
    Win(SearchResult),
    /// The turns to choose among, most promising first: the other candidates lose by force.
    Defences(Vec<Branch>),
    /// Nothing that should change the main search.
    Nothing,
}

/// How far a person has got with typing a turn.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entered {
    /// The turn is complete and legal, and this is its text.
    Whole(String),
    /// The turn needs more.
    Partly {
        /// The board with the parts so far.
        diagram: Option<Diagram>,
        /// What may come next.
        request: String,
    },
}

/// A legal position of any game. A turn is a [`Branch`], which only its own position understands.
pub trait Position: Send + Sync {
    /// A copy of the position.
    fn boxed(&self) -> Box<dyn Position>;

    /// The value of the type that implements [`Game`].
    fn as_game(&self) -> &dyn Any;

    /// The position's text.
    fn text(&self) -> String;

    /// The turns from the start, if they are what its text consists of.
    fn history(&self) -> Option<Vec<String>> {
        None
    }

    /// The position that it was written from and the turns since, if they are its text.
    fn line(&self) -> Option<TextPosition> {
        self.history().map(|turns| TextPosition { fen: None, turns })
    }

    /// The turns from here to the end, if a search's `value` proves a win, or minus them for a loss.
    fn turns_to_win(&self, _value: Value) -> Option<i32> {
        None
    }

    /// Where the pieces stand.
    fn diagram(&self) -> Option<Diagram>;

    /// The side to move.
    fn side(&self) -> Side;

    /// How the game has ended, if it has.
    fn outcome(&self) -> Option<Outcome>;

    /// The first and the second side's points, in a game that has them.
    fn points(&self) -> Option<[i32; 2]> {
        None
    }

    /// Whether chance moves next. The outcomes are then the position's branches and legal turns.
    fn is_roll(&self) -> bool {
        false
    }

    /// The outcomes, sorted by their texts, if chance moves next.
    fn rolls(&self) -> Vec<Roll> {
        Vec::new()
    }

    /// One turn for each position that a legal turn reaches; none once the game is over.
    fn branches(&self) -> Vec<Branch>;

    /// Plays a turn that is legal here.
    fn play(&mut self, turn: Branch);

    /// Reads a legal turn, or says which rule it breaks.
    fn parse_turn(&self, text: &str) -> Result<Branch, String>;

    /// The text of a turn that is legal here.
    fn turn_text(&self, turn: Branch) -> String;

    /// A hash that is equal for positions that are the same, or mirror images.
    fn identity(&self) -> u64;

    /// The game's own tree from here, with the weights of `style`.
    fn weighted_tree(&self, style: &Style, keys: TreeKeys) -> AnyTree;

    /// The number of lines of exactly `depth` turns from here, counting branches.
    fn perft(&self, depth: u8) -> u128;

    /// The branches that [`Position::perft`] follows from here.
    fn perft_branches(&self) -> Vec<Branch> {
        self.branches()
    }

    /// One of [`Position::branches`], each equally likely. The game must not be over.
    fn random_branch(&self, generator: &mut Generator) -> Branch {
        let mut branches = self.branches();
        let rank = generator.random_range(0..branches.len() as u32);
        *branches.select_nth_unstable(rank as usize).1
    }

    /// The branches that a random opening of `total_turns` turns may take from here. They are
    /// sorted, so that a seed's games do not depend on the order in which turns are generated.
    fn opening_branches(&self, _total_turns: u32) -> Vec<Branch> {
        let mut branches = self.branches();
        branches.sort_unstable();
        branches
    }

    /// Whether a game from here is still worth playing: not over and not plainly decided.
    fn is_undecided(&self) -> bool {
        !self.is_over()
    }

    /// The spelling of the legal turn `text` that is stored and sent to engines.
    fn canonical_text(&self, text: &str) -> Result<String, String> {
        Ok(self.turn_text(self.parse_turn(text)?))
    }

    /// The spelling of a legal turn that suits `style` best.
    fn styled_text(&self, turn: Branch, _style: &Style) -> String {
        self.turn_text(turn)
    }

    /// The number that shows a playing style in the records, for the mover's `own_turn`-th turn
    /// (from 0) with the legal text `turn`: a sum and how many things it sums.
    fn style_sample(&self, _turn: &str, _own_turn: u32) -> (f64, u32) {
        (0.0, 0)
    }

    /// Searches a game that is not over for forced wins, the mover's and the opponent's.
    fn search_threats(&self, _: &Style, _: TreeKeys, _: &mut NodeBudget) -> ThreatResult {
        ThreatResult::Nothing
    }

    /// Reads all that a person has `typed` for this turn, or says which rule it breaks.
    fn enter(&self, typed: &str) -> Result<Entered, String> {
        if !typed.trim().is_empty() {
            return self.canonical_text(typed).map(Entered::Whole);
        }
        let branches = self.branches();
        let texts = branches.iter().take(LISTED_TURNS).map(|&turn| self.turn_text(turn));
        let more = (branches.len() > LISTED_TURNS).then(|| "...".into());
        let request = format!("Type a turn: {}", texts.chain(more).collect::<Vec<_>>().join(" "));
        Ok(Entered::Partly { diagram: self.diagram(), request })
    }

    /// Whether the game has ended.
    fn is_over(&self) -> bool {
        self.outcome().is_some()
    }

    /// The first and the second side's points, or in a game without them 1, 0.5 or 0.
    fn scores(&self) -> [f64; 2] {
        match self.points() {
            Some(points) => points.map(f64::from),
            None => self.outcome().unwrap_or(Outcome::Draw).scores(),
        }
    }

    /// Plays `text` if it is a legal turn.
    fn try_play(&mut self, text: &str) -> Result<(), String> {
        let turn = self.parse_turn(text)?;
        self.play(turn);
        Ok(())
    }

    /// Plays rolls from `generator` until a player is to move or the game is over.
    fn roll_on(&mut self, generator: &mut Generator) {
        while let Some(roll) = Roll::draw(&self.rolls(), generator) {
            self.try_play(&roll.text).expect("the text of an outcome reads back");
        }
    }

    /// The position that a legal turn leads to.
    fn after(&self, turn: Branch) -> Box<dyn Position> {
        let mut next = self.boxed();
        next.play(turn);
        next
    }

    /// This position as a player with `style` and `keys` searches it.
    fn tree(&self, style: &Style, keys: TreeKeys) -> AnyTree {
        style.tree(self.as_game(), &|| self.weighted_tree(style, keys), keys)
    }
}

impl Clone for Box<dyn Position> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}

/// The [`Game`] value of a position of `G`.
pub fn game_of<G: Game>(position: &dyn Position) -> &G {
    position.as_game().downcast_ref().expect("the position is of this game")
}

/// A hash of `game` that does not depend on the turns that led to it, if it has one.
pub fn own_hash<G: Game>(game: &G) -> Option<u64> {
    game.key().or_else(|| Some(hash_text(&game.position_text()?)))
}

/// A hash that `game` shares with its mirror images and its repetitions, if it has one.
pub fn least_image_hash<G: Game>(game: &G) -> Option<u64> {
    let hash = |game: &G| game.repetition_key().or_else(|| own_hash(game));
    let images = game.mirror_images().into_iter().map(|image| hash(&image));
    images.fold(hash(game), Option::min)
}
