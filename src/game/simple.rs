//! [`Rules`] and [`Position`] for a game that implements only [`Game`].

use std::any::Any;
use std::sync::Arc;

use super::any_tree::{AnyTree, TreeKeys};
use super::api::{Game, START};
use super::conformance;
use super::declaration::check_weights;
use super::diagram::Diagram;
use super::dice::Roll;
use super::history::History;
use super::opening_length::MAX_OPENING_TURNS;
use super::position::{Position, game_of, least_image_hash, own_hash};
use super::rules::{GameInfo, Records, Rules};
use super::side::{Outcome, Side};
use super::simple_tree::{SimpleTree, TreeRoot, length_of_win, no_turns};
use super::style::{Style, styles_of};
use super::text_position::TextPosition;
use super::turn::Turn;
use crate::error::excerpt;
use crate::params::Params;
use crate::random::{combine, hash_text, mix};
use crate::search::{Branch, Value};

/// The rules of `G`.
pub fn rules_of<G: Game>() -> &'static dyn Rules {
    Box::leak(Box::new(SimpleRules::<G> { start: None, files_hash: None, records: None }))
}

/// The rules of `G`, whose openings may come from `records` of whole games.
pub fn rules_with_records<G: Game>(records: &'static dyn Records) -> &'static dyn Rules {
    Box::leak(Box::new(SimpleRules::<G> { start: None, files_hash: None, records: Some(records) }))
}

/// The names that `G` declares.
pub fn info_of<G: Game>() -> GameInfo {
    GameInfo {
        colours: G::COLOURS.map(String::from),
        has_points: G::start().points().is_some(),
        ..GameInfo::plain(G::NAME.into(), G::TITLE.into())
    }
}

struct SimpleRules<G> {
    /// The start, if parameters have set it.
    start: Option<G>,
    /// A hash of the contents of the files among those parameters.
    files_hash: Option<u64>,
    records: Option<&'static dyn Records>,
}

impl<G: Game> SimpleRules<G> {
    fn start_position(&self) -> SimplePosition<G> {
        SimplePosition::new(self.start.clone().unwrap_or_else(G::start))
    }

    /// Reads a game's own text, or else `POSITION moves TURN…` or `moves TURN…`.
    fn parse_own_text(&self, text: &str) -> Result<SimplePosition<G>, String> {
        let TextPosition { fen, turns } = TextPosition::parse(text);
        let read = G::parse_position(text).map(SimplePosition::new);
        // The word `moves` may be part of the game's own text, or of an EPD operation in quotes.
        let is_quoted = text.split_once("moves").is_some_and(|(before, _)| before.contains('"'));
        let is_whole = |position: &SimplePosition<G>| is_quoted || position.text() == text;
        if turns.is_empty() || read.as_ref().is_ok_and(is_whole) {
            return read;
        }
        let mut position = match &fen {
            Some(fen) => SimplePosition::new(G::parse_position(fen)?),
            None => self.start_position(),
        };
        let fen = fen.map(|_| position.text());
        for turn in &turns {
            position.play_numbered(turn)?;
        }
        let turns = position.turn_texts();
        Ok(SimplePosition { line: Some(TextPosition { fen, turns }), ..position })
    }
}

impl<G: Game> Rules for SimpleRules<G> {
    fn info(&self) -> GameInfo {
        GameInfo { has_points: self.start().points().is_some(), ..info_of::<G>() }
    }

    fn start(&self) -> Box<dyn Position> {
        Box::new(self.start_position())
    }

    fn parse(&self, text: &str) -> Result<Box<dyn Position>, String> {
        let text = text.trim();
        if text.eq_ignore_ascii_case(START) {
            return Ok(self.start());
        }
        let start = self.start_position();
        Ok(Box::new(match start.game.position_text() {
            Some(_) => self.parse_own_text(text)?,
            None => start.after_turns(text)?,
        }))
    }

    fn params(&self) -> Params {
        Params::new(G::PARAMS)
    }

    fn with_params(&self, params: &Params) -> Result<&'static dyn Rules, String> {
        let mut files_hash = None;
        for path in params.files() {
            let bytes = std::fs::read(path)
                .map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
            let hash = bytes.iter().fold(0, |hash, &byte| mix(hash ^ u64::from(byte)));
            files_hash = Some(combine(&[files_hash.unwrap_or_default(), hash]));
        }
        let start = Some(G::start_with(params)?);
        Ok(Box::leak(Box::new(Self { start, files_hash, records: self.records })))
    }

    fn records(&self) -> Option<&'static dyn Records> {
        self.records
    }

    fn value_scale(&self) -> f64 {
        G::VALUE_SCALE.into()
    }

    fn help(&self) -> Option<&'static str> {
        G::HELP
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

    fn knows_mirror_images(&self) -> bool {
        self.start_position().game.mirror_images().into_iter().next().is_some()
    }

    fn position_of(&self, game: &dyn Any) -> Option<Box<dyn Position>> {
        Some(Box::new(SimplePosition::new(game.downcast_ref::<G>()?.clone())))
    }

    /// Raise it when the nodes that a `SimpleTree` visits change, or what they are charged.
    fn versions(&self) -> &'static [(&'static str, u32)] {
        &[("search", 2)]
    }

    fn has_quiescence(&self) -> bool {
        G::QUIESCENCE_DEPTH > 0
    }

    fn has_chance(&self) -> bool {
        G::HAS_CHANCE
    }

    fn unseen_rules(&self, position: &dyn Position) -> Option<u64> {
        let game = game_of::<G>(position);
        let mut parts = Vec::from_iter(G::REPETITION_LIMIT.map(u64::from));
        parts.extend(self.files_hash);
        parts.extend(G::NODE_TIME.map(|time| u64::from(time.subsec_nanos())));
        parts.extend(position.rolls().iter().map(|roll| roll.weight.to_bits()));
        // The images' keys may change freely, as long as they tell as many positions apart.
        let mut images: Vec<_> =
            game.mirror_images().into_iter().map(|image| own_hash(&image)).collect();
        if !images.is_empty() {
            images.push(own_hash(game));
            images.sort_unstable();
            images.dedup();
            parts.push(images.len() as u64);
        }
        if G::QUIESCENCE_DEPTH > 0 && !position.is_roll() {
            let noisy = game.turns().into_iter().filter(|&turn| game.is_noisy(turn));
            parts.extend(noisy.map(|turn| u64::from(turn.to_bits())));
            parts.push(G::QUIESCENCE_DEPTH.into());
        }
        (!parts.is_empty()).then(|| combine(&parts))
    }
}

/// A position, and the turns since the start or since it was read from its own text.
#[derive(Clone)]
struct SimplePosition<G> {
    game: G,
    turns: Vec<Branch>,
    history: History,
    /// The position before those turns.
    origin: Arc<G>,
    /// The turns that it was read from in place of its own text, until another is played.
    line: Option<TextPosition>,
}

impl<G: Game> SimplePosition<G> {
    fn new(game: G) -> Self {
        let origin = Arc::new(game.clone());
        Self { history: History::new(&game), game, turns: Vec::new(), origin, line: None }
    }

    fn root(&self, keys: TreeKeys) -> TreeRoot<G> {
        TreeRoot {
            position: self.game.clone(),
            ply: self.turns.len() as u32,
            hash: self.hash(),
            history: self.history.clone(),
            is_selective: keys.selective,
        }
    }

    /// A hash that tells the position from its mirror images too.
    fn hash(&self) -> u64 {
        let key = own_hash(&self.game).unwrap_or_else(|| hash_text(&self.text()));
        combine(&[key, self.side().index() as u64])
    }

    /// The position that the turns in `text` lead to.
    fn after_turns(mut self, text: &str) -> Result<Self, String> {
        let separator =
            Some(G::TURN_SEPARATOR.trim()).filter(|text| !text.is_empty()).unwrap_or(" ");
        for mut word in text.split(separator).flat_map(str::split_whitespace) {
            while !word.is_empty() {
                let (turn, rest) = word.split_at(self.first_turn_length(word));
                self.play_numbered(turn)?;
                word = rest;
            }
        }
        Ok(self)
    }

    /// Plays `turn`, or says which turn of the line breaks which rule.
    fn play_numbered(&mut self, turn: &str) -> Result<(), String> {
        let number = self.turns.len() + 1;
        self.try_play(turn).map_err(|cause| format!("turn {number} (`{}`): {cause}", excerpt(turn)))
    }

    fn turn_texts(&self) -> Vec<String> {
        let mut game = G::clone(&self.origin);
        let text = |&branch: &Branch| {
            let turn = G::Turn::from_bits(branch);
            let text = game.turn_text(turn);
            game.play(turn);
            text
        };
        self.turns.iter().map(text).collect()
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
        if let Some(line) = &self.line {
            return line.to_string();
        }
        self.game.position_text().unwrap_or_else(|| match self.history() {
            Some(turns) if !turns.is_empty() => turns.join(G::TURN_SEPARATOR),
            _ => START.into(),
        })
    }

    fn history(&self) -> Option<Vec<String>> {
        self.game.position_text().is_none().then(|| self.turn_texts())
    }

    fn line(&self) -> Option<TextPosition> {
        self.line.clone().or_else(|| Some(TextPosition { fen: None, turns: self.history()? }))
    }

    fn turns_to_win(&self, value: Value) -> Option<i32> {
        let turns = length_of_win(&self.game, value)?.checked_sub(self.turns.len() as u32)?;
        Some(value.signum() * turns as i32)
    }

    fn diagram(&self) -> Option<Diagram> {
        self.game.diagram()
    }

    fn side(&self) -> Side {
        self.game.to_move()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome().or(self.history.is_drawn::<G>().then_some(Outcome::Draw))
    }

    fn is_roll(&self) -> bool {
        let is_roll = !self.is_over() && self.game.is_roll();
        // The search would take the roll for a player's choice.
        assert!(G::HAS_CHANCE || !is_roll, "`is_roll` is true, so `HAS_CHANCE` must be");
        is_roll
    }

    fn rolls(&self) -> Vec<Roll> {
        if !self.is_roll() {
            return Vec::new();
        }
        let roll = |outcome| Roll {
            text: self.game.turn_text(outcome),
            weight: self.game.roll_weight(outcome).max(1).into(),
        };
        let mut rolls: Vec<Roll> =
            self.branches().into_iter().map(G::Turn::from_bits).map(roll).collect();
        rolls.sort_by(|one, other| one.text.cmp(&other.text));
        rolls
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
        let before = self.game.clone();
        self.game.play(G::Turn::from_bits(turn));
        self.history.push(&before, G::Turn::from_bits(turn), &self.game);
        self.turns.push(turn);
        self.line = None;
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
        match least_image_hash(&self.game) {
            Some(key) => combine(&[key, self.side().index() as u64]),
            None => self.hash(),
        }
    }

    fn weighted_tree(&self, style: &Style, keys: TreeKeys) -> AnyTree {
        let weights: Arc<[i32]> = style.weights().into();
        // A length that is known as it is compiled spares the game's own checks of it.
        let evaluate = move |game: &G| game.evaluate(&weights[..G::WEIGHTS.len()]);
        AnyTree::new(SimpleTree::new(self.root(keys), evaluate))
    }

    fn tree(&self, style: &Style, keys: TreeKeys) -> AnyTree {
        style.tree(&self.root(keys), &|| self.weighted_tree(style, keys), keys)
    }

    fn perft(&self, depth: u8) -> u128 {
        perft(&self.game, depth)
    }

    fn perft_branches(&self) -> Vec<Branch> {
        if ends_perft(&self.game) {
            return Vec::new();
        }
        self.game.turns().into_iter().map(Turn::to_bits).collect()
    }
}

/// As in other programs, no draw by repetition ends a line of `perft`.
fn ends_perft<G: Game>(game: &G) -> bool {
    game.outcome().is_some_and(|outcome| !(G::PERFT_IGNORES_DRAWS && outcome == Outcome::Draw))
}

fn perft<G: Game>(game: &G, depth: u8) -> u128 {
    let below = |turn| {
        let mut next = game.clone();
        next.play(turn);
        perft(&next, depth - 1)
    };
    match depth {
        0 => 1,
        _ if ends_perft(game) => 0,
        1 => game.turns().into_iter().count() as u128,
        _ => game.turns().into_iter().map(below).sum(),
    }
}
