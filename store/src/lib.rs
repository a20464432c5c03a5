//! Stored documents, the metadata catalog and change feeds, on SQLite or PostgreSQL.
//!
//! The `writer` takes a write through `documents`, `catalog`, `prefilter` and `feeds`, in one transaction. This crate
//! knows nothing of processes, models or HTTP.

mod catalog;
mod condition;
mod copy;
mod database;
mod documents;
mod error;
mod feeds;
mod prefilter;
mod rules;
mod store;
mod writer;

pub use catalog::{
    CATALOG, Catalog, Class, PropertyValue, Resource, ResourceDetails, SearchResults, local_name, read_resources,
};
pub use condition::Condition;
pub use database::redact;
pub use documents::{Cache, Document, DocumentEntry, Write, Written};
pub use error::{Error, ErrorKind, Result};
pub use feeds::{Change, Feed, FeedKind, Mirrored, Page, Subscription, WatchInputs, WatchOutcome};
pub use rules::Rule;
pub use store::{Describe, Options, Store};
