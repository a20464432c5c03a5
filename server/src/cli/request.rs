//! Turns flags into the request that the REST API takes, and finds its process and model.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use breakeven_engine::{Model, Process, document};
use clap::ValueHint::{AnyPath, FilePath};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::files;
use super::print::Printer;
use crate::error::{Error, Result};
use crate::operations::catalog::bound_parameters;
use crate::operations::documents::{Loaded, Source, Stored, text_of};
use crate::operations::flat::Flat;
use crate::operations::question::{Asked, Sources, WhatIf};
use crate::operations::remote::Remote;
use crate::operations::samples;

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
        let mut inputs = [&self.process, &self.inputs.model, &self.inputs.request].into_iter().flatten();
        output.map_or(Ok(()), |output| inputs.try_for_each(|input| files::refuse_same_file(&[input.as_ref(), output])))
    }

    /// The request, with the command's own `fields`.
    pub fn request<T: Flat>(&self, fields: &[Value]) -> Result<T> {
        let own = [json!({"process": self.process}), self.question.fields()?];
        T::from_value(self.inputs.request(own.iter().chain(fields))?.into())
    }
}

#[derive(clap::Args)]
pub struct Inputs {
    /// A model file, or the name of a sample
    #[arg(short, long, required_unless_present = "request", value_hint = FilePath)]
    model: Option<String>,
    /// The body of the REST request, as JSON text or in a file. Flags add to it
    #[arg(long, value_name = "JSON|FILE", value_hint = FilePath)]
    request: Option<String>,
    /// Take stored names and catalog values from this server
    #[arg(long, env = "BREAKEVEN_SERVER", value_name = "URL", hide_env_values = true)]
    server: Option<String>,
    /// The server's token
    #[arg(long, env = "BREAKEVEN_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// So that many processes share one reading of their model.
    #[arg(skip)]
    models: RefCell<HashMap<String, Arc<Loaded<Model>>>>,
}

impl Inputs {
    /// `--request`, overlaid with the `fields` that are set.
    pub fn request<'a>(&self, fields: impl IntoIterator<Item = &'a Value>) -> Result<Request> {
        let mut request = match self.request.as_deref() {
            None => Request::new(),
            Some(text) if text.trim_start().starts_with('{') => {
                document::parse(text).map_err(|error| error.in_file("--request"))?
            }
            Some(path) => files::parse(Path::new(path))?,
        };
        overlay(&mut request, &json!({"model": self.model}));
        fields.into_iter().for_each(|fields| overlay(&mut request, fields));
        Ok(request)
    }

    pub fn resolve(&self, what_if: &WhatIf, printer: Printer) -> Result<Asked> {
        let WhatIf { sources, question } = match &self.server {
            Some(url) => self.resolve_on(url, what_if)?,
            None => what_if.clone(),
        };
        let process = Arc::new(load::<Process>(&sources.process)?);
        let known = sources.model.name().and_then(|name| self.models.borrow().get(name).cloned());
        let model = known.map_or_else(|| load(&sources.model).map(Arc::new), Ok)?;
        self.models.borrow_mut().extend(sources.model.name().map(|name| (name.to_owned(), model.clone())));
        for (name, _) in bound_parameters(&process, &question) {
            let repair = format!("give --server URL or --at {name}=VALUE");
            let Some(default) = process.parameters()[name].default else {
                return Err(Error::invalid(format!("`{name}` comes from a server's catalog; {repair}")));
            };
            printer.note(&format!("note: `{name}` is {default}, its default, and not the catalog's value; {repair}"));
        }
        Ok(Asked { process, model, question })
    }

    /// The process alone.
    pub fn process(&self, sources: &Sources) -> Result<Loaded<Process>> {
        match (&self.server, sources.process.name()) {
            (Some(url), Some(name)) if !is_file(name) => {
                load(&Source::Document(Remote::new(url, self.token.clone())?.get(&[Process::COLLECTION, name])?))
            }
            _ => load(&sources.process),
        }
    }

    /// Files go to the server as text, and all other names are its to look up.
    fn resolve_on(&self, url: &str, what_if: &WhatIf) -> Result<WhatIf> {
        fn send<T: Stored>(source: &Source) -> Result<Source> {
            let Some(path) = source.name().filter(|name| is_file(name)) else { return Ok(source.clone()) };
            let bytes = files::read(Path::new(path))?;
            Loaded::<T>::parse(&bytes, Some(path.to_owned()))?;
            Ok(Source::Text(text_of(&bytes)? + "\n"))
        }
        let Sources { process, model } = &what_if.sources;
        let sources = Sources { process: send::<Process>(process)?, model: send::<Model>(model)? };
        let request = json!(WhatIf { sources, question: what_if.question.clone() });
        WhatIf::from_value(Remote::new(url, self.token.clone())?.post(&["resolutions"], &request)?)
    }
}

fn is_file(name: &str) -> bool {
    name == files::STANDARD_STREAM || Path::new(name).exists() && !Path::new(name).is_dir()
}

fn load<T: Stored>(source: &Source) -> Result<Loaded<T>> {
    let Some(name) = source.name() else { return source.clone().validate().map_err(|error| error.at(T::FIELD)) };
    let sample = if is_file(name) { None } else { samples::load(name)? };
    sample.map_or_else(|| files::load(Path::new(name)), Ok)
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

pub fn as_map<S: Serializer, T: Serialize>(pairs: &[(String, T)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

/// A finite number, such as `250000`, `250_000`, `2.5e5` or `10%`.
pub fn number(text: &str) -> Result<f64, String> {
    let digits = text.trim().replace('_', "");
    let value = match digits.strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().map(|percent| percent / 100.0),
        None => digits.parse(),
    };
    let value = value.ok().filter(|value| value.is_finite());
    value.ok_or_else(|| format!("`{text}` is not a number such as 250000, 2.5e5, 0.1 or 10%"))
}

pub fn range(text: &str) -> Result<[f64; 2], String> {
    let (least, most) = text.split_once("..").or_else(|| text.split_once(':')).ok_or("write it as MIN..MAX")?;
    Ok([number(least)?, number(most)?])
}

fn named_text(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

pub fn named_number(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.rsplit_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), number(value)?))
}

pub fn named_range(text: &str) -> Result<(String, [f64; 2]), String> {
    named_text(text).and_then(|(name, value)| Ok((name, range(&value)?)))
}

/// A bare name means `true`.
fn property(text: &str) -> Result<(String, Value), String> {
    let (name, value) = named_text(text).unwrap_or_else(|_| (text.to_owned(), "true".to_owned()));
    Ok((name, serde_json::from_str(&value).unwrap_or(Value::String(value))))
}
