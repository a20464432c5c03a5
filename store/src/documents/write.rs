//! Writes documents, several in one transaction.

use std::time::{SystemTime, UNIX_EPOCH};

use super::cache::LEASE;
use super::{Document, ETAG, check_name};
use crate::catalog::{self, CATALOG, Edit, Format};
use crate::condition::etag_of;
use crate::database::{Connection, values};
use crate::feeds::mark_readers_due;
use crate::{Condition, Describe, Error, Result, Store};

/// Documents of this size together are parsed only when their turn to be written is near.
const LARGE_BYTES: usize = 256 << 10;

/// One step of [`Store::write`].
#[derive(Debug, Clone)]
pub struct Write {
    collection: String,
    name: String,
    action: Action,
    condition: Condition,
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
        Self { collection: collection.to_owned(), name: name.to_owned(), action, condition: Condition::default() }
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

    /// Holds the write to a condition.
    pub fn when(self, condition: Condition) -> Self {
        Self { condition, ..self }
    }

    /// Requires the document to fit an `If-Match` header, if one is given.
    pub fn if_match(self, header: Option<&str>) -> Self {
        self.when(Condition { if_match: header.map(str::to_owned), if_none_match: None })
    }

    /// Requires that there is no such document yet.
    pub fn if_absent(self) -> Self {
        self.when(Condition { if_match: None, if_none_match: Some("*".to_owned()) })
    }

    fn bytes(&self) -> usize {
        if let Action::Put(document) = &self.action { document.body.len() } else { 0 }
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
        Ok(Some(Edit::new(format!("{}/{}", self.collection, self.name), None, statements)))
    }

    pub(crate) async fn apply(self, database: &mut Connection) -> Result<Written> {
        let Self { collection, name, action, condition } = self;
        let current = database.texts(ETAG, values![&collection, &name]).await?.pop();
        if current.is_none() && matches!(action, Action::Delete) {
            return Err(Error::not_found(&collection, &name));
        }
        condition.check(&name, current.as_deref())?;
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
        let is_large = writes.iter().map(Write::bytes).sum::<usize>() > LARGE_BYTES;
        let place = if is_large { self.0.large_writes.clone().acquire_owned().await.ok() } else { None };
        // Parsing comes before the lock. It cannot be stopped halfway, so it takes its place along.
        let describe = self.0.options.describe;
        let parsing = self.aside(async move {
            let edits: Result<Vec<Edit>> =
                writes.iter_mut().filter_map(|write| write.edit(describe).transpose()).collect();
            Ok((writes, edits?, place))
        });
        let (writes, edits, _place) = parsing.await?;

        let mut writer = self.writer().await?;
        let first_seeding = "UPDATE store_state SET seeded = 1 WHERE seeded = 0 RETURNING seeded";
        if seeding && writer.database.integer(first_seeding, values![]).await? == 0 {
            return Ok(Vec::new());
        }
        let writing = self.aside(async move {
            let mut outcomes = Vec::new();
            for write in writes {
                outcomes.push(write.apply(&mut writer.database).await?);
            }
            if cacheable {
                mark_readers_due(&mut writer, edits.iter().map(|edit| edit.source.clone()).collect()).await?;
                writer.database.run("UPDATE store_state SET documents_revision = revision", values![]).await?;
            }
            writer.revise(edits).await?;
            Ok((writer, outcomes))
        });
        let (writer, outcomes) = writing.await?;
        writer.commit().await?;
        if cacheable {
            tokio::time::sleep(LEASE).await;
        }
        Ok(outcomes)
    }
}
