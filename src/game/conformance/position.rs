//! What can be seen of one position from outside, and the rules that it can break on its own.

use crate::error::excerpt;
use crate::game::api::{Game, MAX_ORDER, MAX_TURNS};
use crate::game::position::game_of;
use crate::game::rules::Rules;
use crate::game::side::{Outcome, Side};
use crate::game::style::Style;
use crate::game::turn::Turn;
use crate::random::mix;
use crate::search::MAX_EVALUATION;

/// All that a search learns of a position without playing a turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    pub side: Side,
    pub outcome: Option<Outcome>,
    pub points: Option<[i32; 2]>,
    pub turn_count: usize,
    /// A hash of the turns' bits in any order, if the search may reuse them under a key.
    turns: Option<u64>,
    evaluation: Option<i32>,
    /// The sum of the outcomes' weights, if chance moves next.
    pub roll_weight: Option<u64>,
}

impl View {
    /// What stands for a view until the position has given one.
    pub const UNSEEN: Self = Self {
        side: Side::First,
        outcome: None,
        points: None,
        turn_count: 0,
        turns: None,
        evaluation: None,
        roll_weight: None,
    };

    /// The view of `game`, and its turns, of which a finished game has none.
    pub fn with_turns<G: Game>(game: &G) -> (Self, Vec<G::Turn>) {
        let outcome = game.outcome();
        let weights: Vec<i32> = G::WEIGHTS.iter().map(|&(_, value)| value).collect();
        let turns: Vec<G::Turn> =
            if outcome.is_none() { game.turns().into_iter().collect() } else { Vec::new() };
        let hash = |_| turns.iter().fold(0, |hash, turn| hash ^ mix(turn.to_bits().into()));
        let view = Self {
            side: game.to_move(),
            outcome,
            points: game.points(),
            turn_count: turns.len(),
            turns: game.key().map(hash),
            evaluation: outcome.is_none().then(|| game.evaluate(&weights)),
            roll_weight: (outcome.is_none() && game.is_roll())
                .then(|| turns.iter().map(|&turn| u64::from(game.roll_weight(turn))).sum()),
        };
        (view, turns)
    }

    pub fn of<G: Game>(game: &G) -> Self {
        Self::with_turns(game).0
    }

    /// The method of [`Game`] that answers otherwise for `other`, if one does.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let methods = [
            ("`to_move`", self.side != other.side),
            ("`outcome`", self.outcome != other.outcome),
            ("`points`", self.points != other.points),
            ("`turns`", (self.turn_count, self.turns) != (other.turn_count, other.turns)),
            ("`is_roll` or `roll_weight`", self.roll_weight != other.roll_weight),
            ("`evaluate`", self.evaluation != other.evaluation),
        ];
        methods.into_iter().find_map(|(method, differs)| differs.then_some(method))
    }
}

/// Checks the list of turns of a position whose game is not over.
pub fn check_turns<G: Game>(game: &G, turns: &[G::Turn]) -> Result<(), String> {
    if turns.is_empty() {
        return Err("`turns` gives no turn, but the game is not over: end it, or add a pass".into());
    }
    if turns.len() > MAX_TURNS {
        return Err(format!("`turns` gives {} turns, and the limit is {MAX_TURNS}", turns.len()));
    }
    let mut sorted = turns.to_vec();
    sorted.sort_by_key(|turn| turn.to_bits());
    let Some(pair) = sorted.windows(2).find(|pair| pair[0].to_bits() == pair[1].to_bits()) else {
        return Ok(());
    };
    let [one, other] = [pair[0], pair[1]].map(|turn| excerpt(&game.turn_text(turn)));
    Err(if one == other {
        format!("`turns` lists the turn `{one}` twice")
    } else {
        format!("`to_bits` gives the turns `{one}` and `{other}` the same bits")
    })
}

/// Checks one legal turn's bits, text and order.
pub fn check_turn<G: Game>(game: &G, turn: G::Turn) -> Result<(), String> {
    let bits = turn.to_bits();
    let text = game.turn_text(turn);
    let shown = excerpt(&text);
    if text.is_empty() || text.contains(|c: char| c.is_whitespace() || c.is_control()) {
        return Err(format!("a turn's text must be one word, and `turn_text` gives `{shown}`"));
    }
    let unpacked = G::Turn::from_bits(bits);
    if unpacked.to_bits() != bits || game.turn_text(unpacked) != text {
        return Err(format!("`from_bits` does not give the turn `{shown}` back from its bits"));
    }
    let unread = |cause| Err(format!("the turn's text `{shown}` does not read back: {cause}"));
    match game.parse_turn(&text) {
        None => return unread("`parse_turn` refuses it"),
        Some(read) if read.to_bits() != bits => return unread("`parse_turn` gives another turn"),
        Some(_) => {}
    }
    let order = game.order(turn);
    if order.abs_diff(0) > MAX_ORDER as u32 {
        return Err(format!(
            "`order` gives {order} for `{shown}`, out of the range -{MAX_ORDER} to {MAX_ORDER}"
        ));
    }
    Ok(())
}

/// Checks each style's evaluation of a position whose game is not over.
pub fn check_evaluations<G: Game>(game: &G, styles: &[Style]) -> Result<(), String> {
    for style in styles {
        let evaluate = || match style.evaluation() {
            Some(evaluation) => evaluation.value(game),
            None => game.evaluate(style.weights()),
        };
        let value = evaluate();
        if value.abs_diff(0) > MAX_EVALUATION as u32 {
            return Err(format!(
                "the evaluation of `{style}` is {value}, out of the range -{MAX_EVALUATION} to \
                 {MAX_EVALUATION}"
            ));
        }
        if evaluate() != value {
            return Err(format!("the evaluation of `{style}` must depend on the position alone"));
        }
    }
    Ok(())
}

/// Checks that the position's `text` is one line, from which `rules` make the same position again.
pub fn check_text<G: Game>(game: &G, text: &str, rules: &dyn Rules) -> Result<(), String> {
    if text.is_empty() || text.trim() != text || text.contains(char::is_control) {
        return Err("a position's text must be one line, with no space at either end".into());
    }
    let fault = |cause: &str| format!("the position's text does not read back: {cause}");
    let position = rules.parse(text).map_err(|cause| fault(&cause))?;
    let read: &G = game_of(&*position);
    if let Some(method) = View::of(read).difference(&View::of(game)) {
        return Err(fault(&format!("{method} differs for the position that is read")));
    }
    if position.text() != text || read.diagram() != game.diagram() {
        return Err(fault(&format!("it is read as `{}`", position.text().escape_debug())));
    }
    if read.key() != game.key() {
        return Err("equal positions hash apart: `key` differs for this position when it is \
            played and when it is read from its text"
            .into());
    }
    Ok(())
}
