//! The terms that an entry's coefficients multiply.

use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;

use crate::algebra::Curve;
use crate::error::{Code, Error, suggestion};

/// A size of one operator execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Measure {
    /// Rows of the first input.
    In,
    /// Rows of all later inputs.
    In2,
    /// Rows of the output.
    Out,
    /// Bytes of the first input.
    InBytes,
    /// Bytes of all later inputs.
    In2Bytes,
    /// Bytes of the output.
    OutBytes,
    /// A filter's profiles.
    Profiles,
    /// An event's attributes.
    Attributes,
}

impl Measure {
    /// Every measure. `measure as usize` is its position here and in [`Sizes`].
    pub const ALL: [Measure; 8] = {
        use Measure::{Attributes, In, In2, In2Bytes, InBytes, Out, OutBytes, Profiles};
        [In, In2, Out, InBytes, In2Bytes, OutBytes, Profiles, Attributes]
    };

    /// The name in files.
    pub fn as_str(self) -> &'static str {
        ["in", "in2", "out", "in_bytes", "in2_bytes", "out_bytes", "profiles", "attributes"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|measure| measure.as_str() == name)
    }
}

/// A value for each [`Measure`].
pub type Sizes = [f64; Measure::ALL.len()];

/// A function of one measure that never falls as the measure grows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Factor {
    Plain(Measure),
    Curved(Curve, Measure),
    /// What lies above a threshold.
    Over(Measure, f64),
}

/// `fixed`, or up to three factors joined by `_times_`. For a measure `in`, the factors are `in`, `sqrt_in`,
/// `log_in` (log2(1 + in)), `in_log_in` and `in_over_1000` (the rows above 1000).
#[derive(Clone, Debug, PartialEq)]
pub struct Term(pub(crate) SmallVec<Factor, 2>);

impl Term {
    /// The term `fixed`.
    pub fn fixed() -> Self {
        Self(SmallVec::new())
    }

    /// Its value for one execution.
    pub fn value(&self, sizes: &Sizes) -> f64 {
        let value = |factor: &Factor| match *factor {
            Factor::Plain(measure) => sizes[measure as usize],
            Factor::Curved(curve, measure) => curve.value(sizes[measure as usize]),
            Factor::Over(measure, threshold) => (sizes[measure as usize] - threshold).max(0.0),
        };
        self.0.iter().map(value).product()
    }
}

fn factor(name: &str) -> Option<Factor> {
    let curved = |curve: Curve, measure: &str| Some(Factor::Curved(curve, Measure::named(measure)?));
    if let Some(measure) = name.strip_prefix("sqrt_") {
        curved(Curve::Sqrt, measure)
    } else if let Some(measure) = name.strip_prefix("log_") {
        curved(Curve::Log, measure)
    } else if let Some((measure, again)) = name.split_once("_log_") {
        curved(Curve::NLogN, measure).filter(|_| measure == again)
    } else if let Some((measure, threshold)) = name.split_once("_over_") {
        let threshold = threshold.parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0)?;
        Some(Factor::Over(Measure::named(measure)?, threshold))
    } else {
        Measure::named(name).map(Factor::Plain)
    }
}

impl FromStr for Term {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if name == "fixed" {
            return Ok(Self::fixed());
        }
        name.splitn(3, "_times_").map(factor).collect::<Option<_>>().map(Self).ok_or_else(|| {
            let others =
                ["fixed", "in_log_in", "in2_log_in2", "in_times_in2", "in_times_out", "in2_times_out", "sqrt_in"];
            let known = Measure::ALL.map(Measure::as_str).into_iter().chain(others);
            Error::new(Code::UnknownField, format!("unknown term `{name}`; {}", suggestion(name, known)))
        })
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return out.write_str("fixed");
        }
        for (at, factor) in self.0.iter().enumerate() {
            out.write_str(if at > 0 { "_times_" } else { "" })?;
            match *factor {
                Factor::Plain(measure) => out.write_str(measure.as_str()),
                Factor::Curved(Curve::Sqrt, measure) => write!(out, "sqrt_{}", measure.as_str()),
                Factor::Curved(Curve::Log, measure) => write!(out, "log_{}", measure.as_str()),
                Factor::Curved(_, measure) => write!(out, "{0}_log_{0}", measure.as_str()),
                Factor::Over(measure, threshold) => write!(out, "{}_over_{threshold}", measure.as_str()),
            }?;
        }
        Ok(())
    }
}
