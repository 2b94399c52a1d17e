//! The JSON at the top of an ISF shader, of version 1 or 2.

use super::{Description, Dialect, ForeignPass, Part, Sampler, SizeExpression, warn_of_silence};
use crate::{
    assets::{self, Assets},
    effect::{check_shader_name, is_prelude_function, tokens},
    error::{Diagnostics, Result, SourceFile, brief, check_count, unknown},
    json::Json,
    limits, spec,
};
use serde_json::{Map, Value, json};
use std::sync::Arc;

const TYPES: [&str; 9] = ["event", "bool", "long", "float", "point2D", "color", "image", "audio", "audioFFT"];
/// What an image cannot be called in a manifest, or in the code around a shader.
const TAKEN: &str = "main output params frame color pixel source depth data floor max mix round saturate select dot frame_count kept \
    f32 i32 u32 vec2f vec3f vec4f";

/// `None` if it is no ISF.
pub fn header(file: &Arc<SourceFile>) -> Result<Option<Json>> {
    let Some(part) = tokens::manifest_comment(&file.text, false) else { return Ok(None) };
    let has_extension = file.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("fs"));
    if !has_extension && !["\"ISFVSN\"", "\"INPUTS\""].iter().any(|key| file.text[part.clone()].contains(key)) {
        return Ok(None);
    }
    // Players take stray commas and their like.
    let before: String = file.text[..part.start].chars().map(|c| if c == '\n' { c } else { ' ' }).collect();
    let alone = SourceFile::new(&file.path, before + &file.text[part]);
    Json::parse_loosely(&alone, &mut Diagnostics::default()).map(Some)
}

struct Reader {
    own: Description,
    /// What all its passes share.
    pass: ForeignPass,
}

pub fn read(
    file: &Arc<SourceFile>,
    header: &Json,
    assets: &mut Assets,
    warnings: &mut Diagnostics,
) -> Result<Description> {
    let vertex = assets.first_text(["vs", "vert"].map(|ending| file.path.with_extension(ending)))?;
    let text = |key| header.get(key).and_then(|text| text.text().ok()).filter(|text| !text.is_empty());
    let credit = text("CREDIT").map(|credit| format!(" ({credit})")).unwrap_or_default();
    let credits = ["DESCRIPTION", "CREDIT", "LICENSE"].into_iter().filter_map(text).map(String::from).collect();
    let about = format!("{}{credit}", text("DESCRIPTION").unwrap_or("An ISF shader."));
    let mut reader = Reader {
        own: Description { about, credits, ..Description::default() },
        pass: ForeignPass { vertex, ..ForeignPass::new(Dialect::Isf, file.clone()) },
    };
    for input in header.list("INPUTS")? {
        reader.input(input, warnings)?;
    }
    for (name, image) in named(header, "IMPORTED")? {
        let path = image.need("PATH")?;
        if path.is_list() {
            return Err(path.error("postfx has only 2D images, and no cube maps"));
        }
        assets.open(&assets::beside(&file.path, path.text()?)).map_err(|error| error.or_at(&path.span))?;
        let input = reader.image(name, image)?;
        reader.own.inputs.insert(input, json!({ "default": { "image": path.text()? } }));
    }
    reader.passes(header)?;
    Ok(reader.own)
}

/// The entries of an object, or of a list of names or of objects with a `NAME`.
fn named<'a>(header: &'a Json, key: &str) -> Result<Vec<(&'a str, &'a Json)>> {
    match header.key(key).is_list() {
        true => header.list(key)?.iter().map(|item| Ok((item.key("NAME").text()?, item))).collect(),
        false => Ok(header.map(key)?.collect()),
    }
}

/// What a pipeline calls it.
fn outer_name(name: &str, is_image: bool, at: &Json) -> Result<String> {
    let is_taken = TAKEN.split(' ').any(|word| word == name)
        || name.ends_with("_size")
        || name.ends_with("_level")
        || is_prelude_function(name);
    let prefixed = format!("isf_{name}");
    if !spec::is_name(&prefixed) || !name.starts_with(|first: char| !first.is_ascii_digit()) {
        return Err(at.error(format!("`{}` is not a name: a letter, then letters, digits and `_`", brief(name))));
    }
    Ok(if check_shader_name(name).is_err() || (is_image && is_taken) { prefixed } else { name.into() })
}

impl Reader {
    fn input(&mut self, input: &Json, warnings: &mut Diagnostics) -> Result<()> {
        let (name, kind) = (input.need("NAME")?.text()?, input.need("TYPE")?.text()?);
        let outer = outer_name(name, false, input.key("NAME"))?;
        let (ours, width) = match kind {
            "event" | "bool" => ("bool", 1),
            "long" | "int" => ("int", 1),
            "float" => ("float", 1),
            "point2D" => ("vec2", 2),
            "color" => ("vec4", 4),
            "image" => {
                let source = Sampler::Input("source".into());
                if ["inputImage", "startImage"].contains(&name) && !self.pass.samplers.values().any(|is| *is == source)
                {
                    self.pass.samplers.insert(name.into(), source);
                } else {
                    let outer = self.image(name, input.key("NAME"))?;
                    self.own.inputs.insert(outer, json!({ "default": "source" }));
                }
                return Ok(());
            }
            "audio" | "audioFFT" => {
                warn_of_silence(&input.key("TYPE").span, name, warnings);
                self.pass.samplers.insert(name.into(), Sampler::Rows([if kind == "audio" { 0.5 } else { 0.0 }; 2]));
                return check_count(self.pass.samplers.len(), limits::INPUTS, "images").map_err(|why| input.error(why));
            }
            _ => return Err(input.key("TYPE").error(unknown("type", kind, TYPES))),
        };
        let param = self.param(input, &outer, ours, width)?;
        self.own.params.insert(outer.clone(), param);
        self.pass.uniforms.insert(name.into(), outer);
        check_count(self.own.params.len() + 1, limits::PARAMS, "parameters").map_err(|cause| input.error(cause))
    }

    fn param(&mut self, input: &Json, name: &str, kind: &str, width: usize) -> Result<Value> {
        // A player passes over what it cannot read here.
        let numbers = |key| -> Vec<f64> {
            let given = input.get(key).and_then(|given| given.numbers().ok());
            given.filter(|all| all.iter().all(|number| number.is_finite())).unwrap_or_default()
        };
        let (values, least, most) = (numbers("VALUES"), numbers("MIN"), numbers("MAX"));
        let low = least.iter().chain(&values).copied().reduce(f64::min);
        let range = low.zip(most.iter().chain(&values).copied().reduce(f64::max)).filter(|(low, high)| low < high);
        let mut default = numbers("DEFAULT");
        if default.is_empty() {
            let nearest_to_zero = range.map_or(0.0, |(low, high)| 0.0_f64.clamp(low, high));
            default = vec![values.first().copied().unwrap_or(nearest_to_zero); width];
        }
        // A colour with no alpha is opaque.
        default.resize(width, if default.len() == 1 { default[0] } else { 1.0 });

        let labels = values.iter().zip(input.list("LABELS")?);
        let choices = labels.filter_map(|(&value, label)| Some((value, label.text().ok()?.into())));
        self.own.choices.insert(name.into(), choices.collect());
        let about = input.get("LABEL").and_then(|label| label.text().ok()).filter(|label| !label.is_empty());
        let mut param = json!({ "type": kind, "default": default, "about": about });
        if let Some((low, high)) = range.or((width == 4).then_some((0.0, 1.0))) {
            param["range"] = json!([low, high]);
        }
        Ok(param)
    }

    /// Adds a sampler, and gives the name of what it reads.
    fn image(&mut self, name: &str, at: &Json) -> Result<String> {
        let outer = outer_name(name, true, at)?;
        if self.pass.samplers.insert(name.into(), Sampler::Input(outer.clone())).is_some() {
            return Err(at.error(format!("there is an image `{name}` already")));
        }
        check_count(self.own.inputs.len() + self.own.targets.len() + 2, limits::INPUTS, "images and targets")
            .map_err(|cause| at.error(cause))?;
        Ok(outer)
    }

    fn target(&mut self, name: &str, settings: &Json, is_persistent: bool) -> Result<String> {
        let outer = outer_name(name, true, settings.key("TARGET"))?;
        if !self.own.targets.contains_key(&outer) {
            self.image(name, settings.key("TARGET"))?;
            self.own.targets.insert(outer.clone(), json!({ "format": "rgba8" }));
        }
        // Files say true in every way, also as a string.
        let is_set = |key: &str| {
            let given = settings.get(key).or(settings.get(&key.to_lowercase()));
            given
                .is_some_and(|given| given.number().map_or(given.text().is_ok_and(|text| text == "true"), |n| n != 0.0))
        };
        let target = &mut self.own.targets[&outer];
        if is_persistent || is_set("PERSISTENT") {
            target["persistent"] = true.into();
        }
        if is_set("FLOAT") {
            target["format"] = "rgba32f".into();
        }
        if settings.get("WIDTH").or(settings.get("HEIGHT")).is_some() {
            let sides = [SizeExpression::read(settings, "WIDTH")?, SizeExpression::read(settings, "HEIGHT")?];
            self.own.target_sizes.insert(outer.clone(), sides);
        }
        Ok(outer)
    }

    fn passes(&mut self, header: &Json) -> Result<()> {
        for (name, settings) in named(header, "PERSISTENT_BUFFERS")? {
            self.target(name, settings, true)?;
        }
        let passes = header.list("PASSES")?;
        check_count(passes.len(), limits::ISF_PASSES, "passes").map_err(|cause| header.key("PASSES").error(cause))?;
        let mut outputs = Vec::new();
        for pass in passes {
            let name = pass.get("TARGET").map(Json::text).transpose()?.filter(|name| !name.is_empty());
            outputs.push(name.map(|name| self.target(name, pass, false)).transpose()?);
        }
        if outputs.is_empty() {
            outputs.push(None);
        }
        let part = |pass, output| Part { pass, output, inputs: Map::new() };
        for (index, output) in outputs.iter().enumerate() {
            // Nothing can see what an earlier pass draws to the screen.
            let output = output.clone().or((index + 1 == outputs.len()).then(|| "main".into()));
            self.own.parts.extend(output.map(|output| part(ForeignPass { index, ..self.pass.clone() }, output)));
        }
        if let Some(Some(shown)) = outputs.last() {
            let code = SourceFile::new(&self.pass.code.path, "void main() { gl_FragColor = IMG_THIS_PIXEL(shown); }");
            let samplers = [("shown".into(), Sampler::Input(shown.clone()))].into();
            let pass = ForeignPass { index: outputs.len(), samplers, ..ForeignPass::new(Dialect::Isf, code) };
            self.own.parts.push(part(pass, "main".into()));
        }
        Ok(())
    }
}
