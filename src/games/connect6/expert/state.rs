//! A board with the network's sums, which are kept up stone by stone.

use super::lines::{Change, Changes, Lines};
use super::network::{CHANNELS, Network, Pooled, clipped};
use crate::games::connect6::board::Board;
use crate::games::connect6::geometry::Point;
use crate::games::connect6::leaves::terminal_value;
use crate::games::connect6::ranking::{CELLS, FREE, Ranking};
use crate::games::connect6::threats::blockers_needed;
use crate::search::{Score, Value};

/// A position, or one in the middle of a turn. A copy costs less than taking stones out.
#[derive(Clone)]
#[repr(C, align(32))] // so that the ranking reads whole vectors
pub struct State {
    /// Each point's logits as a turn's first stone, and as its second.
    logits: [[u32; CELLS]; 2],
    pooled: Pooled,
    lines: Lines,
    pub board: Board,
}

impl State {
    /// The sums for `board`, found afresh.
    pub fn of(network: &Network, board: &Board) -> Self {
        let (lines, mut logits, mut pooled) =
            (Lines::of(board), [[0; CELLS]; 2], Pooled::default());
        for point in board.free_points() {
            for (total, channel) in pooled.iter_mut().zip(network.sum(lines.at(point))) {
                *total += clipped(channel);
            }
            for (stone, cells) in logits.iter_mut().enumerate() {
                let sum: u32 =
                    lines.at(point).iter().map(|&class| network.logits(class)[stone]).sum();
                cells[point.cell()] = sum + u32::from(FREE) * 0x1_0001;
            }
        }
        Self { logits, pooled, lines, board: board.clone() }
    }

    /// Places the mover's stone. Unless it `KEEPS_VALUE`, only the ranking stays right.
    #[inline(always)]
    pub fn place<const KEEPS_VALUE: bool>(&mut self, network: &Network, point: Point) {
        let mut room: Changes = [Change::default(); _];
        let changes = self.lines.changes(&self.board, point, &mut room);
        if KEEPS_VALUE {
            self.pooled = self.pooled_after(network, point, changes);
        }
        for &Change { slot, class } in changes {
            let old = self.lines.in_slot(slot.into());
            let cell = Point::in_slot(slot.into()).cell();
            for stone in 0..2 {
                let change = network.logits(class)[stone].wrapping_sub(network.logits(old)[stone]);
                self.logits[stone][cell] = self.logits[stone][cell].wrapping_add(change);
            }
        }
        self.logits[0][point.cell()] = 0;
        self.logits[1][point.cell()] = 0;
        self.lines.apply(point, changes);
        self.board.place(point, self.board.side());
    }

    /// The worth to the mover of a position that is not terminal.
    #[inline(always)]
    pub fn evaluate(&self, network: &Network) -> Value {
        network.value(&self.pooled, self.board.side(), blockers_needed(&self.board))
    }

    /// The mover's score if it ends its turn on `point`.
    #[inline(always)]
    pub fn score_after(&mut self, network: &Network, point: Point) -> Score {
        let mut room: Changes = [Change::default(); _];
        let changes = self.lines.changes(&self.board, point, &mut room);
        let side = self.board.side();
        let before = self.board.place(point, side);
        let reply = match terminal_value(&self.board) {
            Some(value) => Score::certain(value),
            None => {
                let pooled = self.pooled_after(network, point, changes);
                Score::estimate(network.value(&pooled, side.other(), blockers_needed(&self.board)))
            }
        };
        self.board.lift(point, side, before);
        -reply
    }

    /// The logit of a free point as the mover's first or second stone.
    #[inline(always)]
    pub fn logit(&self, stone: usize, point: Point) -> Value {
        let both = self.logits[stone][point.cell()];
        Value::from((both >> (16 * self.board.side().index())) as u16 & !FREE)
    }

    /// Up to `count` free points, from the highest logit as the mover's first or second stone down.
    #[inline(always)]
    pub fn best_points(&self, stone: usize, count: usize) -> Ranking<'_> {
        Ranking::new(&self.logits[stone], self.board.side(), count)
    }

    #[inline(always)]
    fn pooled_after(&self, network: &Network, point: Point, changes: &[Change]) -> Pooled {
        let mut pooled = self.pooled;
        let lost = network.sum(self.lines.at(point));
        for channel in 0..2 * CHANNELS {
            pooled[channel] = pooled[channel].wrapping_sub(clipped(lost[channel]));
        }
        for &Change { slot, class } in changes {
            let before = network.sum(self.lines.at(Point::in_slot(slot.into())));
            let old = network.row(self.lines.in_slot(slot.into()));
            let new = network.row(class);
            for channel in 0..2 * CHANNELS {
                let after = clipped(before[channel] - old[channel] + new[channel]);
                let change = after.wrapping_sub(clipped(before[channel]));
                pooled[channel] = pooled[channel].wrapping_add(change);
            }
        }
        pooled
    }
}
