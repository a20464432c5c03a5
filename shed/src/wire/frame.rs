//! The bytes around the coded rows: a header, one frame per window, and an end mark.
//!
//! ```text
//! header  "BESH" version flags keys attributes (length name)…
//! frame   rows length payload checksum
//! end     0
//! ```
//!
//! Counts are LEB128. A checksum is the CRC-32 of the header and of all frames so far, without their checksums,
//! so a lost or repeated frame is noticed like a changed one.

use std::io::Read;

use crc32fast::Hasher;

use super::Syntax;
use crate::{Error, Result, Schema, limits};

const MAGIC: &[u8; 4] = b"BESH";
pub(crate) const VERSION: u8 = 1;
const PREDICTED: u8 = 1;
const HAS_STREAMS: u8 = 2;
pub(crate) const END: u8 = 0;

pub(crate) fn header(schema: &Schema, syntax: Syntax) -> Vec<u8> {
    let flags =
        u8::from(syntax == Syntax::Predicted) * PREDICTED + u8::from(schema.stream_column.is_some()) * HAS_STREAMS;
    let mut bytes = [MAGIC.as_slice(), &[VERSION, flags]].concat();
    write_count(schema.keys.len(), &mut bytes);
    write_count(schema.attributes.len(), &mut bytes);
    for name in schema.columns() {
        write_count(name.len(), &mut bytes);
        bytes.extend(name.as_bytes());
    }
    bytes
}

/// What a frame adds to its payload.
pub(crate) fn overhead(rows: usize, payload_bytes: usize) -> usize {
    let count_bytes = |count: usize| (count | 1).ilog2() as usize / 7 + 1;
    count_bytes(rows) + count_bytes(payload_bytes) + size_of::<u32>()
}

pub(crate) fn write(header: &[u8], rows: usize, payload: &[u8], checksum: &mut Hasher, wire: &mut Vec<u8>) {
    let start = wire.len();
    wire.extend(header);
    write_count(rows, wire);
    write_count(payload.len(), wire);
    wire.extend(payload);
    checksum.update(&wire[start..]);
    wire.extend(checksum.clone().finalize().to_le_bytes());
}

fn write_count(mut count: usize, bytes: &mut Vec<u8>) {
    while count >= 0x80 {
        bytes.push(count as u8 | 0x80);
        count >>= 7;
    }
    bytes.push(count as u8);
}

/// Reads a wire's header and then its frames.
pub(crate) struct Frames<R> {
    source: R,
    checksum: Hasher,
    frames: u64,
}

impl<R: Read> Frames<R> {
    pub(crate) fn open(source: R) -> Result<(Self, Schema, Syntax)> {
        let mut frames = Self { source, checksum: Hasher::new(), frames: 0 };
        if frames.bytes(MAGIC.len())? != MAGIC {
            return Err(Error::wire("it does not start with BESH"));
        }
        let (version, flags) = (frames.byte()?, frames.byte()?);
        if version != VERSION {
            return Err(Error::wire(format!("it has version {version}, and this program reads version {VERSION}")));
        }
        if flags > PREDICTED + HAS_STREAMS {
            return Err(Error::wire("its header is damaged"));
        }
        let (keys, attributes) = (frames.count(limits::COLUMNS)?, frames.count(limits::COLUMNS)?);
        let schema = Schema {
            stream_column: frames.names(usize::from(flags & HAS_STREAMS != 0))?.pop(),
            keys: frames.names(keys)?,
            attributes: frames.names(attributes)?,
        };
        schema.validate().map_err(|error| Error::wire(format!("its header is damaged ({error})")))?;
        Ok((frames, schema, if flags & PREDICTED != 0 { Syntax::Predicted } else { Syntax::Literal }))
    }

    /// The next frame's rows and payload, or nothing after the end mark.
    pub(crate) fn next(&mut self, most_rows: usize) -> Result<Option<(usize, Vec<u8>)>> {
        let rows = self.count(most_rows)?;
        if rows == usize::from(END) && self.frames > 0 {
            let is_last = self.source.by_ref().take(1).read_to_end(&mut Vec::new())? == 0;
            return if is_last { Ok(None) } else { Err(Error::wire("bytes follow its end")) };
        }
        let length = self.count(u32::MAX as usize)?;
        let payload = self.bytes(length)?;
        let mut stated = [0; 4];
        self.source.read_exact(&mut stated)?;
        self.frames += 1;
        if rows == 0 || u32::from_le_bytes(stated) != self.checksum.clone().finalize() {
            return Err(Error::wire(format!("it is damaged in or before frame {}", self.frames)));
        }
        Ok(Some((rows, payload)))
    }

    fn names(&mut self, count: usize) -> Result<Vec<String>> {
        let name = |_| {
            let length = self.count(limits::TEXT_BYTES)?;
            String::from_utf8(self.bytes(length)?).map_err(|_| Error::wire("a column's name is not UTF-8"))
        };
        (0..count).map(name).collect()
    }

    fn count(&mut self, most: usize) -> Result<usize> {
        let mut count = 0;
        for shift in (0..35).step_by(7) {
            let byte = self.byte()?;
            count |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 && count <= most as u64 {
                return Ok(count as usize);
            }
        }
        Err(Error::wire(format!("a count after frame {} is above its limit of {most}", self.frames)))
    }

    fn byte(&mut self) -> Result<u8> {
        let mut byte = [0];
        self.source.read_exact(&mut byte)?;
        self.checksum.update(&byte);
        Ok(byte[0])
    }

    /// Grows with the bytes that are really there, so a false length cannot claim memory.
    fn bytes(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(1 << 16));
        if self.source.by_ref().take(length as u64).read_to_end(&mut bytes)? < length {
            return Err(Error::wire("it is cut short"));
        }
        self.checksum.update(&bytes);
        Ok(bytes)
    }
}
