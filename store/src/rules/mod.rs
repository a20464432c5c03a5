//! The rule language: text is parsed into conjunctions, and each of those is evaluated as SQL.

mod conjunction;
mod parser;
mod query;
mod scanner;

pub(crate) use conjunction::{Conjunction, Constant, Operand, Operator, Step};
pub(crate) use query::Match;

use crate::catalog::ID;
use crate::database::RULE_TIME_LIMIT;
use crate::{Error, ErrorKind, Result};
use conjunction::{Comparison, Path};

/// A short rule can multiply out to many copies of its names and constants.
const MAX_EXPANDED_BYTES: usize = 2_000_000;
const MAX_JOINED_CONJUNCTIONS: usize = 10_000;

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

    /// The rule that selects what any of these does. It stops taking them at the first that is past a limit.
    pub fn any<E: From<Error>>(
        rules: impl IntoIterator<Item = std::result::Result<Self, E>>,
    ) -> std::result::Result<Self, E> {
        let (mut conjunctions, mut bytes) = (Vec::new(), 0);
        for rule in rules {
            for conjunction in rule?.conjunctions {
                bytes += conjunction.comparisons.iter().map(Comparison::bytes).sum::<usize>();
                conjunctions.push(conjunction);
            }
            if conjunctions.len() > MAX_JOINED_CONJUNCTIONS || bytes > MAX_EXPANDED_BYTES {
                let most = format!("{MAX_JOINED_CONJUNCTIONS} alternatives and {MAX_EXPANDED_BYTES} bytes");
                let message = format!("multiplied out, the rules of one feed have at most {most}");
                return Err(Error::new(ErrorKind::Limit, message).into());
            }
        }
        Ok(Self { conjunctions })
    }
}

/// Holds all conjunctions of a rule together to the time limit that each statement has.
pub(crate) async fn in_time<T>(evaluation: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(RULE_TIME_LIMIT, evaluation).await.map_err(|_| {
        let seconds = RULE_TIME_LIMIT.as_secs();
        Error::new(ErrorKind::Limit, format!("the rule takes more than {seconds} s to evaluate; narrow it"))
    })?
}
