//! Finds a command's request, process and model: in files, among the samples or on a server.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use breakeven_engine::{Model, Process, document};
use clap::ValueHint::FilePath;
use serde_json::{Value, json};

use super::files;
use super::print::Printer;
use super::request::{Request, overlay};
use crate::error::{Error, Result};
use crate::operations::catalog::bound_parameters;
use crate::operations::documents::{Loaded, Source, Stored, text_of};
use crate::operations::flat::Flat;
use crate::operations::question::{Asked, Sources, WhatIf};
use crate::operations::remote::Remote;
use crate::operations::samples;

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
    /// What may name an input file.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.model.iter().chain(&self.request)
    }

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
