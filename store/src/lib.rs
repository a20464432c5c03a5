//! Stored documents, the metadata catalog and change feeds, on SQLite or PostgreSQL.
