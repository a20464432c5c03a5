//! The one error type, and the table that maps its codes to HTTP statuses.

use std::fmt;
use std::path::Path;

use breakeven_engine::Place;
use serde::Serialize;
use utoipa::ToSchema;

/// The exit code of every refusal on the command line.
pub const REFUSED: u8 = 2;

/// Finding a line means parsing again, which would hold up the refusal of a huge text. The path is still given.
const MAX_LOCATED_BYTES: usize = 1 << 20;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request was refused. Programs may rely on these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ErrorCode)]
pub enum Code {
    Syntax,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    Cancelled,
    Conflict,
    CursorGone,
    PreconditionFailed,
    BodyTooLarge,
    UnsupportedMediaType,
    UnknownField,
    UnknownName,
    Invalid,
    InvalidMetadata,
    InvalidRule,
    NoPlan,
    TooLarge,
    Busy,
    Io,
    Internal,
    UpstreamUnavailable,
    StoreUnavailable,
}

impl Code {
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// The HTTP status and the title of a problem document.
    pub fn describe(self) -> (u16, &'static str) {
        match self {
            Self::Syntax => (400, "The text cannot be parsed"),
            Self::Unauthorized => (401, "A token is needed"),
            Self::Forbidden => (403, "The request is not allowed"),
            Self::NotFound => (404, "Not found"),
            Self::MethodNotAllowed => (405, "The route does not take this method"),
            Self::Cancelled => (408, "The request was not finished"),
            Self::Conflict => (409, "The request conflicts with what is stored"),
            Self::CursorGone => (410, "The feed no longer holds these changes"),
            Self::PreconditionFailed => (412, "The document is not in the expected state"),
            Self::BodyTooLarge => (413, "The body is too large"),
            Self::UnsupportedMediaType => (415, "The body's encoding is not supported"),
            Self::UnknownField => (422, "Unknown field"),
            Self::UnknownName => (422, "Unknown name"),
            Self::Invalid => (422, "Invalid value"),
            Self::InvalidMetadata => (422, "The catalog document cannot be read"),
            Self::InvalidRule => (422, "The rule cannot be read"),
            Self::NoPlan => (422, "No plan can run"),
            Self::TooLarge => (422, "Past a limit"),
            Self::Busy => (429, "The server is busy"),
            Self::Io => (500, "A file cannot be read or written"),
            Self::Internal => (500, "Internal error"),
            Self::UpstreamUnavailable => (502, "The upstream server cannot be reached"),
            Self::StoreUnavailable => (503, "The store cannot be reached"),
        }
    }
}

/// A refusal: a problem document over REST, and a line on standard error on the command line.
#[derive(Clone, Debug)]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub place: Box<Place>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), place: Box::default() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::Invalid, message)
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(Code::TooLarge, message)
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(Code::Internal, cause.to_string())
    }

    /// A file that cannot be read or written.
    pub fn io(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(Code::Io, cause.to_string()).in_file(path.display().to_string())
    }

    /// Puts `path` in front of the field's path so far.
    pub fn at(self, path: impl Into<String>) -> Self {
        self.placed(|error| error.at(path))
    }

    /// As [`Self::at`], unless the path points into a file.
    pub fn inside(self, path: String) -> Self {
        if self.place.file.is_some() { self } else { self.at(path) }
    }

    /// Whether the request is at fault, and not the server's state.
    pub fn is_about_the_request(&self) -> bool {
        self.code.describe().0 < 500 && self.code != Code::Busy
    }

    /// Names the file, unless one is named already.
    pub fn in_file(self, file: impl Into<String>) -> Self {
        self.placed(|error| error.in_file(file))
    }

    /// Sets the line, counted from 1.
    pub fn on_line(self, line: u64) -> Self {
        self.placed(|error| error.on_line(line))
    }

    /// Adds the line at which the error's field stands in a YAML or JSON text.
    pub fn located_in(self, text: &str) -> Self {
        if text.len() > MAX_LOCATED_BYTES {
            return self;
        }
        self.placed(|error| breakeven_engine::document::locate(error, text))
    }

    /// The engine's error knows how places are joined and printed.
    fn placed(self, change: impl FnOnce(breakeven_engine::Error) -> breakeven_engine::Error) -> Self {
        Self { place: change(self.as_engine_error()).place, ..self }
    }

    fn as_engine_error(&self) -> breakeven_engine::Error {
        breakeven_engine::Error { place: self.place.clone(), ..breakeven_engine::Error::invalid(&self.message) }
    }

    pub fn problem(&self) -> Problem {
        let (status, title) = self.code.describe();
        let Place { file, line, column, path, .. } = (*self.place).clone();
        let problem_type = format!("urn:breakeven:problem:{}", self.code.name());
        let (detail, message) = (self.to_string(), self.message.clone());
        Problem { problem_type, title, status, code: self.code, detail, message, path, file, line, column }
    }
}

/// An RFC 9457 problem document.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    /// `code` as a URI.
    #[serde(rename = "type")]
    problem_type: String,
    /// The kind of problem, for people.
    title: &'static str,
    /// The HTTP status.
    status: u16,
    code: Code,
    /// The place, the cause and, where one is known, the repair.
    pub detail: String,
    /// `detail` without the place.
    message: String,
    /// The field at fault, such as `process.operators[2].inputs[0]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    /// The file or stored document that `line` counts in. Absent: the text that was sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u64>,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_engine_error().fmt(out)
    }
}

impl std::error::Error for Error {}

impl From<breakeven_engine::Error> for Error {
    fn from(error: breakeven_engine::Error) -> Self {
        use breakeven_engine::Code as Engine;
        let code = match error.code {
            Engine::Syntax => Code::Syntax,
            Engine::UnknownField => Code::UnknownField,
            Engine::UnknownName => Code::UnknownName,
            Engine::Invalid => Code::Invalid,
            Engine::NoPlan => Code::NoPlan,
            Engine::TooLarge => Code::TooLarge,
            Engine::Cancelled => Code::Cancelled,
        };
        Self { code, message: error.message, place: error.place }
    }
}

impl From<breakeven_store::Error> for Error {
    fn from(error: breakeven_store::Error) -> Self {
        use breakeven_store::ErrorKind as Store;
        let code = match error.kind {
            Store::NotFound => Code::NotFound,
            Store::PreconditionFailed => Code::PreconditionFailed,
            Store::InvalidArgument => Code::Invalid,
            Store::InvalidMetadata => Code::InvalidMetadata,
            Store::InvalidRule => Code::InvalidRule,
            Store::Limit => Code::TooLarge,
            Store::CursorGone => Code::CursorGone,
            Store::Unavailable => Code::StoreUnavailable,
            Store::Internal => Code::Internal,
        };
        let (line, column) = error.position.map(|(line, column)| (line as u64, column as u64)).unzip();
        Self { code, message: error.message, place: Box::new(Place { line, column, ..Place::default() }) }
    }
}

impl From<breakeven_tables::Error> for Error {
    fn from(error: breakeven_tables::Error) -> Self {
        let file = Some(error.file).filter(|file| !file.is_empty());
        let place = Place { file, line: error.line.map(|line| line as u64), path: error.column, ..Place::default() };
        Self { code: Code::Invalid, message: error.message, place: Box::new(place) }
    }
}

impl From<breakeven_shed::Error> for Error {
    fn from(error: breakeven_shed::Error) -> Self {
        match error {
            breakeven_shed::Error::Setting { field, message } => Self::invalid(message).at(field),
            other => Self::invalid(other.to_string()),
        }
    }
}
