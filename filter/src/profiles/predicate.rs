//! One test of one attribute, and its plain meaning.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::Number;

/// What an attribute is compared with. Only literals of one kind are ever ordered.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Literal<'a> {
    Number(Number),
    Text(Cow<'a, str>),
}

impl Literal<'_> {
    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    pub(crate) fn to_owned(&self) -> Literal<'static> {
        match self {
            Self::Number(number) => Literal::Number(*number),
            Self::Text(text) => Literal::Text(text.to_string().into()),
        }
    }
}

/// `=` and `!=` are `In` and `NotIn` with one literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Between,
    In,
    NotIn,
}

impl Comparison {
    /// Whether it needs the order of values, and not only their identity.
    pub(crate) fn is_ordering(self) -> bool {
        !matches!(self, Self::In | Self::NotIn)
    }

    /// The meaning of a predicate. `literals` are as in [`Predicate`].
    pub(crate) fn holds<T: Ord>(self, value: &T, literals: &[T]) -> bool {
        match self {
            Self::Less => *value < literals[0],
            Self::AtMost => *value <= literals[0],
            Self::Greater => *value > literals[0],
            Self::AtLeast => *value >= literals[0],
            Self::Between => literals[0] <= *value && *value <= literals[1],
            Self::In => literals.binary_search(value).is_ok(),
            Self::NotIn => literals.binary_search(value).is_err(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Predicate<'a> {
    pub attribute: Cow<'a, str>,
    pub comparison: Comparison,
    /// All of one kind: two for `Between`, a sorted list for `In` and `NotIn`, else one.
    /// Empty only for a test that no value of an enumeration passes.
    pub literals: SmallVec<Literal<'a>, 2>,
}

impl Predicate<'_> {
    pub(crate) fn is_numeric(&self) -> bool {
        self.literals.first().is_some_and(Literal::is_number)
    }
}
