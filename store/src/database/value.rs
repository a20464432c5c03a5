//! Values on their way into and out of SQL.

/// One argument or cell.
#[derive(Debug, Clone)]
pub(crate) enum Value {
    Integer(i64),
    /// The only kind that may be null.
    Real(Option<f64>),
    Text(String),
    Bytes(Vec<u8>),
}

/// A list of [`Value`]s from mixed Rust values.
macro_rules! values {
    ($($value:expr),* $(,)?) => { vec![$($crate::database::Value::from($value)),*] };
}
pub(crate) use values;

impl Value {
    /// Many texts as one argument, for `LIST($n)`.
    pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> Self {
        let items: Vec<T> = items.into_iter().collect();
        Self::Text(serde_json::to_string(&items.iter().map(T::as_ref).collect::<Vec<&str>>()).unwrap_or_default())
    }

    pub(super) fn size(&self) -> usize {
        match self {
            Self::Integer(_) | Self::Real(_) => 8,
            Self::Text(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
        }
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Integer(value)
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Integer(value.into())
    }
}

impl From<Option<f64>> for Value {
    fn from(value: Option<f64>) -> Self {
        Self::Real(value)
    }
}

impl From<&str> for Value {
    fn from(value: &str) -> Self {
        Self::Text(value.to_owned())
    }
}

impl From<&String> for Value {
    fn from(value: &String) -> Self {
        Self::Text(value.clone())
    }
}

impl From<String> for Value {
    fn from(value: String) -> Self {
        Self::Text(value)
    }
}

impl From<Vec<u8>> for Value {
    fn from(value: Vec<u8>) -> Self {
        Self::Bytes(value)
    }
}

/// One result row, read from left to right. A null reads as the type's empty value.
#[derive(Debug)]
pub(crate) struct Row(pub std::vec::IntoIter<Value>);

impl Row {
    pub fn integer(&mut self) -> i64 {
        if let Some(Value::Integer(value)) = self.0.next() { value } else { 0 }
    }

    pub fn flag(&mut self) -> bool {
        self.integer() != 0
    }

    pub fn real(&mut self) -> Option<f64> {
        if let Some(Value::Real(value)) = self.0.next() { value } else { None }
    }

    pub fn text(&mut self) -> String {
        if let Some(Value::Text(value)) = self.0.next() { value } else { String::new() }
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        if let Some(Value::Bytes(value)) = self.0.next() { value } else { Vec::new() }
    }
}
