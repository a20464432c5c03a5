//! The process file as it is written.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Kind;

/// What is to be run: operators that form a graph without cycles, and the parameters that their sizes depend on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProcessFile {
    /// The format's version, 1 if absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// Ties the process to its rows in run logs and its own costs in a model.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// A sentence for people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// What may vary.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub parameters: IndexMap<String, Parameter>,
    /// The steps, in any order.
    pub operators: Vec<OperatorFile>,
    /// Chains whose operators may run in any order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub any_order: Vec<Vec<String>>,
}

/// A cardinality, selectivity or other number that may vary.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    /// Where its axis starts.
    pub min: f64,
    /// Where its axis ends.
    pub max: f64,
    /// How its axis is spaced.
    #[serde(default)]
    pub scale: Scale,
    /// Its value where a question gives none. Absent: the middle of its axis.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<f64>,
    /// What it counts, for axis titles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// Takes its value from the server's catalog where a question gives none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub catalog: Option<CatalogValue>,
}

impl Parameter {
    /// Its value where a question gives none.
    pub fn usual(&self) -> f64 {
        self.default.unwrap_or_else(|| self.scale.between(self.min, self.max, 0.5))
    }
}

/// A number in the catalog: a property of one resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CatalogValue {
    /// The resource's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    /// In place of `resource`: a rule that selects it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The property that holds the number.
    pub property: String,
}

/// How an axis is spaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Equal differences.
    #[default]
    Linear,
    /// Equal ratios.
    Log,
}

impl Scale {
    /// The value that lies `share` of the way from `from` to `to`. The ends are exact.
    pub fn between(self, from: f64, to: f64, share: f64) -> f64 {
        let value = match self {
            _ if share <= 0.0 => from,
            _ if share >= 1.0 => to,
            Scale::Linear => from + (to - from) * share,
            // In base 10, so that whole decades come out exact.
            Scale::Log => 10f64.powf(from.log10() + (to.log10() - from.log10()) * share),
        };
        value.max(from.min(to)).min(from.max(to))
    }
}

/// One step of a process.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OperatorFile {
    /// Its name, unique in the process.
    pub id: String,
    /// What it does.
    pub kind: Kind,
    /// Fixes the algorithm. For `invoke` it names the endpoint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// The only systems that may run it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub systems: Option<Vec<String>>,
    /// The operators whose output it reads. The first is a join's left side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<String>,
    /// Output rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rows: Option<Formula>,
    /// Output rows as a multiple of `of`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selectivity: Option<Formula>,
    /// What `selectivity` multiplies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<Base>,
    /// Bytes per output row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<Formula>,
    /// In place of `width`: bytes added to the first input's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adds_width: Option<Formula>,
    /// For `fork`: the operators of each lane.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lanes: Vec<Vec<String>>,
    /// For `switch`: the paths, of which at most one runs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<SwitchPath>,
    /// For `iteration`: the operators that are repeated. The iteration's input is the last of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub body: Vec<String>,
    /// For `iteration`: how often the body runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<Formula>,
    /// For `iteration`: the operator of the body that reads the result of the round before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feedback: Option<String>,
    /// For `filter`: how many profiles each event is matched against.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profiles: Option<Formula>,
    /// For `filter` and `shed`: how many attributes an event has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attributes: Option<Formula>,
    /// The most bytes that its variant may hold, by the entry's `memory`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_memory: Option<Formula>,
    /// For `shed`: the share of the input's bytes that the channel carries. At 1 or more, nothing need be shed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capacity: Option<Formula>,
    /// For `shed`: the largest error allowed, in standard deviations.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_error: Option<Formula>,
}

/// One path of a switch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SwitchPath {
    /// How likely it is to run. One path may leave it out and takes the rest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probability: Option<Formula>,
    /// The operators that run only on this path.
    pub operators: Vec<String>,
}

/// The rows that a selectivity multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Base {
    /// The first input's.
    Left,
    /// The second input's.
    Right,
    /// The largest input's.
    Larger,
    /// All inputs' added.
    Sum,
    /// All inputs' multiplied.
    Product,
}

/// A number, a parameter's name, or arithmetic over them, such as `1 - recent`.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(untagged)]
pub enum Formula {
    /// A constant.
    Number(f64),
    /// Arithmetic with `+ - * /`, brackets, `min`, `max`, `sqrt`, `log` and `nlogn`.
    Text(String),
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct FormulaVisitor;

        impl Visitor<'_> for FormulaVisitor {
            type Value = Formula;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a number, a parameter's name or arithmetic over them")
            }

            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Formula, E> {
                Ok(Formula::Number(value))
            }

            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Formula, E> {
                Ok(Formula::Number(value as f64))
            }

            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Formula, E> {
                Ok(Formula::Number(value as f64))
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Formula, E> {
                Ok(Formula::Text(text.to_owned()))
            }
        }

        deserializer.deserialize_any(FormulaVisitor)
    }
}
