//! Backward induction over every pair of arrangements.
//!
//! A diagonal is all pairs whose levels have the same sum. A step leads to an earlier diagonal, at
//! most [`REACH`] back, so only those are kept, and all of one diagonal is solved in parallel.

use std::array;
use std::ops::Range;

use rayon::prelude::*;

use super::arrangements::{Arrangements, fit_together};
use super::best_turn::{Ahead, Mover, Opponents, Outlook, REACH};
use super::lanes::{LANES, Lanes};
use super::table::Tile;
use crate::error::{Error, Result};
use crate::games::linja::rows::Counts;

/// One strip of opponents against every mover of one level.
struct Task<'a> {
    strip: usize,
    opponents: &'a [Counts],
    opponent_level: usize,
    mover_level: usize,
    /// The task's share of a diagonal's buffer: a slot for each mover.
    slots: Range<usize>,
}

/// The tasks of a diagonal, in the order of their strips.
struct Diagonal<'a>(Vec<Task<'a>>);

impl<'a> Diagonal<'a> {
    fn new(sum: usize, arrangements: &'a Arrangements) -> Self {
        let levels = arrangements.levels();
        let mut tasks = Vec::new();
        let mut end = 0;
        for (opponent_level, level) in levels.iter().enumerate().take(sum + 1) {
            let mover_level = sum - opponent_level;
            let Some(movers) = levels.get(mover_level) else { continue };
            let strips = arrangements.strips_of(opponent_level);
            for (strip, opponents) in strips.zip(level.chunks(LANES)) {
                let slots = end..end + movers.len();
                end = slots.end;
                tasks.push(Task { strip, opponents, opponent_level, mover_level, slots });
            }
        }
        Self(tasks)
    }

    fn slot_count(&self) -> usize {
        self.0.last().map_or(0, |task| task.slots.end)
    }

    /// The part of `buffer` that belongs to a strip; nothing if the strip has no task here.
    fn share<'b, T>(&self, buffer: &'b [T], strip: usize) -> &'b [T] {
        let task = strip.checked_sub(self.0[0].strip).and_then(|index| self.0.get(index));
        task.map_or(&[], |task| &buffer[task.slots.clone()])
    }

    fn shares<'b, T>(&self, mut buffer: &'b mut [T]) -> Vec<&'b mut [T]> {
        self.0.iter().filter_map(|task| buffer.split_off_mut(..task.slots.len())).collect()
    }
}

/// The plan of the work, which knows its cost before any is done.
pub struct Induction<'a> {
    arrangements: &'a Arrangements,
    diagonals: Vec<Diagonal<'a>>,
}

impl<'a> Induction<'a> {
    pub fn new(arrangements: &'a Arrangements) -> Self {
        let sums = 0..2 * arrangements.levels().len() - 1;
        Self { arrangements, diagonals: sums.map(|sum| Diagonal::new(sum, arrangements)).collect() }
    }

    /// The bytes of memory that [`Induction::run`] takes.
    pub fn memory(&self) -> u64 {
        // Besides the outlooks, a diagonal's best turns and its finished tiles.
        (self.widest() * ((REACH + 1) * size_of::<Outlook>() + 2 * size_of::<Lanes>())) as u64
    }

    fn widest(&self) -> usize {
        self.diagonals.iter().map(Diagonal::slot_count).max().unwrap_or(0)
    }

    /// Solves every pair on the current rayon pool, and hands `keep` each diagonal's tiles.
    pub fn run(&self, mut keep: impl FnMut(&[Tile]) -> Result<()>) -> Result<()> {
        let levels = self.arrangements.levels();
        let movers: Vec<Vec<Mover>> = (levels.par_iter())
            .map(|level| level.iter().map(|&own| Mover::new(own, self.arrangements)).collect())
            .collect();
        let strips: Vec<Opponents> =
            levels.iter().flat_map(|level| level.chunks(LANES)).map(Opponents::new).collect();
        let mut turns = allocate(self.widest(), Lanes::NONE)?;
        // The current diagonal's outlooks, then those of the ones before it.
        let mut window: Vec<Vec<Outlook>> =
            (0..=REACH).map(|_| allocate(self.widest(), Outlook::NONE)).collect::<Result<_>>()?;

        for (sum, diagonal) in self.diagonals.iter().enumerate() {
            window.rotate_right(1);
            let (current, earlier) = window.split_at_mut(1);
            let mut outlooks = diagonal.shares(&mut current[0]);
            let work = (&diagonal.0, &mut outlooks, diagonal.shares(&mut turns)).into_par_iter();
            work.with_max_len(1).for_each(|(task, outlooks, turns)| {
                let reached = |back: usize| match sum.checked_sub(back + 1) {
                    Some(sum) => self.diagonals[sum].share(&earlier[back], task.strip),
                    None => &[],
                };
                let ahead = Ahead {
                    opponents: &strips[task.strip],
                    stepped: &movers[task.mover_level.saturating_sub(1)],
                    outlooks: array::from_fn(reached),
                };
                for (place, mover) in movers[task.mover_level].iter().enumerate() {
                    let best = ahead.best(mover);
                    turns[place] = best.turn;
                    outlooks[place].extra = best.extra;
                }
            });
            let work = (&diagonal.0, outlooks).into_par_iter().with_max_len(1);
            let tiles = work.flat_map_iter(|(task, outlooks)| {
                let movers = &movers[task.mover_level];
                self.end_turns(diagonal, task, &turns, movers, &strips[task.strip], outlooks);
                self.tiles(task, outlooks)
            });
            keep(&tiles.collect::<Result<Vec<Tile>>>()?)?;
        }
        Ok(())
    }

    /// Completes a task's outlooks, from the best turns of the same pairs with sides swapped.
    fn end_turns(
        &self,
        diagonal: &Diagonal,
        task: &Task,
        turns: &[Lanes],
        movers: &[Mover],
        opponents: &Opponents,
        outlooks: &mut [Outlook],
    ) {
        let first_strip = self.arrangements.strips_of(task.opponent_level).start;
        let first_opponent = (task.strip - first_strip) * LANES;
        let mover_strips = self.arrangements.strips_of(task.mover_level);
        for (strip, outlooks) in mover_strips.zip(outlooks.chunks_mut(LANES)) {
            let replies = &diagonal.share(turns, strip)[first_opponent..][..task.opponents.len()];
            for (lane, outlook) in outlooks.iter_mut().enumerate() {
                for (byte, reply) in outlook.ended.0.iter_mut().zip(replies) {
                    *byte = reply.0[lane];
                }
            }
        }
        for ((outlook, &turn), mover) in
            outlooks.iter_mut().zip(&turns[task.slots.clone()]).zip(movers)
        {
            // An opponent with no step passes; if the mover has none either, the game is over.
            outlook.ended = outlook.ended.negated().or_else(turn).or_else(opponents.margins(mover));
            outlook.extra = outlook.extra.or_else(outlook.ended);
        }
    }

    fn tiles(&self, task: &Task, outlooks: &[Outlook]) -> Vec<Result<Tile>> {
        let movers = self.arrangements.levels()[task.mover_level].chunks(LANES);
        let strips = self.arrangements.strips_of(task.mover_level);
        let tile = |((mover_strip, movers), outlooks): ((usize, &[Counts]), &[Outlook])| {
            let mut margins = allocate(LANES * LANES, 0)?;
            let mut kept = 0;
            for (&mover, outlook) in movers.iter().zip(outlooks) {
                for (&opponent, &margin) in task.opponents.iter().zip(&outlook.ended.0) {
                    margins[kept] = margin;
                    kept += usize::from(fit_together(mover, opponent));
                }
            }
            margins.truncate(kept);
            Ok(Tile { mover_strip, opponent_strip: task.strip, margins })
        };
        strips.zip(movers).zip(outlooks.chunks(LANES)).map(tile).collect()
    }
}

/// `length` copies of `value`, or an error where `vec!` would abort.
fn allocate<T: Clone>(length: usize, value: T) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(length).map_err(|_| {
        Error::Failure("too little memory to solve Linja: the system refused to give more".into())
    })?;
    items.resize(length, value);
    Ok(items)
}
