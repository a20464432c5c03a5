//! A rule without `or`, in a form that is the same however it was spelled. The store keeps it as JSON.

use serde::{Deserialize, Serialize};

use crate::catalog::{comparable, local_name};

/// Selects what variable 0 is bound to when all comparisons hold. Each variable's class is one of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Conjunction {
    pub variables: usize,
    pub comparisons: Vec<Comparison>,
}

/// Holds when it does for some value of each side.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Comparison {
    pub left: Path,
    pub operator: Operator,
    pub right: Operand,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Path {
    pub variable: usize,
    /// Never empty: a bare variable stands for its id.
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Step {
    pub name: String,
    /// Empty when the rule gave only the local name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub predicate: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Operand {
    Constant(Constant),
    Path(Path),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Constant {
    /// What `contains` looks for, and the key for every other operator.
    pub text: String,
    pub is_number: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Contains,
}

impl Conjunction {
    /// A variable's comparisons with constants.
    pub fn tests(&self, variable: usize) -> impl Iterator<Item = (&[Step], Operator, &Constant)> {
        self.comparisons.iter().filter_map(move |Comparison { left, operator, right }| match right {
            Operand::Constant(constant) if left.variable == variable => Some((&left.steps[..], *operator, constant)),
            _ => None,
        })
    }
}

impl Comparison {
    /// About as long as its text.
    pub fn bytes(&self) -> usize {
        let of_path = |path: &Path| path.steps.iter().map(|step| 1 + step.name.len() + step.predicate.len()).sum();
        let right: usize = match &self.right {
            Operand::Constant(constant) => constant.text.len(),
            Operand::Path(path) => of_path(path),
        };
        2 + of_path(&self.left) + right
    }
}

impl Step {
    pub fn new(name: &str) -> Self {
        let local = local_name(name);
        Self { name: local.to_owned(), predicate: if local == name { String::new() } else { name.to_owned() } }
    }

    pub fn derived(name: &str) -> Self {
        Self { name: name.to_owned(), predicate: String::new() }
    }
}

impl Constant {
    pub fn id(id: &str) -> Self {
        Self { text: id.to_owned(), is_number: false }
    }

    pub fn literal(text: &str) -> Self {
        let (text, number) = comparable(text.trim());
        Self { text, is_number: number.is_some() }
    }

    pub fn number(&self) -> Option<f64> {
        self.text.parse().ok().filter(|_| self.is_number)
    }
}

impl Operator {
    /// The operator that says the same with its sides swapped.
    pub fn mirrored(self) -> Option<Self> {
        Some(match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Contains => return None,
        })
    }
}
