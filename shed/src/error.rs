/// Why a stream could not be shed or rebuilt.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A setting makes no sense.
    #[error("{message}")]
    Setting {
        /// The setting's name.
        field: &'static str,
        /// What is wrong, and how to repair it.
        message: String,
    },
    /// A row cannot be taken. The encoder is as it was before, so the caller may go on without the row.
    #[error("row {row}: {message}")]
    Row {
        /// The row's position, from 0.
        row: u64,
        /// What is wrong with it.
        message: String,
    },
    /// What is never shed does not fit the channel. The encoder takes no more rows.
    #[error(
        "rows {first_row} to {last_row} need {needed} bytes for what is never shed (the header, stream names, \
         keys and the places of missing values), but the capacity gives them {allowed}: raise the capacity or \
         lengthen the window"
    )]
    TooNarrow {
        /// The window's first row, from 0.
        first_row: u64,
        /// The window's last row.
        last_row: u64,
        /// The bytes that the window takes with every value shed.
        needed: usize,
        /// The bytes that it may take.
        allowed: usize,
    },
    /// The bytes are not a whole, undamaged wire of a known version.
    #[error("not a readable wire file: {0}")]
    Wire(String),
    /// The wire could not be read.
    #[error("cannot read the wire: {0}")]
    Io(std::io::Error),
}

/// The result of shedding or rebuilding.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn setting(field: &'static str, message: impl Into<String>) -> Self {
        Self::Setting { field, message: message.into() }
    }

    pub(crate) fn wire(message: impl Into<String>) -> Self {
        Self::Wire(message.into())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Self::wire("it is cut short"),
            _ => Self::Io(error),
        }
    }
}
