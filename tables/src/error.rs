/// Why a table could not be read or written, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", self.place())]
pub struct Error {
    /// The cause and, where there is one, the repair. It names the column.
    pub message: String,
    /// The file's name as the caller gave it; empty for a table made in memory.
    pub file: String,
    /// The line in the file, from 1. Parquet has no lines, so there it is the row.
    pub line: Option<usize>,
    /// The column at fault.
    pub column: Option<String>,
}

/// The result of reading or writing a table.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(file: &str, message: impl ToString) -> Self {
        Self { message: message.to_string(), file: file.to_owned(), line: None, column: None }
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    fn place(&self) -> String {
        match (self.file.as_str(), self.line) {
            ("", None) => String::new(),
            ("", Some(line)) => format!("line {line}: "),
            (file, None) => format!("{file}: "),
            (file, Some(line)) => format!("{file}:{line}: "),
        }
    }
}
