//! The store's one error type.

/// What went wrong, in the classes that a caller tells apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// No document, resource or feed has that name.
    NotFound,
    /// The document is not in the state that the writer expected.
    PreconditionFailed,
    /// A name, URL or other argument is not valid.
    InvalidArgument,
    /// A catalog document cannot be read.
    InvalidMetadata,
    /// A rule cannot be read.
    InvalidRule,
    /// The input is past a stated limit.
    Limit,
    /// The feed no longer holds the changes that follow this cursor.
    CursorGone,
    /// The database cannot be reached, is busy or is full. Trying again may help.
    Unavailable,
    /// The database refused something that it should have accepted.
    Internal,
}

/// An error with its cause and, for a text that was parsed, the place.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The class of the error.
    pub kind: ErrorKind,
    /// The cause, for people. It never holds a password.
    pub message: String,
    /// The line and column in the parsed text, from 1.
    pub position: Option<(usize, usize)>,
}

/// A result with the store's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error without a position.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), position: None }
    }

    pub(crate) fn not_found(collection: &str, name: &str) -> Self {
        Self::new(ErrorKind::NotFound, format!("there is no `{name}` in {collection}"))
    }

    /// An error at a line and column, which the message names too.
    pub(crate) fn at(kind: ErrorKind, cause: &str, (line, column): (usize, usize)) -> Self {
        Self { kind, message: format!("{cause} at line {line}, column {column}"), position: Some((line, column)) }
    }
}

/// The line and column of a byte, from 1.
pub(crate) fn place(text: &[u8], offset: usize) -> (usize, usize) {
    let before = String::from_utf8_lossy(&text[..offset.min(text.len())]);
    (before.matches('\n').count() + 1, before.chars().rev().take_while(|letter| *letter != '\n').count() + 1)
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        let kind = match &error {
            sqlx::Error::Database(refusal) => kind_of(&refusal.code().unwrap_or_default()),
            sqlx::Error::Io(_)
            | sqlx::Error::Tls(_)
            | sqlx::Error::PoolTimedOut
            | sqlx::Error::PoolClosed
            | sqlx::Error::WorkerCrashed => ErrorKind::Unavailable,
            _ => ErrorKind::Internal,
        };
        match (kind, &error) {
            (ErrorKind::Limit, _) => Self::new(kind, "the store gave up on a query that ran too long"),
            (_, sqlx::Error::PoolTimedOut) => Self::new(kind, "the store does not answer"),
            (_, sqlx::Error::Database(refusal)) => Self::new(kind, format!("the store says: {}", refusal.message())),
            _ => Self::new(kind, format!("the store failed: {error}")),
        }
    }
}

/// Classifies a five-character SQLSTATE of PostgreSQL or a numeric result code of SQLite.
fn kind_of(code: &str) -> ErrorKind {
    if code.len() == 5 {
        return match &code[..2] {
            _ if code == "57014" => ErrorKind::Limit,
            // Connection, transaction state (a standby), rollback, resources, locks, shutdown, system.
            "08" | "25" | "40" | "53" | "55" | "57" | "58" => ErrorKind::Unavailable,
            _ => ErrorKind::Internal,
        };
    }
    match code.parse::<u32>().map(|extended| extended & 0xff) {
        Ok(9) => ErrorKind::Limit,
        // Busy, locked, out of memory, read-only, input or output, full, cannot open.
        Ok(5..=8 | 10 | 13 | 14) => ErrorKind::Unavailable,
        _ => ErrorKind::Internal,
    }
}
