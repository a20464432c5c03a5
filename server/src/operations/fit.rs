//! Normalizing run logs, fitting models to them, and keeping the logs behind a stored model.

use std::sync::Arc;

use breakeven_engine::model::ModelFile;
use breakeven_engine::{Cancel, Model, Process};
use breakeven_importers::Rules;
use breakeven_statistics::{
    FitReport, Fitted, Log, Mapping, Normalized, Progress, SuggestRequest, fit, model_yaml, normalize,
};
use breakeven_store::{ErrorKind, Write};
use breakeven_tables::{Format, Table};
use serde::Serialize;
use utoipa::ToSchema;
use xxhash_rust::xxh3::xxh3_64;

use super::documents::{Loaded, Stored, YAML};
use super::flat::{Fields, Flat};
use super::question::WhatIf;
use crate::context::Context;
use crate::error::{Code, Error, Result};

/// Of several uploads to one model at once, one succeeds in each round and the others fit again.
const MOST_ATTEMPTS: usize = 64;
/// All logs of a model are in memory during its fit.
const MAX_STORED_BYTES: i64 = 1 << 30;

/// A question, and the diagram that the runs are to settle.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(examples(json!({"process": "enrich-orders", "model": "measured", "count": 3})))]
pub struct SuggestQuestion {
    #[serde(flatten)]
    pub what_if: WhatIf,
    #[serde(flatten)]
    pub request: SuggestRequest,
}

impl Flat for SuggestQuestion {
    fn take(fields: &mut Fields) -> Result<Self> {
        let (what_if, request) = (WhatIf::take(fields), fields.take());
        Ok(Self { what_if: what_if?, request: request? })
    }
}

/// A model's fit to all its logs.
#[derive(Serialize, ToSchema)]
pub struct ModelFit {
    /// The model's name, or on the command line its file.
    pub model: String,
    /// How many logs it was fitted to.
    pub logs: usize,
    #[serde(flatten)]
    pub report: FitReport,
}

/// A log that a client sent.
pub struct Sent {
    pub bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    /// What errors call it.
    pub name: String,
    pub mapping: Mapping,
    /// The stored process of the rows that name none.
    pub process: Option<String>,
}

impl Sent {
    fn read_into(&self, log: &mut Log, progress: Progress<'_>) -> Result<()> {
        log.read((*self.bytes).as_ref(), &self.name, &self.mapping, progress)?;
        self.process.iter().for_each(|process| log.assume_process(process));
        Ok(())
    }

    /// The log in our own columns and units, so that it can be read again without its mapping.
    fn as_parquet(&self, cancel: &Cancel) -> Result<Vec<u8>> {
        let (mut log, mut bytes) = (Log::new(), Vec::new());
        self.read_into(&mut log, &until(cancel))?;
        if log.rows() == 0 {
            return Err(Error::invalid("the log has no rows").in_file(&self.name));
        }
        log.write(Format::Parquet, &mut bytes).map_err(Error::internal)?;
        // Millions of equal rows shrink past what the reader takes. Stored, they would fail every later fit.
        Table::in_batches(&bytes, &self.name, 1, &mut |_, _| false)?;
        Ok(bytes)
    }

    /// Gives the normalized log to `finish`, which runs as part of the same job.
    pub async fn normalize<T: Send + 'static>(
        self,
        context: &Context,
        finish: impl FnOnce(Normalized) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let read = move |cancel: &Cancel| {
            let mut log = Log::keeping_all_columns();
            self.read_into(&mut log, &until(cancel))?;
            Ok(log)
        };
        let log = context.heavy.run(read).await?;
        let processes = stored_processes(context, &log).await?;
        context.heavy.run(move |cancel| finish(normalize(log, &Rules::default(), &processes, &until(cancel))?)).await
    }
}

fn until(cancel: &Cancel) -> impl Fn(breakeven_statistics::Stage, f64) -> bool + Sync {
    |_, _| cancel.check().is_ok()
}

/// The store's collection for a model's logs.
pub fn logs_of(model: &str) -> String {
    format!("runs/{model}")
}

/// Adds a log to a model, which is created if there is none, and fits it to all its logs.
pub async fn add_runs(context: &Context, model: &str, mut sent: Sent, dry_run: bool) -> Result<ModelFit> {
    if let Some(name) = &mut sent.process {
        let process = Loaded::<Process>::stored(context, name).await.map_err(|error| error.at("process"))?;
        if !process.name().is_empty() {
            process.name().clone_into(name);
        }
    }
    let sent = Arc::new(sent);
    let converted = sent.clone();
    let parquet = context.heavy.run(move |cancel| converted.as_parquet(cancel)).await?;
    // A log's name ends in the hash of its rows, so that a request which is sent again does not count twice.
    let hash = format!("{:016x}", xxh3_64(&parquet));
    for _ in 0..MOST_ATTEMPTS {
        let stored = context.store.find(Model::COLLECTION, model).await?;
        let known = stored.as_ref().map(|stored| Loaded::<Model>::parse(&stored.body, Some(format!("models/{model}"))));
        let known = known.transpose()?.map(|known| known.file().clone()).unwrap_or_default();
        let earlier = context.store.list(&logs_of(model)).await?;
        if earlier.iter().map(|log| log.bytes).sum::<i64>() + parquet.len() as i64 > MAX_STORED_BYTES {
            return Err(Error::too_large("a model's logs may take 1 GB; delete its runs, or fit on the command line"));
        }
        let is_new = !earlier.iter().any(|log| log.name.ends_with(&hash));
        let names: Vec<String> = earlier.into_iter().map(|log| log.name).collect();
        let fitted = refit(context, model, &names, is_new.then(|| sent.clone()), known).await?;
        let answer =
            ModelFit { model: model.to_owned(), logs: names.len() + usize::from(is_new), report: fitted.report };
        if dry_run {
            return Ok(answer);
        }
        let put = Write::put(Model::COLLECTION, model, YAML, model_yaml(fitted.model.file())?);
        let mut writes = vec![match &stored {
            Some(stored) => put.if_match(Some(&stored.etag)),
            None => put.if_absent(),
        }];
        if is_new {
            let name = format!("upload-{:05}-{hash}", answer.logs);
            writes.push(Write::put(&logs_of(model), &name, Format::Parquet.media_type(), parquet.clone()));
        }
        match context.store.write(writes).await {
            Err(error) if error.kind == ErrorKind::PreconditionFailed => {}
            written => return Ok(written.map(|_| answer)?),
        }
    }
    Err(Error::new(Code::Conflict, format!("the model `{model}` kept changing during the fit; send the log again")))
}

/// How well a stored model's logs fit.
pub async fn fit_of(context: &Context, model: &str) -> Result<ModelFit> {
    let known = Loaded::<Model>::stored(context, model).await?.file().clone();
    let names: Vec<String> = context.store.list(&logs_of(model)).await?.into_iter().map(|log| log.name).collect();
    if names.is_empty() {
        return Err(Error::new(Code::NotFound, format!("no run log is stored for the model `{model}`")));
    }
    let report = refit(context, model, &names, None, known).await?.report;
    Ok(ModelFit { model: model.to_owned(), logs: names.len(), report })
}

async fn refit(
    context: &Context,
    model: &str,
    names: &[String],
    sent: Option<Arc<Sent>>,
    known: ModelFile,
) -> Result<Fitted> {
    let mut stored = Vec::new();
    for name in names {
        stored.push((name.clone(), context.store.get(&logs_of(model), name).await?.body));
    }
    let read = move |cancel: &Cancel| {
        let mut log = Log::new();
        stored
            .into_iter()
            .try_for_each(|(name, bytes)| log.read(&bytes, &name, &Mapping::default(), &until(cancel)))?;
        sent.iter().try_for_each(|sent| sent.read_into(&mut log, &until(cancel)))?;
        Ok(log)
    };
    let log = context.heavy.run(read).await?;
    let processes = stored_processes(context, &log).await?;
    let work = move |cancel: &Cancel| {
        let normalized = normalize(log, &Rules::default(), &processes, &until(cancel))?;
        Ok(fit(&normalized, known, &processes, &until(cancel))?)
    };
    context.heavy.run(work).await
}

/// The stored processes that the log names, in any letter case.
async fn stored_processes(context: &Context, log: &Log) -> Result<Vec<Process>> {
    let named: std::collections::HashSet<String> = log.processes().into_iter().map(str::to_ascii_lowercase).collect();
    let mut processes = Vec::new();
    for entry in context.store.list(Process::COLLECTION).await? {
        let process = Loaded::<Process>::stored(context, &entry.name).await?;
        let name = if process.name().is_empty() { &entry.name } else { process.name() };
        if named.contains(&name.to_ascii_lowercase()) {
            processes.push(Process::clone(&process));
        }
    }
    Ok(processes)
}
