//! How a profile set lies in the store: a base that may be large, and a small head with the latest changes.
//!
//! So changing one profile rewrites only the head, and every server updates its filter instead of rebuilding it.

use breakeven_engine::{document, suggestion};
use breakeven_filter::{Profile, ProfileSet};
use breakeven_store::{Document, Write};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::operations::documents::{JSON, YAML, text_of};

pub(super) const HEADS: &str = "profile-sets";
const VERSION: u32 = 1;

/// A profile's name, and the profile or `None` to remove it.
pub(super) type Change = (String, Option<Profile>);

/// A state of a stored set.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Position {
    /// Drawn whenever the whole set is written.
    pub lineage: u64,
    /// The changes since then.
    pub changes: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Head {
    version: u32,
    pub position: Position,
    /// How many of the changes the base holds.
    pub in_base: usize,
    /// The latest changes: at least those that the base lacks.
    pub latest: Vec<Change>,
    #[serde(skip)]
    pub etag: String,
}

impl Head {
    pub fn new() -> Self {
        let position = Position { lineage: fastrand::u64(..), changes: 0 };
        Self { version: VERSION, position, in_base: 0, latest: Vec::new(), etag: String::new() }
    }

    pub fn parse(stored: &Document) -> Result<Self> {
        let head = serde_json::from_slice(&stored.body).ok().filter(|head: &Self| head.version == VERSION);
        let head = head.ok_or_else(|| Error::internal("this release cannot read the stored profile set"))?;
        Ok(Self { etag: stored.etag.clone(), ..head })
    }

    /// The changes that lead here from `position`, if the head still has them all.
    pub fn since(&self, position: Position) -> Option<&[Change]> {
        let missed = self.position.changes.checked_sub(position.changes)?;
        let start = self.latest.len().checked_sub(missed)?;
        (position.lineage == self.position.lineage).then(|| &self.latest[start..])
    }

    pub fn after_base(&self) -> &[Change] {
        self.since(Position { changes: self.in_base, ..self.position }).unwrap_or_default()
    }

    pub fn write(&self, set: &str) -> Result<Write> {
        Ok(Write::put(HEADS, set, JSON, serde_json::to_vec(self).map_err(Error::internal)?))
    }

    /// Makes `text` this head's base, in place of any other.
    pub fn write_base(&self, set: &str, text: Vec<u8>) -> [Write; 2] {
        [clear_base(set), Write::put(&bases(set), &self.base_name(), YAML, text)]
    }

    /// The base's text; `None` if another head has taken this one's place.
    pub async fn base(&self, context: &Context, set: &str) -> Result<Option<Vec<u8>>> {
        Ok(context.store.find(&bases(set), &self.base_name()).await?.map(|base| base.body))
    }

    fn base_name(&self) -> String {
        format!("{:016x}-{}", self.position.lineage, self.in_base)
    }

    /// The whole set, from the base's text.
    pub fn merged(&self, base: &[u8]) -> Result<ProfileSet> {
        let mut set: ProfileSet = document::parse(&text_of(base)?)?;
        // A changed profile moves to the end, as it does in the filter.
        let mut last_changes = IndexMap::new();
        for (name, profile) in self.after_base().iter().rev() {
            last_changes.entry(name).or_insert(profile);
        }
        set.profiles.retain(|name, _| !last_changes.contains_key(name));
        let added = last_changes.into_iter().rev().filter_map(|(name, profile)| Some((name.clone(), profile.clone()?)));
        set.profiles.extend(added);
        Ok(set)
    }
}

fn bases(set: &str) -> String {
    format!("profile-set-bases/{set}")
}

pub(super) fn clear_base(set: &str) -> Write {
    Write::clear(&bases(set))
}

pub(super) async fn not_stored(context: &Context, set: &str) -> Error {
    let stored = context.store.list(HEADS).await.unwrap_or_default();
    let repair = suggestion(set, stored.iter().map(|entry| entry.name.as_str()));
    Error::new(Code::NotFound, format!("no profile set `{set}` is stored; {repair}"))
}

/// How often work starts again because another server changed the set meanwhile.
pub(super) const ATTEMPTS: usize = 50;

pub(super) fn contended(set: &str) -> Error {
    Error::new(Code::Busy, format!("the profile set `{set}` keeps changing; try again"))
}
