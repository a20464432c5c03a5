//! Times one feature through the libraries, for `benchmarks/interfaces.py`, and prints the median in milliseconds.
//!
//! Its arguments are the feature and a grid's resolution. It reads that script's files from the current folder.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use breakeven_engine::analysis::{Workload, balance};
use breakeven_engine::sweep::{Detail, SweepRequest};
use breakeven_engine::{Model, Problem, Process, Question, document};
use breakeven_filter::Filter;
use breakeven_importers::{Rules, Source, import};
use breakeven_render::{DiagramRequest, diagram, report};
use breakeven_shed::{Capacity, Encoder, Recording, Row, Schema, Settings};
use breakeven_statistics::{Log, Mapping, Normalized, SuggestRequest, UNWATCHED, fit, normalize, suggest};
use breakeven_store::{CATALOG, Rule, Store, Write};
use breakeven_tables::Table;

/// As in the `breakeven` binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn median_ms<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut times = Vec::new();
    while times.iter().sum::<f64>() < 300.0 {
        let start = Instant::now();
        black_box(work()?);
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn text(file: &str) -> Result<String> {
    Ok(std::fs::read_to_string(file)?)
}

fn normalized(csv: &str) -> Result<Normalized> {
    let mut log = Log::new();
    log.read(csv.as_bytes(), "log.csv", &Mapping::default(), UNWATCHED)?;
    Ok(normalize(log, &Rules::default(), &[], UNWATCHED)?)
}

fn shed(csv: &str) -> Result<Vec<u8>> {
    let table = Table::from_bytes(csv.as_bytes(), "stream.csv")?;
    let mut encoder =
        Encoder::new(Schema::of(["temperature", "humidity"]), &Settings::new(Capacity::parse("10%", None)?))?;
    let mut wire = Vec::new();
    for pair in table.require("temperature")?.numbers()?.into_iter().zip(table.require("humidity")?.numbers()?) {
        encoder.push(&Row::of(&[pair.0, pair.1].map(|value| value.unwrap_or(f64::NAN))), &mut wire)?;
    }
    encoder.finish(&mut wire)?;
    Ok(wire)
}

fn catalog(feature: &str) -> Result<f64> {
    let (runtime, folder) = (tokio::runtime::Runtime::new()?, tempfile::tempdir()?);
    let url = format!("sqlite://{}/store.db", folder.path().display());
    let store = runtime.block_on(Store::open(&url, Default::default()))?;
    let mut versions = [text("catalog0.json")?, text("catalog1.json")?];
    let mut write = || {
        versions.reverse();
        Ok(runtime.block_on(store.write_one(Write::put(CATALOG, "sets", "application/json", versions[0].clone())))?)
    };
    write()?;
    if feature == "catalog write" {
        return median_ms(write);
    }
    let rule = text("rule.txt")?;
    median_ms(|| runtime.block_on(async { Ok(store.catalog().await?.search(&Rule::parse(&rule)?).await?) }))
}

fn question(feature: &str, resolution: usize) -> Result<f64> {
    let (process, model) = (Process::parse(&text("process.json")?)?, Model::parse(&text("model.json")?)?);
    let question: Question = document::parse(if feature == "forecast" { "growth: {a: 0.1}" } else { "{}" })?;
    let problem = || Problem::new(&process, &model, &question);
    let axes: SweepRequest = document::parse(&format!("{{x: a, y: b, resolution: {resolution}}}"))?;
    let draw = |request: DiagramRequest| median_ms(|| Ok(diagram(&problem()?, &axes, &request, None)?));
    match feature {
        "ask" | "forecast" => median_ms(|| Ok(problem()?.answer()?)),
        "check" => {
            let deployed = document::parse(&text("process.plan.json")?)?;
            median_ms(|| Ok(problem()?.check(&deployed, None)?))
        }
        "pareto" => median_ms(|| Ok(problem()?.pareto()?)),
        "robust" => {
            let ranges = document::parse("ranges: {a: [1e4, 1e6]}")?;
            median_ms(|| Ok(problem()?.robust(&ranges)?))
        }
        "balance" => median_ms(|| Ok(balance(&[Workload { problem: problem()?, rate: 1.0 }], &Default::default())?)),
        "suggest" => {
            let (fitted, request) =
                (Model::parse(&text("fitted.yaml")?)?, SuggestRequest { x: axes.x, y: axes.y, count: None });
            median_ms(|| Ok(suggest(&Problem::new(&process, &fitted, &question)?, &request)?))
        }
        "diagram" => draw(DiagramRequest::default()),
        "cost surface as PNG" => draw(document::parse("{kind: cost, format: png}")?),
        "report" => median_ms(|| Ok(report(&problem()?, &axes, &DiagramRequest::default())?)),
        "sweep as json" | "sweep as parquet" => median_ms(|| Ok(problem()?.sweep(&axes, Detail::ALL)?)),
        _ => Err(format!("unknown feature `{feature}`").into()),
    }
}

fn time(feature: &str, resolution: usize) -> Result<f64> {
    let on_file = |file: &str, work: &dyn Fn(&str) -> Result<()>| {
        let text = text(file)?;
        median_ms(|| work(&text))
    };
    match feature {
        "import" => on_file("plans.json", &|plans| {
            black_box(import(&[Source { name: "plans.json", bytes: plans.as_bytes() }], &Default::default())?);
            Ok(())
        }),
        "normalize" => on_file("log.csv", &|csv| normalized(csv).map(drop)),
        "fit" => on_file("log.csv", &|csv| Ok(fit(&normalized(csv)?, Default::default(), &[], UNWATCHED).map(drop)?)),
        "match" => {
            let (filter, events) = (Filter::parse(text("profiles.json")?, Default::default())?, text("events.jsonl")?);
            let mut matcher = filter.matcher();
            median_ms(|| {
                events.lines().map(|event| Ok(matcher.match_json(event)?.names().count())).sum::<Result<usize>>()
            })
        }
        "shed" => on_file("stream.csv", &|csv| shed(csv).map(drop)),
        "rebuild a shed stream" => {
            let wire = shed(&text("stream.csv")?)?;
            median_ms(|| Ok(Recording::decode(&wire, usize::MAX)?))
        }
        "catalog write" | "catalog search" => catalog(feature),
        _ => question(feature, resolution),
    }
}

fn main() -> Result<()> {
    // Without arguments, as under a plain `cargo bench`, there is nothing to time.
    if let [feature, resolution] = &Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"))[..] {
        println!("{}", time(feature, resolution.parse()?)?);
    }
    Ok(())
}
