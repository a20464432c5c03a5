//! The OpenAPI document, and the JSON Schemas of process and model files.

use std::sync::LazyLock;

use actix_web::App;
use serde_json::{Map, Value, json};
use utoipa::OpenApi;
use utoipa_actix_web::AppExt;

use super::respond::PROBLEM;
use crate::error::Problem;
use crate::operations::documents::JSON;

const SCHEMAS: &str = "#/components/schemas/";

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Breakeven",
        description = "A what-if optimizer for data pipelines. Times are milliseconds. A body that is described as \
                       JSON may also be YAML. Every refusal is an RFC 9457 problem document with a stable `code`."
    ),
    tags(
        (name = "questions", description = "Which plan is best at one point, and what follows from that"),
        (name = "sweeps", description = "Which plan is best where, as numbers and as pictures"),
        (name = "documents", description = "Stored processes and models"),
    ),
    // Schemas that only a query parameter names are not collected by themselves.
    components(schemas(Problem, breakeven_shed::RecoveryMethod, breakeven_shed::Variant))
)]
struct Root;

pub static SPECIFICATION: LazyLock<Value> = LazyLock::new(|| {
    let app = App::new().into_utoipa_app().openapi(Root::openapi()).configure(super::routes);
    let mut specification = json!(app.split_for_parts().1);

    let refusal =
        json!({"description": "A refusal", "content": {PROBLEM: {"schema": {"$ref": format!("{SCHEMAS}Problem")}}}});
    for operation in values(&mut specification["paths"]).flat_map(values) {
        operation["responses"]["default"] = refusal.clone();
        // The server tells a file's format from its content, and client generators know no other type for one.
        if let Some(Value::Object(types)) = operation.pointer_mut("/requestBody/content")
            && !types.contains_key(JSON)
        {
            types
                .entry("application/octet-stream")
                .or_insert(json!({"schema": {"type": "string", "format": "binary"}}));
        }
    }
    let parts = specification["components"]["schemas"].take();
    let mut schemas = parts.clone();
    values(&mut schemas).for_each(|schema| *schema = merged(schema, &parts));
    specification["components"]["schemas"] = referenced(&specification["paths"], &schemas).into();
    specification["components"]["securitySchemes"] = json!({"token": {"type": "http", "scheme": "bearer"}});
    // The empty entry is for a server on loopback, which needs no token.
    specification["security"] = json!([{"token": []}, {}]);
    specification
});

/// One of the specification's schemas, with all that it refers to, for editors.
pub fn json_schema(name: &str) -> Value {
    let schemas = &SPECIFICATION["components"]["schemas"];
    let mut schema = json!({"$schema": "https://json-schema.org/draft/2020-12/schema", "title": name});
    for (keyword, value) in schemas[name].as_object().into_iter().flatten() {
        schema[keyword] = value.clone();
    }
    schema["$defs"] = referenced(&schemas[name], schemas).into();
    serde_json::from_str(&schema.to_string().replace(SCHEMAS, "#/$defs/")).unwrap_or_default()
}

fn values(object: &mut Value) -> impl Iterator<Item = &mut Value> {
    object.as_object_mut().into_iter().flat_map(Map::values_mut)
}

fn target(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(SCHEMAS)
}

/// Turns the `allOf` of a flattened struct into one object. Parts that each refuse unknown fields would otherwise
/// refuse each other's, and generated clients are plainer this way.
fn merged(schema: &Value, schemas: &Value) -> Value {
    let Some(parts) = schema["allOf"].as_array() else { return schema.clone() };
    let parts = parts.iter().map(|part| merged(target(part).map_or(part, |name| &schemas[name]), schemas));
    let (mut whole, mut properties, mut required) = (schema.clone(), Map::new(), Vec::new());
    for part in parts {
        let Some(own) = part["properties"].as_object() else { return schema.clone() };
        properties.extend(own.clone());
        required.extend(part["required"].as_array().into_iter().flatten().cloned());
        if part["additionalProperties"] == false {
            whole["additionalProperties"] = false.into();
        }
    }
    whole.as_object_mut().map(|whole| whole.shift_remove("allOf"));
    (whole["type"], whole["required"], whole["properties"]) = ("object".into(), required.into(), properties.into());
    whole
}

/// The schemas that `root` refers to, directly or not, by name.
fn referenced(root: &Value, schemas: &Value) -> Map<String, Value> {
    let (mut found, mut pending) = (Map::new(), vec![root]);
    while let Some(value) = pending.pop() {
        if let Some(name) = target(value)
            && found.insert(name.to_owned(), schemas[name].clone()).is_none()
        {
            pending.push(&schemas[name]);
        }
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(Map::values));
    }
    found.sort_keys();
    found
}
