//! What reproduces a report: a summary on the page, and the whole request in the file.

use breakeven_engine::process::Scale;
use breakeven_engine::sweep::SweepRequest;
use breakeven_engine::{Error, Problem, Result};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::canvas::{Canvas, counted};
use crate::chart::Table;
use crate::figures::words::given;
use crate::request::DiagramRequest;

/// Fields that are too long to print, or that only say how the page looks.
const UNPRINTED: [&str; 10] = ["process", "model", "at", "plan", "runs", "kind", "format", "theme", "colours", "title"];

fn json(value: &impl Serialize) -> Result<Value> {
    serde_json::to_value(value).map_err(|error| Error::invalid(error.to_string()))
}

/// Draws the summary, and returns the body of a request for this report.
pub fn draw(canvas: &mut Canvas, problem: &Problem, sweep: &SweepRequest, request: &DiagramRequest) -> Result<String> {
    let (process, model) = (problem.process().file(), problem.model().file());
    let mut body = Map::from_iter([("process".to_owned(), json(process)?), ("model".to_owned(), json(model)?)]);
    for part in [json(problem.question())?, json(sweep)?, json(request)?] {
        if let Value::Object(fields) = part {
            body.extend(fields);
        }
    }

    if !process.parameters.is_empty() {
        let mut table = Table::new(&["Parameter", "Value", "Min", "Max", "Scale"], &[1, 2, 3]);
        for ((name, parameter), value) in process.parameters.iter().zip(problem.at().values()) {
            let scale = if parameter.scale == Scale::Log { "log" } else { "linear" };
            let [value, min, max] = [*value, parameter.min, parameter.max].map(given);
            table.push([name.clone(), value, min, max, scale.to_owned()]);
        }
        table.draw(canvas);
        canvas.top += 18.0;
    }
    let mut table = Table::new(&["Input", "Value"], &[]);
    table.push(["process".to_owned(), format!("{} ({})", process.name, counted(process.operators.len(), "operator"))]);
    table.push(["systems".to_owned(), model.systems.keys().map(String::as_str).collect::<Vec<_>>().join(", ")]);
    for (field, value) in body.iter().filter(|(field, _)| !UNPRINTED.contains(&field.as_str())) {
        table.push([field.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned)]);
    }
    table.draw(canvas);
    canvas.top += 14.0;
    let note = concat!(
        "Made by Breakeven ",
        env!("CARGO_PKG_VERSION"),
        ". This file's metadata holds the whole request as JSON, with the process and the model. ",
        "Sent to POST /api/v1/reports, it gives this file again, byte for byte."
    );
    canvas.paragraph(note, canvas.muted(12.0), 4);
    Ok(ascii(&Value::Object(body).to_string()))
}

/// JSON in printable ASCII, which survives XML and any program that rewrites the file.
fn ascii(json: &str) -> String {
    let mut out = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => out.push(char::from(byte)),
            _ => out += &format!("\\u{unit:04x}"),
        }
    }
    out
}
