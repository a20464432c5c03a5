//! Times each picture on the two examples: `cargo bench --bench pictures [FILTER]`.

use std::time::{Duration, Instant};

use breakeven_engine::sweep::{Detail, SweepRequest};
use breakeven_engine::{Level, Model, Problem, Process, Question, Result, document};
use breakeven_render::{DiagramRequest, Picture, diagram, plan_diagram, report};

const EXAMPLES: [[&str; 4]; 2] = [
    ["measured/enrich-orders.yaml", "examples/six-engines.model.yaml", "orders", "recent"],
    ["examples/star-join.yaml", "examples/eight-systems.model.yaml", "a", "s"],
];
const KINDS: [&str; 9] =
    ["plan", "cost", "regret", "margin", "cardinality", "curves", "contours", "graph", "difference"];

/// Prints the median of the runs that fit in half a second, and of three at least.
fn time(name: &str, draw: &dyn Fn() -> Result<Picture>) -> Result<()> {
    if std::env::args().skip(1).any(|filter| !filter.starts_with('-') && !name.contains(&filter)) {
        return Ok(());
    }
    let (bytes, start, mut times) = (draw()?.bytes.len(), Instant::now(), Vec::new());
    while times.len() < 3 || start.elapsed() < Duration::from_millis(500) {
        let start = Instant::now();
        draw()?;
        times.push(start.elapsed());
    }
    times.sort_unstable();
    println!("{name:48}{:9.2} ms{:7} kB", times[times.len() / 2].as_secs_f64() * 1e3, bytes / 1000);
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sample = |path: &str| std::fs::read_to_string(format!("{}/../samples/{path}", env!("CARGO_MANIFEST_DIR")));
    for [process, model, x, y] in EXAMPLES {
        let (process, model) = (Process::parse(&sample(process)?)?, Model::parse(&sample(model)?)?);
        let (name, question) = (process.name(), Question { level: Level::Plan, ..Question::default() });
        let (problem, svg) = (Problem::new(&process, &model, &question)?, DiagramRequest::default());
        let usual = SweepRequest { x: Some(x.to_owned()), y: Some(y.to_owned()), ..SweepRequest::default() };
        for resolution in [1000, 4000] {
            let fine = SweepRequest { resolution: Some(resolution), ..usual.clone() };
            let grid = problem.sweep(&fine, Detail::default())?;
            time(&format!("{name} {resolution}², drawing alone"), &|| plan_diagram(&grid, &svg))?;
            time(&format!("{name} {resolution}², with the sweep"), &|| diagram(&problem, &fine, &svg, None))?;
        }
        for kind in KINDS {
            let request = document::parse(&format!("kind: {kind}"))?;
            time(&format!("{name} kind {kind}"), &|| diagram(&problem, &usual, &request, None))?;
        }
        for format in ["svg", "html", "png"] {
            let request = document::parse(&format!("format: {format}"))?;
            time(&format!("{name} plan diagram as {format}"), &|| diagram(&problem, &usual, &request, None))?;
            time(&format!("{name} report as {format}"), &|| report(&problem, &usual, &request))?;
        }
    }
    let (process, model) = (Process::parse(&sample(EXAMPLES[0][0])?)?, Model::parse(&sample("measured/model.yaml")?)?);
    let question = Question::default();
    let problem = Problem::new(&process, &model, &question)?;
    for format in ["svg", "html", "png"] {
        let request = document::parse(&format!("format: {format}"))?;
        time(&format!("fitted model, report as {format}"), &|| report(&problem, &SweepRequest::default(), &request))?;
    }
    Ok(())
}
