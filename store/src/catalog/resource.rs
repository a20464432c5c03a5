//! A resource as clients see it: all that the catalog's sources say about one id.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Format;
use super::statement::{RDF_TYPE, Statement, local_name};
use crate::Result;
use crate::database::{Connection, Row, Value, values};

/// A data set, system or anything else that the catalog describes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Resource {
    /// Its IRI, or the id that a JSON document gave it. An id that starts with `_:` was made up by the catalog.
    pub id: String,
    /// The classes that it is stated to have, without their superclasses.
    pub classes: Vec<String>,
    /// Each property's values, under its local name. A second property with the same local name is under its IRI.
    pub properties: BTreeMap<String, Vec<PropertyValue>>,
    /// The IRIs behind the local names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub iris: BTreeMap<String, String>,
}

/// One value of a property.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(untagged)]
pub enum PropertyValue {
    /// `true` or `false`.
    Flag(bool),
    /// A number.
    #[schema(value_type = f64)]
    Number(serde_json::Number),
    /// A text. It may be a number in a spelling that JSON would not keep, such as `007`.
    Text(String),
    /// A reference.
    Link {
        /// The id of the resource that is referenced.
        id: String,
    },
}

impl PropertyValue {
    fn new(text: String, is_link: bool) -> Self {
        match text.parse::<serde_json::Number>() {
            _ if is_link => Self::Link { id: text },
            Ok(number) if number.to_string() == text => Self::Number(number),
            _ => text.parse().map_or(Self::Text(text), Self::Flag),
        }
    }

    /// The value as it was written.
    pub fn text(&self) -> String {
        match self {
            Self::Flag(flag) => flag.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) | Self::Link { id: text } => text.clone(),
        }
    }
}

impl Resource {
    /// The values of a property, given by its local name or its IRI.
    pub fn values<'a>(&'a self, property: &'a str) -> impl Iterator<Item = &'a PropertyValue> {
        let fits = move |predicate: &str| predicate == property || local_name(predicate) == property;
        self.properties.iter().filter(move |(name, _)| fits(self.predicate(name))).flat_map(|(_, values)| values)
    }

    fn predicate<'a>(&'a self, name: &'a str) -> &'a str {
        self.iris.get(name).map_or(name, String::as_str)
    }

    /// The ids of its classes and of all else that it references.
    pub(crate) fn links(&self) -> impl Iterator<Item = &String> {
        let linked = self.properties.values().flatten();
        linked
            .filter_map(|value| if let PropertyValue::Link { id } = value { Some(id) } else { None })
            .chain(&self.classes)
    }

    pub(crate) fn statements(&self) -> Vec<Statement> {
        let statement = |predicate: &str, is_link, value| Statement {
            subject: self.id.clone(),
            predicate: predicate.to_owned(),
            is_link,
            value,
        };
        let mut statements: Vec<_> =
            self.classes.iter().map(|class| statement(RDF_TYPE, true, class.clone())).collect();
        for (name, values) in &self.properties {
            for value in values {
                statements.push(statement(
                    self.predicate(name),
                    matches!(value, PropertyValue::Link { .. }),
                    value.text(),
                ));
            }
        }
        statements
    }

    fn add(&mut self, Statement { predicate, is_link, value, .. }: Statement) {
        if predicate == RDF_TYPE && is_link {
            return self.classes.push(value);
        }
        let local = local_name(&predicate);
        let taken = self.properties.contains_key(local) && self.predicate(local) != predicate;
        let name = if taken { &predicate } else { local };
        if name != predicate {
            self.iris.entry(name.to_owned()).or_insert_with(|| predicate.clone());
        }
        self.properties.entry(name.to_owned()).or_default().push(PropertyValue::new(value, is_link));
    }
}

/// Resources by their ids.
pub(crate) type Resources = BTreeMap<String, Resource>;

/// The resources that a catalog document describes, by their ids. No store is needed.
pub fn read_resources(name: &str, content_type: &str, body: &[u8]) -> Result<Vec<Resource>> {
    Ok(assemble(Format::detect(content_type, body).read(name, body)?).into_values().collect())
}

/// Those of the ids that the catalog says something about.
pub(crate) async fn describe(database: &mut Connection, ids: &[impl AsRef<str>]) -> Result<Resources> {
    let sql = "SELECT a.subject, a.predicate, a.is_link, a.value FROM LIST($1)
               CROSS JOIN atoms a ON [a.subject = list.value AND a.source <> '']";
    let mut resources = Resources::new();
    for ids in ids.chunks(10_000) {
        let rows = database.run(sql, values![Value::list(ids)]).await?;
        resources.extend(assemble(rows.into_iter().map(statement_of).collect()));
    }
    Ok(resources)
}

/// Gathers statements, which may repeat, by their subjects.
pub(super) fn assemble(mut statements: Vec<Statement>) -> Resources {
    statements.sort();
    statements.dedup();
    let resource = |statements: &mut [Statement]| {
        let mut resource = Resource { id: statements[0].subject.clone(), ..Resource::default() };
        // A plain name comes before the IRIs that end in it, since it has no other name to go by.
        statements.sort_by_key(|statement| local_name(&statement.predicate) != statement.predicate);
        statements.iter_mut().for_each(|statement| resource.add(std::mem::take(statement)));
        (resource.id.clone(), resource)
    };
    statements.chunk_by_mut(|first, second| first.subject == second.subject).map(resource).collect()
}

pub(super) fn statement_of(mut row: Row) -> Statement {
    Statement { subject: row.text(), predicate: row.text(), is_link: row.flag(), value: row.text() }
}
