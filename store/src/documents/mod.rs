//! Named documents, filed by collection.

mod cache;
mod write;

pub use cache::Cache;
pub(crate) use cache::Lease;
pub use write::{Write, Written};

use crate::database::values;
use crate::{Error, ErrorKind, Result, Store};

/// A stored document, byte for byte as it was written.
#[derive(Debug, Clone)]
pub struct Document {
    /// The media type that it was written with.
    pub content_type: String,
    /// A hash of the content, in quotes, as the `ETag` header has it.
    pub etag: String,
    /// The content.
    pub body: Vec<u8>,
}

/// A document in a list.
#[derive(Debug, Clone, serde::Serialize, utoipa::ToSchema)]
pub struct DocumentEntry {
    /// The document's name.
    pub name: String,
    /// The media type that it was written with.
    pub content_type: String,
    /// Its `ETag`, for `If-Match`.
    pub etag: String,
    /// Its size.
    pub bytes: i64,
    /// When it last changed, in milliseconds since 1970.
    pub modified_ms: i64,
}

impl Store {
    /// The document, if there is one.
    pub async fn find(&self, collection: &str, name: &str) -> Result<Option<Document>> {
        let sql = "SELECT content_type, etag, body FROM documents WHERE collection = $1 AND name = $2";
        let row = self.connection().await?.row(sql, values![collection, name]).await?;
        Ok(row.map(|mut row| Document { content_type: row.text(), etag: row.text(), body: row.bytes() }))
    }

    /// The document, or [`ErrorKind::NotFound`].
    pub async fn get(&self, collection: &str, name: &str) -> Result<Document> {
        self.find(collection, name).await?.ok_or_else(|| Error::not_found(collection, name))
    }

    /// A collection's documents, by name.
    pub async fn list(&self, collection: &str) -> Result<Vec<DocumentEntry>> {
        let sql = "SELECT name, content_type, etag, length(body), modified_ms FROM documents
                   WHERE collection = $1 ORDER BY name";
        let rows = self.connection().await?.run(sql, values![collection]).await?;
        let entries = rows.into_iter().map(|mut row| DocumentEntry {
            name: row.text(),
            content_type: row.text(),
            etag: row.text(),
            bytes: row.integer(),
            modified_ms: row.integer(),
        });
        Ok(entries.collect())
    }
}

const ETAG: &str = "SELECT etag FROM documents WHERE collection = $1 AND name = $2";

/// Refuses a name that could not be a segment of a URL's path.
pub(crate) fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || name.len() > 200 || name.chars().any(|letter| letter.is_control() || letter == '/') {
        let message = "a name has 1 to 200 bytes, and no slash or control character";
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    Ok(())
}
