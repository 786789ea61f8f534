//! One of several shares of a campaign. Cases are numbered, and a shard takes every Nth.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Written `I/N`. Shard N is shard 0, so that they may be counted from 0 or from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    const MOST: u64 = 100_000;

    /// The number, in the whole campaign, of this shard's case at `position`.
    pub(crate) fn number_of(self, position: u64) -> u64 {
        position * self.count + self.index
    }

    /// How many of the first `total` numbers are this shard's.
    pub(crate) fn share_of(self, total: u64) -> u64 {
        total.saturating_sub(self.index).div_ceil(self.count)
    }

    /// All shards of its campaign.
    pub(crate) fn siblings(self) -> impl Iterator<Item = Self> {
        (0..self.count).map(move |index| Self { index, ..self })
    }
}

/// The whole campaign.
impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(i, n)| Some((i.parse::<u64>().ok()?, n.parse().ok()?)));
        match numbers {
            Some((index, count @ 1..=Self::MOST)) if index <= count => {
                Ok(Self { index: index % count, count })
            }
            _ => Err(format!("write it as I/N, as in 0/4, with I at most N, and N from 1 to {}", Self::MOST)),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn shards_cover_a_campaign_once_whether_counted_from_0_or_from_1() {
        for (count, total, first) in itertools::iproduct!(1..6, 0..20, 0..2) {
            let shards = (first..first + count).map(|i| format!("{i}/{count}").parse::<Shard>().unwrap());
            let numbers =
                shards.flat_map(|shard| (0..shard.share_of(total)).map(move |at| shard.number_of(at)));
            assert_eq!(numbers.sorted().collect_vec(), (0..total).collect_vec());
        }
        assert!(["5/4", "0/0", "1", "-1/4", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
