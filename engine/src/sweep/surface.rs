//! Sweeps, and the other values that can be shown over a grid.

use rayon::prelude::*;

use super::paint::paint;
use super::regions::Regions;
use super::tiles::{Winners, cell_by_cell, tile_by_tile};
use super::{Axis, Cells, Detail, Grid, Margins, SweepRequest};
use crate::algebra::{Algebra, Cost, Quantity, Sheet};
use crate::error::{Error, Result, figure, non_negative};
use crate::optimizer::search::Search;
use crate::optimizer::space::Space;
use crate::optimizer::{LARGEST, Problem, ROUNDING, Sizer};
use crate::question::{Level, Objective};

/// The most cells of a sweep that searches each on its own.
pub const MAX_SEARCHED_CELLS: usize = 250_000;
/// The cells along each side of the map of what is extrapolated.
const EXTRAPOLATION_RESOLUTION: usize = 150;

/// The axes of a sweep, and their parameters' positions.
struct Frame {
    axes: [Axis; 2],
    free: [usize; 2],
}

/// What a [`Detail`] asks for.
#[derive(Clone, Default)]
struct Details {
    time_ms: Option<Cells<f64>>,
    money: Option<Cells<f64>>,
    extrapolated: Option<Cells<u16>>,
}

impl Frame {
    fn values(&self) -> [&[f64]; 2] {
        [&self.axes[0].values, &self.axes[1].values]
    }

    fn afford_searching_each_cell(&self, why: &str) -> Result<()> {
        if self.values().map(<[f64]>::len).iter().product::<usize>() <= MAX_SEARCHED_CELLS {
            return Ok(());
        }
        Err(Error::too_large(format!("{why} takes a search at each cell, so the limit is {MAX_SEARCHED_CELLS} cells"))
            .at("resolution"))
    }
}

impl Problem<'_> {
    fn frame(&self, request: &SweepRequest) -> Result<Frame> {
        let axes = self.axes(request)?;
        Ok(Frame {
            free: [self.process.parameter(&axes[0].parameter)?, self.process.parameter(&axes[1].parameter)?],
            axes,
        })
    }

    fn winners(&self, frame: &Frame, request: &SweepRequest) -> Result<Winners> {
        non_negative(request.reduce.unwrap_or(0.0), || "reduce".to_owned())?;
        let ([xs, ys], algebra) = (frame.values(), Algebra::around(&self.point, &frame.free));
        let mut winners = if self.has_two_costs() {
            frame.afford_searching_each_cell("the cheapest plan within a deadline")?;
            let search = Search::new(self, algebra)?;
            check_sizes(&search.space, frame)?;
            cell_by_cell(&search, xs, ys)?
        } else {
            let space = Space::new(self, algebra, self.objective)?;
            check_sizes(&space, frame)?;
            tile_by_tile(&space, &Sheet::new(&space.algebra, xs, ys))?
        };
        if winners.plans.is_empty() && self.given.is_none() {
            return Err(Problem { point: self.moved(&frame.free, &[xs[0], ys[0]]), ..self.clone() }.no_plan());
        }
        if let Some(loss) = request.reduce.filter(|&loss| loss > 0.0) {
            self.reduce(&mut winners, frame.free, frame.values(), loss)?;
        }
        Ok(winners)
    }

    /// The best choice at every cell of a grid.
    pub fn sweep(&self, request: &SweepRequest, detail: Detail) -> Result<Grid> {
        Ok(self.sweeps(request, detail, &[self.level])?.remove(0))
    }

    /// A grid for each of `levels`, from one search.
    pub fn sweeps(&self, request: &SweepRequest, detail: Detail, levels: &[Level]) -> Result<Vec<Grid>> {
        let problems = Vec::from_iter(levels.iter().map(|&level| self.with_level(level)));
        // Which plans a reduction keeps depends on the level.
        if problems.len() != 1 && (problems.is_empty() || request.reduce.is_some()) {
            return problems.iter().map(|problem| problem.sweep(request, detail)).collect();
        }
        let frame = self.frame(request)?;
        let winners = problems[0].winners(&frame, request)?;
        let regions = || -> Result<Vec<Regions>> {
            problems.iter().map(|problem| problem.regions(&winners, frame.free, frame.values())).collect()
        };
        let detail = Detail { extrapolation: detail.extrapolation && self.model.file().fit.is_some(), ..detail };
        let (regions, details) = if detail == Detail::default() {
            (regions(), Ok(Details::default()))
        } else {
            rayon::join(regions, || self.details(&frame, &winners, detail))
        };
        let (regions, count) = (regions?, winners.cells.values.len() as f64);
        let copies = std::iter::repeat_n((frame.axes, winners.cells, details?), levels.len());
        let grids = copies.zip(regions).zip(levels).map(|((([x, y], mut cells, details), regions), &level)| {
            let (regions, Details { time_ms, money, extrapolated }) = (regions.number(&mut cells), details);
            let no_plan_share = (count - regions.iter().map(|each| (each.share * count).round()).sum::<f64>()) / count;
            Grid { x, y, level, objective: self.objective, regions, no_plan_share, cells, time_ms, money, extrapolated }
        });
        Ok(grids.collect())
    }

    fn details(&self, frame: &Frame, winners: &Winners, detail: Detail) -> Result<Details> {
        let mut sizer = Sizer::new(self, Algebra::around(&self.point, &frame.free))?;
        let (mut times, mut prices, mut beyond) = (Vec::new(), Vec::new(), Vec::new());
        // Unlike `bills`, this holds one bill at a time: those of thousands of long plans take gigabytes.
        for plan in &winners.plans {
            self.cancel.check()?;
            let bill = sizer.bill(plan)?;
            beyond.extend(detail.extrapolation.then(|| bill.beyond(&mut sizer.algebra)));
            times.push(bill.time);
            prices.push(bill.money);
        }
        let [xs, ys] = frame.values();
        let sheet = detail.costs.then(|| Sheet::new(&sizer.algebra, xs, ys));
        let painted = |costs: &[Cost]| sheet.as_ref().map(|sheet| paint(sheet, &winners.cells, costs));
        Ok(Details {
            time_ms: painted(&times),
            money: if self.objective == Objective::Money { painted(&prices) } else { None },
            extrapolated: detail.extrapolation.then(|| coarse_flags(&sizer.algebra, frame, &winners.cells, &beyond)),
        })
    }

    /// An operator's id and its output rows under each cell's plan. Unless named, it is the last that has any.
    pub fn cardinality(&self, request: &SweepRequest, operator: Option<&str>) -> Result<(String, Cells<f64>)> {
        let named = operator.map(|id| self.process.operator(id)).transpose().map_err(|error| error.at("operator"))?;
        let frame = self.frame(request)?;
        let winners = self.winners(&frame, request)?;
        let (bills, algebra) = self.bills(&winners.plans, &frame.free)?;
        let rows = |operator: usize| {
            bills.iter().map(move |bill| bill.outputs[operator].map_or(Quantity::ZERO, |output| output.0))
        };
        let last =
            self.process.order.iter().rev().copied().find(|&operator| rows(operator).any(|rows| !rows.is_zero()));
        let (operator, [xs, ys]) = (named.or(last).unwrap_or(0), frame.values());
        let cells = paint(&Sheet::new(&algebra, xs, ys), &winners.cells, &Vec::from_iter(rows(operator).map(Cost::of)));
        Ok((self.process.id(operator).to_owned(), cells))
    }

    /// How close the runner-up is at every cell. Each takes a search of its own.
    pub fn margins(&self, request: &SweepRequest) -> Result<Margins> {
        let (problem, frame) = (self.without_plan(), self.frame(request)?);
        frame.afford_searching_each_cell("the margin")?;
        let (search, [xs, ys]) = (Search::new(&problem, Algebra::around(&self.point, &frame.free))?, frame.values());
        check_sizes(&search.space, &frame)?;
        let is_fitted = self.model.file().fit.is_some();
        let cell = |cell: usize| -> Result<(f64, f64)> {
            let at = [xs[cell % xs.len()], ys[cell / xs.len()]];
            let [(least, best), (next, runner_up)] = &search.ranked(&at, 2)?[..] else {
                return Ok((f64::NAN, f64::NAN));
            };
            let bill = |plan| problem.bill_at(plan, &self.moved(&frame.free, &at));
            let chance = if is_fitted { problem.chance(&bill(runner_up)?, &bill(best)?, 1.0) } else { None };
            Ok((crate::analysis::excess(*next, *least).unwrap_or(f64::NAN), chance.unwrap_or(f64::NAN)))
        };
        let (margin, chance) =
            (0..xs.len() * ys.len()).into_par_iter().map(cell).collect::<Result<(Vec<f64>, Vec<f64>)>>()?;
        let cells = |values: Vec<f64>| Cells { width: xs.len(), values };
        Ok(Margins { margin: cells(margin), chance: is_fitted.then(|| cells(chance)) })
    }
}

/// Refuses a grid that has a cell with a negative or infinite size.
fn check_sizes(space: &Space, frame: &Frame) -> Result<()> {
    let [xs, ys] = frame.values();
    let enclosures = space.algebra.enclose_all([[xs[0], xs[xs.len() - 1]], [ys[0], ys[ys.len() - 1]]]);
    let is_sound = |value: f64| (-ROUNDING..=LARGEST).contains(&value);
    let range = |size: Quantity| enclosures[size.function as usize].scaled(size.factor).range;
    let mut sheet = None;
    for guard in space.guards.iter().filter(|guard| !range(guard.size).into_iter().all(is_sound)) {
        space.problem.cancel.check()?;
        let sheet = sheet.get_or_insert_with(|| Sheet::new(&space.algebra, xs, ys));
        let values =
            paint(sheet, &Cells { width: xs.len(), values: vec![0; xs.len() * ys.len()] }, &[Cost::of(guard.size)])
                .values;
        if let Some(cell) = values.iter().position(|&value| !is_sound(value)) {
            let [x, y] = &frame.axes;
            let place = format!(
                " (at {} = {}, {} = {})",
                x.parameter,
                figure(xs[cell % xs.len()]),
                y.parameter,
                figure(ys[cell / xs.len()])
            );
            return guard
                .check(values[cell], space.problem.process)
                .map_err(|error| Error { message: error.message + &place, ..error });
        }
    }
    Ok(())
}

/// 1 where the cell's cost is above 0, on every few cells of the grid.
fn coarse_flags(algebra: &Algebra, frame: &Frame, numbers: &Cells<u16>, costs: &[Cost]) -> Cells<u16> {
    let [columns, rows] = frame.values().map(|values| {
        let count = values.len().min(EXTRAPOLATION_RESOLUTION);
        Vec::from_iter((0..count).map(|at| (at * (values.len() - 1) + (count - 1) / 2) / (count - 1)))
    });
    let [xs, ys] = [(0, &columns), (1, &rows)]
        .map(|(axis, picked)| Vec::from_iter(picked.iter().map(|&at| frame.values()[axis][at])));
    let values = rows.iter().flat_map(|&j| columns.iter().map(move |&i| numbers.at(i, j))).collect();
    let painted = paint(&Sheet::new(algebra, &xs, &ys), &Cells { width: xs.len(), values }, costs);
    Cells { width: xs.len(), values: painted.values.into_iter().map(|value| u16::from(value > 0.0)).collect() }
}
