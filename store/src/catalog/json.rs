//! Reads the plain JSON form of a catalog document.

use serde_json::{Map, Value};

use super::statement::{RDF_TYPE, SUBCLASS_OF, Statement, Statements};
use crate::{Error, ErrorKind, Result};

/// Reads a resource, a list of them, or `{"resources": […]}`.
pub(crate) fn read_json(document: &str, value: &Value) -> Result<Vec<Statement>> {
    let mut reader = Reader::default();
    let listed = value.as_object().filter(|object| !object.contains_key("id") && !object.contains_key("class"));
    let (resources, path) = match listed.and_then(|object| Some((object.get("resources")?, object.len()))) {
        Some((resources, 1)) => (resources, "resources"),
        Some(_) => return Err(invalid("resources", "is the only field of a document that has it")),
        None => (value, ""),
    };
    for (resource, path) in items(resources, path) {
        let object = resource.as_object().ok_or_else(|| invalid(&path, "must be an object with an `id`"))?;
        // A document that is one resource needs no other name.
        let default_id = resources.is_object().then_some(document);
        reader.resource(object, &path, default_id)?;
    }
    Ok(reader.statements.finish(document))
}

#[derive(Default)]
struct Reader {
    statements: Statements,
    blank_nodes: usize,
}

impl Reader {
    fn resource(&mut self, object: &Map<String, Value>, path: &str, default_id: Option<&str>) -> Result<String> {
        let id = match (object.get("id"), default_id) {
            (Some(Value::String(id)), _) => id.clone(),
            (Some(Value::Number(id)), _) => id.to_string(),
            (Some(_), _) => return Err(invalid(&field(path, "id"), "must be a text")),
            (None, Some(id)) => id.to_owned(),
            (None, None) => {
                self.blank_nodes += 1;
                format!("_:#{}", self.blank_nodes)
            }
        };
        // `classes`, `properties` and `iris` are how the catalog itself writes a resource.
        let iris = object.get("iris").and_then(Value::as_object);
        for (name, value) in object {
            let path = field(path, name);
            match (name.as_str(), value) {
                ("id", _) | ("iris", Value::Object(_)) => {}
                ("@context" | "@graph" | "@id" | "@type", _) => {
                    return Err(invalid(&path, "is JSON-LD, which is not read; send Turtle, RDF/XML or plain JSON"));
                }
                ("class" | "classes", _) => self.classes(&id, RDF_TYPE, value, &path)?,
                ("subclass_of", _) => self.classes(&id, SUBCLASS_OF, value, &path)?,
                ("properties", Value::Object(properties)) => {
                    for (name, value) in properties {
                        let predicate = iris.and_then(|iris| iris.get(name)?.as_str()).unwrap_or(name);
                        self.property(&id, predicate, value, &field(&path, name))?;
                    }
                }
                _ => self.property(&id, name, value, &path)?,
            }
        }
        Ok(id)
    }

    fn classes(&mut self, id: &str, predicate: &str, classes: &Value, path: &str) -> Result<()> {
        for (class, path) in items(classes, path) {
            let class = class.as_str().ok_or_else(|| invalid(&path, "must be the name of a class"))?;
            self.push(id, predicate, true, class.to_owned(), &path)?;
        }
        Ok(())
    }

    fn property(&mut self, id: &str, predicate: &str, values: &Value, path: &str) -> Result<()> {
        for (value, path) in items(values, path) {
            let text = match value {
                Value::Null => continue,
                Value::Array(_) => return Err(invalid(&path, "is a list in a list")),
                Value::Object(object) => self.resource(object, &path, None)?,
                Value::String(text) => text.trim().to_owned(),
                other => other.to_string(),
            };
            self.push(id, predicate, value.is_object(), text, &path)?;
        }
        Ok(())
    }

    fn push(&mut self, subject: &str, predicate: &str, is_link: bool, value: String, path: &str) -> Result<()> {
        let statement = Statement { subject: subject.to_owned(), predicate: predicate.to_owned(), is_link, value };
        self.statements.push(statement).map_err(|error| Error::new(error.kind, format!("at `{path}`: {error}")))
    }
}

/// A list's items, or a single value as a list of one, each with its path.
fn items<'a>(value: &'a Value, path: &str) -> impl Iterator<Item = (&'a Value, String)> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().enumerate();
    items.map(move |(index, item)| (item, if value.is_array() { format!("{path}[{index}]") } else { path.to_owned() }))
}

/// A path for messages. Long names are cut, since every value below would carry a copy.
fn field(path: &str, name: &str) -> String {
    let name = &name[..name.floor_char_boundary(40)];
    if path.is_empty() { name.to_owned() } else { format!("{}.{name}", &path[..path.floor_char_boundary(200)]) }
}

fn invalid(path: &str, cause: &str) -> Error {
    let place = if path.is_empty() { "the document".to_owned() } else { format!("`{path}`") };
    Error::new(ErrorKind::InvalidMetadata, format!("{place} {cause}"))
}
