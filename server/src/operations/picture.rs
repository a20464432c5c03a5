//! Diagrams and reports.

use breakeven_engine::Cancel;
use breakeven_render::{DiagramKind, DiagramRequest, Picture};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::documents::{ModelSource, Source};
use super::flat::{Fields, Flat};
use super::question::{Asked, Sources, WhatIf};
use super::sweep::GridQuestion;
use crate::error::{Error, Result};

/// A question, two axes, and what to draw.
#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"process": "enrich-orders", "model": "measured", "x": "orders", "y": "recent"})))]
pub struct PictureRequest {
    #[serde(flatten)]
    pub grid: GridQuestion,
    #[serde(flatten)]
    pub drawing: DiagramRequest,
    #[serde(flatten)]
    comparison: Comparison,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct Comparison {
    /// For `compare`: the second model.
    #[schema(value_type = Option<ModelSource>)]
    other_model: Option<Source>,
}

impl Flat for PictureRequest {
    fn take(fields: &mut Fields) -> Result<Self> {
        let (grid, drawing, comparison) = (GridQuestion::take(fields), fields.take(), fields.take());
        let mut request = Self { grid: grid?, drawing: drawing?, comparison: comparison? };
        if let Some(other) = &request.comparison.other_model {
            if request.drawing.kind != DiagramKind::Compare {
                return Err(Error::invalid("only a diagram of kind `compare` takes a second model").at("other_model"));
            }
            let names = request.grid.what_if.sources.model.name().zip(other.name());
            request.drawing.labels = request.drawing.labels.or(names.map(|(own, other)| [own.into(), other.into()]));
        }
        Ok(request)
    }
}

impl PictureRequest {
    /// The same question under the second model.
    pub fn other_question(&self) -> Option<WhatIf> {
        let WhatIf { sources, question } = &self.grid.what_if;
        let sources = Sources { model: self.comparison.other_model.clone()?, process: sources.process.clone() };
        Some(WhatIf { sources, question: question.clone() })
    }

    pub fn diagram(&self, asked: &Asked, other: Option<&Asked>, cancel: &Cancel) -> Result<Picture> {
        let other = other.map(|other| other.problem(cancel)).transpose()?;
        asked
            .solve(cancel, |problem| breakeven_render::diagram(problem, &self.grid.axes, &self.drawing, other.as_ref()))
    }

    pub fn report(&self, asked: &Asked, cancel: &Cancel) -> Result<Picture> {
        asked.solve(cancel, |problem| breakeven_render::report(problem, &self.grid.axes, &self.drawing))
    }
}

/// Renames the path of an error from resolving [`PictureRequest::other_question`].
pub fn about_other_model(mut error: Error) -> Error {
    if let Some(path) = error.place.path.as_mut().filter(|path| path.starts_with("model")) {
        path.insert_str(0, "other_");
    }
    error
}
