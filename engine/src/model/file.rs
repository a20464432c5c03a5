//! The model file as it is written.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Uncertainty;

/// What each system can do, and how fast.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelFile {
    /// The format's version, 1 if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// A sentence for people, such as where the costs come from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// How good the fit is. Only a fitted model has it, and only then do times have intervals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fit: Option<Uncertainty>,
    /// The systems by name.
    #[serde(deserialize_with = "systems_may_be_blank")]
    pub systems: IndexMap<String, SystemFile>,
}

fn systems_may_be_blank<'de, D: serde::Deserializer<'de>>(
    systems: D,
) -> Result<IndexMap<String, SystemFile>, D::Error> {
    let systems = IndexMap::<String, Option<SystemFile>>::deserialize(systems)?;
    Ok(systems.into_iter().map(|(name, system)| (name, system.unwrap_or_default())).collect())
}

/// One engine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SystemFile {
    /// Groups systems at level `type`. Absent: the system is a type of its own.
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    pub system_type: Option<String>,
    /// Paid once by any plan that uses the system.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub startup_ms: Option<f64>,
    /// The spread of `startup_ms`, as an entry's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub startup_spread: Option<f64>,
    /// An operator whose inputs, output and memory exceed it cannot run here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_bytes: Option<f64>,
    /// The price of an hour of its work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price_per_hour: Option<f64>,
    /// The price of a gigabyte (10⁹ bytes) that leaves it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price_per_gb: Option<f64>,
    /// What a question can `require`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub properties: IndexMap<String, serde_json::Value>,
    /// Entries by `kind`, `kind/variant`, `transfer` or `transfer/origin`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub operators: IndexMap<String, EntryFile>,
    /// What was measured in particular processes, by their name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub processes: IndexMap<String, ProcessCosts>,
}

impl SystemFile {
    pub(super) fn has_prices(&self) -> bool {
        let of_transfers = self.operators.values().map(|entry| entry.price_per_gb);
        [self.price_per_hour, self.price_per_gb].into_iter().chain(of_transfers).flatten().any(|price| price > 0.0)
    }
}

/// The costs of one process on one system.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProcessCosts {
    /// By operator id, then by `kind` or `kind/variant`: entries that replace the system's for that operator.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub operators: IndexMap<String, IndexMap<String, EntryFile>>,
    /// The time of a whole run, start-up included, with every operator here that is not tied to other systems.
    /// Its terms are `fixed` and formulas over the parameters, and `measured` is by parameter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole: Option<EntryFile>,
}

/// The cost of one kind of work: the sum of coefficient × term, in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EntryFile {
    /// Coefficients by term.
    #[serde(flatten)]
    pub terms: IndexMap<String, f64>,
    /// The standard deviation of ln(measured / predicted).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spread: Option<f64>,
    /// How many executions it was fitted to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs: Option<u64>,
    /// The least and the most that was measured of `in`, `in2`, `out`, `in_width`, `in2_width`, `out_width`,
    /// `profiles` and `attributes`. Outside it, a time is extrapolated.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub measured: IndexMap<String, [f64; 2]>,
    /// The bytes that it holds while it runs, as coefficients by term.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub memory: IndexMap<String, f64>,
    /// By term, the most that it can handle.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub limits: IndexMap<String, f64>,
    /// For `shed`: pairs of capacity and error by rising capacity, joined by straight lines. It cannot run below
    /// the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub error: Vec<[f64; 2]>,
    /// For `shed`: the stream gets fewer rows, not narrower ones.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub drops_rows: bool,
    /// For `transfer`: replaces the origin's `price_per_gb`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price_per_gb: Option<f64>,
}
