//! Texts that compare without a call or a second load while they are short, as most names and values are.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// Up to this length, a text is told from all others by its ends and its length.
const SHORT: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Text {
    ends: (u64, u64),
    text: String,
}

impl Text {
    pub(crate) fn new(text: &str) -> Self {
        Self { ends: ends(text.as_bytes()), text: text.to_owned() }
    }

    /// Keeps the allocation.
    pub(crate) fn set(&mut self, text: &str) {
        self.ends = ends(text.as_bytes());
        text.clone_into(&mut self.text);
    }

    #[inline(always)]
    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    #[inline(always)]
    pub(crate) fn is(&self, bytes: &[u8]) -> bool {
        self.text.len() == bytes.len()
            && if bytes.len() <= SHORT { self.ends == ends(bytes) } else { self.text.as_bytes() == bytes }
    }

    #[inline(always)]
    pub(crate) fn hash(text: &str) -> u64 {
        FxBuildHasher.hash_one(text.as_bytes())
    }
}

#[inline(always)]
fn ends(bytes: &[u8]) -> (u64, u64) {
    if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        (u64::from_le_bytes(first), u64::from_le_bytes(last))
    } else if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        (u32::from_le_bytes(first).into(), u32::from_le_bytes(last).into())
    } else if let Some((&first, &last)) = bytes.first().zip(bytes.last()) {
        (u16::from_le_bytes([first, bytes[bytes.len() / 2]]).into(), last.into())
    } else {
        (0, 0)
    }
}
