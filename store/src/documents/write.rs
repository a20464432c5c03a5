//! Writes documents, several in one transaction.

use std::time::{SystemTime, UNIX_EPOCH};

use super::cache::LEASE;
use super::{Document, ETAG, check_match, check_name, etag_of, not_found};
use crate::catalog::{self, CATALOG, Edit, Format};
use crate::database::{Connection, values};
use crate::feeds::mark_readers_due;
use crate::{Describe, Error, ErrorKind, Result, Store};

/// One step of [`Store::write`].
#[derive(Debug, Clone)]
pub struct Write {
    collection: String,
    name: String,
    action: Action,
    if_match: Option<String>,
    if_absent: bool,
}

#[derive(Debug, Clone)]
enum Action {
    Put(Document),
    Delete,
    Check,
    Clear,
}

/// The outcome of one [`Write`].
#[derive(Debug, Clone, Default)]
pub struct Written {
    /// The document's `ETag` after a put; otherwise empty.
    pub etag: String,
    /// Whether a put made a new document.
    pub created: bool,
}

impl Write {
    fn new(collection: &str, name: &str, action: Action) -> Self {
        Self { collection: collection.to_owned(), name: name.to_owned(), action, if_match: None, if_absent: false }
    }

    /// Creates or replaces a document.
    pub fn put(collection: &str, name: &str, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        let body = body.into();
        let document = Document { content_type: content_type.to_owned(), etag: etag_of(content_type, &body), body };
        Self::new(collection, name, Action::Put(document))
    }

    /// Deletes a document, which must exist.
    pub fn delete(collection: &str, name: &str) -> Self {
        Self::new(collection, name, Action::Delete)
    }

    /// Writes nothing, but holds the transaction to this step's conditions.
    pub fn check(collection: &str, name: &str) -> Self {
        Self::new(collection, name, Action::Check)
    }

    /// Deletes every document of a collection that does not appear in the catalog.
    pub fn clear(collection: &str) -> Self {
        Self::new(collection, "", Action::Clear)
    }

    /// Requires the document to fit an `If-Match` header, if one is given: an `ETag`, a list of them, or `*`.
    pub fn if_match(self, header: Option<&str>) -> Self {
        Self { if_match: header.map(str::to_owned), ..self }
    }

    /// Requires that there is no such document yet, as `If-None-Match: *` does.
    pub fn if_absent(self) -> Self {
        Self { if_absent: true, ..self }
    }

    /// What this write does to the catalog. A catalog document gets the media type of its true format.
    fn edit(&mut self, describe: Describe) -> Result<Option<Edit>> {
        let statements = match &mut self.action {
            Action::Put(document) if self.collection == CATALOG => {
                let format = Format::detect(&document.content_type, &document.body);
                document.content_type = format.media_type().to_owned();
                document.etag = etag_of(&document.content_type, &document.body);
                format.read(&self.name, &document.body)?
            }
            Action::Put(document) => match describe(&self.collection, &self.name, &document.body) {
                Some(metadata) => catalog::read_json(&self.name, &metadata)?,
                None => Vec::new(),
            },
            Action::Delete => Vec::new(),
            Action::Check | Action::Clear => return Ok(None),
        };
        Ok(Some(Edit { source: format!("{}/{}", self.collection, self.name), subjects: None, statements }))
    }

    pub(crate) async fn apply(self, database: &mut Connection) -> Result<Written> {
        let Self { collection, name, action, if_match, if_absent } = self;
        let current = database.texts(ETAG, values![&collection, &name]).await?.pop();
        if current.is_none() && matches!(action, Action::Delete) {
            return Err(not_found(&collection, &name));
        }
        check_match(&name, if_match.as_deref(), current.as_deref())?;
        if if_absent && current.is_some() {
            return Err(Error::new(ErrorKind::PreconditionFailed, format!("`{name}` exists already")));
        }
        match action {
            Action::Put(Document { content_type, etag, body }) => {
                check_name(&name)?;
                if current.as_ref() != Some(&etag) {
                    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64;
                    let sql = "INSERT INTO documents VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (collection, name)
                               DO UPDATE SET content_type = $3, etag = $4, modified_ms = $5, body = $6";
                    database.run(sql, values![collection, name, content_type, &etag, now, body]).await?;
                }
                return Ok(Written { etag, created: current.is_none() });
            }
            Action::Delete => {
                let sql = "DELETE FROM documents WHERE collection = $1 AND name = $2";
                database.run(sql, values![collection, name]).await?;
            }
            Action::Clear => {
                drop(database.run("DELETE FROM documents WHERE collection = $1", values![collection]).await?)
            }
            Action::Check => {}
        }
        Ok(Written::default())
    }
}

impl Store {
    /// Applies all of the writes, in order, or none. When it returns they are on disk, and every server sees them.
    pub async fn write(&self, writes: Vec<Write>) -> Result<Vec<Written>> {
        self.write_documents(writes, false).await
    }

    /// As [`write`](Self::write), for one document.
    pub async fn write_one(&self, write: Write) -> Result<Written> {
        Ok(self.write(vec![write]).await?.pop().unwrap_or_default())
    }

    /// Whether [`seed`](Self::seed) has ever run on this store.
    pub async fn is_seeded(&self) -> Result<bool> {
        Ok(self.connection().await?.integer("SELECT seeded FROM store_state", values![]).await? != 0)
    }

    /// Applies the writes once in a store's life, so that a sample that a user deleted stays deleted.
    pub async fn seed(&self, writes: Vec<Write>) -> Result<()> {
        self.write_documents(writes, true).await.map(drop)
    }

    async fn write_documents(&self, mut writes: Vec<Write>, seeding: bool) -> Result<Vec<Written>> {
        let cacheable = writes.iter().any(|write| write.collection != CATALOG);
        // Parsing comes before the lock, and off the threads that serve requests.
        let describe = self.0.options.describe;
        let parsed = tokio::task::spawn_blocking(move || {
            let edits: Result<Vec<Edit>> =
                writes.iter_mut().filter_map(|write| write.edit(describe).transpose()).collect();
            edits.map(|edits| (writes, edits))
        });
        let (writes, edits) = parsed.await.map_err(|error| Error::new(ErrorKind::Internal, error.to_string()))??;

        let mut writer = self.writer().await?;
        let first_seeding = "UPDATE store_state SET seeded = 1 WHERE seeded = 0 RETURNING seeded";
        if seeding && writer.database.integer(first_seeding, values![]).await? == 0 {
            return Ok(Vec::new());
        }
        let mut outcomes = Vec::new();
        for write in writes {
            outcomes.push(write.apply(&mut writer.database).await?);
        }
        if cacheable {
            mark_readers_due(&mut writer, edits.iter().map(|edit| edit.source.clone()).collect()).await?;
            writer.database.run("UPDATE store_state SET documents_revision = revision", values![]).await?;
        }
        catalog::update(&mut writer, edits).await?;
        writer.commit().await?;
        if cacheable {
            tokio::time::sleep(LEASE).await;
        }
        Ok(outcomes)
    }
}
