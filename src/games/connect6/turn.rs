//! A turn's stones, and their text.

use std::fmt::{self, Display};

use super::geometry::Point;
use crate::search::Branch;

/// One stone or two. The order of two does not matter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn(Branch);

impl Turn {
    /// Two stones, or one if both points are the same.
    #[inline]
    pub fn new(one: Point, other: Point) -> Self {
        Self((one.min(other).index() << 16 | one.max(other).index()) as Branch)
    }

    /// One stone.
    #[inline]
    pub fn single(point: Point) -> Self {
        Self::new(point, point)
    }

    /// Every turn of two of `points`.
    pub fn pairs(points: &[Point]) -> impl Iterator<Item = Self> {
        (0..points.len()).flat_map(move |last| {
            points[..last].iter().map(move |&point| Self::new(point, points[last]))
        })
    }

    /// The turn that the search holds as `branch`.
    #[inline]
    pub fn from_branch(branch: Branch) -> Self {
        Self(branch)
    }

    /// The turn as the search holds it.
    #[inline]
    pub fn branch(self) -> Branch {
        self.0
    }

    /// The turn's first stone, and its second if it has one.
    #[inline]
    pub fn points(self) -> (Point, Option<Point>) {
        let first = Point::from_index(self.0 as usize >> 16);
        let second = Point::from_index(self.0 as usize & 0xffff);
        (first, (second != first).then_some(second))
    }

    /// The stone of a turn of two that is not on `point`.
    #[inline]
    pub fn other_than(self, point: Point) -> Point {
        let (first, second) = self.points();
        second.filter(|_| first == point).unwrap_or(first)
    }

    /// The turn's stones.
    #[inline]
    pub fn stones(self) -> impl Iterator<Item = Point> {
        let (first, mut second) = self.points();
        std::iter::successors(Some(first), move |_| second.take())
    }

    /// The turn's image under one of the board's eight symmetries.
    pub fn mirrored(self, symmetry: usize) -> Self {
        let (first, second) = self.points();
        Self::new(first.mirrored(symmetry), second.unwrap_or(first).mirrored(symmetry))
    }

    /// Reads one or two different points, such as `JJ` or `jkkj`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let point = |column: u8, row: u8| {
            let along = |letter: u8| usize::from(letter.to_ascii_uppercase().wrapping_sub(b'A'));
            Point::at(along(column), along(row)).ok_or("columns and rows run from A to S")
        };
        match *text.trim().as_bytes() {
            [column, row] => Ok(Self::single(point(column, row)?)),
            [column, row, second_column, second_row] => {
                let first = point(column, row)?;
                let second = point(second_column, second_row)?;
                if first == second {
                    return Err(format!("both stones are on {first}"));
                }
                Ok(Self::new(first, second))
            }
            _ => Err("a Connect6 turn is one or two stones, as in JJ or JKKJ".into()),
        }
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (column, row) = self.coordinates();
        write!(f, "{}{}", char::from(b'A' + column as u8), char::from(b'A' + row as u8))
    }
}

impl Display for Turn {
    /// The stones in alphabetical order.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.points() {
            (only, None) => write!(f, "{only}"),
            (first, Some(second)) if first.coordinates() < second.coordinates() => {
                write!(f, "{first}{second}")
            }
            (first, Some(second)) => write!(f, "{second}{first}"),
        }
    }
}
