//! A question together with its process and model, which every analysis starts from.

use std::sync::Arc;

use breakeven_engine::{Cancel, Model, Problem, Process, Question, Subject};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::catalog;
use super::documents::{Loaded, ModelSource, ProcessSource, Source};
use super::flat::{Fields, Flat};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::jobs::Lane;

/// Up to this many operators times systems, and this long an `any_order` chain, an answer takes milliseconds.
const SMALL_PROBLEM: usize = 400;
const SMALL_CHAIN: usize = 6;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Sources {
    #[schema(value_type = ProcessSource)]
    pub process: Source,
    #[schema(value_type = ModelSource)]
    pub model: Source,
}

/// A process, a model and what to ask about them.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(examples(json!({"process": "enrich-orders", "model": "measured", "at": {"orders": 250000}})))]
pub struct WhatIf {
    #[serde(flatten)]
    pub sources: Sources,
    #[serde(flatten)]
    pub question: Question,
}

impl Flat for WhatIf {
    fn take(fields: &mut Fields) -> Result<Self> {
        let (sources, question) = (fields.take(), fields.take());
        let request = Self { sources: sources?, question: question? };
        if request.question.max_systems == Some(0) {
            return Err(Error::invalid("a plan uses at least 1 system").at("max_systems"));
        }
        Ok(request)
    }
}

impl WhatIf {
    /// Fetches the documents, and what the question takes from the catalog.
    pub async fn resolve(self, context: &Context) -> Result<Asked> {
        let Self { sources, question } = self;
        let (process, model) = (sources.process.load(context).await?, sources.model.load(context).await?);
        Asked { process, model, question }.with_catalog(context, sources.model.name()).await
    }
}

/// A question that needs nothing more from the store.
#[derive(Clone)]
pub struct Asked {
    pub process: Arc<Loaded<Process>>,
    pub model: Arc<Loaded<Model>>,
    pub question: Question,
}

impl Asked {
    /// Fills in what the question takes from the catalog.
    pub async fn with_catalog(mut self, context: &Context, model_name: Option<&str>) -> Result<Self> {
        catalog::resolve(&context.store, &self.process, &self.model, model_name, &mut self.question).await?;
        Ok(self)
    }

    /// The process's own name, or else its file's.
    pub fn name(&self) -> String {
        let stem = self.process.origin().and_then(|file| std::path::Path::new(file).file_stem()?.to_str());
        Some(self.process.name()).filter(|name| !name.is_empty()).or(stem).unwrap_or_default().to_owned()
    }

    /// Where a search at one point should queue.
    pub fn lane<'a>(&self, context: &'a Context) -> &'a Lane {
        let process = self.process.file();
        let is_small = process.operators.len() * self.model.file().systems.len() <= SMALL_PROBLEM
            && process.any_order.iter().all(|chain| chain.len() <= SMALL_CHAIN);
        if is_small { &context.quick } else { &context.heavy }
    }

    /// The same question, checked, with its documents written out.
    pub fn standalone(self, cancel: &Cancel) -> Result<WhatIf> {
        self.problem(cancel)?;
        let written = json!({"process": self.process.file(), "model": self.model.file()});
        Ok(WhatIf { sources: serde_json::from_value(written).map_err(Error::internal)?, question: self.question })
    }

    /// Runs an analysis. A fault that it finds in the process or the model gets its file and line.
    pub fn solve<T>(
        &self,
        cancel: &Cancel,
        analysis: impl FnOnce(&Problem<'_>) -> breakeven_engine::Result<T>,
    ) -> Result<T> {
        analysis(&self.problem(cancel)?).map_err(|error| self.locate(error))
    }

    pub fn problem(&self, cancel: &Cancel) -> Result<Problem<'_>> {
        let problem = Problem::new(&self.process, &self.model, &self.question).map_err(|error| self.locate(error))?;
        Ok(problem.cancelled_by(cancel))
    }

    fn locate(&self, error: breakeven_engine::Error) -> Error {
        match error.place.subject {
            Some(Subject::Process) => self.process.locate(error.into()),
            Some(Subject::Model) => self.model.locate(error.into()),
            None => error.into(),
        }
    }
}
