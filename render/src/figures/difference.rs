//! What differs between plans: as two graphs, and as a table.

use breakeven_engine::answer::Step;
use breakeven_engine::{Plan, Result};
use indexmap::IndexSet;

use super::graph::{self, Graph, SMALLEST_SCALE, SystemColours};
use super::words::{self, Subject};
use crate::canvas::{Anchor, Canvas, counted};
use crate::chart::{Cell, Table};

const GAP: f64 = 32.0;

/// One of the two plans, and what to call it.
pub struct Side {
    pub name: String,
    pub plan: Plan,
}

fn step<'a>(plan: &'a Plan, operator: &str) -> Option<&'a Step> {
    plan.steps.iter().find(|step| step.operator == operator)
}

fn decisions(step: Option<&Step>) -> Option<impl PartialEq> {
    step.map(|step| (&step.system, &step.variant, &step.inputs, &step.path_order))
}

/// The operators that the plans do not all run in the same way.
fn differing<'a>(plans: &[&'a Plan]) -> IndexSet<&'a str> {
    let mut operators: IndexSet<&str> =
        plans.iter().flat_map(|plan| &plan.steps).map(|step| step.operator.as_str()).collect();
    operators.retain(|operator| {
        plans.iter().any(|plan| decisions(step(plan, operator)) != decisions(step(plans[0], operator)))
    });
    operators
}

/// A column for each plan: its costs, then each operator in which the plans differ.
pub fn table(names: &[&str], plans: &[&Plan], colours: &SystemColours) -> Table {
    let mut table = Table::new(&[&[""], names].concat(), &[]);
    let mut row = |name: &str, cell: &dyn Fn(&Plan) -> Option<Cell>, otherwise: &str| {
        let cells: Vec<Option<Cell>> = plans.iter().map(|plan| cell(plan)).collect();
        if cells.iter().any(Option::is_some) {
            let cells = cells.into_iter().map(|cell| cell.unwrap_or_else(|| otherwise.into()));
            table.rows.push([name.into()].into_iter().chain(cells).collect());
        }
    };
    let time = |time: f64| (time > 0.0).then(|| words::time(time).into());
    row("Systems", &|plan| Some(Cell { bold: true, ..words::systems(plan).into() }), "");
    row("Time", &|plan| Some(Cell { bold: true, ..words::time(plan.time_ms).into() }), "");
    row("90% of runs", &|plan| plan.interval_ms.map(|interval| words::time_range(interval).into()), "");
    row("Beyond the data", &|plan| (!plan.extrapolations.is_empty()).then(|| "yes".into()), "no");
    row("Price", &|plan| plan.money.map(|money| words::plain(money).into()), "");
    row("Above the best", &|plan| plan.margin.map(|margin| words::percent(margin).into()), "–");
    row("Chance to be better", &|plan| plan.chance.map(|chance| words::percent(chance).into()), "–");
    row("Start-up", &|plan| time(plan.startup_ms), "none");
    row("Transfers", &|plan| time(plan.transfers.iter().map(|transfer| transfer.time_ms).sum()), "none");
    for operator in differing(plans) {
        let steps = || plans.iter().filter_map(|plan| step(plan, operator));
        let is_moved = steps().any(|one| steps().any(|other| one.inputs != other.inputs));
        let cell = |step: &Step| {
            let mut text = words::placement(step);
            if is_moved {
                text += &format!(" after {}", step.inputs.join(", "));
            }
            if !step.path_order.is_empty() {
                let numbers: Vec<String> = step.path_order.iter().map(|path| (path + 1).to_string()).collect();
                text += &format!(", testing path {}", numbers.join(" then "));
            }
            text.extend(step.time_ms.map(|time| format!(", {}", words::time(time))));
            Cell { swatch: colours.get(step.system.as_str()).copied(), ..text.into() }
        };
        row(operator, &|plan| step(plan, operator).map(cell), "does not run");
    }
    table
}

pub fn draw(canvas: &mut Canvas, subject: &Subject, sides: &[Side; 2], colours: &SystemColours) -> Result<()> {
    let plans = [&sides[0].plan, &sides[1].plan];
    let (graphs, differing) = ([Graph::new(plans[0])?, Graph::new(plans[1])?], differing(&plans));
    let needed = graphs[0].width().max(graphs[1].width()) * SMALLEST_SCALE;
    canvas.widen(needed);
    let note = match differing.len() {
        0 => "They run every operator in the same way.".to_owned(),
        count => format!("They differ in {}; the others are faint.", counted(count, "operator")),
    };
    canvas.heading(&subject.title("two plans' difference"), &(subject.fixed(&[]) + &note));
    table(&[&sides[0].name, &sides[1].name], &plans, colours).draw(canvas);

    let half = (canvas.room() - GAP) / 2.0;
    let (is_stacked, first_top) = (needed > half || canvas.is_narrow(), canvas.top + 24.0);
    for (position, (side, graph)) in sides.iter().zip(&graphs).enumerate() {
        let (left, top, width) = match is_stacked {
            true => (canvas.margin, canvas.top + 24.0, canvas.room()),
            false => (canvas.margin + position as f64 * (half + GAP), first_top, half),
        };
        let font = canvas.font(13.0).bold().anchored(Anchor::Middle);
        let top = canvas.lines((left + width / 2.0, top), &[font.shorten(&side.name, width)], font) + 10.0;
        let is_faint = |step: &Step| !differing.is_empty() && !differing.contains(step.operator.as_str());
        let bottom = graph.draw(canvas, (left, top), width, colours, &is_faint);
        canvas.top = canvas.top.max(bottom);
    }
    graph::key(canvas, colours, &plans);
    Ok(())
}
