//! Turns flags into the request that the REST API takes.

use std::path::Path;

use breakeven_engine::Process;
use clap::ValueHint::{AnyPath, FilePath};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::files;
use super::inputs::Inputs;
use super::values::{as_map, named_number, named_text, number, property};
use crate::error::Result;
use crate::operations::flat::Flat;

pub type Request = Map<String, Value>;

/// A process, a model and a question.
#[derive(clap::Args)]
pub struct Asking {
    /// A process file, or the name of a sample
    #[arg(required_unless_present = "request", value_hint = AnyPath)]
    pub process: Option<String>,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub question: QuestionFlags,
}

impl Asking {
    /// Refuses an output that would replace the process or the model.
    pub fn protect_inputs(&self, output: Option<&Path>) -> Result<()> {
        let mut inputs = self.process.iter().chain(self.inputs.paths());
        output.map_or(Ok(()), |output| inputs.try_for_each(|input| files::refuse_same_file(&[input.as_ref(), output])))
    }

    /// The request, with the command's own `fields`.
    pub fn request<T: Flat>(&self, fields: &[Value]) -> Result<T> {
        let own = [json!({"process": self.process}), self.question.fields()?];
        T::from_value(self.inputs.request(own.iter().chain(fields))?.into())
    }
}

/// Sets the fields that a flag has given. Maps such as `at` are merged.
pub fn overlay(request: &mut Request, fields: &Value) {
    for (name, value) in fields.as_object().into_iter().flatten() {
        match (request.get_mut(name), value) {
            (_, Value::Null | Value::Bool(false)) => {}
            (_, Value::Array(items)) if items.is_empty() => {}
            (_, Value::Object(entries)) if entries.is_empty() => {}
            (Some(Value::Object(earlier)), Value::Object(entries)) if !entries.contains_key("steps") => {
                earlier.extend(entries.clone());
            }
            _ => drop(request.insert(name.clone(), value.clone())),
        }
    }
}

/// The fields of a question.
#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Question")]
pub struct QuestionFlags {
    /// A parameter's value
    #[arg(long, value_name = "NAME=VALUE", value_parser = named_number)]
    #[serde(serialize_with = "as_map")]
    at: Vec<(String, f64)>,
    /// The system that must run an operator
    #[arg(long, value_name = "OPERATOR=SYSTEM", value_parser = named_text)]
    #[serde(serialize_with = "as_map")]
    pin: Vec<(String, String)>,
    /// Leave a system out
    #[arg(long, value_name = "SYSTEM", value_delimiter = ',')]
    without: Vec<String>,
    /// Consider only these systems
    #[arg(long, value_name = "SYSTEM", value_delimiter = ',')]
    only: Vec<String>,
    /// Consider only the systems that a catalog rule selects; needs --server
    #[arg(long, value_name = "RULE")]
    candidates: Option<String>,
    /// Consider only systems with this property
    #[arg(long, value_name = "PROPERTY=VALUE", value_parser = property)]
    #[serde(serialize_with = "as_map")]
    require: Vec<(String, Value)>,
    /// The most systems that a plan may use
    #[arg(long, value_name = "N")]
    max_systems: Option<usize>,
    /// What counts as a different answer [default: system]
    #[arg(long, value_parser = ["plan", "system", "type"])]
    level: Option<String>,
    /// Let a transfer go through a third system
    #[arg(long)]
    relay: bool,
    /// Multiply the cost of a system, an operator, SYSTEM/OPERATOR, SYSTEM/KIND, SYSTEM/transfer or SYSTEM/startup
    #[arg(long, value_name = "WHAT=FACTOR", value_parser = named_number)]
    #[serde(serialize_with = "as_map")]
    scale: Vec<(String, f64)>,
    /// What the best plan has least of [default: time]
    #[arg(long, value_parser = ["time", "money"])]
    objective: Option<String>,
    /// Consider only plans that take at most this long
    #[arg(long, value_name = "MS", value_parser = number)]
    deadline_ms: Option<f64>,
    /// Price the plan in this file, which may be a whole answer, in place of the best one
    #[arg(long, value_name = "FILE", value_hint = FilePath)]
    #[serde(skip)]
    plan: Option<std::path::PathBuf>,
}

impl QuestionFlags {
    pub fn fields(&self) -> Result<Value> {
        let mut fields = json!(self);
        fields["plan"] = json!(self.plan.as_deref().map(files::read_plan).transpose()?);
        Ok(fields)
    }
}

/// Gives each of several requests only those values of `at` and `pin` that its process has.
pub fn share_out(requests: &mut [Request], processes: &[&Process]) -> Result<()> {
    type Names = fn(&Process) -> Vec<&str>;
    let fields: [(&str, &str, Names); 2] = [
        ("at", "parameter", |process| process.parameters().keys().map(String::as_str).collect()),
        ("pin", "operator", |process| process.file().operators.iter().map(|operator| operator.id.as_str()).collect()),
    ];
    for (field, what, names) in fields {
        let all: indexmap::IndexSet<&str> = processes.iter().flat_map(|process| names(process)).collect();
        for (request, process) in requests.iter_mut().zip(processes) {
            let Some(Value::Object(given)) = request.get_mut(field) else { continue };
            if let Some(name) = given.keys().find(|name| !all.contains(name.as_str())) {
                return Err(breakeven_engine::Error::unknown(what, name, all).at(field).into());
            }
            let own = names(process);
            given.retain(|name, _| own.contains(&name.as_str()));
        }
    }
    Ok(())
}
