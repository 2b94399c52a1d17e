//! The JSON Schemas: those of the types, with the built-in effects for an editor to complete.

use super::{args::SchemaOf, inspect};
use postfx_core::{
    effect::Effect,
    error::Result,
    spec::{self, Manifest, PipelineSpec},
};
use serde_json::{Map, Value, json};

pub fn text(of: SchemaOf) -> Result<String> {
    let mut schema = Value::from(match of {
        SchemaOf::Pipeline => spec::schema::<PipelineSpec>(),
        SchemaOf::Effect => spec::schema::<Manifest>(),
        SchemaOf::Scene => spec::schema::<postfx_workbench::scene::SceneSpec>(),
    });
    if let Some(pass) = schema.pointer_mut("/definitions/PassSpec") {
        let effects = inspect::built_in_effects()?;
        let described = effects.iter().map(|(name, effect)| (&**name, &*effect.manifest.about));
        let copy = ("copy", "Converts its source to the output's size and format.");
        let (names, abouts): (Vec<_>, Vec<_>) = described.chain([copy]).unzip();
        // Any other name is a user's effect. `enumDescriptions` is what VS Code shows beside each name.
        pass["properties"]["effect"]["anyOf"] =
            json!([{ "enum": names, "enumDescriptions": abouts }, { "type": "string" }]);
        pass["allOf"] = effects.iter().map(|(name, effect)| hints(name, effect)).collect();
    }
    Ok(format!("{schema:#}"))
}

/// These forbid nothing, since a user's effect may have a built-in one's name and other parameters.
fn hints(name: &str, effect: &Effect) -> Value {
    let params = effect.params.iter().map(|(name, param)| {
        let range = param.spec.range.map(|[low, high]| format!(" Range: {low} to {high}.")).unwrap_or_default();
        let about = format!("{}{range}", param.spec.about.as_deref().unwrap_or_default());
        (name.clone(), json!({ "description": about, "default": inspect::default_json(param) }))
    });
    let inputs = effect.inputs.keys().map(|name| (name.clone(), json!({})));
    json!({
        "if": { "properties": { "effect": { "const": name } }, "required": ["effect"] },
        "then": { "properties": {
            "params": { "properties": params.collect::<Map<_, _>>() },
            "inputs": { "properties": inputs.collect::<Map<_, _>>() },
        } },
    })
}
