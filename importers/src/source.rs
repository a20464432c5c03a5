//! A file's bytes as text, or as a stream of lines.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use breakeven_engine::Error;

/// The most that a file may unpack to if it is held as a whole.
const MAX_TEXT_BYTES: u64 = 1 << 30;
/// Event logs shrink 10 to 50 times. The floor leaves small files alone.
const MAX_EXPANSION: u64 = 300;
const EXPANSION_FLOOR_BYTES: u64 = 16 << 20;

const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";
const OTHER_COMPRESSION: [(&[u8], &str); 5] = [
    (b"\x1f\x8b", "gzip"),
    (b"LZ4Block", "lz4"),
    (b"\x82SNAPPY", "snappy"),
    (b"ZV\x01", "lzf"),
    (b"PK\x03\x04", "zip"),
];

/// A file of statistics, plain or compressed with zstd.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    /// What messages call it.
    pub name: &'a str,
    /// Its content.
    pub bytes: &'a [u8],
}

impl<'a> Source<'a> {
    pub(crate) fn text(self) -> Result<Cow<'a, str>, Error> {
        if !self.bytes.starts_with(ZSTD) {
            self.refuse_other_compression()?;
            return Ok(encoding_rs::UTF_8.decode(self.bytes).0);
        }
        // Unpacking twice is quick, and a file that is too large then takes no memory.
        let length = std::io::copy(&mut self.unpacked(false)?.take(MAX_TEXT_BYTES + 1), &mut std::io::sink());
        if length.map_err(unreadable)? > MAX_TEXT_BYTES {
            return Err(Error::too_large("the file unpacks to more than 1 GiB; split it"));
        }
        Ok(encoding_rs::UTF_8.decode(&self.head(MAX_TEXT_BYTES)?).0.into_owned().into())
    }

    /// The first `limit` bytes of the content.
    pub(crate) fn head(self, limit: u64) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.stream()?.take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    /// The content, without ever holding all of a compressed file. It may end in mid-frame, as the log of a running
    /// application does.
    pub(crate) fn stream(self) -> Result<Box<dyn BufRead + 'a>, Error> {
        self.refuse_other_compression()?;
        if !self.bytes.starts_with(ZSTD) {
            return Ok(Box::new(self.bytes));
        }
        Ok(Box::new(BufReader::with_capacity(1 << 17, self.unpacked(true)?)))
    }

    fn unpacked(self, may_be_cut: bool) -> Result<Unpacked<'a>, Error> {
        let decoder = zstd::Decoder::with_buffer(self.bytes).map_err(unreadable)?;
        Ok(Unpacked { decoder, allowance: EXPANSION_FLOOR_BYTES + self.bytes.len() as u64 * MAX_EXPANSION, may_be_cut })
    }

    fn refuse_other_compression(self) -> Result<(), Error> {
        match OTHER_COMPRESSION.iter().find(|(magic, _)| self.bytes.starts_with(magic)) {
            Some((_, codec)) => Err(Error::invalid(format!(
                "the file is compressed with {codec}; unpack it, or use zstd (in Spark: spark.eventLog.compression.codec=zstd)"
            ))),
            None => Ok(()),
        }
    }
}

pub(crate) fn unreadable(error: std::io::Error) -> Error {
    Error::invalid(format!("cannot unpack the zstd file: {error}"))
}

struct Unpacked<'a> {
    decoder: zstd::Decoder<'static, &'a [u8]>,
    allowance: u64,
    may_be_cut: bool,
}

impl Read for Unpacked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = match self.decoder.read(buffer) {
            Err(error) if self.may_be_cut && error.kind() == std::io::ErrorKind::UnexpectedEof => 0,
            other => other?,
        };
        let too_much = || std::io::Error::other(format!("it grows more than {MAX_EXPANSION}-fold; unpack it first"));
        self.allowance = self.allowance.checked_sub(count as u64).ok_or_else(too_much)?;
        Ok(count)
    }
}
