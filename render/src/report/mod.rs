//! A report: one page to attach to a design review.

mod advice;
mod inputs;
mod trust;

use breakeven_engine::answer::{Direction, Work};
use breakeven_engine::sweep::{Cells, Curves, Detail, Grid, Margins, SweepRequest};
use breakeven_engine::{Answer, Code, Count, Level, Plan, Problem, Question, Result};

use crate::canvas::{Canvas, DISTINCT, Stroke};
use crate::chart::Table;
use crate::figures::graph::{self, Graph, SMALLEST_SCALE};
use crate::figures::words::{self, Subject};
use crate::figures::{curves, difference, regions, surface};
use crate::request::{DiagramRequest, Picture};
use crate::{export, search};

/// Tables need this much width.
const NARROWEST: u32 = 700;
const ALTERNATIVES: usize = 3;
const LONGEST_GRAPH: usize = 60;
const EXPENSES: usize = 8;

/// What the engine says, before anything is drawn.
struct Findings {
    answer: Answer,
    /// The question's own plan, priced, or why it cannot run.
    given: Option<Result<Plan>>,
    /// By type, system and plan. A process with fewer than two parameters has none.
    grids: Vec<Grid>,
    margins: Option<Margins>,
    /// With where along their axis the best plan lies beyond the data.
    curves: Option<(Curves, Option<Cells<u16>>)>,
}

impl Findings {
    fn new(asked: &Problem, problem: &Problem, sweep: &SweepRequest, request: &DiagramRequest) -> Result<Self> {
        let given = asked.question().plan.is_some().then(|| asked.best());
        let mut findings = Self { answer: problem.answer()?, given, grids: Vec::new(), margins: None, curves: None };
        let varying = problem.process().parameters().values().filter(|parameter| parameter.min < parameter.max).count();
        let mut sweep = search::coarse(sweep);
        if varying >= 2 || sweep.y.is_some() {
            let [x, y] = problem.axes(&sweep)?;
            (sweep.x, sweep.y) = (Some(x.parameter), Some(y.parameter));
            let grids = |levels: &[Level]| problem.sweeps(&sweep, Detail::ALL, levels);
            findings.grids = match grids(&[Level::Type, Level::System, Level::Plan]) {
                // The plans can be too many to list where the systems are few.
                Err(error) if error.code == Code::TooLarge && findings.answer.level != Level::Plan => {
                    grids(&[Level::Type, Level::System])
                }
                grids => grids,
            }?;
        }
        if varying >= 1 || sweep.x.is_some() {
            let curves = problem.curves(&sweep)?;
            let beyond = search::beyond_data(problem, &curves.x)?;
            findings.curves = Some((curves, beyond));
        }
        let grid = findings.main_grid().filter(|_| request.toss_ups);
        findings.margins = grid.map(|grid| search::margins(problem, &sweep, grid)).transpose()?;
        Ok(findings)
    }

    /// The grid at the question's level.
    fn main_grid(&self) -> Option<&Grid> {
        self.grids.iter().find(|grid| grid.level == self.answer.level)
    }
}

/// Writes a report: the recommendation, the diagrams, the main plans, how good the model is, and the inputs.
/// The same input gives the same bytes.
pub fn report(asked: &Problem, sweep: &SweepRequest, request: &DiagramRequest) -> Result<Picture> {
    request.check()?;
    let width = request.width.map(|width| width.max(NARROWEST));
    let mut page = Canvas::new(&DiagramRequest { width, height: None, ..request.clone() })?;
    let mut question = Question {
        plan: None,
        alternatives: Some(Count::Number(ALTERNATIVES)),
        break_evens: Some(true),
        breakdown: Some(true),
        per_system: Some(false),
        ..asked.question().clone()
    };
    let problem = &search::reworded(asked, &mut question)?;
    let findings = Findings::new(asked, problem, sweep, request)?;

    let (canvas, named) = (&mut page, Subject::new(problem, sweep));
    let description = problem.process().file().description.as_deref();
    canvas.title_size = 26.0;
    canvas.heading(&named.title("where to run it"), description.unwrap_or_default());
    let subject = &Subject { process: "", ..named };
    advice::draw(canvas, problem, subject, &findings.answer, findings.given.as_ref());
    maps(canvas, subject, &findings, request)?;
    break_evens(canvas, problem, subject, &findings);
    plans(canvas, problem, subject, &findings.answer);
    section(canvas, "How good the model is");
    trust::draw(canvas, problem.model(), &findings.answer, findings.main_grid());
    section(canvas, "Inputs");
    let inputs = inputs::draw(canvas, asked, sweep, request)?;
    problem.cancel().check()?;
    export::finish(page, Some(&inputs))
}

fn section(canvas: &mut Canvas, title: &str) {
    canvas.top += 36.0;
    canvas.paragraph(title, canvas.font(18.0).bold(), 1);
    canvas.top += 4.0;
    let ends = [canvas.margin, canvas.width - canvas.margin].map(|x| (x, canvas.top));
    canvas.line(&ends, Stroke::new(canvas.ink.text, 1.2));
    canvas.top += 14.0;
}

fn maps(canvas: &mut Canvas, subject: &Subject, findings: &Findings, request: &DiagramRequest) -> Result<()> {
    let Some(main) = findings.main_grid() else { return Ok(()) };
    let keys = main.regions.iter().take(DISTINCT).map(|region| region.key.as_str());
    for (key, colour) in canvas.palette.by_key(keys) {
        canvas.palette.keep(key, colour);
    }
    section(canvas, "What wins where");
    for grid in &findings.grids {
        let is_main = grid.level == main.level;
        let runs = if grid.level == Level::System { request.runs.as_slice() } else { &[] };
        canvas.wanted_bottom = Some(canvas.top + canvas.room() * if is_main { 0.58 } else { 0.5 });
        regions::draw(canvas, subject, grid, findings.margins.as_ref().filter(|_| is_main), runs);
        canvas.top += 26.0;
    }
    canvas.wanted_bottom = None;
    surface::draw(canvas, subject, main, search::costs(main)?, request);
    Ok(())
}

fn break_evens(canvas: &mut Canvas, problem: &Problem, subject: &Subject, findings: &Findings) {
    let Findings { answer, curves: Some((curves, beyond)), .. } = findings else { return };
    section(canvas, "Break-evens");
    if answer.break_evens.is_empty() {
        canvas.paragraph("No one parameter changes the answer between its min and max.", canvas.font(13.0), 2);
    } else {
        let cost = format!("Its {} there", subject.cost());
        let mut table = Table::new(&["Parameter", "Now", "Break-even", "Then the best is", &cost], &[1, 4]);
        for break_even in &answer.break_evens {
            let side = if break_even.direction == Direction::Above { "above" } else { "below" };
            table.push([
                break_even.parameter.clone(),
                answer.at.get(&break_even.parameter).copied().map(words::given).unwrap_or_default(),
                format!("{side} {}", advice::ruler(problem, break_even).show(break_even.value)),
                advice::choice(problem, &break_even.plan, &answer.best),
                subject.quantity().show(break_even.plan.cost(subject.objective)),
            ]);
        }
        table.draw(canvas);
    }
    canvas.top += 26.0;
    canvas.wanted_bottom = Some(canvas.top + canvas.room() * 0.5);
    curves::draw(canvas, subject, curves, answer.level, beyond.as_ref());
}

fn plans(canvas: &mut Canvas, problem: &Problem, subject: &Subject, answer: &Answer) {
    section(canvas, "The main plans");
    let plans: Vec<&Plan> = [&answer.best].into_iter().chain(&answer.alternatives).collect();
    let colours = graph::system_colours(canvas, problem.model(), &plans);
    let fits =
        |graph: &Graph| graph.width() * SMALLEST_SCALE <= canvas.room() && answer.best.steps.len() <= LONGEST_GRAPH;
    match Graph::new(&answer.best).ok().filter(fits) {
        Some(graph) => graph::draw(canvas, subject, &graph, &colours),
        None => {
            let note = " It is too large for this page; the diagram of kind graph shows it.";
            canvas.heading(&format!("Plan {}", answer.best.id), &(graph::summary(&answer.best) + note));
        }
    }

    canvas.top += 20.0;
    canvas.heading("Where its time goes", "");
    let mut table = Table::new(&["Work", "System", "Time", "Share"], &[2, 3]);
    for expense in answer.breakdown.iter().take(EXPENSES) {
        let operator = expense.operator.as_deref().unwrap_or_default();
        let work = match expense.work {
            Work::Startup => "start-up".to_owned(),
            Work::Operator => operator.to_owned(),
            Work::Transfer => format!("fetching the output of {operator}"),
            Work::WholeRun => "the whole run".to_owned(),
        };
        table.push([work, expense.system.clone(), words::time(expense.time_ms), words::percent(expense.share)]);
    }
    if let Some(rest) = answer.breakdown.get(EXPENSES..).filter(|rest| !rest.is_empty()) {
        let (time, share) = (rest.iter().map(|rest| rest.time_ms).sum(), rest.iter().map(|rest| rest.share).sum());
        table.push([format!("{} more", rest.len()), String::new(), words::time(time), words::percent(share)]);
    }
    table.draw(canvas);

    if plans.len() > 1 {
        canvas.top += 26.0;
        canvas.heading("The next best", "With the operators in which they differ.");
        let names = ["Best", "Second", "Third", "Fourth"];
        let count = plans.len().min(names.len());
        difference::table(&names[..count], &plans[..count], &colours).draw(canvas);
    }
}
