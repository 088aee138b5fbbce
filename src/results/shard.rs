//! One machine's part of a run.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_SHARDS: u64 = 100_000;

/// Part `index` of `count`, written `K/N`. Shards take iterations and positions in turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// The number of this part, from 1.
    pub index: u64,
    /// How many parts there are.
    pub count: u64,
}

impl Shard {
    /// The run in one piece.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Whether this shard takes the iteration or position `number`, counted from 1.
    pub fn takes(self, number: u64) -> bool {
        number % self.count == self.index % self.count
    }

    /// The numbers from 1 to `last` that this shard takes.
    pub fn numbers(self, last: u64) -> impl Iterator<Item = u64> {
        (self.index..=last).step_by(self.count as usize)
    }

    /// How many of the numbers from 1 to `last` this shard takes.
    pub fn share(self, last: u64) -> u64 {
        (last + self.count - self.index) / self.count
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |part: &str| part.trim().parse().ok();
        match text.split_once('/').map(|(index, count)| (number(index), number(count))) {
            Some((Some(index), Some(count @ ..=MAX_SHARDS))) if (1..=count).contains(&index) => {
                Ok(Self { index, count })
            }
            _ => Err(format!("a shard is K/N, with K from 1 to N and N at most {MAX_SHARDS}")),
        }
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
