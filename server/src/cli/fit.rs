//! `breakeven normalize` and `breakeven fit`.

use std::path::{Path, PathBuf};

use breakeven_engine::{Model, Process};
use breakeven_importers::Rules;
use breakeven_render::{DiagramRequest, MeasuredRun};
use breakeven_statistics::{
    Effect, FitReport, Log, Mapping, Normalization, Normalized, Stage, fit, model_yaml, normalize,
};
use breakeven_tables::Format;
use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::files::{self, STANDARD_STREAM};
use super::print::{Printer, number, percent, table, time};
use crate::error::{Error, Result};
use crate::operations::fit::ModelFit;

const LISTED_WEIGHTS: usize = 200;

#[derive(clap::Args)]
struct Logs {
    /// Run logs: CSV, Parquet or JSON Lines
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,
    /// A process that the logs measured. Whole-run timings need theirs
    #[arg(long = "process", value_name = "FILE")]
    processes: Vec<PathBuf>,
    /// Another name and unit for a column, such as duration_ms=Elapsed:s
    #[arg(long = "column", value_name = "OURS=THEIRS[:UNIT]")]
    columns: Vec<String>,
    /// Your own rules for what an engine's operators mean
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

/// Remove overlap from run logs, map their operators and correct their row counts
#[derive(clap::Args)]
pub struct Normalize {
    #[command(flatten)]
    logs: Logs,
    /// The corrected log, with a column normalized_ms: .csv, .parquet or .jsonl
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Fit a model to run logs
#[derive(clap::Args)]
pub struct Fit {
    #[command(flatten)]
    logs: Logs,
    /// A model with what is already known. Its entries stay where the logs have none
    #[arg(long, value_name = "FILE")]
    systems: Option<PathBuf>,
    /// The model to write: .yaml or .json
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Also draw predicted against measured times: .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

/// Drawn on standard error, and only if that is a terminal.
struct Bar(ProgressBar);

impl Bar {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:12} {wide_bar} {percent:>3}% {elapsed}");
        let bar = ProgressBar::new(1000).with_finish(ProgressFinish::AndClear);
        Self(bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
    }

    fn show(&self, stage: Stage, done: f64) -> bool {
        let (name, from, length) = match stage {
            Stage::Reading => ("reading", 0.0, 550.0),
            Stage::Normalizing => ("normalizing", 550.0, 250.0),
            Stage::Fitting => ("fitting", 800.0, 200.0),
        };
        self.0.set_message(name);
        self.0.set_position((from + length * done) as u64);
        true
    }
}

impl Logs {
    fn normalize(&self, mut log: Log, bar: &Bar) -> Result<(Normalized, Vec<Process>)> {
        let mapping = Mapping::parse(self.columns.iter().map(String::as_str))?;
        let load = |path: &PathBuf| Ok(Process::clone(&*files::load::<Process>(path)?));
        let processes = self.processes.iter().map(load).collect::<Result<Vec<_>>>()?;
        let rules = read_rules(self.rules.as_deref())?;
        for (at, path) in self.logs.iter().enumerate() {
            let progress = |stage, done| bar.show(stage, (at as f64 + done) / self.logs.len() as f64);
            log.read(&files::read(path)?, &path.display().to_string(), &mapping, &progress)?;
        }
        Ok((normalize(log, &rules, &processes, &|stage, done| bar.show(stage, done))?, processes))
    }

    /// Measurements cannot be made again from what replaces them.
    fn protect(&self, output: &Path) -> Result<()> {
        self.logs
            .iter()
            .chain(&self.processes)
            .chain(&self.rules)
            .try_for_each(|input| files::refuse_same_file(&[input, output]))
    }
}

impl Normalize {
    pub fn run(self, printer: Printer) -> Result<()> {
        let is_piped = self.output.as_deref() == Some(Path::new(STANDARD_STREAM));
        self.output.iter().try_for_each(|output| self.logs.protect(output))?;
        let format = self.output.as_deref().filter(|_| !is_piped).map_or(Ok(Format::Csv), Format::from_path)?;
        let (normalized, _) = self.logs.normalize(Log::keeping_all_columns(), &Bar::new())?;
        if let Some(path) = &self.output {
            files::write_with(path, |output| {
                normalized.write(format, output).map_err(|cause| files::write_failed(path, cause))
            })?;
        }
        let report = normalized.report();
        if is_piped {
            printer.note(steps(report).trim_end());
            return Ok(());
        }
        printer.print(report, || format!("{}\n{}", steps(report), weights(report)))
    }
}

impl Fit {
    pub fn run(self, printer: Printer) -> Result<()> {
        [&self.output].into_iter().chain(&self.plot).try_for_each(|output| self.logs.protect(output))?;
        let plot_format = self
            .plot
            .as_deref()
            .map(|path| breakeven_render::Format::from_extension(&files::extension(path)))
            .transpose()?;
        let known = self.systems.as_deref().map(files::load::<Model>).transpose()?;
        let bar = Bar::new();
        let (normalized, processes) = self.logs.normalize(Log::new(), &bar)?;
        let known = known.map(|known| known.file().clone()).unwrap_or_default();
        let fitted = fit(&normalized, known, &processes, &|stage, done| bar.show(stage, done))?;
        drop(bar);

        let text = model_text(fitted.model.file(), &self.output)?;
        files::write(&self.output, text.as_bytes())?;
        if let Some((path, format)) = self.plot.as_deref().zip(plot_format) {
            let points = fitted.report.points.iter();
            let points = points.map(|it| breakeven_render::Prediction {
                system: &it.system,
                measured_ms: it.measured_ms,
                predicted_ms: it.predicted_ms,
            });
            let picture = breakeven_render::accuracy(
                &points.collect::<Vec<_>>(),
                &DiagramRequest { format, ..Default::default() },
            )?;
            files::write(path, &picture.bytes)?;
        }
        let answer =
            ModelFit { model: self.output.display().to_string(), logs: self.logs.logs.len(), report: fitted.report };
        let summary = format!("{}\n{}", steps(&answer.report.normalization), errors(&answer.report));
        if self.output == Path::new(STANDARD_STREAM) {
            printer.note(summary.trim_end());
        }
        printer.beside(Some(&self.output)).print(&answer, || format!("{summary}Wrote {}.", answer.model))
    }
}

/// The user's rules, or else only the built-in ones.
pub(super) fn read_rules(path: Option<&Path>) -> Result<Rules> {
    let Some(path) = path else { return Ok(Rules::default()) };
    Ok(Rules::parse(&files::read_text(path)?).map_err(|error| error.in_file(path.display().to_string()))?)
}

/// A log's runs of one process, to mark in a diagram.
pub(super) fn whole_runs(path: &Path, process: &str) -> Result<Vec<MeasuredRun>> {
    let mut log = Log::new();
    log.read(&files::read(path)?, &path.display().to_string(), &Mapping::default(), breakeven_statistics::UNWATCHED)?;
    let runs = log.whole_runs(process).into_iter().filter(|run| !run.at.is_empty());
    let runs: Vec<_> = runs.map(|run| MeasuredRun { at: run.at, system: run.system, time_ms: run.time_ms }).collect();
    if runs.is_empty() {
        let cause = "it has no successful row of kind `process` with `at.NAME` values for this process";
        return Err(Error::invalid(cause).in_file(path.display().to_string()));
    }
    Ok(runs)
}

fn count(count: usize) -> String {
    number(count as f64)
}

fn steps(report: &Normalization) -> String {
    let mut text = format!("Rows: {} read, {} kept.", count(report.rows_read), count(report.rows_kept));
    if report.changes.is_empty() {
        text += " Overlap, meaning and correction changed none.\n";
    } else {
        let rows = report.changes.iter().map(|change| {
            let rows = |effect| if change.effect == effect { count(change.rows) } else { String::new() };
            let step = format!("{:?}", change.step).to_lowercase();
            vec![step, rows(Effect::Changed), rows(Effect::Dropped), change.reason.clone(), change.first.clone()]
        });
        text += &format!("\n{}", table(&["step", "changed", "dropped", "why", "first"], rows));
    }
    for slowdown in &report.slowdowns {
        let what =
            slowdown.entry.as_ref().map_or(slowdown.system.clone(), |entry| format!("{entry} on {}", slowdown.system));
        let (most, share) = (slowdown.most_instances, slowdown.max_share);
        text += &match f64::from(most) * share {
            ..=1.0 => format!("{what}: the log shows no slowdown from up to {most} instances at once.\n"),
            factor => {
                format!("{what}: {most} instances at once take {} times as long (max_share {share}).\n", number(factor))
            }
        };
    }
    text
}

fn weights(report: &Normalization) -> String {
    let rows = report.weights.iter().take(LISTED_WEIGHTS).map(|weight| {
        let names = [Some(&weight.system), weight.process.as_ref(), weight.operator.as_ref(), Some(&weight.entry)];
        let costs = [weight.abstract_cost, weight.weight].map(|value| value.map(number).unwrap_or_default());
        let times = [count(weight.runs), time(weight.logged_ms), time(weight.normalized_ms)];
        names.into_iter().map(|name| name.cloned().unwrap_or_default()).chain(times).chain(costs).collect()
    });
    let text = table(&["system", "process", "operator", "entry", "runs", "logged", "normalized", "C", "NC (ms)"], rows);
    match report.weights.len().checked_sub(LISTED_WEIGHTS) {
        Some(more @ 1..) => format!("{text}  and {} more, which --format json lists\n", count(more)),
        _ => text,
    }
}

fn errors(report: &FitReport) -> String {
    let mut systems: IndexMap<&str, Vec<_>> = IndexMap::new();
    report.entries.iter().for_each(|entry| systems.entry(&entry.system).or_default().push(entry));
    let rows = systems.into_iter().map(|(system, entries)| {
        let errors = entries.iter().filter_map(|entry| Some((entry.median_error?, &entry.entry)));
        let worst =
            errors.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(error, entry)| format!("{entry}, {}", percent(error)));
        let runs = number(entries.iter().map(|entry| entry.runs as f64).sum());
        vec![system.to_owned(), count(entries.len()), runs, worst.unwrap_or_default()]
    });
    let verdict = match report.median_error.zip(report.p90_error) {
        Some((median, p90)) => format!("median {}, and nine in ten below {}", percent(median), percent(p90)),
        None => "unknown, since that takes runs at three sizes".to_owned(),
    };
    format!("{}\nCross-validated error: {verdict}.\n", table(&["system", "entries", "runs", "least sure entry"], rows))
}

/// A model as JSON or YAML, by the file's extension.
pub fn model_text(model: &breakeven_engine::model::ModelFile, path: &Path) -> Result<String> {
    match files::extension(path).as_str() {
        "json" => Ok(serde_json::to_string_pretty(model).map_err(Error::internal)? + "\n"),
        _ => Ok(model_yaml(model)?),
    }
}
