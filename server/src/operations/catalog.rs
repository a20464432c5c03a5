//! What questions take from the catalog, and what stored models add to it.

use breakeven_engine::model::ModelFile;
use breakeven_engine::process::CatalogValue;
use breakeven_engine::{Model, Process, Question, document};
use breakeven_store::{Catalog, PropertyValue, Resource, Rule, Store, local_name};
use serde_json::{Value, json};

use super::documents::{Stored, text_of};
use crate::error::{Code, Error, Result};

/// Reads the rule that a request has at `path`.
pub fn parse_rule(text: &str, path: &str) -> Result<Rule> {
    Rule::parse(text).map_err(|error| Error::from(error).at(path))
}

/// Fills the question's `at` with the parameters that come from the catalog, and turns `candidates` into `only`.
pub async fn resolve(
    store: &Store,
    process: &Process,
    model: &Model,
    model_name: Option<&str>,
    question: &mut Question,
) -> Result<()> {
    let bound: Vec<_> = bound_parameters(process, question).collect();
    if bound.is_empty() && question.candidates.is_none() {
        return Ok(());
    }
    let mut catalog = store.catalog().await?;
    for (name, source) in bound {
        let value = look_up(&mut catalog, source).await;
        question
            .at
            .insert(name.clone(), value.map_err(|error| error.at(format!("process.parameters.{name}.catalog")))?);
    }
    if let Some(rule) = question.candidates.take() {
        let ids = catalog.search(&parse_rule(&rule, "candidates")?).await?;
        let selected: Vec<_> =
            catalog.describe(&ids).await?.iter().flat_map(|system| system_names(system, model_name)).collect();
        let mut only = question.only.take().unwrap_or_else(|| model.file().systems.keys().cloned().collect());
        // A name that the model lacks stays, for the engine to refuse.
        only.retain(|name| selected.contains(name) || !model.file().systems.contains_key(name));
        if only.is_empty() {
            return Err(Error::new(Code::NoPlan, "the rule selects none of the model's systems").at("candidates"));
        }
        question.only = Some(only);
    }
    Ok(())
}

/// The parameters that take their value from the catalog in this question.
pub fn bound_parameters<'a>(
    process: &'a Process,
    question: &Question,
) -> impl Iterator<Item = (&'a String, &'a CatalogValue)> {
    let open = process.parameters().iter().filter(|(name, _)| !question.at.contains_key(*name));
    open.filter_map(|(name, parameter)| Some((name, parameter.catalog.as_ref()?)))
}

/// The rule that selects the resource that a parameter reads.
pub fn rule_of(source: &CatalogValue) -> Result<Rule> {
    match (&source.resource, &source.rule) {
        (Some(id), None) => Ok(Rule::resource(id)),
        (None, Some(rule)) => parse_rule(rule, "rule"),
        _ => Err(Error::invalid("give either `resource` or `rule`")),
    }
}

/// The steps from a resource to a parameter's number. The dots of an IRI separate nothing.
pub fn steps_of(source: &CatalogValue) -> Vec<&str> {
    let property = source.property.trim_start_matches('<').trim_end_matches('>');
    if property.contains(':') { vec![property] } else { property.split('.').collect() }
}

async fn look_up(catalog: &mut Catalog, source: &CatalogValue) -> Result<f64> {
    let ids = catalog.search(&rule_of(source)?).await?;
    let id = match (&ids[..], &source.resource) {
        ([id], _) => id,
        ([], Some(id)) => return Err(Error::new(Code::UnknownName, format!("the catalog has no resource `{id}`"))),
        ([], None) => return Err(Error::invalid("the rule selects no resource")),
        ([first, second, ..], _) => {
            return Err(Error::invalid(format!(
                "the rule must select one resource, but selects `{first}` and `{second}`"
            )));
        }
    };
    let mut values = vec![PropertyValue::Link { id: id.clone() }];
    for step in steps_of(source) {
        let links: Vec<_> = values
            .iter()
            .filter(|value| matches!(value, PropertyValue::Link { .. }))
            .map(PropertyValue::text)
            .collect();
        values = catalog.describe(&links).await?.iter().flat_map(|resource| resource.values(step).cloned()).collect();
    }
    let property = &source.property;
    let number = |value: &PropertyValue| {
        let text = value.text();
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| Error::invalid(format!("`{property}` of `{id}` is `{text}`, which is not a number")))
    };
    let mut numbers = values.iter().map(number).collect::<Result<Vec<_>>>()?;
    numbers.dedup();
    match numbers[..] {
        [number] => Ok(number),
        [] => Err(Error::invalid(format!("`{id}` has no `{property}` in the catalog"))),
        [first, second, ..] => {
            Err(Error::invalid(format!("`{property}` of `{id}` is both {first} and {second} in the catalog")))
        }
    }
}

/// What a selected resource may be called in the model. Another stored model's system says nothing about this one's.
fn system_names(system: &Resource, model_name: Option<&str>) -> Vec<String> {
    let texts = |property| system.values(property).map(PropertyValue::text).collect::<Vec<_>>();
    let is_foreign = |name: &str| system.id.starts_with("models/") && !system.id.starts_with(&system_id(name, ""));
    match texts("name") {
        _ if model_name.is_some_and(is_foreign) => Vec::new(),
        names if names.is_empty() => vec![local_name(&system.id).to_owned()],
        names => names,
    }
}

fn system_id(model: &str, system: &str) -> String {
    format!("{}/{model}#{system}", Model::COLLECTION)
}

/// The catalog's view of a stored document: a model's systems.
pub fn describe(collection: &str, name: &str, body: &[u8]) -> Option<Value> {
    if collection != Model::COLLECTION {
        return None;
    }
    let model: ModelFile = document::parse(&text_of(body).ok()?).ok()?;
    let systems = model.systems.iter().map(|(system_name, system)| {
        json!({
            "id": system_id(name, system_name),
            "class": "System",
            "name": system_name,
            "model": name,
            "type": system.system_type.as_ref().unwrap_or(system_name),
            "startup_ms": system.startup_ms.unwrap_or_default(),
            "max_bytes": system.max_bytes,
            "price_per_hour": system.price_per_hour,
            "operator": system.operators.keys().collect::<Vec<_>>(),
            "properties": system.properties,
        })
    });
    Some(systems.collect())
}
