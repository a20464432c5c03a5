//! Asks the engine for what each kind of diagram needs, and has it drawn.

use breakeven_engine::sweep::{Detail, SweepRequest};
use breakeven_engine::{Count, Error, Plan, Problem, Question, Result};

use crate::canvas::Canvas;
use crate::export;
use crate::figures::graph::{self, Graph};
use crate::figures::words::{self, Subject};
use crate::figures::{bands, compare, contours, curves, difference, pareto, regions, surface};
use crate::request::{DiagramKind, DiagramRequest, Format, Picture};
use crate::search::{along, beyond_data, coarse, costs, margins, reworded};

/// Draws one diagram. `other` is the same process and question under a second model, for kind `compare`.
pub fn diagram(
    problem: &Problem,
    sweep: &SweepRequest,
    request: &DiagramRequest,
    other: Option<&Problem>,
) -> Result<Picture> {
    let mut page = Canvas::new(request)?;
    let is_regions_only = request.kind == DiagramKind::Plan && request.format != Format::Html;
    let sweep = &if is_regions_only { sweep.clone() } else { coarse(sweep) };
    let (canvas, subject) = (&mut page, &Subject::new(problem, sweep));
    let unreduced = SweepRequest { reduce: None, ..sweep.clone() };
    let unreduced_subject = &Subject { reduce: None, ..subject.clone() };
    let regions_only = Detail { costs: false, extrapolation: true };
    match request.kind {
        DiagramKind::Plan => {
            let grid = problem.sweep(sweep, Detail { costs: request.format == Format::Html, ..regions_only })?;
            let margins = request.toss_ups.then(|| margins(problem, sweep, &grid)).transpose()?;
            regions::draw(canvas, subject, &grid, margins.as_ref(), &request.runs);
        }
        DiagramKind::Cost => {
            let grid = problem.sweep(sweep, Detail::ALL)?;
            surface::draw(canvas, subject, &grid, costs(&grid)?, request);
        }
        DiagramKind::Contours => {
            let grid = problem.sweep(sweep, Detail::ALL)?;
            contours::draw(canvas, subject, &grid, costs(&grid)?);
        }
        DiagramKind::Regret => {
            let (plan, best) = (given_or_best(problem)?, problem.without_plan().sweep(&unreduced, Detail::ALL)?);
            let kept = problem
                .with_plan(&plan)?
                .sweep(&along(&unreduced, &best), Detail { costs: true, extrapolation: false })?;
            bands::regret(canvas, unreduced_subject, &best, &plan, &bands::excess(costs(&kept)?, costs(&best)?));
        }
        DiagramKind::Margin => {
            let grid = problem.sweep(&unreduced, regions_only)?;
            bands::margin(canvas, unreduced_subject, &grid, &margins(problem, sweep, &grid)?);
        }
        DiagramKind::Cardinality => {
            // Rows do not depend on what was measured, so nothing is hatched.
            let grid = problem.sweep(&unreduced, Detail::default())?;
            let (operator, rows) = problem.cardinality(&along(&unreduced, &grid), request.operator.as_deref())?;
            bands::cardinality(canvas, unreduced_subject, &grid, &operator, &rows);
        }
        DiagramKind::Curves => {
            let curves = problem.curves(sweep)?;
            curves::draw(canvas, subject, &curves, problem.question().level, beyond_data(problem, &curves.x)?.as_ref());
        }
        DiagramKind::Graph => {
            let plan = problem.best()?;
            let colours = graph::system_colours(canvas, problem.model(), &[&plan]);
            graph::draw(canvas, subject, &Graph::new(&plan)?, &colours);
        }
        DiagramKind::Difference => {
            let sides = two_plans(problem, request, subject)?;
            let colours = graph::system_colours(canvas, problem.model(), &[&sides[0].plan, &sides[1].plan]);
            difference::draw(canvas, subject, &sides, &colours)?;
        }
        DiagramKind::Compare => two_models(canvas, subject, problem, other, sweep, request)?,
        DiagramKind::Pareto => pareto::draw(canvas, subject, &problem.pareto()?, problem.question().deadline_ms),
    }
    problem.cancel().check()?;
    export::finish(page, None)
}

/// A plan that is kept over a whole grid need not be able to run at the question's point.
fn given_or_best(problem: &Problem) -> Result<Plan> {
    problem.best().or_else(|error| problem.question().plan.clone().ok_or(error))
}

/// The two plans of a difference, both priced at the question's point if they can run there.
fn two_plans(problem: &Problem, request: &DiagramRequest, subject: &Subject) -> Result<[difference::Side; 2]> {
    let side = |name: &str, plan: Plan| difference::Side { name: name.to_owned(), plan };
    let (best, is_given) = (format!("The {}", subject.best()), problem.question().plan.is_some());
    let first = side(if is_given { "The given plan" } else { &best }, problem.best()?);
    let free = problem.without_plan();
    let second = if let Some(plan) = &request.other_plan {
        let priced = free.with_plan(plan).and_then(|other| other.best());
        side("The other plan", priced.map_err(|error| renamed(error, "plan", "other_plan"))?)
    } else if !request.other_at.is_empty() {
        let mut at = problem.at();
        at.extend(request.other_at.clone());
        let there = free.with_values(&at).map_err(|error| renamed(error, "at", "other_at"))?.best()?;
        let name = format!("{best} at {}", words::values(&request.other_at));
        match free.with_plan(&there)?.best() {
            Ok(here) => side(&name, here),
            Err(_) => side(&format!("{name}, priced there: it cannot run here"), there),
        }
    } else if is_given {
        side(&best, free.best()?)
    } else {
        let mut question =
            Question { best_only: true, alternatives: Some(Count::Number(1)), ..problem.question().clone() };
        let runner_up = reworded(problem, &mut question)?.answer()?.alternatives.into_iter().next();
        let cause = "there is no runner-up at this level; give `other_plan` or `other_at`, or use level `plan`";
        side("The runner-up", runner_up.ok_or_else(|| Error::invalid(cause).at("kind"))?)
    };
    Ok([first, second])
}

/// Points an error about one of the question's fields at the request's field that stood in for it.
fn renamed(mut error: Error, field: &str, stand_in: &str) -> Error {
    if let Some(rest) = error.place.path.as_deref().and_then(|path| path.strip_prefix(field)) {
        error.place.path = Some(format!("{stand_in}{rest}"));
    }
    error
}

fn two_models(
    canvas: &mut Canvas,
    subject: &Subject,
    problem: &Problem,
    other: Option<&Problem>,
    sweep: &SweepRequest,
    request: &DiagramRequest,
) -> Result<()> {
    let scale = &problem.question().scale;
    let mut unscaled = Question { scale: Default::default(), ..problem.question().clone() };
    let (first, second, names) = match other {
        Some(other) => (problem.clone(), other, ["the model", "the other model"].map(str::to_owned)),
        None if scale.is_empty() => {
            return Err(Error::invalid("to compare, give `other_model`, or a `scale` that changes this one").at("kind"));
        }
        None => {
            let factors: Vec<String> =
                scale.iter().map(|(key, &factor)| format!("{key} × {}", words::plain(factor))).collect();
            (reworded(problem, &mut unscaled)?, problem, ["today's costs".to_owned(), factors.join(", ")])
        }
    };
    let first = first.sweep(sweep, Detail::ALL)?;
    let second = second.sweep(&along(sweep, &first), Detail::ALL)?;
    let names = request.labels.as_ref().unwrap_or(&names);
    let side = |name, grid| costs(grid).map(|costs| compare::Side { name, grid, costs });
    compare::draw(canvas, subject, [side(&names[0], &first)?, side(&names[1], &second)?]);
    Ok(())
}
