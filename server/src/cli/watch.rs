//! `breakeven watch`.

use std::process::ExitCode;
use std::time::Duration;

use breakeven_engine::Plan;
use serde::Deserialize;
use serde_json::Value;

use super::plans::point;
use super::print::{Printer, percent, time};
use crate::error::{Code, Error, Result};
use crate::operations::remote::{LONG_POLL_SECONDS, Remote};
use crate::operations::watches::{WatchChange, WatchChangeType};

/// Follow a server's watch, and print each change of the plan that it recommends
#[derive(clap::Args)]
pub struct Watch {
    /// The watch's name, as in PUT /api/v1/watches/NAME
    name: String,
    /// The server's URL
    #[arg(
        long,
        env = "BREAKEVEN_SERVER",
        value_name = "URL",
        default_value = "http://127.0.0.1:8080",
        hide_env_values = true
    )]
    server: String,
    /// The token that the server needs
    #[arg(long, env = "BREAKEVEN_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Start after this revision; 0 prints the whole history [default: start with the latest change]
    #[arg(long, value_name = "REVISION")]
    after: Option<u64>,
    /// Exit with 1 at the next change of plan
    #[arg(long)]
    until_change: bool,
}

impl Watch {
    pub fn run(self, printer: Printer) -> Result<ExitCode> {
        let server = Remote::new(&self.server, self.token).map_err(|error| error.at("--server"))?;
        // This also tells at once of a wrong server or name, which later would be waited out.
        let latest = server.get::<Value>(&["watches", &self.name])?["revision"].as_i64().unwrap_or(0);
        let known = self.after.map_or(latest, |after| after.try_into().unwrap_or(i64::MAX));
        let (mut after, mut connected) = (if self.after.is_some() { known } else { latest - 1 }, true);
        loop {
            let page = match server.changes::<Value>("watches", &self.name, after, LONG_POLL_SECONDS) {
                Err(error) if error.code == Code::UpstreamUnavailable => {
                    if std::mem::take(&mut connected) {
                        printer.note(&format!("{error}; trying again"));
                    }
                    std::thread::sleep(Duration::from_millis(500));
                    continue;
                }
                page => page?,
            };
            (after, connected) = (page.next, true);
            for stored in page.changes {
                let (change, revision) =
                    (WatchChange::deserialize(&stored).map_err(Error::internal)?, &stored["revision"]);
                let when = stored["time"].as_str().unwrap_or_default();
                printer.print(&stored, || format!("{when}  #{revision}  {}", sentence(&change)))?;
                if self.until_change
                    && change.change_type == WatchChangeType::Changed
                    && revision.as_i64() > Some(known)
                {
                    return Ok(ExitCode::FAILURE);
                }
            }
        }
    }
}

fn sentence(change: &WatchChange) -> String {
    let same_systems =
        change.old_plan.as_ref().zip(change.new_plan.as_ref()).is_some_and(|(old, new)| old.systems == new.systems);
    let systems = |plan: &Plan| match plan.systems.join(" + ") {
        systems if same_systems => format!("plan {} on {systems}", plan.id),
        systems => systems,
    };
    let priced = |plan: &Plan| format!("{} ({})", systems(plan), time(plan.time_ms));
    let at = change.at.as_ref().filter(|at| !at.is_empty()).map(|at| format!(", at {}", point(at))).unwrap_or_default();
    match (&change.old_plan, &change.new_plan, change.saving_ms) {
        (Some(old), Some(new), Some(saving_ms)) => {
            let share = change.saving.map(|share| format!(" ({})", percent(share.abs()))).unwrap_or_default();
            let verb = if saving_ms < 0.0 { "adds" } else { "saves" };
            format!("move from {} to {}: {verb} {} a run{share}{at}", priced(old), priced(new), time(saving_ms.abs()))
        }
        (Some(old), Some(new), None) => {
            format!("move to {}: {} is not an option any more{at}", priced(new), systems(old))
        }
        (None, Some(new), _) => format!("the plan is {}{at}", priced(new)),
        _ => change
            .error
            .as_ref()
            .map_or("the question has an answer again".to_owned(), |error| format!("no answer: {error}")),
    }
}
