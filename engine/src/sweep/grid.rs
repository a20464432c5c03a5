//! What a sweep is asked, and what it gives.

use serde::ser::Serializer;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::answer::Plan;
use crate::process::Scale;
use crate::question::{Level, Objective};

/// The cells along an axis unless stated.
pub const DEFAULT_RESOLUTION: usize = 300;
/// The most cells along an axis.
pub const MAX_RESOLUTION: usize = 4_000;
/// The region of a cell where no plan can run.
pub const NO_REGION: u16 = u16::MAX;

/// The grid to sweep. Every field is optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SweepRequest {
    /// The parameter along the horizontal axis. Absent: the one that the choice of plan depends on most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<String>,
    /// The parameter along the vertical axis, chosen likewise if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<String>,
    /// Cells along each axis, 300 unless stated.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 2, maximum = 4000)]
    pub resolution: Option<usize>,
    /// Replaces `resolution` along x.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 2, maximum = 4000)]
    pub x_resolution: Option<usize>,
    /// Replaces `resolution` along y.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 2, maximum = 4000)]
    pub y_resolution: Option<usize>,
    /// Replaces the min and max of x.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x_range: Option<[f64; 2]>,
    /// Replaces the min and max of y.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y_range: Option<[f64; 2]>,
    /// Gives cells to fewer regions while none costs more than this share above its best: 0.1 is 10%.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reduce: Option<f64>,
}

/// The values of one parameter along a grid.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Axis {
    /// The parameter.
    pub parameter: String,
    /// How the values are spaced.
    pub scale: Scale,
    /// What the parameter counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// From min to max inclusive.
    pub values: Vec<f64>,
}

/// A value for each cell, row after row. As JSON it is a list of rows, with null where a cell has no value.
#[derive(Clone, Debug, PartialEq)]
pub struct Cells<T> {
    /// The cells along x.
    pub width: usize,
    /// The value at `y[j]`, `x[i]` is at `j * width + i`. It is [`NO_REGION`] or NaN where no plan can run.
    pub values: Vec<T>,
}

impl<T: Copy> Cells<T> {
    /// The value at `x[i]`, `y[j]`.
    pub fn at(&self, i: usize, j: usize) -> T {
        self.values[j * self.width + i]
    }

    /// The rows, by rising y.
    pub fn rows(&self) -> std::slice::Chunks<'_, T> {
        self.values.chunks(self.width)
    }
}

impl Serialize for Cells<f64> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        // JSON writers turn NaN into null themselves.
        out.collect_seq(self.rows())
    }
}

impl Serialize for Cells<u16> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let region = |&region: &u16| (region != NO_REGION).then_some(region);
        out.collect_seq(self.rows().map(|row| row.iter().map(region).collect::<Vec<_>>()))
    }
}

/// The best choice at every cell.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Grid {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// What counts as a different region.
    pub level: Level,
    /// What each cell's plan has least of.
    pub objective: Objective,
    /// Largest first. A region's id is its position.
    pub regions: Vec<Region>,
    /// The share of the cells where no plan can run.
    pub no_plan_share: f64,
    /// `[j][i]` is the region at `y[j]`, `x[i]`, or null where no plan can run.
    #[schema(value_type = Vec<Vec<Option<u16>>>)]
    pub cells: Cells<u16>,
    /// The time of each cell's plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Vec<Option<f64>>>>)]
    pub time_ms: Option<Cells<f64>>,
    /// The price of each cell's plan, if the objective is money.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Vec<Option<f64>>>>)]
    pub money: Option<Cells<f64>>,
    /// For a fitted model: 1 where the cell's plan is priced beyond the measured data, else 0. It covers the same
    /// ranges as `cells`, at 150 × 150 cells at most.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Vec<u16>>>)]
    pub extrapolated: Option<Cells<u16>>,
}

impl Grid {
    /// Each cell's time or money, whichever is the objective, if costs were asked for.
    pub fn costs(&self) -> Option<&Cells<f64>> {
        self.money.as_ref().or(self.time_ms.as_ref())
    }
}

/// The cells that have the same answer.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Region {
    /// Its number in `cells`.
    pub id: u16,
    /// The same in every sweep at this level: the plan's id, or the systems or types joined by ` + `.
    pub key: String,
    /// Its systems or types; at level `plan`, also what sets its plan apart.
    pub label: String,
    /// Its part of all cells, from 0 to 1.
    pub share: f64,
    /// The x and y of one of its cells.
    pub at: [f64; 2],
    /// The plan that has most of its cells, priced at `at`.
    pub plan: Plan,
}

/// What a sweep works out beside the regions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Detail {
    /// `time_ms` and `money`.
    pub costs: bool,
    /// `extrapolated`.
    pub extrapolation: bool,
}

impl Detail {
    /// Everything.
    pub const ALL: Self = Self { costs: true, extrapolation: true };
}

/// How close the runner-up is at every cell.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Margins {
    /// How much more the next best choice at the level costs: 0.1 is 10%. Null where there is none.
    #[schema(value_type = Vec<Vec<Option<f64>>>)]
    pub margin: Cells<f64>,
    /// For a fitted model, the chance that it is really the better one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Vec<Option<f64>>>>)]
    pub chance: Option<Cells<f64>>,
}

/// Costs along one parameter.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Curves {
    /// The parameter's values.
    pub x: Axis,
    /// The choices that win somewhere, in order of first win, then the best plan on each other system.
    pub curves: Vec<CostCurve>,
    /// Every change of the answer along the axis, rising.
    pub break_evens: Vec<crate::answer::BreakEven>,
}

/// One choice's time or money along a parameter.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct CostCurve {
    /// As a region's.
    pub key: String,
    /// As a region's.
    pub label: String,
    /// Whether it is the best anywhere along the axis.
    pub wins: bool,
    /// The cost at each value; null where it cannot run.
    pub costs: Vec<Option<f64>>,
}
