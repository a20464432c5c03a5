//! Sweeps, and the forms that a grid is handed out in.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use breakeven_engine::sweep::{
    Axis, Cells, DEFAULT_RESOLUTION, Detail, Grid, Margins, NO_REGION, Region, SweepRequest,
};
use breakeven_engine::{Cancel, Level, Objective};
use breakeven_tables::{Format, Table};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::documents::JSON;
use super::flat::{Fields, Flat};
use super::question::{Asked, WhatIf};
use crate::error::{Error, Result};

/// A table takes about 100 bytes a cell, and margins take a search a cell.
const MAX_TABLE_CELLS: usize = 2_000 * 2_000;
const MAX_MARGIN_CELLS: usize = 500 * 500;
const MARGIN_RESOLUTION: usize = 80;

/// A question, and the axes to ask it along.
#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"process": "enrich-orders", "model": "measured", "x": "orders", "resolution": 20})))]
pub struct GridQuestion {
    #[serde(flatten)]
    pub what_if: WhatIf,
    #[serde(flatten)]
    pub axes: SweepRequest,
}

impl Flat for GridQuestion {
    fn take(fields: &mut Fields) -> Result<Self> {
        let (what_if, axes) = (WhatIf::take(fields), fields.take());
        let request = Self { what_if: what_if?, axes: axes? };
        // Curves and plan graphs never look at some of these, and would let a wrong one pass.
        request.axes.check()?;
        Ok(request)
    }
}

/// A question, two axes, and the form of the grid.
#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"process": "enrich-orders", "model": "measured", "x": "orders", "y": "recent", "resolution": 20})))]
pub struct Sweep {
    #[serde(flatten)]
    pub grid: GridQuestion,
    #[serde(flatten)]
    pub output: GridOutput,
}

impl Flat for Sweep {
    fn take(fields: &mut Fields) -> Result<Self> {
        let (grid, output) = (GridQuestion::take(fields), fields.take());
        Ok(Self { grid: grid?, output: output? })
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct GridOutput {
    pub format: Option<GridFormat>,
    /// Whether to give each cell's time and money. They are given unless the format is `compact`.
    pub costs: Option<bool>,
    /// Whether to say which cells lie beyond the measured data. Absent: as `costs`.
    extrapolation: Option<bool>,
}

/// `json` unless stated. `compact` is JSON with the cells packed; the others are tables with a row for each cell.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum GridFormat {
    #[default]
    Json,
    Compact,
    Csv,
    Parquet,
    Jsonl,
}

impl GridFormat {
    fn table(self) -> Option<Format> {
        match self {
            Self::Json | Self::Compact => None,
            Self::Csv => Some(Format::Csv),
            Self::Parquet => Some(Format::Parquet),
            Self::Jsonl => Some(Format::JsonLines),
        }
    }

    pub fn media_type(self) -> &'static str {
        self.table().map_or(JSON, Format::media_type)
    }

    pub fn write(self, grid: &Grid) -> Result<Vec<u8>> {
        match self.table() {
            Some(format) => Ok(table(grid).to_bytes(format)?),
            None if self == Self::Compact => serde_json::to_vec(&CompactGrid::new(grid)).map_err(Error::internal),
            None => serde_json::to_vec(grid).map_err(Error::internal),
        }
    }
}

impl Sweep {
    pub fn format(&self) -> GridFormat {
        self.output.format.unwrap_or_default()
    }

    pub fn run(&self, asked: &Asked, cancel: &Cancel) -> Result<Grid> {
        let is_table = self.format().table().is_some();
        if is_table {
            limit_cells(&self.grid.axes, MAX_TABLE_CELLS, "a table")?;
        }
        let costs = self.output.costs.unwrap_or(self.format() != GridFormat::Compact);
        let detail = Detail { costs, extrapolation: !is_table && self.output.extrapolation.unwrap_or(costs) };
        asked.solve(cancel, |problem| problem.sweep(&self.grid.axes, detail))
    }
}

fn limit_cells(axes: &SweepRequest, most: usize, what: &str) -> Result<()> {
    let along = |own: Option<usize>| own.or(axes.resolution).unwrap_or(DEFAULT_RESOLUTION);
    if along(axes.x_resolution).saturating_mul(along(axes.y_resolution)) <= most {
        return Ok(());
    }
    Err(Error::too_large(format!("{what} may have {0} × {0} cells at most", most.isqrt())).at("resolution"))
}

/// A row for each cell, with x changing fastest.
fn table(grid: &Grid) -> Table {
    const OWN_COLUMNS: [&str; 4] = ["region", "label", "time_ms", "money"];
    let column = |axis: &Axis| match OWN_COLUMNS.contains(&axis.parameter.to_lowercase().as_str()) {
        true => format!("at.{}", axis.parameter),
        false => axis.parameter.clone(),
    };
    let (cells, width) = (0..grid.cells.values.len(), grid.cells.width);
    let regions = || grid.cells.values.iter().map(|&region| grid.regions.get(usize::from(region)));
    let mut table = Table::new()
        .with_numbers(&column(&grid.x), cells.clone().map(|cell| Some(grid.x.values[cell % width])))
        .with_numbers(&column(&grid.y), cells.map(|cell| Some(grid.y.values[cell / width])))
        .with_integers("region", regions().map(|region| Some(region?.id.into())))
        .with_texts("label", regions().map(|region| Some(&region?.label)));
    for (name, costs) in [("time_ms", &grid.time_ms), ("money", &grid.money)] {
        if let Some(costs) = costs {
            table = table.with_numbers(name, costs.values.iter().map(|&cost| cost.is_finite().then_some(cost)));
        }
    }
    table
}

/// A grid of a few kilobytes, for a client that redraws many times a second.
#[derive(Serialize, ToSchema)]
pub struct CompactGrid<'a> {
    x: &'a Axis,
    y: &'a Axis,
    level: Level,
    objective: Objective,
    /// Largest first. A region's id is its position.
    regions: &'a [Region],
    /// The share of the cells where no plan can run.
    no_plan_share: f64,
    /// The cells row after row from `y[0]`, as region, count, region, count, …; -1 where no plan can run.
    runs: Vec<i32>,
    /// Each cell's time, as base64 of little-endian 32-bit floats; NaN where no plan can run.
    #[serde(skip_serializing_if = "Option::is_none")]
    time_ms: Option<String>,
    /// Each cell's price, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    money: Option<String>,
    /// A grid's `extrapolated`, packed as `runs`.
    #[serde(skip_serializing_if = "Option::is_none")]
    extrapolated_runs: Option<Vec<i32>>,
    /// The cells in each of its rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    extrapolated_width: Option<usize>,
}

impl<'a> CompactGrid<'a> {
    fn new(grid: &'a Grid) -> Self {
        let runs = |cells: &Cells<u16>| {
            let run = |same: &[u16]| [if same[0] == NO_REGION { -1 } else { same[0].into() }, same.len() as i32];
            cells.values.chunk_by(u16::eq).flat_map(run).collect()
        };
        let floats = |cells: &Cells<f64>| {
            let narrow = |cost: &f64| (cost.clamp(0.0, f32::MAX.into()) as f32).to_le_bytes();
            BASE64_STANDARD.encode(cells.values.iter().flat_map(narrow).collect::<Vec<u8>>())
        };
        Self {
            x: &grid.x,
            y: &grid.y,
            level: grid.level,
            objective: grid.objective,
            regions: &grid.regions,
            no_plan_share: grid.no_plan_share,
            runs: runs(&grid.cells),
            time_ms: grid.time_ms.as_ref().map(floats),
            money: grid.money.as_ref().map(floats),
            extrapolated_runs: grid.extrapolated.as_ref().map(runs),
            extrapolated_width: grid.extrapolated.as_ref().map(|cells| cells.width),
        }
    }
}

/// Margins with their axes.
#[derive(Serialize, ToSchema)]
pub struct MarginGrid {
    x: Axis,
    y: Axis,
    #[serde(flatten)]
    margins: Margins,
}

pub fn margins(asked: &Asked, mut axes: SweepRequest, cancel: &Cancel) -> Result<MarginGrid> {
    axes.resolution.get_or_insert(MARGIN_RESOLUTION);
    limit_cells(&axes, MAX_MARGIN_CELLS, "a grid of margins")?;
    asked.solve(cancel, |problem| {
        let [x, y] = problem.axes(&axes)?;
        Ok(MarginGrid { x, y, margins: problem.margins(&axes)? })
    })
}
