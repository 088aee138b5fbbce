//! A game that breaks whichever rules the variable `FAULT` names.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicI32, Ordering};

use plybench::{Diagram, Game, Outcome, Side, Turn};

pub fn has_fault(name: &str) -> bool {
    static FAULTS: LazyLock<String> = LazyLock::new(|| std::env::var("FAULT").unwrap_or_default());
    !FAULTS.is_empty() && FAULTS.split('+').any(|fault| fault == name)
}

/// A number that no position decides.
fn count_of_calls() -> i32 {
    static CALLS: AtomicI32 = AtomicI32::new(0);
    CALLS.fetch_add(1, Ordering::Relaxed)
}

/// Take one or two from one of three heaps, and win by taking the last.
#[derive(Clone)]
pub struct Heaps {
    sizes: [u8; 3],
    side: Side,
    /// The heap of the last turn, which means nothing to the game.
    last: u8,
}

#[derive(Clone, Copy)]
pub struct Take(u8, u8);

impl Turn for Take {
    fn to_bits(self) -> u32 {
        (self.0, if has_fault("same bits") { 1 } else { self.1 }).to_bits()
    }

    fn from_bits(bits: u32) -> Self {
        let (heap, count) = Turn::from_bits(bits);
        Self(heap, if has_fault("lost bits") { 1 } else { count })
    }
}

impl Heaps {
    fn total(&self) -> u8 {
        self.sizes.iter().sum()
    }
}

impl Game for Heaps {
    const NAME: &'static str = "heaps";

    type Turn = Take;

    fn start() -> Self {
        let sizes = [4, 5, if has_fault("other rules") { 7 } else { 6 }];
        Self { sizes, side: Side::First, last: 0 }
    }

    fn to_move(&self) -> Side {
        self.side
    }

    fn turns(&self) -> impl IntoIterator<Item = Take> {
        let of_heap =
            |heap: u8| (1..=self.sizes[usize::from(heap)].min(2)).map(move |it| Take(heap, it));
        let mut turns: Vec<Take> = (0..3).flat_map(of_heap).collect();
        if has_fault("twice") {
            turns.push(turns[0]);
        } else if has_fault("no turns") && self.sizes == [0, 0, 1] {
            turns.clear();
        }
        turns
    }

    fn play(&mut self, Take(heap, count): Take) {
        assert!(!has_fault("play") || self.sizes != [4, 3, 6], "the rules broke");
        if !has_fault("endless") || self.total() > count {
            self.sizes[usize::from(heap)] -= count;
        }
        (self.side, self.last) = (self.side.other(), heap);
    }

    fn outcome(&self) -> Option<Outcome> {
        let is_rare_win = has_fault("rare win") && self.sizes == [8, 9, 9];
        (self.total() == 0 || is_rare_win).then_some(Outcome::Win(self.side.other()))
    }

    fn evaluate(&self, _: &[i32]) -> i32 {
        match self.sizes {
            [3, 5, 6] if has_fault("range") => -20_001,
            [3, 5, 6] if has_fault("chance") => count_of_calls(),
            _ => 0,
        }
    }

    fn turn_text(&self, Take(heap, count): Take) -> String {
        let (gap, count) = (if has_fault("space") { " " } else { "" }, count.to_string());
        format!("{}{gap}{}", char::from(b'a' + heap), if has_fault("text") { "" } else { &count })
    }

    fn position_text(&self) -> Option<String> {
        let [a, b, c] = self.sizes;
        has_fault("own text").then(|| format!("{a}{b}{c}{}", self.side.index()))
    }

    fn parse_position(text: &str) -> Result<Self, String> {
        let digits: Vec<u8> = text.bytes().map(|digit| digit - b'0').collect();
        let is_first = digits[3] == 0 || has_fault("lost side");
        let side = if is_first { Side::First } else { Side::Second };
        Ok(Self { sizes: [digits[0], digits[1], digits[2]], side, last: 0 })
    }

    fn key(&self) -> Option<u64> {
        let [a, b, c] = if has_fault("equal keys") { [self.total(); 3] } else { self.sizes };
        Some(u32::from_le_bytes([a, b, c, self.last * u8::from(has_fault("apart"))]).into())
    }

    fn order(&self, _: Take) -> i32 {
        if has_fault("order") { count_of_calls() % 7 } else { 0 }
    }

    fn diagram(&self) -> Option<Diagram> {
        assert!(!has_fault("diagram"), "the diagram broke");
        let piece = |column, row: usize| (column < self.sizes[row].into()).then_some(Side::First);
        Some(Diagram::grid("1234567", "abc", piece))
    }
}
