//! Processes and models, from a file, from the store or from a request.

use std::ops::Deref;
use std::sync::Arc;

use breakeven_engine::model::ModelFile;
use breakeven_engine::process::ProcessFile;
use breakeven_engine::{Model, Process, document, suggestion};
use breakeven_store::{Cache, Document};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::context::Context;
use crate::error::{Code, Error, Result};

pub const JSON: &str = "application/json";
pub const YAML: &str = "application/yaml";

/// A process or a model.
pub trait Stored: Sized + Send + Sync + 'static {
    /// The document as it is written.
    type File: Serialize + serde::de::DeserializeOwned;
    /// Its collection in the store, which is also its route.
    const COLLECTION: &str;
    /// Its field in a question.
    const FIELD: &str;

    fn validate(file: Self::File) -> breakeven_engine::Result<Self>;
    fn cache(context: &Context) -> &Cache<Loaded<Self>>;
}

impl Stored for Process {
    type File = ProcessFile;
    const COLLECTION: &str = "processes";
    const FIELD: &str = "process";

    fn validate(file: ProcessFile) -> breakeven_engine::Result<Self> {
        Self::new(file)
    }

    fn cache(context: &Context) -> &Cache<Loaded<Self>> {
        &context.processes
    }
}

impl Stored for Model {
    type File = ModelFile;
    const COLLECTION: &str = "models";
    const FIELD: &str = "model";

    fn validate(file: ModelFile) -> breakeven_engine::Result<Self> {
        Self::new(file)
    }

    fn cache(context: &Context) -> &Cache<Loaded<Self>> {
        &context.models
    }
}

/// A validated document. It keeps its text, so that a fault found later still gets its line.
pub struct Loaded<T> {
    value: T,
    /// Its file, or its route in the store.
    file: Option<String>,
    text: Option<String>,
}

impl<T: Stored> Loaded<T> {
    /// Reads YAML or JSON.
    pub fn parse(bytes: &[u8], file: Option<String>) -> Result<Self> {
        let named = |error: Error| match &file {
            Some(file) => error.in_file(file),
            None => error,
        };
        let text = text_of(bytes).map_err(named)?;
        let value = document::parse(&text).and_then(T::validate);
        let value = value.map_err(|error| named(Error::from(error).located_in(&text)))?;
        Ok(Self { value, file, text: Some(text) })
    }

    /// The stored document of that name.
    pub async fn stored(context: &Context, name: &str) -> Result<Arc<Self>> {
        let parse = |stored: Document| {
            let file = format!("{}/{name}", T::COLLECTION);
            context.quick.run(move |_| Self::parse(&stored.body, Some(file)))
        };
        match T::cache(context).get(&context.store, name, parse).await {
            Err(error) if error.code == Code::NotFound => {
                let stored = context.store.list(T::COLLECTION).await?;
                let repair = suggestion(name, stored.iter().map(|entry| entry.name.as_str()));
                Err(Error::new(Code::NotFound, format!("no {} `{name}` is stored; {repair}", T::FIELD)))
            }
            outcome => outcome,
        }
    }

    /// Its file, or its route in the store.
    pub fn origin(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Places an error whose path points into this document.
    pub fn locate(&self, error: Error) -> Error {
        let error = match &self.text {
            Some(text) => error.located_in(text),
            None => error,
        };
        match &self.file {
            Some(file) => error.in_file(file),
            None => error.at(T::FIELD),
        }
    }
}

impl<T> Deref for Loaded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// The text of a document: UTF-8, or UTF-16 with the byte-order mark that Windows tools write.
pub fn text_of(bytes: &[u8]) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let line = text.split('\n').position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0);
            let error = Error::new(Code::Syntax, "this is not UTF-8 text; save the document as UTF-8");
            Err(error.on_line(line as u64 + 1))
        }
    }
}

/// Where a request's process or model comes from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a stored name or the document itself")]
pub enum Source {
    /// A stored name or, if it has a line break, a document's text.
    Text(String),
    Document(Map<String, Value>),
}

impl Source {
    /// The stored name, if this is one.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Text(name) if !name.contains('\n') => Some(name),
            _ => None,
        }
    }

    /// Fetches or validates the document. An error's path starts with `process` or `model`.
    pub async fn load<T: Stored>(&self, context: &Context) -> Result<Arc<Loaded<T>>> {
        let loaded = match self.name() {
            Some(name) => Loaded::stored(context, name).await,
            None => {
                let source = self.clone();
                context.quick.run(move |_| source.validate().map(Arc::new)).await
            }
        };
        loaded.map_err(|error| if error.is_about_the_request() { error.at(T::FIELD) } else { error })
    }

    /// Validates a document that is not a name.
    pub fn validate<T: Stored>(self) -> Result<Loaded<T>> {
        match self {
            Self::Text(text) => Loaded::parse(text.as_bytes(), None),
            Self::Document(fields) => {
                let value = T::validate(document::from_value(Value::Object(fields))?)?;
                Ok(Loaded { value, file: None, text: None })
            }
        }
    }
}

/// A stored process's name, the process itself, or its YAML text (a string with a line break).
#[derive(Serialize, utoipa::ToSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes `Source` in the specification")]
pub enum ProcessSource {
    Name(String),
    Document(ProcessFile),
}

/// A stored model's name, the model itself, or its YAML text (a string with a line break).
#[derive(Serialize, utoipa::ToSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes `Source` in the specification")]
pub enum ModelSource {
    Name(String),
    Document(Box<ModelFile>),
}
