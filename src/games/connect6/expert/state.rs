//! A board with the network's sums, which are kept up stone by stone.

use super::lines::{Change, Changes, Lines};
use super::network::{CHANNELS, Network, Pooled, clipped};
use crate::game::Side;
use crate::games::connect6::board::{Board, Summary};
use crate::games::connect6::geometry::{Point, crossing};
use crate::games::connect6::leaves::terminal_value;
use crate::games::connect6::ranking::{CELLS, FREE, Ranking};
use crate::games::connect6::threats::blockers_needed;
use crate::search::{Score, Value};

/// Each point's logits as a turn's first stone, or as its second.
#[derive(Clone, Copy)]
#[repr(C, align(32))] // so that the ranking reads whole vectors
pub struct Logits([u32; CELLS]);

impl Logits {
    /// The logit of a free point for `side`.
    #[inline(always)]
    pub fn of(&self, point: Point, side: Side) -> Value {
        Value::from((self.0[point.cell()] >> (16 * side.index())) as u16 & !FREE)
    }

    /// Up to `count` free points, from the highest logit for `side` down.
    #[inline(always)]
    pub fn best_points(&self, side: Side, count: usize) -> Ranking<'_> {
        Ranking::new(&self.0, side, count)
    }

    /// Accounts for `changes`, in the logits of a turn's first or second `stone`.
    #[inline(always)]
    pub fn update(&mut self, network: &Network, stone: usize, changes: &Changes) {
        for change in changes.iter() {
            self.account_for(network, stone, change);
        }
        self.0[changes.point.cell()] = 0;
    }

    #[inline(always)]
    fn account_for(&mut self, network: &Network, stone: usize, Change { slot, old, new }: Change) {
        let gain = network.logits(new)[stone].wrapping_sub(network.logits(old)[stone]);
        let cell = &mut self.0[usize::from(crossing(slot).cell)];
        *cell = cell.wrapping_add(gain);
    }
}

/// What the network adds up over a position. A copy costs less than taking stones out.
#[derive(Clone, Copy)]
pub struct Sums {
    /// The logits of a turn's first stone, and of its second.
    pub logits: [Logits; 2],
    pub pooled: Pooled,
}

impl Sums {
    /// The sums of `state`, found afresh.
    pub fn of(network: &Network, state: &State) -> Self {
        let mut sums = Self { logits: [Logits([0; CELLS]); 2], pooled: Pooled::default() };
        for point in state.board.free_points() {
            let classes = state.lines.at(point);
            for (channel, &sum) in network.sum(&classes).iter().enumerate() {
                sums.pooled[channel] += clipped(sum);
            }
            for (stone, logits) in sums.logits.iter_mut().enumerate() {
                let sum: u32 = classes.iter().map(|&class| network.logits(class)[stone]).sum();
                logits.0[point.cell()] = sum + u32::from(FREE) * 0x1_0001;
            }
        }
        sums
    }

    /// Accounts for a stone that is about to be placed in `state`.
    #[inline(always)]
    pub fn add(&mut self, network: &Network, state: &State, changes: &Changes) {
        let mut pooled = state.pooled_without(network, &self.pooled, changes.point);
        for change in changes.iter() {
            state.pool(network, &mut pooled, change);
            self.logits[0].account_for(network, 0, change);
            self.logits[1].account_for(network, 1, change);
        }
        self.pooled = pooled;
        self.logits[0].0[changes.point.cell()] = 0;
        self.logits[1].0[changes.point.cell()] = 0;
    }
}

/// A position, or one in the middle of a turn, with the network's inputs.
#[derive(Clone)]
pub struct State {
    pub lines: Lines,
    pub board: Board,
}

impl State {
    pub fn of(board: &Board) -> Self {
        Self { lines: Lines::of(board), board: board.clone() }
    }

    /// What the mover's stone on `point` would change.
    #[inline(always)]
    pub fn changes(&self, point: Point) -> Changes {
        self.lines.changes(&self.board, point)
    }

    /// Places the mover's stone.
    #[inline(always)]
    pub fn place(&mut self, changes: &Changes) -> Summary {
        self.lines.apply(changes);
        self.board.place(changes.point, self.board.side())
    }

    /// Lifts the stone placed last, given what [`State::place`] returned.
    #[inline(always)]
    pub fn lift(&mut self, changes: &Changes, before: Summary) {
        self.lines.revert(changes);
        self.board.lift(changes.point, before.side(), before);
    }

    /// The worth to the mover of a position that is not terminal, given its `pooled` channels.
    #[inline(always)]
    pub fn evaluate(&self, network: &Network, pooled: &Pooled) -> Value {
        network.value(pooled, self.board.side(), blockers_needed(&self.board))
    }

    /// The mover's score if it ends its turn on `point`, given the `pooled` channels before that.
    #[inline(always)]
    pub fn score_after(&mut self, network: &Network, pooled: &Pooled, point: Point) -> Score {
        let changes = self.changes(point);
        let side = self.board.side();
        let before = self.board.place(point, side);
        let reply = match terminal_value(&self.board) {
            Some(value) => Score::certain(value),
            None => {
                let pooled = self.pooled_after(network, pooled, &changes);
                Score::estimate(self.evaluate(network, &pooled))
            }
        };
        self.board.lift(point, side, before);
        -reply
    }

    /// What becomes of the `pooled` channels once the stone of `changes` is placed.
    #[inline(always)]
    pub fn pooled_after(&self, network: &Network, pooled: &Pooled, changes: &Changes) -> Pooled {
        let mut pooled = self.pooled_without(network, pooled, changes.point);
        for change in changes.iter() {
            self.pool(network, &mut pooled, change);
        }
        pooled
    }

    #[inline(always)]
    fn pooled_without(&self, network: &Network, pooled: &Pooled, point: Point) -> Pooled {
        let mut pooled = *pooled;
        let lost = network.sum(&self.lines.at(point));
        for channel in 0..2 * CHANNELS {
            pooled[channel] = pooled[channel].wrapping_sub(clipped(lost[channel]));
        }
        pooled
    }

    /// Accounts for one `change` in the `pooled` channels.
    #[inline(always)]
    fn pool(&self, network: &Network, pooled: &mut Pooled, change: Change) {
        let [first, second, third] = &crossing(change.slot).other_slots;
        let class = |slot: &u16| self.lines.in_slot(usize::from(*slot));
        let others = network.sum(&[class(first), class(second), class(third)]);
        let old = network.row(change.old);
        let new = network.row(change.new);
        for channel in 0..2 * CHANNELS {
            let before = clipped(others[channel] + old[channel]);
            let after = clipped(others[channel] + new[channel]);
            pooled[channel] = pooled[channel].wrapping_add(after.wrapping_sub(before));
        }
    }
}
