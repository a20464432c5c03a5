//! The sending end: cuts the rows into windows and holds each to the capacity.

use std::collections::HashMap;

use crate::{
    Capacity, Error, Recovery, Report, Result, Row, Schema, Settings,
    capacity::Budget,
    pace::Arrivals,
    policy::{self, Policy},
    report::Ledger,
    window::Window,
    wire::frame,
};

/// The shares of its room at which a window aims when it is coded again. The last sends no value at all.
const RETRIES: [f64; 7] = [1.0, 0.95, 0.85, 0.7, 0.5, 0.25, 0.0];
/// Left unused in the first window, so that a last window of very few rows can pay for its frame.
const SAVED_BYTES: usize = 12;
/// So many late rows in a run are not stragglers: the input is not in the order of time.
const MOST_LATE_ROWS: usize = 100;

/// Sheds the streams that share one channel.
///
/// Each row is coded from earlier rows alone. Only a window that would overflow all the same (the
/// stream ends inside it, or what is never shed grows suddenly) is coded again, more sparingly, before it leaves.
pub struct Encoder {
    schema: Schema,
    budget: Budget,
    window: Window,
    /// Emptied once it is sent.
    header: Vec<u8>,
    checksum: crc32fast::Hasher,
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    clock: Option<Clock>,
    arrivals: Arrivals,
    ledger: Ledger,
    has_failed: bool,
}

#[derive(Clone, Copy)]
struct Clock {
    origin_ms: f64,
    now_ms: f64,
    late_rows: usize,
}

impl Encoder {
    /// An encoder for the channel.
    pub fn new(schema: Schema, settings: &Settings) -> Result<Self> {
        schema.validate()?;
        let policy = policy::for_variant(settings.variant, settings.weights_in(&schema)?);
        Self::with_policy(schema, settings.capacity, policy)
    }

    /// An encoder for the synopsis that stays at the source. It has no capacity: a [`Decoder`](crate::Decoder)
    /// recovers every value from it within the thresholds.
    pub fn synopsis(schema: Schema, recovery: &Recovery) -> Result<Self> {
        schema.validate()?;
        let policy = policy::for_synopsis(recovery.method, recovery.thresholds_in(&schema)?);
        Self::with_policy(schema, Capacity::share(1e6), policy)
    }

    fn with_policy(schema: Schema, capacity: Capacity, policy: Box<dyn Policy>) -> Result<Self> {
        Ok(Self {
            budget: capacity.budget(&schema)?,
            header: frame::header(&schema, policy.syntax()),
            window: Window::new(&schema, policy),
            checksum: crc32fast::Hasher::new(),
            names: Vec::new(),
            numbers: HashMap::new(),
            clock: None,
            arrivals: Arrivals::default(),
            ledger: Ledger::new(&schema),
            has_failed: false,
            schema,
        })
    }

    /// Takes the next row. When that closes a window, its frame is appended to `wire`, which the caller may drain
    /// at any time.
    pub fn push(&mut self, row: &Row, wire: &mut Vec<u8>) -> Result<()> {
        if let Some(fault) = row.fault(&self.schema) {
            return Err(self.refusal(fault));
        }
        let name = if self.schema.stream_column.is_some() { row.stream } else { "" };
        let known = self.find_stream(name);
        if known.is_none() && self.names.len() == self.schema.most_streams() {
            return Err(self.refusal(format!("at most {} such streams can share a channel", self.names.len())));
        }
        self.advance_clock(row.time_ms, wire)?;
        self.admit(row.time_ms)?;
        if known.is_none() {
            self.numbers.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
        }
        self.window.add(known.unwrap_or(self.names.len() - 1), row);
        if matches!(self.budget, Budget::Rows { rows, .. } if rows == self.window.rows()) {
            self.close_window(wire)?;
        }
        Ok(())
    }

    /// Tells the encoder the time, so that a window leaves when it is over although the streams are silent.
    /// Does nothing when the capacity is a share.
    pub fn advance_clock(&mut self, time_ms: f64, wire: &mut Vec<u8>) -> Result<()> {
        if self.has_failed {
            return Err(self.refusal("an earlier window did not fit the capacity".into()));
        }
        let Budget::Time { length_ms, .. } = self.budget else { return Ok(()) };
        if !(-1e18..=1e18).contains(&time_ms) {
            return Err(self.refusal("a capacity given as a rate needs the time of every row".into()));
        }
        let clock = self.clock.get_or_insert(Clock { origin_ms: time_ms, now_ms: time_ms, late_rows: 0 });
        let (before, now) = ((clock.now_ms - clock.origin_ms) / length_ms, (time_ms - clock.origin_ms) / length_ms);
        if now <= before {
            return Ok(());
        }
        clock.now_ms = time_ms;
        // Rows with the same time are simultaneous, so they wait until the clock moves and share the room evenly.
        if now.floor() > before.floor() {
            self.arrivals.close_window(self.window.rows());
            return self.close_window(wire);
        }
        let (rows, waiting) = (self.window.rows(), self.window.waiting_rows());
        let to_come = self.arrivals.still_to_come(rows, waiting, now - before, now.fract());
        self.code(to_come)
    }

    /// About how much memory it holds, without texts. That grows with the streams and the window, not with the rows.
    pub fn memory_bytes(&self) -> usize {
        let per_name = 3 * size_of::<String>() + size_of::<[u64; 3]>();
        self.window.memory_bytes() + self.names.len() * per_name
    }

    /// Closes the last window and ends the wire.
    pub fn finish(mut self, wire: &mut Vec<u8>) -> Result<Report> {
        if self.has_failed || self.names.is_empty() {
            return Err(
                self.refusal(if self.has_failed { "a window did not fit" } else { "the stream has no rows" }.into())
            );
        }
        self.close_window(wire)?;
        wire.push(frame::END);
        let capacity_bytes = match (self.budget, self.clock) {
            (Budget::Rows { bytes_per_row, .. }, _) => bytes_per_row * self.ledger.rows as f64,
            (Budget::Time { bytes, length_ms }, clock) => {
                bytes as f64 * (clock.map_or(0.0, |clock| clock.now_ms - clock.origin_ms) / length_ms + 1.0).floor()
            }
        };
        Ok(self.ledger.report(&self.schema, self.names, capacity_bytes as u64))
    }

    /// Streams mostly come in runs or in turns, which is quicker to check than a hash table.
    fn find_stream(&self, name: &str) -> Option<usize> {
        let previous = self.window.streams.last().copied().unwrap_or(0);
        let is_named = |&stream: &usize| self.names.get(stream).is_some_and(|known| known.bytes().eq(name.bytes()));
        [previous, previous + 1, 0].into_iter().find(is_named).or_else(|| self.numbers.get(name).copied())
    }

    /// A late row is charged to the window that is open when it arrives.
    fn admit(&mut self, time_ms: f64) -> Result<()> {
        let (Some(clock), Budget::Time { length_ms, .. }) = (&mut self.clock, self.budget) else { return Ok(()) };
        clock.late_rows = if time_ms < clock.now_ms - length_ms { clock.late_rows + 1 } else { 0 };
        if clock.late_rows > MOST_LATE_ROWS {
            let message = "are over a window older than an earlier row: sort the rows by time";
            return Err(self.refusal(format!("this row and the {MOST_LATE_ROWS} before it {message}")));
        }
        if self.window.rows() == self.schema.most_window_rows() {
            return Err(self.refusal(format!("a window holds at most {} such rows: shorten it", self.window.rows())));
        }
        Ok(())
    }

    fn refusal(&self, message: String) -> Error {
        Error::Row { row: self.ledger.rows + self.window.rows() as u64, message }
    }

    /// What the channel carries in a whole window.
    fn window_bytes(&self) -> usize {
        match self.budget {
            Budget::Rows { bytes_per_row, rows } => (bytes_per_row * rows as f64).min(1e15) as usize,
            Budget::Time { bytes, .. } => bytes,
        }
    }

    /// All that goes with a payload. Any window may be the last, so each leaves room for the end mark.
    fn framing_bytes(&self, rows: usize, payload_bytes: usize) -> usize {
        self.header.len() + frame::overhead(rows, payload_bytes) + 1
    }

    fn code(&mut self, rows_to_come: f64) -> Result<()> {
        let (allowed, rows) = (self.window_bytes(), self.window.rows() + rows_to_come as usize);
        let saved = if self.header.is_empty() { 0 } else { SAVED_BYTES };
        self.window.code(&self.names, allowed.saturating_sub(self.framing_bytes(rows, allowed) + saved), rows_to_come)
    }

    fn close_window(&mut self, wire: &mut Vec<u8>) -> Result<()> {
        let rows = self.window.rows();
        if rows == 0 {
            return Ok(());
        }
        let (mut allowed, mut rows_expected) = (self.window_bytes(), 0);
        if let Budget::Rows { bytes_per_row, rows: whole_window } = self.budget {
            rows_expected = whole_window - rows;
            // A short last window may use what earlier ones left, as long as the whole wire keeps to the share.
            let whole_wire = (bytes_per_row * (self.ledger.rows + rows as u64) as f64) as u64;
            allowed = whole_wire.saturating_sub(self.ledger.bytes).min(allowed as u64) as usize;
        }
        self.code(rows_expected as f64)?;
        let room = allowed.saturating_sub(self.framing_bytes(rows, allowed)) as f64;
        let (mut payload, mut retries) = (self.window.take_payload(), RETRIES.iter());
        loop {
            let needed = payload.len() + self.framing_bytes(rows, payload.len());
            if needed <= allowed {
                break;
            }
            let Some(share) = retries.next() else {
                self.has_failed = true;
                let first_row = self.ledger.rows;
                return Err(Error::TooNarrow { first_row, last_row: first_row + rows as u64 - 1, needed, allowed });
            };
            self.window.rewind();
            self.window.code(&self.names, (room * share) as usize, 0.0)?;
            payload = self.window.take_payload();
        }
        let start = wire.len();
        frame::write(&std::mem::take(&mut self.header), rows, &payload, &mut self.checksum, wire);
        self.ledger.record(&self.window, wire.len() - start, self.window_bytes(), retries.len() < RETRIES.len());
        self.window.clear();
        Ok(())
    }
}
