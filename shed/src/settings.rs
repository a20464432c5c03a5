//! What the user chooses.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Capacity, Error, Result, Schema};

/// How a stream is made smaller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ShedVariant)]
pub enum Variant {
    /// Sends only how far each value is from the receiver's prediction, as finely as the capacity allows.
    #[default]
    Predictive,
    /// Drops whole rows, evenly in each stream.
    Tuples,
    /// Drops the attributes whose simple moving average varies least.
    Sma,
    /// Drops the attributes whose exponential moving average varies least.
    Ema,
}

impl Variant {
    /// Every variant, the default first.
    pub const ALL: [Self; 4] = [Self::Predictive, Self::Tuples, Self::Sma, Self::Ema];

    /// The name used in requests and model entries.
    pub fn name(self) -> &'static str {
        match self {
            Self::Predictive => "predictive",
            Self::Tuples => "tuples",
            Self::Sma => "sma",
            Self::Ema => "ema",
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|variant| variant.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            Error::setting("variant", format!("`{text}` is not one of {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}

/// How to shed.
#[derive(Clone, Debug)]
pub struct Settings {
    /// What the channel carries.
    pub capacity: Capacity,
    /// The method.
    pub variant: Variant,
    /// How much an attribute's squared error counts, by name; 1 unless listed. Dropping tuples ignores it.
    pub weights: Vec<(String, f64)>,
}

impl Settings {
    /// The default variant, with equal weights.
    pub fn new(capacity: Capacity) -> Self {
        Self { capacity, variant: Variant::default(), weights: Vec::new() }
    }

    pub(crate) fn weights_in(&self, schema: &Schema) -> Result<Vec<f64>> {
        if let Some((name, weight)) = self.weights.iter().find(|(_, weight)| !(1e-12..=1e12).contains(weight)) {
            return Err(Error::setting("weights", format!("`{name}` weighs {weight}; use 1e-12 to 1e12")));
        }
        per_attribute("weights", &self.weights, 1.0, schema)
    }
}

/// When the source's synopsis keeps a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RecoveryMethod {
    /// Keeps a value when it is further than its threshold from the last one kept.
    #[default]
    Matrix,
    /// Keeps a whole row when its Euclidean distance from the last one kept, with each attribute measured in
    /// thresholds, is above 1.
    Euclidean,
}

impl FromStr for RecoveryMethod {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "matrix" => Ok(Self::Matrix),
            "euclidean" => Ok(Self::Euclidean),
            _ => Err(Error::setting("method", format!("`{text}` is not one of matrix, euclidean"))),
        }
    }
}

/// What the source keeps so that shed values can be asked for later. The default keeps every change.
#[derive(Clone, Debug, Default)]
pub struct Recovery {
    /// When a value is kept.
    pub method: RecoveryMethod,
    /// The largest error of a recovered value, in its attribute's own unit.
    pub threshold: f64,
    /// Other thresholds for single attributes, by name.
    pub thresholds: Vec<(String, f64)>,
}

impl Recovery {
    pub(crate) fn thresholds_in(&self, schema: &Schema) -> Result<Vec<f64>> {
        let thresholds = per_attribute("threshold", &self.thresholds, self.threshold, schema)?;
        match thresholds.iter().find(|threshold| !(0.0..f64::INFINITY).contains(*threshold)) {
            Some(bad) => Err(Error::setting("threshold", format!("a threshold must be 0 or more, not {bad}"))),
            None => Ok(thresholds),
        }
    }
}

fn per_attribute(field: &'static str, named: &[(String, f64)], default: f64, schema: &Schema) -> Result<Vec<f64>> {
    let mut numbers = vec![default; schema.attributes.len()];
    for (name, number) in named {
        let at = schema.attributes.iter().position(|attribute| attribute == name).ok_or_else(|| {
            Error::setting(field, format!("`{name}` is not one of the attributes {}", schema.attributes.join(", ")))
        })?;
        numbers[at] = *number;
    }
    Ok(numbers)
}
