//! The subcommands that need no GPU: `check`, `plan` and `effects`.

use super::{args, pipeline_args::PipelineArgs, script::Script};
use crate::{Controller, Report, inspect::explain};
use indexmap::IndexMap;
use postfx_core::{
    assets::{Assets, BUILT_IN_EFFECTS, Store},
    control::Timing,
    effect::{EFFECT_EXTENSIONS, Effect, Library, Param},
    error::Result,
    flow::Mode,
    spec::ParamType,
};
use postfx_minecraft::export::Export;
use postfx_workbench::{preview::FULL_HD, terminal::print};
use serde_json::{Value, json};
use std::{fmt::Write, path::Path, rc::Rc};

pub fn check(args: &PipelineArgs) -> Result<()> {
    let pipeline = args.load()?;
    let (Report { warnings, notes }, imported) = (pipeline.check(), &pipeline.0.graph.imported);
    imported.iter().for_each(|pack| log::info!("using {}", pack.description));
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
    notes.iter().try_for_each(|note| print(format_args!("note: {note}")))?;
    if let Some(versions) = args.game_version.filter(|_| imported.is_none()) {
        let export = Export::new(&pipeline.0, versions, &Default::default())?;
        export.notes.iter().try_for_each(|note| print(format_args!("note: {note}")))?;
    }
    print(format_args!("{}: ok", pipeline.0.source.path.display()))
}

pub fn plan(args: &args::Plan) -> Result<()> {
    let controller = Controller::new(args.pipeline.load()?.0, Timing::Script);
    controller.set_player(args.frame.player.as_deref());
    let mut script = Script::read(args.script.as_deref())?;
    script.run_until(script.end, &controller, None)?;
    let mode = if args.frame.plain { Mode::Plain } else { Mode::Specialised };
    print(explain(&controller, script.end, args.frame.size.unwrap_or(FULL_HD), mode, args.graphviz).trim_end())?;
    script.finish()
}

pub fn built_in_effects() -> Result<Vec<(String, Rc<Effect>)>> {
    let (mut assets, user) = (Assets::new(Store::Disk), Path::new(BUILT_IN_EFFECTS).join("list"));
    let names = assets.names_in(Path::new(BUILT_IN_EFFECTS), &EFFECT_EXTENSIONS);
    let mut library = Library::new(&mut assets, &user);
    let mut effects = Vec::new();
    for name in names {
        effects.extend(library.effect(&name, &user)?.map(|effect| (name, effect)));
    }
    Ok(effects)
}

/// As a pipeline in the current folder would find it.
fn named_effect(name: &str) -> Result<Vec<(String, Rc<Effect>)>> {
    let (mut assets, user) = (Assets::new(Store::Disk), Path::new("pipeline"));
    let effect = Library::new(&mut assets, user).effect(name, user)?;
    Ok(Vec::from_iter(effect.map(|effect| (name.into(), effect))))
}

pub fn effects(only: Option<&str>, as_json: bool) -> Result<()> {
    let effects = only.map_or_else(built_in_effects, named_effect)?;
    if as_json {
        return print(format_args!(
            "{:#}",
            effects.iter().map(|(name, effect)| effect_json(name, effect)).collect::<Value>()
        ));
    }
    print(effects.iter().map(|(name, effect)| effect_text(name, effect)).collect::<Vec<_>>().join("\n\n"))
}

pub fn default_json(param: &Param) -> Value {
    match (param.kind, &param.default[..]) {
        (ParamType::Bool, &[one]) => json!(one != 0.0),
        (ParamType::Int | ParamType::Uint, &[one]) => json!(one as i64),
        (_, &[one]) => json!(one),
        (_, all) => json!(all),
    }
}

fn effect_json(name: &str, effect: &Effect) -> Value {
    let params = effect.params.iter().map(|(name, param)| {
        let default = default_json(param);
        let mut json =
            json!({ "type": param.kind, "default": default, "range": param.spec.range, "about": param.spec.about });
        if !param.spec.choices.is_empty() {
            json["choices"] =
                param.spec.choices.iter().map(|(value, label)| json!({ "value": value, "label": label })).collect();
        }
        (name, json)
    });
    let inputs: Vec<_> = effect.inputs.keys().collect();
    json!({ "name": name, "about": effect.manifest.about, "params": params.collect::<IndexMap<_, _>>(), "inputs": inputs })
}

fn effect_text(name: &str, effect: &Effect) -> String {
    let mut text = format!("{name}: {}", effect.manifest.about);
    for (name, param) in &effect.params {
        let format_part =
            |&part: &f64| if param.kind == ParamType::Bool { (part != 0.0).to_string() } else { part.to_string() };
        let default = param.default.iter().map(format_part).collect::<Vec<_>>().join(", ");
        let range = param.spec.range.map(|[low, high]| format!(" ({low} to {high})")).unwrap_or_default();
        _ = write!(
            text,
            "\n  {:<36} {}",
            format!("{name} = {default}{range}"),
            param.spec.about.as_deref().unwrap_or_default()
        );
        text.extend(param.spec.choices.iter().map(|(value, label)| format!("\n    {value}: {label}")));
    }
    text.extend(effect.inputs.keys().skip(1).map(|input| format!("\n  input {input}")));
    text
}
