//! `breakeven import`.

use std::fs;
use std::path::{Path, PathBuf};

use breakeven_importers::{self as importers, Engine, Options, Rules, Source};
use breakeven_tables::Format;
use indexmap::IndexMap;

use super::files;
use super::fit::read_rules;
use super::print::{self, Printer};
use crate::error::{Error, Result};
use crate::operations::import::table;

const LISTED_OPERATORS: usize = 25;

/// Turn an engine's statistics into a run log, and draft the process
#[derive(clap::Args)]
pub struct Import {
    /// PostgreSQL plans or logs, DuckDB profiles, Spark event logs or OTLP traces; a folder stands for its files
    #[arg(value_name = "FILE", required_unless_present = "show_rules")]
    inputs: Vec<PathBuf>,
    /// postgres, duckdb, spark or otlp [default: told from the content]
    #[arg(long, value_name = "ENGINE")]
    from: Option<Engine>,
    /// The run log to write: .csv, .parquet or .jsonl
    #[arg(short, long, value_name = "LOG")]
    output: Option<PathBuf>,
    /// Also write a draft process file
    #[arg(long, value_name = "FILE")]
    process: Option<PathBuf>,
    /// Replace the process file even if it has been edited
    #[arg(long, requires = "process")]
    force: bool,
    /// The system's name in the log [default: the engine's, or a span's service]
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    /// The process's name [default: made from the plan]
    #[arg(long)]
    name: Option<String>,
    /// Your own rules for what the engine's operators mean
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Print the rules that are built in for the engine, and stop
    #[arg(long, requires = "from", conflicts_with = "inputs")]
    show_rules: bool,
}

impl Import {
    pub fn run(self, printer: Printer) -> Result<()> {
        let standard_output = Path::new(files::STANDARD_STREAM);
        if let (true, Some(engine)) = (self.show_rules, self.from) {
            return files::write(standard_output, Rules::built_in_text(engine).as_bytes());
        }
        let format = match self.output.as_deref() {
            Some(path) if path != standard_output => Format::from_path(path)?,
            _ => Format::Csv,
        };
        let paths = self.inputs.iter().map(|input| files_in(input)).collect::<Result<Vec<_>>>()?.concat();
        self.protect(&paths)?;
        let imported = self.import(&paths)?;

        if self.process.is_some() && imported.process.is_none() {
            let cause = imported.notes.iter().find(|note| note.starts_with("no draft")).map(String::as_str);
            let cause = cause.unwrap_or("no draft process: every run failed");
            return Err(Error::invalid(format!("{cause}; leave out --process to get the log alone")));
        }
        if let Some(path) = &self.output {
            files::write_with(path, |output| {
                table(&imported.rows).write(format, output).map_err(|cause| files::write_failed(path, cause))
            })?;
        }
        if let Some((path, draft)) = self.process.as_ref().zip(imported.process.as_ref()) {
            let is_json = files::extension(path) == "json";
            let json =
                || breakeven_engine::document::parse::<serde_json::Value>(draft).map(|value| format!("{value:#}\n"));
            files::write(path, if is_json { json()? } else { draft.clone() }.as_bytes())?;
        }
        let printer = printer.beside(self.output.as_deref()).beside(self.process.as_deref());
        printer.print(&imported, || self.summary(&imported))?;
        imported.notes.iter().for_each(|note| printer.note(&format!("note: {note}")));
        Ok(())
    }

    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.output.iter().chain(&self.process)
    }

    /// Refuses to write over an input, or over a process that somebody has worked on.
    fn protect(&self, inputs: &[PathBuf]) -> Result<()> {
        for input in inputs.iter().chain(&self.rules) {
            files::refuse_same_file(&Vec::from_iter(self.outputs().chain([input]).map(PathBuf::as_path)))?;
        }
        if let Some(path) = self.process.as_ref().filter(|path| path.is_file() && !self.force) {
            let old = files::read_text(path)?;
            if !old.is_empty() && !importers::is_unedited_draft(&old) {
                let cause = "this file is not an unedited draft; choose another name, or replace it with --force";
                return Err(Error::invalid(cause).in_file(path.display().to_string()));
            }
        }
        Ok(())
    }

    fn import(&self, paths: &[PathBuf]) -> Result<importers::Import> {
        let rules = read_rules(self.rules.as_deref())?;
        let contents = paths
            .iter()
            .map(|path| Ok((path.display().to_string(), files::read(path)?)))
            .collect::<Result<Vec<_>>>()?;
        let sources: Vec<Source> = contents.iter().map(|(name, bytes)| Source { name, bytes }).collect();
        Ok(importers::import(
            &sources,
            &Options {
                from: self.from,
                system: self.system.clone(),
                name: self.name.clone(),
                rules,
                ..Options::default()
            },
        )?)
    }

    /// Where the time went, longest first.
    fn summary(&self, imported: &importers::Import) -> String {
        let mut totals: IndexMap<(&str, &str, Option<&str>), (usize, f64)> = IndexMap::new();
        for row in imported.rows.iter().filter(|row| row.status.is_none()) {
            let total = totals.entry((&row.system, &row.kind, row.variant.as_deref())).or_default();
            *total = (total.0 + 1, total.1 + row.duration_ms);
        }
        totals.sort_by(|_, a, _, b| b.1.total_cmp(&a.1));
        let lines = totals.iter().take(LISTED_OPERATORS).map(|(&(system, kind, variant), &(count, time_ms))| {
            let entry = variant.map_or(kind.into(), |variant| format!("{kind}/{variant}"));
            vec![system.into(), entry, count.to_string(), print::time(time_ms)]
        });

        let runs = if imported.runs == 1 { "run" } else { "runs" };
        let failed =
            if imported.failed_runs == 0 { String::new() } else { format!(", {} failed", imported.failed_runs) };
        let mut text = vec![format!("{} {runs} from {}{failed}", imported.runs, imported.from.as_str())];
        text.extend(
            (!totals.is_empty()).then(|| {
                print::table(&["system", "operator", "rows in the log", "total time"], lines).trim_end().into()
            }),
        );
        text.extend((totals.len() > LISTED_OPERATORS).then(|| format!("and {} more", totals.len() - LISTED_OPERATORS)));
        text.extend(self.outputs().map(|path| format!("Wrote {}", path.display())));
        text.extend(self.output.is_none().then(|| "Add -o FILE to write the log.".into()));
        text.join("\n")
    }
}

/// A file itself, or a folder's files without the hidden ones and the status mark of a rolling Spark log.
fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut paths = Vec::new();
    for entry in entries.map_err(|cause| Error::io(path, format!("cannot read it: {cause}")))? {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("eventlog_v2_") && !entry.path().is_symlink() {
            paths.extend(files_in(&entry.path())?);
        } else if entry.path().is_file() && !name.starts_with('.') && !name.starts_with("appstatus_") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    if paths.is_empty() {
        Err(Error::invalid("the folder holds no file").in_file(path.display().to_string()))
    } else {
        Ok(paths)
    }
}
