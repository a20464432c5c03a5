//! Streams held in memory, for callers that have all their rows already.

use crate::{Decoder, Encoder, Report, Result, Row, Schema};

/// Rows in memory, in the order of arrival.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// The columns.
    pub schema: Schema,
    /// A stream's name per row, or none at all.
    pub streams: Vec<String>,
    /// A time per row, or none at all.
    pub times_ms: Vec<f64>,
    /// The keys, row after row.
    pub keys: Vec<String>,
    /// The values, row after row; NaN where one is missing.
    pub values: Vec<f64>,
}

impl Recording {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.values.len() / self.schema.attributes.len().max(1)
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The rows, in order.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let key_count = self.schema.keys.len();
        self.values.chunks(self.schema.attributes.len().max(1)).enumerate().map(move |(at, values)| Row {
            stream: self.streams.get(at).map_or("", String::as_str),
            time_ms: self.times_ms.get(at).copied().unwrap_or(f64::NAN),
            keys: self.keys.get(at * key_count..(at + 1) * key_count).unwrap_or_default(),
            values,
        })
    }

    /// Appends a row, without its time.
    pub fn push(&mut self, row: &Row) {
        if self.schema.stream_column.is_some() {
            self.streams.push(row.stream.to_owned());
        }
        self.keys.extend_from_slice(row.keys);
        self.values.extend_from_slice(row.values);
    }

    /// Passes every row through `encoder`, and returns the wire.
    pub fn encode(&self, mut encoder: Encoder) -> Result<(Vec<u8>, Report)> {
        let mut wire = Vec::new();
        self.rows().try_for_each(|row| encoder.push(&row, &mut wire))?;
        let report = encoder.finish(&mut wire)?;
        Ok((wire, report))
    }

    /// Rebuilds the first `most_rows` rows of a wire.
    pub fn decode(wire: &[u8], most_rows: usize) -> Result<Self> {
        let mut decoder = Decoder::new(wire)?;
        let mut recording = Self { schema: decoder.schema().clone(), ..Self::default() };
        for _ in 0..most_rows {
            let Some(row) = decoder.next_row()? else { break };
            recording.push(&row);
        }
        Ok(recording)
    }

    /// Made-up readings of sensors that take turns, ten rows a second in all. Each attribute has its own unit and
    /// mixes a cycle, a drift and noise; every fourth is mostly still, and one value in 200 is missing.
    pub fn generate(rows: usize, streams: usize, attributes: usize, seed: u64) -> Self {
        let (mut random, streams) = (fastrand::Rng::with_seed(seed), streams.max(1));
        let mut schema = Schema::of((0..attributes).map(|attribute| format!("a{attribute}")));
        schema.stream_column = Some("sensor".into());
        let mut recording = Self { schema, ..Self::default() };
        let mut drifts = vec![0.0; streams * attributes];
        for row in 0..rows {
            let (stream, turn) = (row % streams, (row / streams) as f64);
            recording.streams.push(format!("s{stream}"));
            recording.times_ms.push(100.0 * row as f64);
            for (attribute, drift) in drifts[stream * attributes..][..attributes].iter_mut().enumerate() {
                let mut noise = || random.f64() + random.f64() + random.f64() - 1.5;
                let value = if attribute % 4 == 3 {
                    *drift = if noise() > 1.0 { noise() } else { *drift };
                    *drift
                } else {
                    *drift = 0.995 * *drift + 0.1 * noise();
                    let cycle = (turn / (15.0 + 11.0 * attribute as f64) + stream as f64).sin();
                    cycle + *drift + 0.05 * (attribute % 4) as f64 * noise()
                };
                let reading = ((value + 5.0) * 1000.0).round() / [100.0, 10.0, 1000.0][attribute % 3];
                recording.values.push(if random.u8(..200) == 0 { f64::NAN } else { reading });
            }
        }
        recording
    }
}
