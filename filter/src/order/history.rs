//! A sample of recent events, and when to look at it again.

use std::collections::VecDeque;

use crate::values::key::Key;

const KEPT_EVENTS: usize = 128;
/// In sampled events. The interval doubles while the order stays, and starts again when it changes.
const SHORTEST_INTERVAL: usize = KEPT_EVENTS;
const LONGEST_INTERVAL: usize = 4096;

#[derive(Clone, Debug)]
pub(crate) struct History {
    events: VecDeque<Vec<Key>>,
    interval: usize,
    since_review: usize,
    since_reordering: usize,
}

impl Default for History {
    fn default() -> Self {
        Self { events: VecDeque::new(), interval: SHORTEST_INTERVAL, since_review: 0, since_reordering: 0 }
    }
}

impl History {
    /// One event in so many is recorded, on average.
    pub(crate) const SAMPLING: usize = 32;

    /// Returns whether the order is due for review.
    pub(crate) fn record(&mut self, keys: &[Key]) -> bool {
        let mut event = self.events.drain(..usize::from(self.events.len() == KEPT_EVENTS)).next().unwrap_or_default();
        keys.clone_into(&mut event);
        self.events.push_back(event);
        self.since_review += 1;
        self.since_reordering += 1;
        self.since_review >= self.interval
    }

    pub(crate) fn note_review(&mut self, reordered: bool) {
        self.since_review = 0;
        if reordered {
            (self.interval, self.since_reordering) = (SHORTEST_INTERVAL, 0);
        } else {
            self.interval = (2 * self.interval).min(LONGEST_INTERVAL);
        }
    }

    /// About how many events were matched in the present order.
    pub(crate) fn events_since_reordering(&self) -> usize {
        self.since_reordering.saturating_mul(Self::SAMPLING)
    }

    /// The recorded keys of each dimension. Events from before the newest dimension do not count.
    pub(super) fn keys(&self, dimensions: usize) -> Option<Vec<Vec<Key>>> {
        let events = self.events.iter().filter(|event| event.len() == dimensions);
        events.clone().next()?;
        Some((0..dimensions).map(|dimension| events.clone().map(|event| event[dimension]).collect()).collect())
    }
}
