//! The receiving end.

use std::io::Read;

use crate::{
    Error, Result, Row, Schema,
    wire::{Reader, Receiver, Syntax, Tuning, frame::Frames},
};

/// Rebuilds rows from a wire or a synopsis, one frame at a time.
///
/// Any bytes are safe to give it: it checks a frame before it yields the frame's rows, its memory is bounded by
/// the [`limits`](crate::limits), and every value is finite or missing. A few bytes can stand for very many rows,
/// so a caller that collects the rows should set a limit of its own.
pub struct Decoder<R> {
    frames: Frames<R>,
    schema: Schema,
    syntax: Syntax,
    receiver: Receiver,
    reader: Reader,
    rows_left: usize,
    state: State,
    values: Vec<f64>,
    nothing_chosen: Vec<bool>,
}

#[derive(Clone, Copy)]
enum State {
    Open,
    Ended,
    Failed,
}

impl<R: Read> Decoder<R> {
    /// Reads the header. Wrap a file in a `BufReader`.
    pub fn new(source: R) -> Result<Self> {
        let (frames, schema, syntax) = Frames::open(source)?;
        Ok(Self {
            frames,
            syntax,
            receiver: Receiver::new(&schema, syntax),
            reader: Reader::default(),
            rows_left: 0,
            state: State::Open,
            values: vec![0.0; schema.attributes.len()],
            nothing_chosen: vec![false; schema.attributes.len()],
            schema,
        })
    }

    /// The columns that the sender named.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The next row, or `None` after the last.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        if let State::Open = self.state {
            self.state = State::Failed;
            self.state = self.advance()?;
        }
        match self.state {
            State::Open => Ok(Some(self.receiver.row(&self.values))),
            State::Ended => Ok(None),
            State::Failed => Err(Error::wire("an earlier part could not be read")),
        }
    }

    fn advance(&mut self) -> Result<State> {
        if self.rows_left == 0 {
            let Some((rows, payload)) = self.frames.next(self.schema.most_window_rows())? else {
                return Ok(State::Ended);
            };
            (self.rows_left, self.reader) = (rows, Reader::new(payload));
        }
        self.rows_left -= 1;
        let (receiver, reader) = (&mut self.receiver, &mut self.reader);
        receiver.code_outline(reader, 0, &Row::of(&self.values))?;
        if receiver.code_has_values(reader, false) {
            match self.syntax {
                Syntax::Literal => receiver.code_literals(reader, &self.values, &self.nothing_chosen),
                Syntax::Predicted => receiver.code_predicted(reader, &self.values, &Tuning::default()),
            }
        }
        for (value, heard) in self.values.iter_mut().zip(receiver.values()) {
            *value = heard;
        }
        Ok(State::Open)
    }
}
