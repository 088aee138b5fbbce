//! The rules of movement once more, for one mover against a whole strip of opponents.

use std::array;

use super::arrangements::Arrangements;
use super::lanes::{Lanes, encode};
use crate::games::linja::rows::{self, Counts, PIECES, ROW_CAPACITY, Rows, TARGET};

const LONGEST_STEP: usize = ROW_CAPACITY as usize - 1;
const LAST_ROW: usize = TARGET as usize;
/// The most levels that an initial and a following step descend together.
pub const REACH: usize = 1 + LONGEST_STEP;

/// An arrangement, with the arrangements that its steps lead to.
pub struct Mover {
    counts: Counts,
    /// The rows that have a piece with somewhere to go, as bits.
    starts: u8,
    /// By length less one, then by row: the place in its level of what the step leads to. A step
    /// that cannot be made against any opponent has place 0, and is always masked out.
    places: [[u16; LAST_ROW]; LONGEST_STEP],
}

impl Mover {
    pub fn new(counts: Counts, arrangements: &Arrangements) -> Self {
        let has_piece = |row: usize| rows::count(counts, row as u32) > 0;
        let place = |from: usize, length: usize| {
            let to = LAST_ROW.min(from + length);
            let moved = has_piece(from).then(|| counts - (1 << (8 * from)) + (1 << (8 * to)));
            moved.and_then(|moved| arrangements.place(moved)).unwrap_or(0) as u16
        };
        Self {
            counts,
            starts: (0..LAST_ROW).map(|row| u8::from(has_piece(row)) << row).sum(),
            places: array::from_fn(|shorter| array::from_fn(|from| place(from, shorter + 1))),
        }
    }

    #[inline]
    fn on(&self, row: usize) -> usize {
        rows::count(self.counts, row as u32) as usize
    }

    #[inline]
    fn rear(&self) -> usize {
        self.counts.trailing_zeros() as usize / 8
    }

    #[inline]
    fn starts(&self) -> impl Iterator<Item = usize> {
        set_bits(self.starts)
    }

    #[inline]
    fn place_after(&self, from: usize, length: usize) -> usize {
        usize::from(self.places[length - 1][from])
    }
}

#[inline]
fn set_bits(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// What a mover needs to know of a strip of opponents, as masks on the mover's numbering of rows.
pub struct Opponents {
    /// By row and count: who has exactly that many pieces there.
    exactly: [[Lanes; LONGEST_STEP + 1]; LAST_ROW],
    /// By row, as bits: the counts for which `exactly` is not empty.
    counts_seen: [u8; LAST_ROW],
    /// By row and the mover's count there: against whom a step may end on it.
    open: [[Lanes; PIECES as usize + 1]; LAST_ROW + 1],
    /// By the row of the mover's last piece: whom the mover has passed, which ends the game.
    passed: [Lanes; LAST_ROW + 1],
    points: Lanes,
}

impl Opponents {
    pub fn new(strip: &[Counts]) -> Self {
        let each = |byte: &dyn Fn(Counts) -> u8| {
            Lanes(array::from_fn(|lane| strip.get(lane).map_or(0, |&counts| byte(counts))))
        };
        let mask = |test: &dyn Fn(Counts) -> bool| each(&|counts| u8::MAX * u8::from(test(counts)));
        let on = |counts: Counts, row: usize| rows::count(counts, TARGET - row as u32) as usize;
        let exactly: [[Lanes; LONGEST_STEP + 1]; LAST_ROW] =
            array::from_fn(|row| array::from_fn(|count| mask(&|counts| on(counts, row) == count)));
        let seen = |masks: [Lanes; LONGEST_STEP + 1]| {
            masks.iter().enumerate().map(|(count, mask)| u8::from(!mask.is_empty()) << count).sum()
        };
        let open =
            |row, own| mask(&|counts| row == LAST_ROW || own + on(counts, row) <= LONGEST_STEP);
        Self {
            exactly,
            counts_seen: exactly.map(seen),
            open: array::from_fn(|row| array::from_fn(|own| open(row, own))),
            passed: array::from_fn(|rear| mask(&|counts| counts.swap_bytes() >> (8 * rear) == 0)),
            points: each(&|own| Rows { own, other: 0 }.points() as u8),
        }
    }

    /// The mover's margins as the pieces stand.
    #[inline]
    pub fn margins(&self, mover: &Mover) -> Lanes {
        let own = encode(Rows { own: mover.counts, other: 0 }.points());
        self.points.zip(self.points, |other, _| own - other)
    }
}

/// The mover's final margins against a strip, from an arrangement that a step has just made.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// The margins if the turn ends here.
    pub ended: Lanes,
    /// The margins if an extra turn begins here.
    pub extra: Lanes,
}

impl Outlook {
    pub const NONE: Self = Self { ended: Lanes::NONE, extra: Lanes::NONE };
}

/// The best margins that a mover can reach. There is none where it has no step.
pub struct Best {
    /// The margins with a whole turn.
    pub turn: Lanes,
    /// The margins with an extra turn, which cannot earn another.
    pub extra: Lanes,
}

/// All that the movers of one level can reach against one strip.
pub struct Ahead<'a> {
    pub opponents: &'a Opponents,
    /// The arrangements of the next level down.
    pub stepped: &'a [Mover],
    /// The outlooks of the arrangements below, by levels descended less one, and then by place.
    pub outlooks: [&'a [Outlook]; REACH],
}

impl Ahead<'_> {
    pub fn best(&self, mover: &Mover) -> Best {
        let Opponents { exactly, counts_seen, open, passed, .. } = self.opponents;
        let mut best = Best { turn: Lanes::NONE, extra: Lanes::NONE };
        for from in mover.starts() {
            let to = from + 1;
            let place = mover.place_after(from, 1);
            let stepped = &self.stepped[place];
            let own = mover.on(to);
            let mut consider = |length: usize, against: Lanes| {
                let following = self.best_following(stepped, length);
                let ended = self.outlooks[0][place].ended;
                let over = passed[stepped.rear()];
                let finished = |margins: Lanes| margins.except(over).or_else(ended) & against;
                best.turn = best.turn.max(finished(following.turn));
                best.extra = best.extra.max(finished(following.extra));
            };
            if to == LAST_ROW {
                consider(1, open[to][own]);
            } else {
                for others in
                    set_bits(counts_seen[to]).take_while(|others| own + others <= LONGEST_STEP)
                {
                    consider(own + others, exactly[to][others]);
                }
            }
        }
        let over = passed[mover.rear()];
        let standing = self.opponents.margins(mover) & over;
        Best { turn: best.turn.except(over) | standing, extra: best.extra.except(over) | standing }
    }

    #[inline(always)]
    fn best_following(&self, mover: &Mover, length: usize) -> Best {
        let mut best = Best { turn: Lanes::NONE, extra: Lanes::NONE };
        if length == 0 {
            return best;
        }
        for from in mover.starts() {
            let to = LAST_ROW.min(from + length);
            let outlook = &self.outlooks[to - from][mover.place_after(from, length)];
            let ended = outlook.ended & self.opponents.open[to][mover.on(to)];
            best.extra = best.extra.max(ended);
            best.turn = best.turn.max(if to < LAST_ROW && mover.on(to) == 0 {
                let empty = self.opponents.exactly[to][0];
                outlook.extra & empty | ended.except(empty)
            } else {
                ended
            });
        }
        best
    }
}
