//! What the receiver knows, and the syntax of a row.
//!
//! A row is its stream, its keys and the places of its missing values, which are never shed, and then, unless
//! the whole row is shed, its values in the wire's [`Syntax`].

use super::{
    coder::{Chance, Coder},
    literal::LiteralModel,
    predicted::{Predicted, Tuning},
    regression::Features,
    text::TextModel,
};
use crate::{Error, Result, Row, Schema, held};

/// The leading bits of a stream's number, whose frequencies are learned.
const LEARNED_STREAM_BITS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// Some values exactly; the receiver holds the others.
    Literal,
    /// Every value, as steps from a prediction.
    Predicted,
}

/// One attribute of one stream.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    /// NaN until something arrives.
    pub(crate) value: f64,
    pub(super) change: f64,
    pub(super) bend: f64,
    pub(super) below_mean: f64,
    /// A moving average of the prediction's error.
    pub(super) miss: f64,
    pub(super) is_missing: bool,
    was_sent: bool,
}

impl Cell {
    #[inline(always)]
    pub(super) fn features(&self, near: [f64; 3]) -> Features {
        [self.change, self.bend, self.below_mean, near[0], near[1], near[2]]
    }
}

const EMPTY: Cell =
    Cell { value: f64::NAN, change: 0.0, bend: 0.0, below_mean: 0.0, miss: 0.0, is_missing: false, was_sent: false };

#[derive(Clone, Copy)]
struct Link {
    /// The stream that followed this one the last time. It foresees both runs and taking turns.
    successor: usize,
    has_gaps: bool,
    /// The last checkpoint for which the stream was saved.
    saved_for: u64,
}

#[derive(Clone, Default)]
struct AttributeModel {
    is_missing: [Chance; 2],
    is_sent: [[Chance; 2]; 2],
    literal: LiteralModel,
}

/// The state that does not grow with the number of streams.
#[derive(Clone)]
struct Shared {
    stream: usize,
    is_successor: Chance,
    is_new: Chance,
    stream_bits: Vec<Chance>,
    /// One per key, then one for stream names.
    texts: Vec<TextModel>,
    gaps_change: [Chance; 2],
    has_values: [Chance; 2],
    had_values: bool,
    attributes: Vec<AttributeModel>,
    predicted: Predicted,
}

/// How to get back to the start of the window. Streams are saved when first touched, so a checkpoint costs no
/// more than the window's own rows.
struct Checkpoint {
    number: u64,
    shared: Shared,
    streams: usize,
    links: Vec<(usize, Link)>,
    cells: Vec<Cell>,
    keys: Vec<String>,
}

pub(crate) struct Receiver {
    shared: Shared,
    has_streams: bool,
    most_streams: usize,
    width: usize,
    key_count: usize,
    names: Vec<String>,
    links: Vec<Link>,
    cells: Vec<Cell>,
    keys: Vec<String>,
    checkpoint: Option<Checkpoint>,
}

impl Receiver {
    pub(crate) fn new(schema: &Schema, syntax: Syntax) -> Self {
        let (width, has_streams) = (schema.attributes.len(), schema.stream_column.is_some());
        let shared = Shared {
            stream: 0,
            is_successor: Chance::default(),
            is_new: Chance::default(),
            stream_bits: vec![Chance::default(); usize::from(has_streams) << LEARNED_STREAM_BITS],
            texts: vec![TextModel::default(); schema.keys.len() + usize::from(has_streams)],
            gaps_change: Default::default(),
            has_values: Default::default(),
            had_values: true,
            attributes: vec![AttributeModel::default(); width],
            predicted: Predicted::new(if syntax == Syntax::Predicted { width } else { 0 }),
        };
        Self {
            shared,
            has_streams,
            most_streams: schema.most_streams(),
            width,
            key_count: schema.keys.len(),
            names: Vec::new(),
            links: Vec::new(),
            cells: Vec::new(),
            keys: Vec::new(),
            checkpoint: None,
        }
    }

    /// Codes what is never shed. Streams are numbered in the order in which they first appear.
    pub(crate) fn code_outline<C: Coder>(&mut self, coder: &mut C, stream: usize, row: &Row) -> Result<()> {
        self.code_stream(coder, stream, row.stream)?;
        let stream = self.shared.stream;
        self.save(stream);
        let held_keys = &mut self.keys[stream * self.key_count..][..self.key_count];
        for (at, (key, model)) in held_keys.iter_mut().zip(&mut self.shared.texts).enumerate() {
            model.code(coder, key, row.keys.get(at).map_or("", String::as_str))?;
        }
        let (cells, link) = (&mut self.cells[stream * self.width..][..self.width], &mut self.links[stream]);
        let differ = C::WRITES && cells.iter().zip(row.values).any(|(cell, value)| cell.is_missing != value.is_nan());
        if coder.decision(&mut self.shared.gaps_change[usize::from(link.has_gaps)], differ) {
            for ((cell, model), value) in cells.iter_mut().zip(&mut self.shared.attributes).zip(row.values) {
                cell.is_missing = coder.decision(&mut model.is_missing[usize::from(cell.is_missing)], value.is_nan());
            }
            link.has_gaps = cells.iter().any(|cell| cell.is_missing);
        }
        Ok(())
    }

    fn code_stream(&mut self, coder: &mut impl Coder, stream: usize, name: &str) -> Result<()> {
        let (known, previous) = (self.links.len(), self.shared.stream);
        if known == 0 {
            return self.add_stream(coder, name);
        }
        if !self.has_streams {
            return Ok(());
        }
        let successor = self.links[previous].successor;
        if coder.decision(&mut self.shared.is_successor, stream == successor) {
            self.shared.stream = successor;
            return Ok(());
        }
        if coder.decision(&mut self.shared.is_new, stream == known) {
            self.add_stream(coder, name)?;
        } else {
            let bits = usize::BITS - (known - 1).leading_zeros();
            let raw_bits = bits.saturating_sub(LEARNED_STREAM_BITS);
            let mut node = 1;
            for bit in (raw_bits..bits).rev() {
                node =
                    node << 1 | usize::from(coder.decision(&mut self.shared.stream_bits[node], stream >> bit & 1 == 1));
            }
            let heard = (node << raw_bits | coder.raw(raw_bits, stream as u64) as usize) - (1 << bits);
            if heard >= known {
                return Err(Error::wire("a row belongs to a stream that was never named"));
            }
            self.shared.stream = heard;
        }
        self.save(previous);
        self.links[previous].successor = self.shared.stream;
        Ok(())
    }

    fn add_stream(&mut self, coder: &mut impl Coder, name: &str) -> Result<()> {
        let stream = self.links.len();
        if stream == self.most_streams {
            return Err(Error::wire(format!("it has more than {stream} streams")));
        }
        let mut text = self.names.last().cloned().unwrap_or_default();
        if self.has_streams {
            self.shared.texts[self.key_count].code(coder, &mut text, name)?;
        }
        self.names.push(text);
        self.links.push(Link { successor: stream, has_gaps: false, saved_for: 0 });
        self.cells.resize((stream + 1) * self.width, EMPTY);
        match stream {
            0 => self.keys.resize(self.key_count, String::new()),
            _ => self
                .keys
                .extend_from_within(self.shared.stream * self.key_count..(self.shared.stream + 1) * self.key_count),
        }
        self.shared.stream = stream;
        Ok(())
    }

    /// Whether any values follow.
    pub(crate) fn code_has_values(&mut self, coder: &mut impl Coder, has_values: bool) -> bool {
        let shared = &mut self.shared;
        shared.had_values = coder.decision(&mut shared.has_values[usize::from(shared.had_values)], has_values);
        shared.had_values
    }

    pub(crate) fn code_literals(&mut self, coder: &mut impl Coder, values: &[f64], chosen: &[bool]) {
        let cells = &mut self.cells[self.shared.stream * self.width..][..self.width];
        let mut previous_sent = true;
        for (((cell, model), &value), &chosen) in
            cells.iter_mut().zip(&mut self.shared.attributes).zip(values).zip(chosen)
        {
            if !cell.is_missing {
                let chance = &mut model.is_sent[usize::from(cell.was_sent)][usize::from(previous_sent)];
                cell.was_sent = coder.decision(chance, chosen);
                previous_sent = cell.was_sent;
                if cell.was_sent {
                    cell.value = model.literal.code(coder, value);
                }
            }
        }
    }

    pub(crate) fn code_predicted(&mut self, coder: &mut impl Coder, values: &[f64], tuning: &Tuning) {
        self.shared.predicted.code_tuning(coder, tuning);
        let cells = &mut self.cells[self.shared.stream * self.width..][..self.width];
        self.shared.predicted.code_values(coder, cells, values);
    }

    pub(crate) fn predicted(&self) -> &Predicted {
        &self.shared.predicted
    }

    /// The current row's stream.
    pub(crate) fn stream(&self) -> usize {
        self.shared.stream
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells[self.shared.stream * self.width..][..self.width]
    }

    /// The current row's values, as the receiver gives them out.
    pub(crate) fn values(&self) -> impl Iterator<Item = f64> {
        self.cells().iter().map(|cell| if cell.is_missing { f64::NAN } else { cell.value })
    }

    pub(crate) fn row<'a>(&'a self, values: &'a [f64]) -> Row<'a> {
        let keys = &self.keys[self.shared.stream * self.key_count..][..self.key_count];
        Row { stream: &self.names[self.shared.stream], time_ms: 0.0, keys, values }
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let shared = held(&self.shared.texts) + held(&self.shared.attributes) + self.shared.predicted.memory_bytes();
        let saved =
            self.checkpoint.as_ref().map_or(0, |old| shared + held(&old.links) + held(&old.cells) + held(&old.keys));
        size_of::<Self>() + shared + saved + held(&self.links) + held(&self.cells) + held(&self.keys)
    }

    pub(crate) fn set_checkpoint(&mut self) {
        let number = self.checkpoint.as_ref().map_or(1, |checkpoint| checkpoint.number + 1);
        let (mut links, mut cells, mut keys) =
            self.checkpoint.take().map(|old| (old.links, old.cells, old.keys)).unwrap_or_default();
        links.clear();
        cells.clear();
        keys.clear();
        let (shared, streams) = (self.shared.clone(), self.links.len());
        self.checkpoint = Some(Checkpoint { number, shared, streams, links, cells, keys });
    }

    #[inline]
    fn save(&mut self, stream: usize) {
        let link = &mut self.links[stream];
        if let Some(checkpoint) = self.checkpoint.as_mut().filter(|checkpoint| checkpoint.number != link.saved_for) {
            link.saved_for = checkpoint.number;
            checkpoint.links.push((stream, *link));
            checkpoint.cells.extend_from_slice(&self.cells[stream * self.width..][..self.width]);
            checkpoint.keys.extend_from_slice(&self.keys[stream * self.key_count..][..self.key_count]);
        }
    }

    /// Forgets every row since the checkpoint.
    pub(crate) fn roll_back(&mut self) {
        let Some(checkpoint) = &self.checkpoint else { return };
        let (width, key_count) = (self.width, self.key_count);
        for (at, &(stream, link)) in checkpoint.links.iter().enumerate() {
            self.links[stream] = link;
            self.cells[stream * width..][..width].copy_from_slice(&checkpoint.cells[at * width..][..width]);
            self.keys[stream * key_count..][..key_count]
                .clone_from_slice(&checkpoint.keys[at * key_count..][..key_count]);
        }
        self.shared = checkpoint.shared.clone();
        self.names.truncate(checkpoint.streams);
        self.links.truncate(checkpoint.streams);
        self.cells.truncate(checkpoint.streams * width);
        self.keys.truncate(checkpoint.streams * key_count);
        self.set_checkpoint();
    }
}
