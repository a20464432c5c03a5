//! The samples that are built into the binary, as `samples/index.yaml` lists them.

use std::borrow::Cow;

use breakeven_engine::{Level, Model, Process, document};
use breakeven_store::{Store, Write};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::documents::{Loaded, Stored, YAML, text_of};
use super::fit::logs_of;
use crate::error::{Error, Result};

#[derive(rust_embed::Embed)]
#[folder = "../samples"]
#[exclude = "*/recorder/*"]
#[exclude = "*.pyc"]
#[exclude = "*/.*"]
#[exclude = "*/truth.json"]
struct Files;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Index {
    processes: IndexMap<String, ProcessEntry>,
    models: IndexMap<String, ModelEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProcessEntry {
    file: String,
    model: String,
    x: Option<String>,
    y: Option<String>,
    level: Option<Level>,
    description: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ModelEntry {
    file: String,
    /// The log that it was fitted to, so that further runs add to it.
    runs: Option<String>,
}

/// A stored process and the model that goes with it.
#[derive(Serialize, ToSchema)]
pub struct Sample {
    /// The process's name.
    pub process: String,
    /// The model's name.
    pub model: String,
    /// A horizontal axis worth looking at.
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<String>,
    /// A vertical axis worth looking at.
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<String>,
    /// The level at which its regions show, where that is not `system`.
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<Level>,
    /// What it shows.
    pub description: String,
}

#[derive(Serialize, ToSchema)]
pub struct Samples {
    pub samples: Vec<Sample>,
}

fn file(path: &str) -> Result<Cow<'static, [u8]>> {
    Files::get(path).map(|file| file.data).ok_or_else(|| Error::internal(format!("the sample {path} is missing")))
}

fn index() -> Result<Index> {
    Ok(document::parse(&text_of(&file("index.yaml")?)?)?)
}

/// Every sample file, by its path.
pub fn files() -> impl Iterator<Item = (Cow<'static, str>, Cow<'static, [u8]>)> {
    Files::iter().filter(|path| path != "index.yaml").filter_map(|path| Some((path.clone(), file(&path).ok()?)))
}

pub fn built_in() -> Result<Samples> {
    let sample = |(process, ProcessEntry { model, x, y, level, description, .. })| Sample {
        process,
        model,
        x,
        y,
        level,
        description,
    };
    Ok(Samples { samples: index()?.processes.into_iter().map(sample).collect() })
}

/// The samples that the store still holds.
pub async fn stored(store: &Store) -> Result<Samples> {
    let (processes, models) = (store.list(Process::COLLECTION).await?, store.list(Model::COLLECTION).await?);
    let mut all = built_in()?;
    all.samples.retain(|sample| {
        processes.iter().any(|entry| entry.name == sample.process)
            && models.iter().any(|entry| entry.name == sample.model)
    });
    Ok(all)
}

/// The built-in process or model of that name, if there is one.
pub fn load<T: Stored>(name: &str) -> Result<Option<Loaded<T>>> {
    let index = index()?;
    let path = match T::COLLECTION == Process::COLLECTION {
        true => index.processes.get(name).map(|entry| &entry.file),
        false => index.models.get(name).map(|entry| &entry.file),
    };
    path.map(|path| Loaded::parse(&file(path)?, Some(format!("samples/{path}")))).transpose()
}

/// Puts the samples into a store that has never had them.
pub async fn seed(store: &Store) -> Result<()> {
    if store.is_seeded().await? {
        return Ok(());
    }
    let (index, mut writes) = (index()?, Vec::new());
    for (name, entry) in &index.processes {
        if store.find(Process::COLLECTION, name).await?.is_none() {
            writes.push(Write::put(Process::COLLECTION, name, YAML, file(&entry.file)?));
        }
    }
    for (name, entry) in &index.models {
        if store.find(Model::COLLECTION, name).await?.is_none() {
            writes.push(Write::put(Model::COLLECTION, name, YAML, file(&entry.file)?));
            if let Some(runs) = &entry.runs {
                writes.push(Write::put(&logs_of(name), "sample", "text/csv", file(runs)?));
            }
        }
    }
    Ok(store.seed(writes).await?)
}
