//! [`Rules`] and [`Position`] for a game that implements only [`Game`].

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use super::any_tree::{AnyTree, TreeKeys};
use super::api::{Game, START};
use super::conformance;
use super::declaration::check_weights;
use super::diagram::Diagram;
use super::position::Position;
use super::rules::{DEFAULT_OPENING_TURNS, GameInfo, Rules};
use super::side::{Outcome, Side};
use super::simple_tree::{Node, SimpleTree, no_turns};
use super::style::{Style, styles_of};
use super::turn::Turn;
use crate::error::excerpt;
use crate::random::{combine, generator, hash_text};
use crate::search::Branch;

const MAX_OPENING_TURNS: u32 = 100;
/// The random games that show whether a game is short.
const TRIAL_GAMES: usize = 31;

/// The rules of `G`.
pub fn rules_of<G: Game>() -> &'static dyn Rules {
    &SimpleRules::<G>(PhantomData)
}

/// The names that `G` declares.
pub fn info_of<G: Game>() -> GameInfo {
    GameInfo {
        name: G::NAME.into(),
        title: G::TITLE.into(),
        colours: G::COLOURS.map(String::from),
        has_points: G::start().points().is_some(),
    }
}

struct SimpleRules<G>(PhantomData<G>);

impl<G: Game> Rules for SimpleRules<G> {
    fn info(&self) -> GameInfo {
        info_of::<G>()
    }

    fn start(&self) -> Box<dyn Position> {
        Box::new(SimplePosition::new(G::start()))
    }

    fn parse(&self, text: &str) -> Result<Box<dyn Position>, String> {
        let text = text.trim();
        if text.eq_ignore_ascii_case(START) {
            return Ok(self.start());
        }
        Ok(Box::new(match G::start().position_text() {
            Some(_) => SimplePosition::new(G::parse_position(text)?),
            None => SimplePosition::<G>::after_turns(text)?,
        }))
    }

    fn default_depth(&self) -> u8 {
        G::DEFAULT_DEPTH
    }

    fn weights(&self) -> &'static [(&'static str, i32)] {
        G::WEIGHTS
    }

    fn styles(&self) -> Vec<Style> {
        styles_of::<G>()
    }

    fn check_weights(&self, weights: &[i32]) -> Result<(), String> {
        check_weights::<G>(weights)
    }

    fn check(&self, styles: &[Style]) -> Result<usize, String> {
        conformance::check::<G>(self, styles)
    }

    fn max_opening_turns(&self) -> u32 {
        MAX_OPENING_TURNS
    }

    /// At most half of the median random game.
    fn default_opening_turns(&self) -> u32 {
        let mut generator = generator(&[]);
        let mut lengths = [(); TRIAL_GAMES].map(|()| {
            let mut position = self.start();
            let mut length = 0;
            while length < 2 * DEFAULT_OPENING_TURNS && !position.is_over() {
                position.play(position.random_branch(&mut generator));
                length += 1;
            }
            length
        });
        *lengths.select_nth_unstable(TRIAL_GAMES / 2).1 / 2
    }
}

/// A position, and the turns since the start or since it was read from its own text.
#[derive(Clone)]
struct SimplePosition<G> {
    game: G,
    turns: Vec<Branch>,
}

impl<G: Game> SimplePosition<G> {
    fn new(game: G) -> Self {
        Self { game, turns: Vec::new() }
    }

    fn root(&self) -> Node<G> {
        Node::new(self.game.clone(), self.turns.len() as u32, self.identity())
    }

    /// The position that the turns in `text` lead to.
    fn after_turns(text: &str) -> Result<Self, String> {
        let mut position = Self::new(G::start());
        let separator =
            Some(G::TURN_SEPARATOR.trim()).filter(|text| !text.is_empty()).unwrap_or(" ");
        for mut word in text.split(separator).flat_map(str::split_whitespace) {
            while !word.is_empty() {
                let (turn, rest) = word.split_at(position.first_turn_length(word));
                let number = position.turns.len() + 1;
                let fault = |cause| format!("turn {number} (`{}`): {cause}", excerpt(turn));
                position.try_play(turn).map_err(fault)?;
                word = rest;
            }
        }
        Ok(position)
    }

    /// With no separator, a turn is the shortest start of `word` that is legal.
    fn first_turn_length(&self, word: &str) -> usize {
        let mut ends = word.char_indices().skip(1).map(|(end, _)| end);
        let is_turn = |&end: &usize| self.parse_turn(&word[..end]).is_ok();
        let end = G::TURN_SEPARATOR.is_empty().then(|| ends.find(is_turn));
        end.flatten().unwrap_or(word.len())
    }
}

impl<G: Game> Position for SimplePosition<G> {
    fn boxed(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }

    fn as_game(&self) -> &dyn Any {
        &self.game
    }

    fn text(&self) -> String {
        self.game.position_text().unwrap_or_else(|| match self.history() {
            Some(turns) if !turns.is_empty() => turns.join(G::TURN_SEPARATOR),
            _ => START.into(),
        })
    }

    fn history(&self) -> Option<Vec<String>> {
        let mut game = G::start();
        let text = |&branch: &Branch| {
            let turn = G::Turn::from_bits(branch);
            let text = game.turn_text(turn);
            game.play(turn);
            text
        };
        self.game.position_text().is_none().then(|| self.turns.iter().map(text).collect())
    }

    fn diagram(&self) -> Option<Diagram> {
        self.game.diagram()
    }

    fn side(&self) -> Side {
        self.game.to_move()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    fn points(&self) -> Option<[i32; 2]> {
        self.game.points()
    }

    fn branches(&self) -> Vec<Branch> {
        if self.is_over() {
            return Vec::new();
        }
        let branches: Vec<Branch> = self.game.turns().into_iter().map(Turn::to_bits).collect();
        if branches.is_empty() {
            no_turns::<G>();
        }
        branches
    }

    fn play(&mut self, turn: Branch) {
        self.game.play(G::Turn::from_bits(turn));
        self.turns.push(turn);
    }

    fn parse_turn(&self, text: &str) -> Result<Branch, String> {
        if self.is_over() {
            return Err("the game is over".into());
        }
        // A game's own parser may take a turn that is well formed and not legal.
        let is_legal =
            |&bits: &Branch| self.game.turns().into_iter().any(|turn| turn.to_bits() == bits);
        let turn = self.game.parse_turn(text.trim()).map(Turn::to_bits);
        turn.filter(is_legal).ok_or_else(|| "it is not a legal turn".into())
    }

    fn turn_text(&self, turn: Branch) -> String {
        self.game.turn_text(G::Turn::from_bits(turn))
    }

    fn identity(&self) -> u64 {
        let key = self.game.key().unwrap_or_else(|| hash_text(&self.text()));
        combine(&[key, self.side().index() as u64])
    }

    fn weighted_tree(&self, style: &Style, _keys: TreeKeys) -> AnyTree {
        let weights: Arc<[i32]> = style.weights().into();
        // A length that is known as it is compiled spares the game's own checks of it.
        let evaluate = move |game: &G| game.evaluate(&weights[..G::WEIGHTS.len()]);
        AnyTree::new(SimpleTree::new(self.root(), evaluate))
    }

    fn tree(&self, style: &Style, keys: TreeKeys) -> AnyTree {
        style.tree(&self.root(), &|| self.weighted_tree(style, keys), keys)
    }

    fn perft(&self, depth: u8) -> u128 {
        perft(&self.game, depth)
    }
}

fn perft<G: Game>(game: &G, depth: u8) -> u128 {
    let below = |turn| {
        let mut next = game.clone();
        next.play(turn);
        perft(&next, depth - 1)
    };
    match depth {
        0 => 1,
        _ if game.outcome().is_some() => 0,
        1 => game.turns().into_iter().count() as u128,
        _ => game.turns().into_iter().map(below).sum(),
    }
}
