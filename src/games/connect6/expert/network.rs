//! The learned weights, as integers, so that every platform gets the same values.
//!
//! For the value, each free point adds up a row for its class in each direction, and clips the sum.
//! That is where crossing lines meet. The points' results are pooled, and a small head turns them
//! into a value. For the ranking, each point adds up one number for each of its classes.

use super::lines::{CLASSES, Class, swapped};
use crate::game::Side;
use crate::search::{MAX_EVALUATION, Value};

/// A point's channels as one side sees it.
pub const CHANNELS: usize = 16;
/// The units of a head's hidden layer.
pub const HIDDEN: usize = 32;
/// A head for each number of stones that the mover must spend on blocking.
pub const HEADS: usize = 3;

/// What 1 is in a row, and the most that a channel gives at one point.
pub const ROW_ONE: i16 = 128;
/// A head reads pooled channels in units of so many [`ROW_ONE`].
pub const POOL_UNIT: i32 = 8;
/// What 1 is in a head's weights and hidden units, and in a ranking's logits.
pub const ONE: i32 = 256;
/// The most that a pooled channel and a hidden unit count for, in their units.
pub const MAX_INPUT: i32 = 8;
/// The greatest weight either way. With [`MAX_INPUT`], it keeps every sum in range.
pub const MAX_WEIGHT: i32 = 15;
/// The value of a position in which the mover's odds of winning are e to 1.
pub const VALUE_PER_LOGIT: Value = 512;

/// Black's channels, and then white's.
pub type Row = [i16; 2 * CHANNELS];

/// A row summed over all points.
pub type Pooled = [u16; 2 * CHANNELS];

#[derive(Clone, Copy)]
#[repr(align(64))]
struct AlignedRow(Row);

struct Head {
    /// The weights of the mover's channels, and then the opponent's. They are in pairs, because one
    /// instruction multiplies two.
    weights: [[[i16; 2]; HIDDEN]; CHANNELS],
    biases: [i32; HIDDEN],
    outputs: [i32; HIDDEN],
    bias: i32,
}

/// The weights of `expert`.
pub struct Network {
    rows: [AlignedRow; CLASSES],
    /// No bias is above zero, so a point with no stone in line adds nothing.
    biases: Row,
    heads: [Head; HEADS],
    /// By class, for a turn's first and second stone: black's logit in the low half and white's in
    /// the high one, both raised above zero.
    logits: [[u32; 2]; CLASSES],
}

impl Network {
    /// The number of weights in a file.
    pub const WEIGHTS: usize =
        (CLASSES + 1) * CHANNELS + HEADS * ((2 * CHANNELS + 2) * HIDDEN + 1) + 2 * CLASSES;

    /// Reads little-endian 16-bit weights, all as black sees them, in the order of the fields.
    pub fn read(bytes: &[u8]) -> Option<Box<Self>> {
        let weights: Vec<_> =
            bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        let is_in_range = |weight: &i16| i32::from(*weight).abs() <= MAX_WEIGHT * ONE;
        if bytes.len() != 2 * Self::WEIGHTS || !weights.iter().all(is_in_range) {
            return None;
        }
        let (rows, rest) = weights.split_at((CLASSES + 1) * CHANNELS);
        let (heads, logits) = rest.split_at(rest.len() - 2 * CLASSES);
        let row = |own: usize, other: usize| -> Row {
            std::array::from_fn(|index| {
                rows[[own, other][index / CHANNELS] * CHANNELS + index % CHANNELS]
            })
        };
        let mut heads = heads.iter().map(|&weight| i32::from(weight));
        let mut next = || heads.next().unwrap_or_default();
        let logit = |class: usize| (i32::from(logits[class]) + MAX_WEIGHT * ONE) as u32;
        Some(Box::new(Self {
            rows: std::array::from_fn(|class| AlignedRow(row(class, swapped(class)))),
            biases: row(CLASSES, CLASSES),
            heads: std::array::from_fn(|_| Head {
                weights: std::array::from_fn(|_| {
                    let pair = [(); 2].map(|()| [(); HIDDEN].map(|()| next() as i16));
                    std::array::from_fn(|unit| pair.map(|channel| channel[unit]))
                }),
                biases: std::array::from_fn(|_| next()),
                outputs: std::array::from_fn(|_| next()),
                bias: next(),
            }),
            logits: std::array::from_fn(|class| {
                [0, CLASSES].map(|stone| logit(stone + class) | logit(stone + swapped(class)) << 16)
            }),
        }))
    }

    #[inline(always)]
    pub fn row(&self, class: Class) -> &Row {
        &self.rows[usize::from(class) % CLASSES].0
    }

    #[inline(always)]
    pub fn logits(&self, class: Class) -> [u32; 2] {
        self.logits[usize::from(class) % CLASSES]
    }

    /// The biases and the rows of `classes`. With a free point's four, these are its channels before
    /// they are clipped.
    #[inline(always)]
    pub fn sum(&self, classes: &[Class]) -> Row {
        let mut sum = self.biases;
        for &class in classes {
            let row = self.row(class);
            for channel in 0..2 * CHANNELS {
                sum[channel] += row[channel];
            }
        }
        sum
    }

    /// The position's worth to `mover`, who must spend so many stones on blocking.
    #[inline(always)]
    pub fn value(&self, pooled: &Pooled, mover: Side, blockers: usize) -> Value {
        const INPUT_ONE: i32 = POOL_UNIT * ROW_ONE as i32;
        let head = &self.heads[blockers];
        let mut hidden = [0; HIDDEN];
        let mut inputs = [0; 2 * CHANNELS];
        for channel in 0..CHANNELS {
            let input = |side: Side| pooled[side.index() * CHANNELS + channel];
            inputs[channel] = input(mover).min((MAX_INPUT * INPUT_ONE) as u16) as i16;
            inputs[CHANNELS + channel] =
                input(mover.other()).min((MAX_INPUT * INPUT_ONE) as u16) as i16;
        }
        for (pair, weights) in head.weights.iter().enumerate() {
            let even = inputs[2 * pair];
            let odd = inputs[2 * pair + 1];
            for unit in 0..HIDDEN {
                let [of_even, of_odd] = weights[unit];
                hidden[unit] +=
                    i32::from(even) * i32::from(of_even) + i32::from(odd) * i32::from(of_odd);
            }
        }
        let mut sum = head.bias * ONE;
        for (unit, hidden) in hidden.iter().enumerate() {
            let active = (hidden >> INPUT_ONE.ilog2()) + head.biases[unit];
            sum += active.clamp(0, MAX_INPUT * ONE) * head.outputs[unit];
        }
        (sum / (ONE * ONE / VALUE_PER_LOGIT)).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}

/// What a channel adds to the pool.
#[inline(always)]
pub fn clipped(channel: i16) -> u16 {
    channel.clamp(0, ROW_ONE) as u16
}
