//! Exact texts (keys and stream names), each coded against the one before it.

use super::coder::{Chance, Coder, Sizes};
use crate::{Error, Result, limits};

const PLACES: usize = 32;

/// What has been learned about one column of texts. In counters and timestamps, whether a character changes and
/// what it becomes follow from its place and from the character that stood there, so those are the contexts.
#[derive(Clone)]
pub(crate) struct TextModel {
    repeats: Chance,
    length_change: Sizes,
    /// By place from the end, the old character's low half, and whether the character after it changed.
    changes: [[[Chance; 2]; 16]; PLACES],
    high_half: [[Chance; 16]; 16],
    low_half: [[Chance; 16]; 16],
}

impl Default for TextModel {
    fn default() -> Self {
        let (chance, halves) = (Chance::default(), [[Chance::default(); 16]; 16]);
        let changes = [[[chance; 2]; 16]; PLACES];
        Self { repeats: chance, length_change: Sizes::default(), changes, high_half: halves, low_half: halves }
    }
}

impl TextModel {
    /// Turns `held` from the previous text into `text`.
    pub(crate) fn code(&mut self, coder: &mut impl Coder, held: &mut String, text: &str) -> Result<()> {
        if coder.decision(&mut self.repeats, held == text) {
            return Ok(());
        }
        let length = held.len() as i64 + coder.signed(&mut self.length_change, text.len() as i64 - held.len() as i64);
        if !(0..=limits::TEXT_BYTES as i64).contains(&length) {
            return Err(Error::wire("a text has an impossible length"));
        }
        let mut bytes = std::mem::take(held).into_bytes();
        bytes.resize(length as usize, 0);
        // From the end, as a carry runs; the context is the old character that the carry comes from.
        let (mut changed, mut after) = (false, 0);
        for (place, (at, byte)) in bytes.iter_mut().enumerate().rev().enumerate() {
            let (old, new) = (usize::from(*byte), text.as_bytes().get(at).copied().unwrap_or(0));
            let context = if changed { after } else { 0 };
            let chance = &mut self.changes[place.min(PLACES - 1)][context][usize::from(changed)];
            let differs = old == 0 || coder.decision(chance, new != *byte);
            if differs {
                let high = half(coder, &mut self.high_half[old >> 4], new >> 4);
                *byte = high << 4 | half(coder, &mut self.low_half[old & 15], new & 15);
            }
            (changed, after) = (differs, old & 15);
        }
        *held = String::from_utf8(bytes).map_err(|_| Error::wire("a text is not UTF-8"))?;
        Ok(())
    }
}

fn half(coder: &mut impl Coder, tree: &mut [Chance; 16], value: u8) -> u8 {
    let step =
        |node: u8, bit: u8| node << 1 | u8::from(coder.decision(&mut tree[usize::from(node)], value >> bit & 1 == 1));
    (0..4).rev().fold(1, step) & 15
}
