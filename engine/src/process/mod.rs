//! Processes: what is to be run.

mod expression;
mod file;
mod kind;
mod scope;
mod validate;

use indexmap::IndexMap;

pub use expression::Expression;
pub(crate) use expression::Syntax;
pub use file::{Base, CatalogValue, Formula, OperatorFile, Parameter, ProcessFile, Scale, SwitchPath};
pub use kind::Kind;
pub(crate) use scope::{Scope, ScopeKind};
pub use validate::{MAX_CHAIN, MAX_OPERATORS, MAX_PARAMETERS};

use crate::document;
use crate::error::{Error, Result, Subject};

/// A validated process.
#[derive(Clone, Debug)]
pub struct Process {
    file: ProcessFile,
    /// In the file's order.
    pub(crate) operators: Vec<Operator>,
    /// Every operator after its inputs.
    pub(crate) order: Vec<usize>,
    pub(crate) chains: Vec<Vec<usize>>,
    pub(crate) scopes: Vec<Scope>,
}

/// An operator with its names resolved and its formulas parsed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Operator {
    pub kind: Kind,
    pub inputs: Vec<usize>,
    /// Whether any operator reads its output.
    pub is_read: bool,
    pub rows: Option<Expression>,
    pub selectivity: Option<Expression>,
    pub width: Option<Expression>,
    pub adds_width: Option<Expression>,
    pub count: Option<Expression>,
    pub profiles: Option<Expression>,
    pub attributes: Option<Expression>,
    pub max_memory: Option<Expression>,
    pub capacity: Option<Expression>,
    pub max_error: Option<Expression>,
    /// One for each path of a switch; `None` takes the rest.
    pub probabilities: Vec<Option<Expression>>,
    pub feedback: Option<usize>,
    /// The `any_order` chain that it belongs to.
    pub chain: Option<usize>,
    /// The lanes, paths and bodies around it, outermost first.
    pub scopes: Vec<usize>,
}

impl Process {
    /// Reads and validates a YAML or JSON process.
    pub fn parse(text: &str) -> Result<Self> {
        Self::new(document::parse(text)?).map_err(|error| document::locate(error, text))
    }

    /// Validates a process.
    pub fn new(file: ProcessFile) -> Result<Self> {
        validate::process(file)
    }

    /// The process as it was written.
    pub fn file(&self) -> &ProcessFile {
        &self.file
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.file.name
    }

    /// Its parameters. A point is a value for each, in this order.
    pub fn parameters(&self) -> &IndexMap<String, Parameter> {
        &self.file.parameters
    }

    /// The position of a parameter.
    pub fn parameter(&self, name: &str) -> Result<usize> {
        let known = self.parameters();
        known.get_index_of(name).ok_or_else(|| Error::unknown("parameter", name, known.keys().map(String::as_str)))
    }

    /// The position of an operator in the file.
    pub fn operator(&self, id: &str) -> Result<usize> {
        let ids = || self.file.operators.iter().map(|operator| operator.id.as_str());
        ids().position(|known| known == id).ok_or_else(|| Error::unknown("operator", id, ids()))
    }

    /// The point with the given values, and the defaults for the rest.
    pub fn point(&self, at: &IndexMap<String, f64>) -> Result<Vec<f64>> {
        let mut point: Vec<f64> = self.parameters().values().map(Parameter::usual).collect();
        for (name, &value) in at {
            let place = |error: Error| error.at(format!("at.{name}"));
            if !value.is_finite() {
                return Err(place(Error::invalid(format!("{value} is not a finite number"))));
            }
            point[self.parameter(name).map_err(place)?] = value;
        }
        Ok(point)
    }

    pub(crate) fn id(&self, operator: usize) -> &str {
        &self.file.operators[operator].id
    }

    /// Places an error that was found while answering at a field of an operator.
    pub(crate) fn blame(&self, error: Error, operator: usize, field: &str) -> Error {
        error.at(format!("operators[{operator}].{field}")).about(Subject::Process)
    }
}
