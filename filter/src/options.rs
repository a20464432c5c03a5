//! The choices that change a filter's speed and memory, and never its matches.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How a [`Filter`](crate::Filter) finds its matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The algorithm.
    pub algorithm: Algorithm,
    /// The order in which `tree` and `index` test attributes.
    pub order: Order,
    /// How `index` intersects bit lists.
    pub intersection: Intersection,
    /// The bytes that `tree` may use, while it is built and afterwards. Past them it is refused.
    pub memory_budget: usize,
}

impl Default for Options {
    fn default() -> Self {
        let (algorithm, order, intersection) = Default::default();
        Self { algorithm, order, intersection, memory_budget: 256_000_000 }
    }
}

/// A matching algorithm. All give the same matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = FilterAlgorithm)]
pub enum Algorithm {
    /// Picks one of the others from the profiles.
    #[default]
    Auto,
    /// Tests every profile in turn. Nothing is built.
    Scan,
    /// Walks an automaton with one level for each attribute. Its size can grow exponentially.
    Tree,
    /// Intersects the profiles that pass each attribute. Its size grows linearly.
    Index,
}

impl Algorithm {
    /// The algorithms that `Auto` picks from.
    pub const ALL: [Self; 3] = [Self::Scan, Self::Tree, Self::Index];

    /// The name in documents and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Scan => "scan",
            Self::Tree => "tree",
            Self::Index => "index",
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Which attribute is tested first. A1 and A2 are the measures of Hinze and Bittner (2002).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// The one that the fewest profiles survive, on average over the events seen.
    #[default]
    Survivors,
    /// The one with the largest share of its domain that no profile covers.
    A1,
    /// The one with the largest share of the events seen that no profile covers.
    A2,
}

/// How bit lists are intersected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Intersection {
    /// Attribute by attribute, stopping where no profile is left.
    #[default]
    Stepwise,
    /// All attributes in one pass, with no test in between.
    AtOnce,
}

macro_rules! from_name {
    ($($choice:ty),*) => {$(
        impl FromStr for $choice {
            type Err = serde::de::value::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Self::deserialize(name.to_lowercase().into_deserializer())
            }
        }
    )*};
}
from_name!(Algorithm, Order, Intersection);
