//! Draws diagrams and reports as SVG, PNG and HTML.
//!
//! [`diagram`] and [`report`] ask the engine for what they need. The figures draw that on a canvas of SVG text, and
//! the export wraps it, or turns it into pixels. Nothing reads a clock, so the same input gives the same bytes.

mod canvas;
mod chart;
mod diagram;
mod export;
mod figures;
mod report;
mod request;
mod search;

use breakeven_engine::Result;
use breakeven_engine::sweep::Grid;

pub use crate::diagram::diagram;
pub use crate::report::report;
pub use crate::request::{DiagramKind, DiagramRequest, Format, MAX_RUNS, MeasuredRun, Picture, Prediction, Theme};

/// Draws the plan diagram of a grid that was swept already. Of the request, `kind` and `toss_ups` are not used.
pub fn plan_diagram(grid: &Grid, request: &DiagramRequest) -> Result<Picture> {
    let mut canvas = canvas::Canvas::new(request)?;
    let subject = figures::words::Subject { objective: grid.objective, ..Default::default() };
    figures::regions::draw(&mut canvas, &subject, grid, None, &request.runs);
    export::finish(canvas, None)
}

/// Draws predicted against measured times. Of the request, only the format and the looks are used.
pub fn accuracy(points: &[Prediction], request: &DiagramRequest) -> Result<Picture> {
    let mut canvas = canvas::Canvas::new(request)?;
    figures::accuracy::draw(&mut canvas, points);
    export::finish(canvas, None)
}
