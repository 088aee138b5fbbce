//! Seeded random numbers that are the same on every machine.

use rand::SeedableRng;

/// A named algorithm, because `StdRng` may change between versions of `rand`.
pub type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// The generator for one purpose, named by a list such as the run's seed and a game's id.
pub fn generator(parts: &[u64]) -> Generator {
    Generator::seed_from_u64(combine(parts))
}

/// One well-mixed number from several.
pub fn combine(parts: &[u64]) -> u64 {
    parts.iter().fold(0, |state, &part| mix(state ^ part))
}

/// SplitMix64's step: a one-to-one scrambling of all 64 bits.
#[inline]
pub const fn mix(value: u64) -> u64 {
    let mut bits = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// One well-mixed number from a text.
pub fn hash_text(text: &str) -> u64 {
    text.bytes().fold(0, |state, byte| mix(state ^ u64::from(byte)))
}
