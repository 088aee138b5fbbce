//! Generating turns: the rules of movement.

use std::ops::ControlFlow::{self, Break, Continue};

use super::rows::{self, Counts, EACH_ROW, Rows, TARGET};

/// One piece's move, in the mover's numbering of the rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// The row that the piece leaves.
    pub from: u32,
    /// The row that the piece lands on.
    pub to: u32,
}

/// The steps of a turn, a byte each; none for a pass.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Steps(u32);

impl Steps {
    #[inline]
    fn and(self, step: Step) -> Self {
        Self(self.0 << 8 | step.from << 4 | step.to)
    }

    /// The steps, in the order played.
    pub fn iter(self) -> impl Iterator<Item = Step> {
        let bytes = self.0.to_be_bytes().into_iter().filter(|&byte| byte != 0);
        bytes.map(|byte| Step { from: u32::from(byte >> 4), to: u32::from(byte & 15) })
    }
}

/// The rows marked in `marks`, front first: those turns tend to score, so searches stop sooner.
#[inline]
pub fn marked_rows(mut marks: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = marks.checked_ilog2()?;
        marks ^= 1 << bit;
        Some(bit / 8)
    })
}

/// The rows from which the mover can advance a piece by `length`.
#[inline]
pub fn movable(rows: Rows, length: u32) -> u64 {
    let blocked = rows::full(rows.own + rows.other) >> (8 * length);
    rows::occupied(rows.own) & !blocked & EACH_ROW >> 8
}

/// The rows from which a step of `length` lands on an empty row, short of the target.
#[inline]
pub fn onto_empty(rows: Rows, length: u32) -> u64 {
    (!rows::occupied(rows.own + rows.other) & EACH_ROW >> 8) >> (8 * length)
}

/// The initial step from a row, and the length of the step that follows it.
#[inline]
pub fn initial_step(rows: Rows, from: u32) -> (Step, u32) {
    let to = from + 1;
    (Step { from, to }, if to == TARGET { 1 } else { rows::count(rows.own + rows.other, to) })
}

/// The board after one step.
#[inline]
pub fn moved(rows: Rows, step: Step) -> Rows {
    Rows { own: rows.own - (1 << (8 * step.from)) + (1 << (8 * step.to)), ..rows }
}

/// Shows `visit` every legal turn: where the mover's pieces end up, and by which steps. Several
/// turns may end alike. The game must not be over.
#[inline(always)]
pub fn for_each_turn<B>(
    rows: Rows,
    mut visit: impl FnMut(Counts, Steps) -> ControlFlow<B>,
) -> ControlFlow<B> {
    for_each_pair(
        rows,
        Steps::default(),
        #[inline(always)]
        |rows, steps, earns_extra| {
            if earns_extra {
                for_each_pair(
                    rows,
                    steps,
                    #[inline(always)]
                    |rows, steps, _| visit(rows.own, steps),
                )
            } else {
                visit(rows.own, steps)
            }
        },
    )
}

/// Shows `visit` every initial step with its following step, and whether they earn an extra turn.
#[inline(always)]
fn for_each_pair<B>(
    rows: Rows,
    earlier: Steps,
    mut visit: impl FnMut(Rows, Steps, bool) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let contested = rows.contested();
    let starts = movable(rows, 1);
    if starts == 0 {
        return visit(rows, earlier, false);
    }
    for from in marked_rows(starts) {
        let (initial, length) = initial_step(rows, from);
        let rows = moved(rows, initial);
        let steps = earlier.and(initial);
        let starts = movable(rows, length);
        if length == 0 || starts == 0 || rows.own & contested == 0 {
            visit(rows, steps, false)?;
            continue;
        }
        let earning = onto_empty(rows, length);
        for from in marked_rows(starts) {
            let following = Step { from, to: TARGET.min(from + length) };
            let is_empty = rows::count(earning, from) != 0;
            let rows = moved(rows, following);
            visit(rows, steps.and(following), is_empty && rows.own & contested != 0)?;
        }
    }
    Continue(())
}

/// The foremost turn with no extra turn that empties no row. An empty row offers the opponent
/// extra turns, and so many more replies to search.
#[inline(always)]
pub fn turn_that_empties_no_row(rows: Rows) -> Option<Counts> {
    let occupied = |rows: Rows| rows::occupied(rows.own + rows.other);
    for_each_pair(
        rows,
        Steps::default(),
        #[inline(always)]
        |after, _, earns_extra| {
            let is_tidy = !earns_extra && occupied(rows) & !occupied(after) == 0;
            if is_tidy { Break(after.own) } else { Continue(()) }
        },
    )
    .break_value()
}

/// Every legal turn, with its steps.
pub fn all_turns(rows: Rows) -> Vec<(Counts, Steps)> {
    let mut turns = Vec::with_capacity(128);
    let _ = for_each_turn::<()>(rows, |own, steps| {
        turns.push((own, steps));
        Continue(())
    });
    turns
}

/// Where the mover's pieces end up after `given`, if those steps are a legal turn.
pub fn outcome_of(rows: Rows, given: &[Step]) -> Option<Counts> {
    // Packing loses a step that goes nowhere, so a match is checked again.
    let packed = given.iter().copied().fold(Steps::default(), Steps::and);
    let is_given = |steps: Steps| steps == packed && steps.iter().eq(given.iter().copied());
    for_each_turn(rows, |own, steps| if is_given(steps) { Break(own) } else { Continue(()) })
        .break_value()
}

/// Every legal turn after which the mover's pieces stand at `wanted`.
pub fn ways_to(rows: Rows, wanted: Counts) -> Vec<Steps> {
    let mut ways = Vec::with_capacity(16);
    let _ = for_each_turn::<()>(rows, |own, steps| {
        if own == wanted {
            ways.push(steps);
        }
        Continue(())
    });
    ways
}

/// Appends `item(own)` to `list` once for each way that the mover's pieces can end up.
#[inline(always)]
pub fn list_branches<T: PartialEq>(rows: Rows, list: &mut Vec<T>, item: impl Fn(Counts) -> T) {
    let start = list.len();
    // Remembers, by hash, the last place in the list that a like branch took; 0 for none.
    let mut places = [0_u8; 512];
    let _ = for_each_turn::<()>(
        rows,
        #[inline(always)]
        |own, _| {
            let item = item(own);
            let place = &mut places[(own.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 55) as usize];
            let listed = &list[start..];
            if *place == 0 || (listed[usize::from(*place) - 1] != item && !listed.contains(&item)) {
                list.push(item);
                *place = u8::try_from(list.len() - start).unwrap_or(u8::MAX);
            }
            Continue(())
        },
    );
}
