//! What diagrams and reports both ask of the engine.

use breakeven_engine::sweep::{Axis, Cells, Grid, MAX_RESOLUTION, Margins, SweepRequest};
use breakeven_engine::{Error, Problem, Question, Result};

/// A margin takes a search of its own at each cell, so its grid has this many cells a side at most.
const MARGIN_RESOLUTION: usize = 80;
/// A cost takes eight bytes a cell, and no picture shows more of them than this along a side.
const COST_RESOLUTION: usize = 1200;
/// The points along a curve at which to ask whether it is beyond the data.
const PROBES: usize = 120;

pub fn costs(grid: &Grid) -> Result<&Cells<f64>> {
    grid.costs().ok_or_else(|| Error::invalid("this diagram needs a sweep with costs"))
}

/// The sweep with no more cells than are worth a cost. A resolution that is out of range is left to be refused.
pub fn coarse(sweep: &SweepRequest) -> SweepRequest {
    let capped = |cells: usize| if cells > MAX_RESOLUTION { cells } else { cells.min(COST_RESOLUTION) };
    let [resolution, x_resolution, y_resolution] =
        [sweep.resolution, sweep.x_resolution, sweep.y_resolution].map(|cells| cells.map(capped));
    SweepRequest { resolution, x_resolution, y_resolution, ..sweep.clone() }
}

/// The sweep with the axes that were chosen for the grid.
pub fn along(sweep: &SweepRequest, grid: &Grid) -> SweepRequest {
    SweepRequest { x: Some(grid.x.parameter.clone()), y: Some(grid.y.parameter.clone()), ..sweep.clone() }
}

pub fn margins(problem: &Problem, sweep: &SweepRequest, grid: &Grid) -> Result<Margins> {
    let [x_resolution, y_resolution] = [&grid.x, &grid.y].map(|axis| Some(axis.values.len().min(MARGIN_RESOLUTION)));
    problem.margins(&SweepRequest { x_resolution, y_resolution, reduce: None, ..along(sweep, grid) })
}

/// For a fitted model: a mask of two equal rows, with 1 where the best plan along the axis lies beyond the data.
pub fn beyond_data(problem: &Problem, axis: &Axis) -> Result<Option<Cells<u16>>> {
    if problem.model().file().fit.is_none() {
        return Ok(None);
    }
    let (free, mut at, mut row) = (problem.without_plan(), problem.at(), Vec::new());
    for probe in 0..PROBES {
        problem.cancel().check()?;
        let share = probe as f64 / (PROBES - 1) as f64;
        at[&axis.parameter] = axis.scale.between(axis.values[0], axis.values[axis.values.len() - 1], share);
        row.push(u16::from(free.with_values(&at)?.best().is_ok_and(|plan| !plan.extrapolations.is_empty())));
    }
    Ok(Some(Cells { width: PROBES, values: row.repeat(2) }))
}

/// The same process, model and point under another question.
pub fn reworded<'a>(problem: &Problem<'a>, question: &'a mut Question) -> Result<Problem<'a>> {
    question.at = problem.at();
    Ok(Problem::new(problem.process(), problem.model(), question)?.cancelled_by(problem.cancel()))
}
