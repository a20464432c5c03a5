//! From files of statistics to a run log and a draft process.

use breakeven_engine::{Cancel, Error};
use serde::Serialize;
use utoipa::ToSchema;

use crate::meaning::{Operator, translate};
use crate::names::{UniqueNames, operator_ids, process_name};
use crate::native::NativeRun;
use crate::notes::Notes;
use crate::{Engine, LogRow, Rules, Source, detect, draft};

/// How to import. The default suits any supported file.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The engine that wrote the files. Absent, their content decides.
    pub from: Option<Engine>,
    /// The system's name in the log. Absent, it is the engine's, or a span's service.
    pub system: Option<String>,
    /// The process's name. Absent, it is made from the plan, or from a trace's root span.
    pub name: Option<String>,
    /// The rules of the Meaning step.
    pub rules: Rules,
    /// Stops the import between two queries, events or spans.
    pub cancel: Cancel,
}

/// An engine's statistics in neutral terms.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Import {
    /// The engine that wrote them.
    pub from: Engine,
    /// How many queries or traces were read, failed ones included.
    pub runs: usize,
    /// How many of those raised an error.
    pub failed_runs: usize,
    /// What was left out or had to be assumed.
    pub notes: Vec<String>,
    /// A draft process in YAML, from the slowest run that succeeded. Absent if none did; `notes` gives any other cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    /// The run log.
    pub rows: Vec<LogRow>,
}

/// A run in neutral terms.
pub(crate) struct Run {
    pub native: NativeRun,
    pub operators: Vec<Operator>,
    pub ids: Vec<String>,
    pub process: Option<String>,
}

impl Run {
    pub fn system<'a>(&'a self, operator: &Operator, options: &'a Options, engine: Engine) -> &'a str {
        let recorded = self.native.operators[operator.main].record.as_ref().map(|record| record.system.as_str());
        options.system.as_deref().or(recorded).unwrap_or(engine.as_str())
    }

    fn failed(&self) -> bool {
        let mut spans = self.native.operators.iter().filter_map(|operator| operator.record.as_ref());
        self.native.failed_after_ms.is_some() || spans.any(|span| span.failed)
    }

    fn time_ms(&self) -> f64 {
        self.operators.iter().map(|operator| operator.time_ms).sum()
    }
}

/// Reads files of one engine's statistics. Nothing is returned unless every file could be read.
pub fn import(sources: &[Source], options: &Options) -> Result<Import, Error> {
    for (field, name) in [("system", &options.system), ("name", &options.name)] {
        if name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err(Error::invalid("the name is empty").at(field));
        }
    }
    let engine = engine_of(sources, options.from)?;
    let mut notes = Notes::default();
    let natives = engine.read(sources, options, &mut notes)?;
    if natives.is_empty() {
        return Err(Error::invalid("found no query").in_file(sources[0].name));
    }

    let (runs, mut failed_runs) = (natives.len(), 0);
    let mut rows = Vec::new();
    let mut instances = UniqueNames::default();
    let mut slowest: Option<Run> = None;
    for native in natives {
        options.cancel.check()?;
        let operators = translate(&native, &options.rules, Some(engine));
        let ids = operator_ids(&native, &operators);
        let process =
            options.name.clone().or(native.process.clone()).or_else(|| (!ids.is_empty()).then(|| process_name(&ids)));
        let run = Run { native, operators, ids, process };
        let instance = instances.take(run.native.instance.clone().unwrap_or_else(|| fingerprint(&run, engine)));
        log(&run, instance, options, engine, &mut rows, &mut notes);
        if run.failed() {
            failed_runs += 1;
        } else if slowest.as_ref().is_none_or(|slowest| run.time_ms() > slowest.time_ms()) {
            slowest = Some(run);
        }
    }
    let drafted = slowest.map(|run| draft::write(&run, options, engine));
    let process = drafted.and_then(|draft| draft.map_err(|error| notes.add(format!("no draft process: {error}"))).ok());
    Ok(Import { from: engine, runs, failed_runs, notes: notes.into_lines(), process, rows })
}

fn engine_of(sources: &[Source], stated: Option<Engine>) -> Result<Engine, Error> {
    let mut engine = stated;
    for source in sources {
        let refuse = |message: String| Err(Error::invalid(message).in_file(source.name));
        if source.bytes.trim_ascii().is_empty() {
            return refuse("the file is empty".into());
        }
        match (engine, detect(source.bytes)) {
            (Some(wanted), Some(found)) if wanted != found => {
                return refuse(format!(
                    "these statistics are from {}, not {}; import each engine's apart",
                    found.as_str(),
                    wanted.as_str()
                ));
            }
            (None, found) => engine = found,
            _ => {}
        }
    }
    let Some(first) = sources.first() else { return Err(Error::invalid("there is no file to import")) };
    first.head(1).map_err(|error| error.in_file(first.name))?;
    engine.ok_or_else(|| {
        let message = "this is none of a PostgreSQL plan in JSON, a DuckDB profile in JSON, a Spark event log and OTLP/JSON traces";
        Error::invalid(message).in_file(first.name)
    })
}

/// A plan has no id. Its timings are as good as one, and keep the logs of separate imports apart.
fn fingerprint(run: &Run, engine: Engine) -> String {
    let times = run
        .operators
        .iter()
        .map(|operator| operator.time_ms)
        .chain(run.native.startup_ms)
        .chain(run.native.failed_after_ms);
    let bytes: Vec<u8> = times.flat_map(f64::to_le_bytes).collect();
    format!("{}-{:012x}", engine.as_str(), xxhash_rust::xxh3::xxh3_64(&bytes) >> 16)
}

fn log(run: &Run, instance: String, options: &Options, engine: Engine, rows: &mut Vec<LogRow>, notes: &mut Notes) {
    let native = &run.native;
    let whole = LogRow {
        system: options.system.clone().unwrap_or(engine.as_str().into()),
        process: run.process.clone(),
        instance: Some(instance),
        host: native.host.clone(),
        ..Default::default()
    };
    let failed = || Some("failed".to_owned());
    if let Some(duration_ms) = native.failed_after_ms {
        return rows.push(LogRow { kind: "process".into(), status: failed(), duration_ms, ..whole });
    }
    rows.extend(native.startup_ms.map(|duration_ms| LogRow { kind: "startup".into(), duration_ms, ..whole.clone() }));

    // Where only the run's start is known, its operators are laid end to end, which is enough to show overlap.
    let mut clock_ms = native.start_ms;
    let mut previous_main = None;
    for (operator, id) in run.operators.iter().zip(&run.ids) {
        let main = &native.operators[operator.main];
        if main.never_ran {
            notes.add("left out: an operator that never ran");
            continue;
        }
        if !operator.known && engine != Engine::Otlp {
            notes.add(format!("no rule knows `{:.60}`; logged as an invoke of that name", main.name));
        }
        let mut row = LogRow {
            system: run.system(operator, options, engine).into(),
            operator: Some(id.clone()),
            ..whole.clone()
        };
        if let Some(record) = &main.record {
            let members = || {
                operator.merged.iter().filter_map(|&member| native.operators[member].record.as_ref()).chain([record])
            };
            row.host.clone_from(&record.host);
            row.status = failed().filter(|_| members().any(|member| member.failed));
            if previous_main.replace(operator.main) != Some(operator.main) {
                clock_ms = members().filter_map(|member| member.start_ms).reduce(f64::min);
            }
        }
        let row = operator.fill(LogRow { start_ms: clock_ms, ..row });
        clock_ms = row.end_ms;
        rows.push(row);
    }
}
