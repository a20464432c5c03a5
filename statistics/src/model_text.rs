//! A model as YAML for people: one line for each entry, so that it can be read and compared.

use breakeven_engine::model::ModelFile;
use breakeven_engine::{Error, Result};
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::FlowMap;

/// The text of a model file.
pub fn model_yaml(model: &ModelFile) -> Result<String> {
    let value = serde_json::to_value(model).map_err(|cause| Error::invalid(cause.to_string()))?;
    breakeven_engine::document::to_yaml(&Styled(&value))
}

struct Styled<'a>(&'a Value);

impl Serialize for Styled<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Value::Object(fields) = self.0 else { return self.0.serialize(serializer) };
        if fields.get("spread").is_some_and(Value::is_number) || !fields.values().any(Value::is_object) {
            return FlowMap(fields).serialize(serializer);
        }
        serializer.collect_map(fields.iter().map(|(name, value)| (name, Styled(value))))
    }
}
