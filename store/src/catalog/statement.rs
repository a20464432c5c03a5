//! Statements, which every format is read into, and the atoms that they are stored as.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_128;

use crate::database::{Value, values};
use crate::{Error, ErrorKind, Result};

pub(crate) const RDF_TYPE: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";
pub(crate) const SUBCLASS_OF: &str = "http://www.w3.org/2000/01/rdf-schema#subClassOf";
/// The name of the derived atom whose key is its subject. Every resource has one.
pub(crate) const ID: &str = "#id";
/// The name of the derived atoms whose keys are a resource's classes and superclasses, as IRIs and as local names.
pub(crate) const CLASS: &str = "#class";
/// The class of every resource.
pub(crate) const ANY_CLASS: &str = "Resource";

/// PostgreSQL cannot index entries much larger than a key and a name of this size.
pub(crate) const MAX_NAME_BYTES: usize = 1000;
const MAX_STATEMENTS: usize = 500_000;
const MAX_STATEMENT_BYTES: usize = 256 << 20;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Statement {
    pub subject: String,
    pub predicate: String,
    /// Whether the value is another resource's id.
    pub is_link: bool,
    pub value: String,
}

impl Statement {
    /// The row of the table `atoms`.
    pub fn atom(&self, source: &str) -> Vec<Value> {
        let (key, number) = if self.is_link { (self.value.clone(), None) } else { comparable(&self.value) };
        let name = local_name(&self.predicate);
        values![source, &self.subject, name, &self.predicate, key, number, self.is_link, &self.value]
    }
}

/// The last part of an IRI. Any other name is its own local name.
pub fn local_name(name: &str) -> &str {
    match name.rsplit(['#', '/', ':']).next() {
        // Were it `type`, a resource's class would be a value of every user's property of that name.
        _ if name == RDF_TYPE => "#type",
        Some(last) if !last.is_empty() && name.contains([':', '#']) => last,
        _ => name,
    }
}

/// A literal's key, which is the same for equal values, and its number if it is one.
pub(crate) fn comparable(text: &str) -> (String, Option<f64>) {
    if let Some(number) = text.parse::<f64>().ok().filter(|number| number.is_finite()) {
        // Long identifiers differ in digits that a float does not have. Adding zero drops the sign of -0.
        let key = text.parse::<i128>().map_or_else(|_| (number + 0.0).to_string(), |whole| whole.to_string());
        return (key, Some(number));
    }
    if text.len() <= MAX_NAME_BYTES {
        return (text.to_owned(), None);
    }
    let start = &text[..text.floor_char_boundary(MAX_NAME_BYTES)];
    (format!("{start}{:032x}", xxh3_128(text.as_bytes())), None)
}

/// Collects one document's statements within the limits.
#[derive(Default)]
pub(super) struct Statements {
    list: Vec<Statement>,
    bytes: usize,
}

impl Statements {
    pub fn push(&mut self, statement: Statement) -> Result<()> {
        let link = statement.is_link.then_some(&statement.value);
        for name in [&statement.subject, &statement.predicate].into_iter().chain(link) {
            if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
                let start: String = name.chars().take(60).collect();
                let message =
                    format!("an id or name has 1 to {MAX_NAME_BYTES} bytes and no control character: {start:?}");
                return Err(Error::new(ErrorKind::InvalidMetadata, message));
            }
        }
        self.bytes += statement.subject.len() + statement.predicate.len() + statement.value.len();
        if self.list.len() == MAX_STATEMENTS || self.bytes > MAX_STATEMENT_BYTES {
            let message = format!("a document has at most {MAX_STATEMENTS} statements of 256 MiB in all; split it");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.list.push(statement);
        Ok(())
    }

    /// Names each blank node by the place where it first hangs, so that it keeps its id when the document is edited
    /// elsewhere, and shares it with no other document's.
    pub fn finish(mut self, document: &str) -> Vec<Statement> {
        let mut children: HashMap<&str, Vec<&Statement>> = HashMap::new();
        let links = || self.list.iter().filter(|statement| statement.is_link && is_blank(&statement.value));
        links().for_each(|link| children.entry(&link.subject).or_default().push(link));
        let subjects = || self.list.iter().map(|statement| statement.subject.as_str());

        let mut ids: HashMap<String, String> = HashMap::new();
        let mut counts: HashMap<(String, &str), usize> = HashMap::new();
        let mut id_at = |parent: &str, predicate| {
            let count = counts.entry((parent.to_owned(), predicate)).or_default();
            *count += 1;
            format!("_:{:024x}", xxh3_128(format!("{document}\n{parent}\n{predicate}\n{count}").as_bytes()) >> 32)
        };
        for root in subjects().filter(|id| !is_blank(id)).chain(subjects().filter(|id| is_blank(id))) {
            if is_blank(root) && !ids.contains_key(root) {
                ids.insert(root.to_owned(), id_at("", ""));
            }
            let mut pending = vec![root];
            while let Some(parent) = pending.pop() {
                for link in children.remove(parent).unwrap_or_default() {
                    if !ids.contains_key(&link.value) {
                        let id = id_at(ids.get(parent).map_or(parent, String::as_str), &link.predicate);
                        ids.insert(link.value.clone(), id);
                        pending.push(&link.value);
                    }
                }
            }
        }
        for statement in &mut self.list {
            for id in [&mut statement.subject].into_iter().chain(statement.is_link.then_some(&mut statement.value)) {
                if let Some(stable) = ids.get(id) {
                    id.clone_from(stable);
                }
            }
        }
        self.list
    }
}

pub(crate) fn is_blank(id: &str) -> bool {
    id.starts_with("_:")
}
