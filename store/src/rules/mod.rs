//! The rule language: text is parsed into conjunctions, and each of those is evaluated as SQL.

mod conjunction;
mod parser;
mod query;
mod scanner;

pub(crate) use conjunction::{Conjunction, Constant, Operand, Operator, Step};
pub(crate) use query::Match;

use crate::Result;
use crate::catalog::ID;
use conjunction::{Comparison, Path};

/// A rule that selects resources of the catalog.
///
/// ```
/// use breakeven_store::Rule;
///
/// assert!(Rule::parse("search Partition p register p where p.theme.themeName = 'Hotels'").is_ok());
/// let error = Rule::parse("search Partition p register q").unwrap_err();
/// assert_eq!(error.position, Some((1, 29)));
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rule {
    /// The rule selects what any of these does.
    pub(crate) conjunctions: Vec<Conjunction>,
}

impl Rule {
    /// Reads `search CLASS VARIABLE, … register VARIABLE [where CONDITION]`.
    pub fn parse(text: &str) -> Result<Self> {
        parser::parse(text).map(|conjunctions| Self { conjunctions })
    }

    /// The rule that selects the resource with this id.
    pub fn resource(id: &str) -> Self {
        let left = Path { variable: 0, steps: vec![Step::derived(ID)] };
        let comparison = Comparison { left, operator: Operator::Equal, right: Operand::Constant(Constant::id(id)) };
        Self { conjunctions: vec![Conjunction { variables: 1, comparisons: vec![comparison] }] }
    }

    /// The rule that selects what any of these does.
    pub fn any(rules: impl IntoIterator<Item = Self>) -> Self {
        Self { conjunctions: rules.into_iter().flat_map(|rule| rule.conjunctions).collect() }
    }
}
