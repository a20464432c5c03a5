//! The values under a plot, which the HTML page shows on hover.

use breakeven_engine::sweep::{Cells, Grid};
use serde_json::{Value, json};

use super::{Plot, Ruler, map};
use crate::canvas::{Canvas, Quantity, rounded};
use crate::request::Format;

/// Values are sampled, so that a page stays small at any resolution. The script interpolates between them.
const SIDE: usize = 90;

/// One value at every cell.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: &'a str,
    pub quantity: Quantity,
    pub cells: &'a Cells<f64>,
}

/// Records what hovering over the plot shows: the region of the cell, and the field's value.
pub fn record(canvas: &mut Canvas, plot: &Plot, grid: &Grid, field: Option<Field>) {
    if canvas.format != Format::Html {
        return;
    }
    let axis = |ruler: &Ruler| json!({"title": ruler.title, "from": ruler.from, "to": ruler.to, "scale": ruler.scale});
    let runs = |row: &[u16]| -> Vec<usize> {
        row.chunk_by(|one, other| one == other).flat_map(|run| [usize::from(run[0]), run.len()]).collect()
    };
    let field = field.map(|Field { name, quantity, cells }| {
        let samples = map::tabulate(SIDE, |x, y| rounded(map::between(cells, x, y), 3));
        json!({"name": name, "quantity": quantity, "rows": samples})
    });
    let labels: Vec<&str> = grid.regions.iter().map(|region| region.label.as_str()).collect();
    let rows: Value = grid.cells.rows().map(runs).collect();
    canvas.readings.push(json!({
        "area": plot.area, "x": axis(&plot.x), "y": axis(&plot.y),
        "columns": grid.cells.width, "runs": rows, "labels": labels, "field": field,
    }));
}
