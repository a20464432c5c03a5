//! A uniform sample of keys, in bounded memory.

use crate::values::key::Key;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    pub keys: Vec<Key>,
    pub offered: usize,
}

impl Sample {
    /// Keeps each key offered so far with the same chance, and `size` of them at most.
    #[inline]
    pub(crate) fn offer(&mut self, key: Key, size: usize, random: &mut fastrand::Rng) {
        self.offered += 1;
        if self.keys.len() < size {
            self.keys.push(key);
        } else if let Some(kept) = self.keys.get_mut(random.usize(..self.offered)) {
            *kept = key;
        }
    }
}
