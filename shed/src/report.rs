//! What shedding cost in accuracy, measured at the sender against what the receiver will give out.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{Schema, window::Window};

/// How a stream went through the channel.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = ShedReport)]
pub struct Report {
    /// Rows taken, which is also the number that the receiver rebuilds.
    pub rows: u64,
    /// Rows × attributes × 8.
    pub raw_bytes: u64,
    /// What the channel could have carried.
    pub capacity_bytes: u64,
    /// Every byte that the receiver sees.
    pub wire_bytes: u64,
    /// Windows that held rows.
    pub windows: u64,
    /// The largest share of its capacity that a window used; never above 1.
    pub fullest_window: f64,
    /// Windows that would have overflowed and were coded again before they left.
    pub recoded_windows: u64,
    /// The root mean square of (received − true) / the attribute's standard deviation, over all values that exist.
    /// A value of which nothing arrived counts as its attribute's mean.
    pub error: f64,
    /// The error by attribute.
    pub attributes: Vec<AttributeReport>,
    /// How the channel was divided; empty without a stream column.
    pub streams: Vec<StreamReport>,
}

/// How one attribute went through the channel.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = ShedAttributeReport)]
pub struct AttributeReport {
    /// The attribute.
    pub name: String,
    /// The root mean square error, in standard deviations.
    pub error: f64,
    /// The largest error of a value that the receiver gives out, in the attribute's own unit.
    pub largest_error: f64,
    /// Values that were missing at the source.
    pub missing: u64,
    /// Values that the receiver leaves empty because nothing of that attribute and stream had arrived yet.
    pub undelivered: u64,
}

/// One stream's part of the channel.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = ShedStreamReport)]
pub struct StreamReport {
    /// The value of the stream column.
    pub name: String,
    /// Its rows.
    pub rows: u64,
    /// The bytes that its rows took, without the header and the framing.
    pub bytes: u64,
}

/// Sums of distances from the attribute's first value, which keeps them precise when values are large.
#[derive(Clone, Copy, Default)]
struct Sums {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Sums {
    fn add(&mut self, distance: f64) {
        self.count += 1.0;
        self.sum += distance;
        self.squares += distance * distance;
    }

    fn squares_around(&self, centre: f64) -> f64 {
        (self.squares - 2.0 * centre * self.sum + self.count * centre * centre).max(0.0)
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    first: Option<f64>,
    all: Sums,
    undelivered: Sums,
    squared_error: f64,
    largest_error: f64,
}

impl Tally {
    /// The sum of squared errors in variances. An attribute that never varied is measured in its own unit.
    fn scaled_squares(&self) -> f64 {
        let mean = self.all.sum / self.all.count.max(1.0);
        let variance = self.all.squares_around(mean) / (self.all.count - 1.0).max(1.0);
        let squares = self.squared_error + self.undelivered.squares_around(mean);
        (squares / if variance > 0.0 { variance } else { 1.0 }).min(1e300)
    }
}

/// The running totals behind a [`Report`].
#[derive(Default)]
pub(crate) struct Ledger {
    pub(crate) rows: u64,
    pub(crate) bytes: u64,
    windows: u64,
    recoded_windows: u64,
    fullest_window: f64,
    attributes: Vec<Tally>,
    /// Rows and bits.
    streams: Vec<(u64, u64)>,
}

impl Ledger {
    pub(crate) fn new(schema: &Schema) -> Self {
        Self { attributes: vec![Tally::default(); schema.attributes.len()], ..Self::default() }
    }

    pub(crate) fn record(&mut self, window: &Window, bytes: usize, capacity: usize, was_recoded: bool) {
        self.rows += window.rows() as u64;
        self.bytes += bytes as u64;
        self.windows += 1;
        self.recoded_windows += u64::from(was_recoded);
        self.fullest_window = self.fullest_window.max(bytes as f64 / capacity as f64);
        for (&stream, &bits) in window.streams.iter().zip(&window.bits) {
            if stream == self.streams.len() {
                self.streams.push((0, 0));
            }
            self.streams[stream].0 += 1;
            self.streams[stream].1 += u64::from(bits);
        }
        let width = self.attributes.len();
        for (values, received) in window.values.chunks_exact(width).zip(window.received.chunks_exact(width)) {
            for ((tally, &value), heard) in self.attributes.iter_mut().zip(values).zip(received) {
                if value.is_nan() {
                    continue;
                }
                let (distance, error) = (value - *tally.first.get_or_insert(value), (heard - value).abs());
                tally.all.add(distance);
                if error.is_nan() {
                    tally.undelivered.add(distance);
                } else {
                    tally.squared_error += error * error;
                    tally.largest_error = if error > tally.largest_error { error } else { tally.largest_error };
                }
            }
        }
    }

    pub(crate) fn report(&self, schema: &Schema, names: Vec<String>, capacity_bytes: u64) -> Report {
        let attribute = |(name, tally): (&String, &Tally)| AttributeReport {
            name: name.clone(),
            error: (tally.scaled_squares() / tally.all.count.max(1.0)).sqrt(),
            largest_error: tally.largest_error,
            missing: self.rows - tally.all.count as u64,
            undelivered: tally.undelivered.count as u64,
        };
        let stream = |(name, &(rows, bits)): (String, &(u64, u64))| StreamReport { name, rows, bytes: bits / 8 };
        let values: f64 = self.attributes.iter().map(|tally| tally.all.count).sum();
        Report {
            rows: self.rows,
            raw_bytes: self.rows * schema.row_bytes() as u64,
            capacity_bytes,
            wire_bytes: self.bytes + 1,
            windows: self.windows,
            fullest_window: self.fullest_window,
            recoded_windows: self.recoded_windows,
            error: (self.attributes.iter().map(Tally::scaled_squares).sum::<f64>() / values.max(1.0)).sqrt(),
            attributes: schema.attributes.iter().zip(&self.attributes).map(attribute).collect(),
            streams: names
                .into_iter()
                .zip(&self.streams)
                .filter(|_| schema.stream_column.is_some())
                .map(stream)
                .collect(),
        }
    }
}
