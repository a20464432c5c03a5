//! `breakeven check`, for one process or a folder of them.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use breakeven_engine::analysis::Verdict;
use breakeven_engine::{Cancel, Level, Process};
use serde_json::{Value, json};

use super::plans::{choice, steps, summary};
use super::print::{Printer, number, percent, section, table, time};
use super::request::{Asking, Request, overlay, share_out};
use super::{files, values};
use crate::error::{Error, REFUSED, Result};
use crate::operations::check::{Candidate, CheckRequest, RankedCheck, Ranking, rank};
use crate::operations::flat::Flat;

const PLAN_EXTENSION: &str = "plan.json";

/// Say whether a deployed plan should stay. Exits 0 keep, 1 redeploy, 2 error, 3 undecided
///
/// PROCESS may be a folder: each process NAME.yaml in it is checked against NAME.plan.json, and they are ranked by what
/// moving would save.
#[derive(clap::Args)]
pub struct Check {
    /// The deployed plan, as `ask -o` saved it; for a folder, the folder of plans [default: NAME.plan.json beside the process]
    #[arg(long, value_name = "FILE")]
    deployed: Option<PathBuf>,
    /// How much more than the best plan it may cost [default: 10%]
    #[arg(long, value_name = "SHARE", value_parser = values::number)]
    tolerated_regret: Option<f64>,
    #[command(flatten)]
    asking: Asking,
}

impl Check {
    pub fn run(self, printer: Printer) -> Result<ExitCode> {
        let fields = [self.asking.question.fields()?, json!({"tolerated_regret": self.tolerated_regret})];
        let mut body = self.asking.inputs.request(&fields)?;
        let process = self.asking.process.as_deref().map(Path::new);
        if let Some(folder) = process.filter(|path| path.is_dir()) {
            return self.run_folder(folder, &body, printer);
        }
        let has_plan = body.contains_key("deployed") || body.contains_key("plan");
        let deployed = match (&self.deployed, process) {
            (Some(path), _) => Some(files::read_plan(path)?),
            (None, Some(process)) if !has_plan => Some(deployed_plan(process, None)?),
            _ => None,
        };
        overlay(&mut body, &json!({"process": self.asking.process, "deployed": deployed}));
        let request = CheckRequest::from_value(body.into())?;
        let asked = self.asking.inputs.resolve(&request.what_if, printer)?;
        let check = request.deployment.check(&asked, &Cancel::default())?;
        printer.print(&check, || {
            let deployed = check.deployed.as_ref().map_or("cannot run".to_owned(), summary);
            let best = if check.verdict == Verdict::Keep { String::new() } else { steps(&check.best) };
            let (verdict, reason) = (word(check.verdict), &check.reason);
            format!("{verdict}: {reason}\n\nDeployed: {deployed}\nBest:     {}\n\n{best}", summary(&check.best))
        })?;
        Ok(exit_code(check.verdict))
    }

    fn run_folder(&self, folder: &Path, body: &Request, printer: Printer) -> Result<ExitCode> {
        let mut paths = Vec::new();
        find_processes(folder, &mut paths)?;
        if paths.is_empty() {
            return Err(Error::io(folder, "it holds no process file (.yaml, .yml or .json with `operators`)"));
        }
        let processes: Vec<_> = paths.iter().map(|path| files::load::<Process>(path)).collect();
        let valid: Vec<&Process> = processes.iter().flatten().map(|process| &**process).collect();
        let mut bodies = vec![body.clone(); valid.len()];
        share_out(&mut bodies, &valid)?;

        let mut candidates: Vec<Candidate> = Vec::new();
        let mut bodies = bodies.into_iter();
        for (path, process) in paths.iter().zip(processes) {
            let name = path.strip_prefix(folder).unwrap_or(path);
            let prepared = process.and_then(|_| {
                let mut body = bodies.next().unwrap_or_default();
                let plan = deployed_plan(path, self.deployed.as_ref().map(|plans| plans.join(name)))?;
                overlay(&mut body, &json!({"process": path.to_string_lossy(), "deployed": plan}));
                let CheckRequest { what_if, deployment } = CheckRequest::from_value(body.into())?;
                Ok((self.asking.inputs.resolve(&what_if, printer)?, deployment))
            });
            candidates.push((name.with_extension("").display().to_string(), prepared));
        }
        let ranking = rank(candidates, &Cancel::default())?;
        printer.print(&ranking, || describe(&ranking))?;
        if ranking.failures.is_empty() {
            return Ok(exit_code(ranking.verdict));
        }
        printer.note(&format!("error: {} of {} processes could not be checked", ranking.failures.len(), paths.len()));
        Ok(ExitCode::from(REFUSED))
    }
}

/// The plan beside the process, or beside the path `elsewhere`.
fn deployed_plan(process: &Path, elsewhere: Option<PathBuf>) -> Result<breakeven_engine::Plan> {
    let path = elsewhere.as_deref().unwrap_or(process).with_extension(PLAN_EXTENSION);
    if !path.exists() {
        return Err(Error::io(&path, "there is no deployed plan here; save one with `ask -o`, or give --deployed"));
    }
    files::read_plan(&path)
}

/// Other documents, such as models, may lie among the processes. One that cannot be parsed is kept, to be reported.
fn find_processes(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|cause| Error::io(folder, cause))?;
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        let is_process = |document: Value| document.get("operators").is_some();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            find_processes(&path, found)?;
        } else if ["yaml", "yml", "json"].contains(&files::extension(&path).as_str())
            && !path.to_string_lossy().ends_with(&format!(".{PLAN_EXTENSION}"))
            && (path.with_extension(PLAN_EXTENSION).exists() || files::parse(&path).map_or(true, is_process))
        {
            found.push(path);
        }
    }
    Ok(())
}

fn describe(ranking: &Ranking) -> String {
    let rows = ranking.checks.iter().map(|RankedCheck { process, check, .. }| {
        let deployed = check.deployed.as_ref();
        let cells = [
            Some(process.clone()),
            Some(word(check.verdict).to_lowercase()),
            check.saving_ms.map(time),
            check.saving_money.map(number),
            check.regret.map(percent),
            Some(deployed.map_or("cannot run".to_owned(), |plan| plan.systems.join(" + "))),
            Some(choice(&check.best, deployed.unwrap_or(&check.best), Level::Plan)),
        ];
        cells.map(Option::unwrap_or_default).to_vec()
    });
    let failures = ranking.failures.iter().map(|failure| vec![failure.process.clone(), failure.problem.detail.clone()]);
    table(&["process", "verdict", "time saved", "money saved", "regret", "deployed", "best"], rows)
        + &section("Not checked", &["process", "cause"], failures)
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Keep => "Keep",
        Verdict::Redeploy => "Redeploy",
        Verdict::Undecided => "Undecided",
    }
}

fn exit_code(verdict: Verdict) -> ExitCode {
    ExitCode::from(match verdict {
        Verdict::Keep => 0,
        Verdict::Redeploy => 1,
        Verdict::Undecided => 3,
    })
}
