//! A set of points.

use crate::games::connect6::geometry::{POINTS, Point};

/// A set of points. A proof's zone holds every point at which one more stone might spoil it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Zone([u64; POINTS.div_ceil(64)]);

impl Zone {
    pub fn add(&mut self, points: impl IntoIterator<Item = Point>) {
        for point in points {
            self.0[point.index() / 64] |= 1 << (point.index() % 64);
        }
    }

    pub fn unite(&mut self, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..).step_by(64).zip(self.0).flat_map(|(start, mut word)| {
            std::iter::from_fn(move || {
                let bit = word.trailing_zeros() as usize;
                word &= word.checked_sub(1)?;
                Some(Point::from_index(start + bit))
            })
        })
    }
}
