//! Spark's event logs: one run per SQL execution.

mod application;
mod events;
mod plan;
mod stage_time;

use std::io::{BufRead, Read};

use breakeven_engine::{Cancel, Error};

use self::application::Application;
use self::events::Event;
use crate::Source;
use crate::native::NativeRun;
use crate::notes::Notes;
use crate::source::unreadable;

/// The event that starts a query holds its whole plan, which can take tens of megabytes.
const MAX_LINE_BYTES: u64 = 256 << 20;

pub(super) fn read(sources: &[Source], cancel: &Cancel, notes: &mut Notes) -> Result<Vec<NativeRun>, Error> {
    let mut sources = sources.to_vec();
    sources.sort_by_key(|source| rolling_position(source.name));
    let mut application = Application::default();
    let mut runs = Vec::new();
    for source in &sources {
        read_file(*source, cancel, &mut application, &mut runs, notes).map_err(|error| error.in_file(source.name))?;
    }
    application.end(notes);
    if runs.is_empty() {
        let message =
            "the log has no finished SQL execution that ran a stage; only DataFrame and SQL queries have operators";
        return Err(Error::invalid(message).in_file(sources.first().map_or("", |source| source.name)));
    }
    Ok(runs)
}

/// The application and number of a rolling log's `events_12_app-1`, which a shell lists before `events_2_app-1`.
fn rolling_position(path: &str) -> Option<(&str, u64)> {
    let (number, application) = path.rsplit(['/', '\\']).next()?.strip_prefix("events_")?.split_once('_')?;
    Some((application.split('.').next()?, number.parse().ok()?))
}

fn read_file(
    source: Source,
    cancel: &Cancel,
    application: &mut Application,
    runs: &mut Vec<NativeRun>,
    notes: &mut Notes,
) -> Result<(), Error> {
    let mut stream = source.stream()?;
    let mut bytes = Vec::new();
    for line in 1.. {
        cancel.check()?;
        bytes.clear();
        match stream.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).map_err(unreadable)? as u64 {
            0 => break,
            MAX_LINE_BYTES => {
                return Err(Error::too_large(format!("an event may take {} MiB", MAX_LINE_BYTES >> 20)).on_line(line));
            }
            _ => {}
        }
        let text = encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0;
        if text.trim().is_empty() {
            continue;
        }
        match Event::parse(&text) {
            Ok(Event::LogStart) => std::mem::take(application).end(notes),
            Ok(event) => runs.extend(application.apply(event, notes).map_err(|error| error.on_line(line))?),
            Err(error) if error.is_eof() && line > 1 && stream.fill_buf().map_err(unreadable)?.is_empty() => {
                notes.add("a log stops in the middle of its last event");
            }
            // The parser's own message could quote the line, and some lines hold configuration and user names.
            Err(error) => {
                let fault = if error.is_data() {
                    "a field is missing or has the wrong type"
                } else {
                    "the line is not whole JSON"
                };
                return Err(
                    Error::invalid(format!("not a Spark event: {fault}, at column {}", error.column())).on_line(line)
                );
            }
        }
    }
    Ok(())
}
