//! The metadata catalog: documents are read into statements, stored as atoms and described as resources.

mod browse;
mod classes;
mod json;
mod rdf;
mod resource;
mod statement;
mod update;

pub use browse::{Catalog, Class, ResourceDetails, SearchResults};
pub(crate) use json::read_json;
pub(crate) use rdf::Format;
pub use resource::{PropertyValue, Resource, read_resources};
pub(crate) use resource::{Resources, describe};
pub use statement::local_name;
pub(crate) use statement::{ANY_CLASS, CLASS, ID, MAX_NAME_BYTES, comparable, is_blank};
pub(crate) use update::{Difference, Edit, update};

/// The collection whose documents are metadata: RDF/XML, Turtle or plain JSON.
pub const CATALOG: &str = "catalog";
