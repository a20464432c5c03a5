//! Profiles as people write them: the document, the language of predicates, and declared types.

mod declarations;
mod document;
mod parser;
mod predicate;

pub(crate) use declarations::{Declarations, Domain};
pub(crate) use document::EachProfile;
pub use document::{Attribute, AttributeDomain, AttributeKind, Profile, ProfileSet};
pub(crate) use parser::parse;
pub(crate) use predicate::{Comparison, Literal, Predicate};

/// The attribute that holds an event's type.
pub(crate) const TYPE_ATTRIBUTE: &str = "type";
