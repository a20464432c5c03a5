//! What a caller asks to have drawn, and what comes back.

use breakeven_engine::{Error, Plan, Result};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The most measured runs that one picture takes.
pub const MAX_RUNS: usize = 100_000;

/// A file format for pictures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = PictureFormat)]
pub enum Format {
    /// A self-contained vector picture.
    #[default]
    Svg,
    /// The same picture as pixels.
    Png,
    /// The same picture in a page that works offline and gives values on hover.
    Html,
}

impl Format {
    /// The format of a file with this extension, in any letter case.
    pub fn from_extension(extension: &str) -> Result<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "svg" => Ok(Self::Svg),
            "png" => Ok(Self::Png),
            "html" | "htm" => Ok(Self::Html),
            _ => Err(Error::unknown("picture format", extension, ["svg", "png", "html"])),
        }
    }

    /// The value of a `Content-Type` header.
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Svg => "image/svg+xml",
            Self::Png => "image/png",
            Self::Html => "text/html; charset=utf-8",
        }
    }
}

/// The colours of the page behind a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    /// Dark text on white, for print.
    #[default]
    Light,
    /// Light text on dark grey.
    Dark,
}

/// What a diagram shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum DiagramKind {
    /// Which choice wins where.
    #[default]
    Plan,
    /// The best cost as a 3-D surface, coloured by the winning region.
    Cost,
    /// How much more one fixed plan costs than the best: the question's `plan`, or else the best at its point.
    Regret,
    /// How much more the runner-up costs than the best.
    Margin,
    /// The output rows of `operator`.
    Cardinality,
    /// Each choice's cost along `x`, with the break-evens.
    Curves,
    /// Lines of equal cost over the regions.
    Contours,
    /// The question's `plan`, or else the best at its point, as a graph coloured by system.
    Graph,
    /// That plan beside `other_plan`, the best at `other_at`, or else the runner-up.
    Difference,
    /// The regions and costs under two models, or else without and with the question's `scale`.
    Compare,
    /// The plans that no other beats in both time and money.
    Pareto,
}

/// A whole run that was timed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MeasuredRun {
    /// The values of the parameters. A run that lacks one of the two axes is not drawn.
    pub at: IndexMap<String, f64>,
    /// Its system, or several joined by ` + `.
    pub system: String,
    /// Its elapsed time.
    pub time_ms: f64,
}

/// What to draw from a question and its sweep. Every field is optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct DiagramRequest {
    /// What to show. A report takes no notice of it.
    pub kind: DiagramKind,
    /// The file format.
    pub format: Format,
    /// Replaces the heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The colours of the page.
    pub theme: Theme,
    /// A diagram's width in CSS pixels, 960 unless stated. Below 700 the legend goes under the plot.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 320, maximum = 2400)]
    pub width: Option<u32>,
    /// The height that a diagram aims for. It grows if its text needs more.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 320, maximum = 2400)]
    pub height: Option<u32>,
    /// Colours as `#rrggbb`, by a region's `key` or a system's name. The rest are chosen.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub colours: IndexMap<String, String>,
    /// Dots the cells of a plan diagram where the runner-up may well be the better choice.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub toss_ups: bool,
    /// Timed runs to mark on a plan diagram.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<MeasuredRun>,
    /// For `cardinality`: the operator. Absent: the last one that outputs any rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<String>,
    /// For `difference`: the second plan, as an earlier answer gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_plan: Option<Plan>,
    /// For `difference`: the values of parameters at which the second plan is the best.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub other_at: IndexMap<String, f64>,
    /// For `compare`: what to call the two models.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<[String; 2]>,
    /// For `cost`: the turn about the upright axis, in degrees. Absent: the cheapest corner is in front.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub azimuth: Option<f64>,
    /// For `cost`: the angle above the floor, 28 degrees unless stated.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 10, maximum = 70)]
    pub elevation: Option<f64>,
}

impl DiagramRequest {
    /// Refuses values that cannot be drawn, before any search starts.
    pub(crate) fn check(&self) -> Result<()> {
        let within = |value: Option<f64>, least: f64, most: f64, field: &str| match value {
            Some(value) if !(least..=most).contains(&value) => {
                Err(Error::invalid(format!("{value} is out of range; use {least} to {most}")).at(field))
            }
            _ => Ok(()),
        };
        within(self.width.map(f64::from), 320.0, 2400.0, "width")?;
        within(self.height.map(f64::from), 320.0, 2400.0, "height")?;
        within(self.azimuth, -360.0, 360.0, "azimuth")?;
        within(self.elevation, 10.0, 70.0, "elevation")?;
        if self.runs.len() > MAX_RUNS {
            let cause = format!("{} runs are more than the limit of {MAX_RUNS}", self.runs.len());
            return Err(Error::too_large(cause).at("runs"));
        }
        if let Some(position) = self.runs.iter().position(|run| !(run.time_ms.is_finite() && run.time_ms >= 0.0)) {
            return Err(
                Error::invalid("use a finite time that is not negative").at(format!("runs[{position}].time_ms"))
            );
        }
        if self.other_plan.is_some() && !self.other_at.is_empty() {
            return Err(Error::invalid("give either `other_plan` or `other_at`").at("other_at"));
        }
        Ok(())
    }
}

/// One execution's time, beside what a model says of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction<'a> {
    /// Where it ran.
    pub system: &'a str,
    /// How long it took.
    pub measured_ms: f64,
    /// How long the model says.
    pub predicted_ms: f64,
}

/// A finished file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// What the bytes are.
    pub format: Format,
    /// The file's contents.
    pub bytes: Vec<u8>,
}
