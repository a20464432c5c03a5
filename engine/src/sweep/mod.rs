//! The search over a grid, and its regions.

mod axes;
mod grid;
mod leaf;
pub(crate) mod narrow;
mod paint;
mod reduce;
mod regions;
mod start;
mod surface;
mod tiles;

pub(crate) use axes::check_range;
pub use grid::{
    Axis, Cells, CostCurve, Curves, DEFAULT_RESOLUTION, Detail, Grid, MAX_RESOLUTION, Margins, NO_REGION, Region,
    SweepRequest,
};
pub use surface::MAX_SEARCHED_CELLS;
