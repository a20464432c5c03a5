//! The one error type: a stable code, a cause, and the place.

use std::fmt;

/// The result of anything that can refuse its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an input was refused. Programs may rely on [`Code::as_str`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// The text cannot be parsed.
    Syntax,
    /// A field that the format does not have.
    UnknownField,
    /// A name that refers to nothing.
    UnknownName,
    /// A value that is missing, out of range or in conflict with another.
    Invalid,
    /// No plan can run.
    NoPlan,
    /// Past a stated limit or a search's budget.
    TooLarge,
    /// The caller no longer wants the answer.
    Cancelled,
}

impl Code {
    /// The name that the REST API uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::UnknownField => "unknown_field",
            Self::UnknownName => "unknown_name",
            Self::Invalid => "invalid",
            Self::NoPlan => "no_plan",
            Self::TooLarge => "too_large",
            Self::Cancelled => "cancelled",
        }
    }
}

/// The document that an error's path points into, where a question involves several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The process.
    Process,
    /// The model.
    Model,
}

/// Where an error lies, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// Set when answering a question finds the fault in its process or model.
    pub subject: Option<Subject>,
    /// The file's name.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: Option<u64>,
    /// The column, from 1.
    pub column: Option<u64>,
    /// The field, such as `operators[2].inputs[0]`.
    pub path: Option<String>,
}

/// A refusal. It prints as `file:line: field: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The kind of fault.
    pub code: Code,
    /// The cause and, where one is known, the repair.
    pub message: String,
    /// Where it lies.
    pub place: Box<Place>,
}

impl Error {
    /// An error with no place yet.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), place: Box::default() }
    }

    /// A value that is missing, out of range or in conflict with another.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::Invalid, message)
    }

    /// An input past a stated limit.
    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(Code::TooLarge, message)
    }

    /// A name that refers to no `what`, with the closest of the `known` names as the repair.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(Code::UnknownName, format!("unknown {what} `{name}`; {}", suggestion(name, known)))
    }

    /// Puts `path` in front of the path so far.
    pub fn at(mut self, path: impl Into<String>) -> Self {
        let mut path = path.into();
        if let Some(inner) = &self.place.path {
            if !inner.starts_with('[') {
                path.push('.');
            }
            path.push_str(inner);
        }
        self.place.path = Some(path);
        self
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.place.file.get_or_insert_with(|| file.into());
        self
    }

    /// Sets the line, counted from 1.
    pub fn on_line(mut self, line: u64) -> Self {
        self.place.line = Some(line);
        self
    }

    /// Sets the column, counted from 1.
    pub fn in_column(mut self, column: u64) -> Self {
        self.place.column = Some(column);
        self
    }

    /// Says which document the path points into.
    pub fn about(mut self, subject: Subject) -> Self {
        self.place.subject = Some(subject);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.place.file, self.place.line) {
            (Some(file), Some(line)) => write!(out, "{file}:{line}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        if let Some(path) = &self.place.path {
            write!(out, "{path}: ")?;
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The repair for a misspelt name: the closest known one, or else the first few.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 24;
    let known: Vec<&str> = known.into_iter().collect();
    let folded = |text: &str| text.chars().take(100).collect::<String>().to_lowercase();
    let typed = folded(name);
    let closest =
        known.iter().map(|candidate| (strsim::damerau_levenshtein(&typed, &folded(candidate)), candidate)).min();
    match closest {
        None => "there are none".to_owned(),
        Some((distance, candidate)) if distance <= typed.len().div_ceil(3) && distance < typed.len() => {
            format!("did you mean `{candidate}`?")
        }
        Some(_) if known.len() > LISTED => format!("use one of {}, …", known[..LISTED].join(", ")),
        Some(_) => format!("use one of {}", known.join(", ")),
    }
}

/// A number for a message. `Display` would write 1e200 with all of its digits.
pub(crate) fn figure(value: f64) -> String {
    format!("{value:?}").trim_end_matches(".0").to_owned()
}

/// Refuses a number that is negative or not finite.
pub(crate) fn non_negative(value: f64, path: impl FnOnce() -> String) -> Result<()> {
    if value.is_finite() && value >= 0.0 {
        return Ok(());
    }
    Err(Error::invalid(format!("{} is not allowed here; use a finite number that is not negative", figure(value)))
        .at(path()))
}
