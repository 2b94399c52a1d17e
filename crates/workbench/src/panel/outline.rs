//! A draft's text as the panel shows it: passes with their manifests, channels and cues.

use crate::draft::{
    handles::{handles, items},
    json_text::JsonText,
};
use postfx_core::{
    assets::{self, Assets, Store},
    channel::ChannelTable,
    effect::{Effect, Library, spread_over},
    error::{Diagnostics, Result, SourceFile},
    json::Json,
    spec::{self, PipelineSpec},
};
use serde_json::Value;
use std::{collections::HashMap, path::Path, rc::Rc};

/// By name. `None` is one that is missing or broken.
pub type Effects = HashMap<String, Option<Rc<Effect>>>;

pub struct Outline {
    pub text: JsonText,
    pub json: Value,
    pub passes: Vec<PassOutline>,
    pub table: Result<ChannelTable>,
}

pub struct PassOutline {
    pub title: String,
    pub handle: Option<String>,
    pub effect: Option<Rc<Effect>>,
    /// For each parameter of the effect, its components, unless a channel steers it.
    pub constants: Vec<Option<Vec<f64>>>,
}

pub fn read_effect(name: &str, pipeline: &Path) -> Option<Rc<Effect>> {
    Library::new(&mut Assets::new(Store::Disk), pipeline).effect(name, pipeline).ok().flatten()
}

/// A number, `true` or `false`, a colour, or a list of numbers.
pub fn constant(value: &Value, width: usize) -> Option<Vec<f64>> {
    let number = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from));
    let given = match value {
        Value::Array(items) => items.iter().map(number).collect::<Option<_>>()?,
        Value::String(colour) => spec::colour(colour)?.ok()?,
        _ => vec![number(value)?],
    };
    spread_over(&given, width).ok()
}

fn table(text: &JsonText, path: &Path) -> Result<ChannelTable> {
    let json = Json::parse(&SourceFile::new(path, assets::decode_text(text.0.as_bytes())))?;
    let mut errors = Diagnostics::default();
    let table = json.read::<PipelineSpec>(&mut errors).map(|spec| ChannelTable::new(&spec, &json, &mut errors));
    errors.check().map(|()| table.unwrap_or_default())
}

impl Outline {
    pub fn new(text: JsonText, path: &Path, effects: &mut Effects) -> Self {
        let json = text.value().unwrap_or_default();
        let pass = |(pass, handle): (&Value, _)| {
            let name = pass["effect"].as_str().unwrap_or_default();
            let effect = effects.entry(name.into()).or_insert_with(|| read_effect(name, path)).clone();
            let params = effect.iter().flat_map(|effect| &effect.params);
            let constants = params.map(|(name, param)| match pass["params"].get(name) {
                Some(given) => constant(given, param.kind.width()),
                None => Some(param.default.clone()),
            });
            let title = pass["name"].as_str().map_or(name.into(), |own| format!("{own} ({name})"));
            PassOutline { title, handle, constants: constants.collect(), effect }
        };
        let passes = items(&json, "/passes").iter().zip(handles(&json)).map(pass).collect();
        Self { table: table(&text, path), text, json, passes }
    }

    /// Each constant that `set` can replace, as `PASS.PARAM`.
    pub fn settable(&self) -> impl Iterator<Item = (String, &[f64])> {
        self.passes.iter().flat_map(|pass| {
            let params = pass.effect.iter().flat_map(|effect| effect.params.keys()).zip(&pass.constants);
            params.filter_map(|(name, value)| Some((format!("{}.{name}", pass.handle.as_ref()?), value.as_deref()?)))
        })
    }

    /// All that only a reload can change.
    pub fn structure(&self) -> Value {
        let mut json = self.json.clone();
        let given = json.get_mut("passes").and_then(Value::as_array_mut).into_iter().flatten();
        for (given, pass) in given.zip(&self.passes).filter(|(_, pass)| pass.handle.is_some()) {
            let (Some(given), Some(effect)) = (given.as_object_mut(), &pass.effect) else { continue };
            let Some(params) = given.entry("params").or_insert(Value::Object(Default::default())).as_object_mut()
            else {
                continue;
            };
            params
                .retain(|name, _| effect.params.get_index_of(name).is_none_or(|index| pass.constants[index].is_none()));
        }
        json
    }

    /// Its index in the file's list.
    pub fn channel(&self, name: &str) -> Option<usize> {
        items(&self.json, "/channels").iter().position(|channel| channel["name"] == name)
    }
}
