//! What a stream's rows hold.

use std::collections::HashSet;

use crate::{Error, Result};

/// Sizes past which rows and wires are refused. They bound the memory of both ends.
pub mod limits {
    /// Attributes and keys in a row.
    pub const COLUMNS: usize = 4096;
    /// Bytes in a column's name, a stream's name or a key.
    pub const TEXT_BYTES: usize = 255;
    /// Streams × attributes, where a key and the stream's name count as four attributes each.
    pub const CELLS: usize = 1 << 22;
    /// Rows × attributes in one window, counted in the same way.
    pub const WINDOW_CELLS: usize = 1 << 24;
    /// The size of a value, so that sums of squares stay finite.
    pub const MAGNITUDE: f64 = 1e100;
}

/// The columns of the streams that share a channel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schema {
    /// The column that tells the streams apart, if there are several.
    pub stream_column: Option<String>,
    /// Attributes that always arrive exactly as they were written.
    pub keys: Vec<String>,
    /// Numeric attributes, which may be shed.
    pub attributes: Vec<String>,
}

impl Schema {
    /// One stream with these attributes and no keys.
    pub fn of(attributes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { attributes: attributes.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// The size of a row before shedding: 8 bytes for each attribute and key.
    pub fn row_bytes(&self) -> usize {
        8 * (self.attributes.len() + self.keys.len())
    }

    /// Every column: the stream's, then the keys, then the attributes.
    pub fn columns(&self) -> impl Iterator<Item = &String> {
        self.stream_column.iter().chain(&self.keys).chain(&self.attributes)
    }

    fn cells(&self) -> usize {
        self.attributes.len() + 4 * (self.keys.len() + 1)
    }

    pub(crate) fn most_streams(&self) -> usize {
        limits::CELLS / self.cells()
    }

    pub(crate) fn most_window_rows(&self) -> usize {
        limits::WINDOW_CELLS / self.cells()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let refuse = |message: String| Err(Error::setting("attributes", message));
        if self.attributes.is_empty() {
            return refuse("name at least one attribute that is not a key".into());
        }
        if self.attributes.len() + self.keys.len() > limits::COLUMNS {
            return refuse(format!("a row may have at most {} attributes and keys", limits::COLUMNS));
        }
        let mut seen = HashSet::new();
        for name in self.columns() {
            if name.len() > limits::TEXT_BYTES {
                return refuse(format!("a column's name may have at most {} bytes", limits::TEXT_BYTES));
            }
            if !seen.insert(name) {
                return refuse(format!("the column `{name}` is named twice"));
            }
        }
        Ok(())
    }
}

/// One reading of one stream.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row<'a> {
    /// The stream's name. Ignored when the schema has no stream column.
    pub stream: &'a str,
    /// When the row arrived. Only a capacity given as a rate reads it, and it is not sent.
    pub time_ms: f64,
    /// One text per key.
    pub keys: &'a [String],
    /// One number per attribute. NaN stands for a missing value and, at the receiver, also for an attribute of
    /// which nothing has arrived yet.
    pub values: &'a [f64],
}

impl<'a> Row<'a> {
    /// A row with nothing but values.
    pub fn of(values: &'a [f64]) -> Self {
        Self { values, ..Self::default() }
    }

    /// Says why the row does not fit the schema or the limits.
    pub(crate) fn fault(&self, schema: &Schema) -> Option<String> {
        if self.values.len() != schema.attributes.len() || self.keys.len() != schema.keys.len() {
            let (values, keys) = (schema.attributes.len(), schema.keys.len());
            return Some(format!("expected {values} values and {keys} keys"));
        }
        if let Some(at) = self.values.iter().position(|value| value.abs() > limits::MAGNITUDE) {
            let (name, value) = (&schema.attributes[at], self.values[at]);
            return Some(format!("`{name}` is {value:e}, but values must lie within ±{:e}", limits::MAGNITUDE));
        }
        let stream = schema.stream_column.iter().map(|name| (name, self.stream));
        let mut texts = stream.chain(schema.keys.iter().zip(self.keys.iter().map(String::as_str)));
        let (name, _) = texts.find(|(_, text)| text.len() > limits::TEXT_BYTES)?;
        Some(format!("`{name}` is longer than {} bytes", limits::TEXT_BYTES))
    }
}
