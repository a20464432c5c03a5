//! Keys: 64-bit integers in the order of the values that they stand for.
//!
//! An even key stands for exactly one value. An odd key stands for all that lie between its two
//! neighbours, so a profile whose literal has an odd key needs a second look at the values themselves.

/// A value's place in the order of its kind.
pub(crate) type Key = u64;

/// The key of an absent value, which no range includes.
pub(crate) const MISSING: Key = 0;
/// No value has a lower key.
pub(crate) const LOWEST: Key = 1;
/// No value has a higher key. One more still fits, as the end of a range.
pub(crate) const HIGHEST: Key = Key::MAX - 1;

pub(crate) fn is_exact(key: Key) -> bool {
    key.is_multiple_of(2)
}

/// Orders texts by their first seven bytes, and then by length.
pub(crate) fn alphabetic(text: &str) -> Key {
    let kept = text.len().min(7);
    let mut bytes = [0; 8];
    bytes[..kept].copy_from_slice(&text.as_bytes()[..kept]);
    bytes[7] = 2 + 2 * kept as u8 + u8::from(text.len() > kept);
    Key::from_be_bytes(bytes)
}
