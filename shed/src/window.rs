//! Turns the rows of one window into a payload.

use crate::{
    Result, Row, Schema, held,
    pace::Pace,
    policy::Policy,
    wire::{Receiver, Writer},
};

/// The open window. Its rows are kept until its frame is out, in case it has to be coded again.
pub(crate) struct Window {
    policy: Box<dyn Policy>,
    receiver: Receiver,
    writer: Writer,
    pace: Pace,
    width: usize,
    key_count: usize,
    keys: Vec<String>,
    pub(crate) streams: Vec<usize>,
    pub(crate) values: Vec<f64>,
    /// For the rows coded so far: what the receiver will give out, and what each cost.
    pub(crate) received: Vec<f64>,
    pub(crate) bits: Vec<u32>,
}

impl Window {
    pub(crate) fn new(schema: &Schema, policy: Box<dyn Policy>) -> Self {
        let mut receiver = Receiver::new(schema, policy.syntax());
        receiver.set_checkpoint();
        Self {
            policy,
            receiver,
            writer: Writer::default(),
            pace: Pace::default(),
            width: schema.attributes.len(),
            key_count: schema.keys.len(),
            keys: Vec::new(),
            streams: Vec::new(),
            values: Vec::new(),
            received: Vec::new(),
            bits: Vec::new(),
        }
    }

    pub(crate) fn rows(&self) -> usize {
        self.streams.len()
    }

    pub(crate) fn waiting_rows(&self) -> usize {
        self.streams.len() - self.bits.len()
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let rows =
            held(&self.streams) + held(&self.keys) + held(&self.values) + held(&self.received) + held(&self.bits);
        rows + self.policy.memory_bytes() + self.receiver.memory_bytes()
    }

    pub(crate) fn add(&mut self, stream: usize, row: &Row) {
        self.streams.push(stream);
        self.keys.extend_from_slice(row.keys);
        self.values.extend_from_slice(row.values);
    }

    /// Codes the waiting rows, aiming at a payload of `bytes` once `rows_to_come` more have followed them.
    pub(crate) fn code(&mut self, names: &[String], bytes: usize, rows_to_come: f64) -> Result<()> {
        let rows = self.rows() as f64 + rows_to_come;
        for at in self.bits.len()..self.rows() {
            let (stream, start) = (self.streams[at], self.writer.bits());
            let keys = &self.keys[at * self.key_count..][..self.key_count];
            let values = &self.values[at * self.width..][..self.width];
            let row = Row { stream: &names[stream], time_ms: 0.0, keys, values };
            self.receiver.code_outline(&mut self.writer, stream, &row)?;
            let used = self.writer.bits();
            self.pace.observe_outline((used - start) as f64);
            let allowance = self.pace.allowance(8.0 * bytes as f64 - used as f64, rows - at as f64, rows);
            self.policy.send(values, allowance, &mut self.receiver, &mut self.writer);
            self.received.extend(self.receiver.values());
            self.bits.push((self.writer.bits() - start) as u32);
        }
        Ok(())
    }

    pub(crate) fn take_payload(&mut self) -> Vec<u8> {
        self.writer.finish()
    }

    /// Makes every row wait again.
    pub(crate) fn rewind(&mut self) {
        self.receiver.roll_back();
        self.received.clear();
        self.bits.clear();
    }

    /// Starts the next window.
    pub(crate) fn clear(&mut self) {
        self.receiver.set_checkpoint();
        self.streams.clear();
        self.keys.clear();
        self.values.clear();
        self.received.clear();
        self.bits.clear();
    }
}
