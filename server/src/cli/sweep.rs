//! `breakeven sweep`.

use std::path::{Path, PathBuf};

use breakeven_engine::Cancel;
use breakeven_engine::sweep::{Axis, Grid, NO_REGION};
use serde::Serialize;
use serde_json::json;

use super::files;
use super::print::{Format, Printer, number, percent, table};
use super::request::Asking;
use super::values::{self, range};
use crate::error::{Error, Result};
use crate::operations::sweep::{self, GridFormat};

/// The marks of the largest regions in the map. The others share the last.
const MARKS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ+";
const MAP_SIZE: [usize; 2] = [60, 18];

/// Find the best choice at every cell of a grid
#[derive(clap::Args)]
pub struct Sweep {
    /// Save the grid as .json, .csv, .parquet or .jsonl
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    axes: Axes,
}

/// The fields of a sweep.
#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Grid")]
pub struct Axes {
    /// The parameter along the horizontal axis [default: the one that matters most]
    #[arg(short, long, value_name = "PARAMETER")]
    x: Option<String>,
    /// The parameter along the vertical axis [default: the one that matters next]
    #[arg(short, long, value_name = "PARAMETER")]
    y: Option<String>,
    /// Cells along each axis [default: 300]
    #[arg(long, value_name = "N")]
    resolution: Option<usize>,
    /// Cells along x
    #[arg(long, value_name = "N")]
    x_resolution: Option<usize>,
    /// Cells along y
    #[arg(long, value_name = "N")]
    y_resolution: Option<usize>,
    /// Replaces the min and max of x
    #[arg(long, value_name = "MIN..MAX", value_parser = range, allow_hyphen_values = true)]
    x_range: Option<[f64; 2]>,
    /// Replaces the min and max of y
    #[arg(long, value_name = "MIN..MAX", value_parser = range, allow_hyphen_values = true)]
    y_range: Option<[f64; 2]>,
    /// Give cells to fewer regions while none costs more than this share above its best, such as 0.1 or 10%
    #[arg(long, value_name = "SHARE", value_parser = values::number)]
    reduce: Option<f64>,
}

impl Sweep {
    pub fn run(self, printer: Printer) -> Result<()> {
        self.asking.protect_inputs(self.output.as_deref())?;
        let format = self.output.as_deref().map(format_of).transpose()?.flatten();
        let mut request: sweep::Sweep = self.asking.request(&[json!(self.axes), json!({"format": format})])?;
        let asked = self.asking.inputs.resolve(&request.grid.what_if, printer)?;
        let output = self.output.or_else(|| (printer.format == Format::Json).then(|| files::STANDARD_STREAM.into()));
        if output.is_none() {
            request.output.costs = Some(false);
        }
        let grid = request.run(&asked, &Cancel::default())?;
        if let Some(path) = &output {
            files::write(path, &request.format().write(&grid)?)?;
        }
        printer.beside(output.as_deref()).print(&grid, || map(&grid) + "\n" + &legend(&grid))
    }
}

fn format_of(path: &Path) -> Result<Option<GridFormat>> {
    Ok(Some(match files::extension(path).as_str() {
        _ if path == files::STANDARD_STREAM => return Ok(None),
        "json" => GridFormat::Json,
        "csv" => GridFormat::Csv,
        "parquet" => GridFormat::Parquet,
        "jsonl" | "ndjson" => GridFormat::Jsonl,
        _ => {
            let cause = "a grid is saved as .json, .csv, .parquet or .jsonl; `breakeven diagram` draws it";
            return Err(Error::invalid(cause).in_file(path.display().to_string()));
        }
    }))
}

fn mark(region: u16) -> char {
    if region == NO_REGION { '.' } else { MARKS[usize::from(region).min(MARKS.len() - 1)].into() }
}

/// The plan diagram in letters.
fn map(grid: &Grid) -> String {
    let [columns, rows] = MAP_SIZE;
    let cell = |axis: &Axis, step: usize, steps: usize| (step * (axis.values.len() - 1) + steps / 2) / (steps - 1);
    let cell = |axis: &Axis, step, steps| cell(axis, step, steps).min(axis.values.len() - 1);
    let ends = |axis: &Axis| [axis.values[0], axis.values[axis.values.len() - 1]].map(number);
    let ([left, right], [bottom, top]) = (ends(&grid.x), ends(&grid.y));
    let margin = top.len().max(bottom.len()) + 2;
    let mut text = format!("  {}\n", grid.y.parameter);
    for row in (0..rows).rev() {
        let tick = if row == rows - 1 {
            &top
        } else if row == 0 {
            &bottom
        } else {
            ""
        };
        let at = |column| grid.cells.at(cell(&grid.x, column, columns), cell(&grid.y, row, rows));
        text += &format!("{tick:>margin$} |{}\n", (0..columns).map(at).map(mark).collect::<String>());
    }
    let between = columns.saturating_sub(left.len() + right.len());
    text + &format!("{:margin$}  {left}{:^between$}{right}\n", "", grid.x.parameter)
}

fn legend(grid: &Grid) -> String {
    let (named, others) = grid.regions.split_at(grid.regions.len().min(MARKS.len() - 1));
    let row = |region: u16, share: f64, label: String| vec![mark(region).to_string(), percent(share), label];
    let mut rows: Vec<_> = named.iter().map(|region| row(region.id, region.share, region.label.clone())).collect();
    if let Some(first) = others.first() {
        rows.push(row(first.id, others.iter().map(|region| region.share).sum(), format!("{} more", others.len())));
    }
    if grid.no_plan_share > 0.0 {
        rows.push(row(NO_REGION, grid.no_plan_share, "no plan can run".to_owned()));
    }
    table(&["", "share", "region"], rows)
}
