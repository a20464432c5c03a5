//! Each distinct text of a log, stored once.

use breakeven_engine::Kind;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A text's number in [`Names`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Name(u32);

const FIRST_NAMES: [&str; 4] = ["", "process", "startup", "transfer"];

impl Name {
    pub const NONE: Self = Self(0);
    pub const PROCESS: Self = Self(1);
    pub const STARTUP: Self = Self(2);
    pub const TRANSFER: Self = Self(3);

    /// The operator kind of that name, if it is one.
    pub fn as_kind(self) -> Option<Kind> {
        Kind::ALL.get((self.0 as usize).checked_sub(FIRST_NAMES.len())?).copied()
    }

    /// Whether it may stand in the `kind` column of a normalized log.
    pub fn is_neutral_kind(self) -> bool {
        (1..FIRST_NAMES.len() + Kind::ALL.len()).contains(&(self.0 as usize))
    }

    pub fn number(self) -> u32 {
        self.0
    }
}

#[derive(Debug)]
pub(crate) struct Names {
    texts: IndexSet<Box<str>, FxBuildHasher>,
}

impl Default for Names {
    fn default() -> Self {
        let first = FIRST_NAMES.into_iter().chain(Kind::ALL.iter().map(|kind| kind.as_str()));
        Self { texts: first.map(Box::from).collect() }
    }
}

impl Names {
    pub fn add(&mut self, text: &str) -> Name {
        self.find(text).unwrap_or_else(|| Name(self.texts.insert_full(text.into()).0 as u32))
    }

    /// The neutral kind that a name spells in any letter case and with any spacing, as in `Order By`.
    pub fn neutral_kind(&self, name: Name) -> Option<Name> {
        let folded = self.text(name).replace([' ', '_', '-'], "").to_lowercase();
        self.find(&folded).filter(|name| name.is_neutral_kind())
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.texts.get_index_of(text).map(|index| Name(index as u32))
    }

    pub fn text(&self, name: Name) -> &str {
        &self.texts[name.0 as usize]
    }

    pub fn get(&self, name: Name) -> Option<&str> {
        (name != Name::NONE).then(|| self.text(name))
    }

    /// A model's key for an entry: `kind` or `kind/variant`.
    pub fn entry_key(&self, kind: Name, variant: Name) -> String {
        let kind = self.text(kind);
        self.get(variant).map_or_else(|| kind.to_owned(), |variant| format!("{kind}/{variant}"))
    }

    pub fn owned(&self, name: Name) -> Option<String> {
        self.get(name).map(str::to_owned)
    }
}
