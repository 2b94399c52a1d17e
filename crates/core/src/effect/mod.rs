//! Effects: found by name, read with their manifests, and checked as shaders.

mod advice;
mod area;
pub mod branches;
mod condition;
mod expanded_size;
pub mod foreign;
mod frame_reads;
pub mod levels;
mod library;
pub mod preprocess;
mod shader;
pub mod tokens;
pub mod wgsl;

pub use frame_reads::{FrameReads, FrameUse};
pub(crate) use library::effect_folders;
pub use library::{EFFECT_EXTENSIONS, GlslFrontEnd, Library, Variant};
pub use shader::{Code, Entry, Shader};

use crate::{
    error::{Diagnostics, Result, SourceFile, brief, check_count, unknown},
    json::Json,
    limits,
    spec::{self, Constant, InputSpec, Literal, Manifest, OneOrMany, OrObject, ParamSpec, ParamType},
};
use indexmap::IndexMap;
use std::sync::Arc;

/// [`PRELUDE`] without the declaration of `frame`.
pub(crate) const PRELUDE_FUNCTIONS: &str = include_str!("prelude.wgsl");
pub const PRELUDE: &str =
    concat!(include_str!("prelude.wgsl"), "@group(0) @binding(0) var<uniform> frame: PostfxFrame;\n");

pub struct Param {
    pub kind: ParamType,
    pub default: Vec<f64>,
    pub spec: ParamSpec,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Body {
    Copy,
    Shader,
    Passes,
}

pub struct Effect {
    pub body: Body,
    pub file: Arc<SourceFile>,
    pub json: Json,
    pub manifest: Manifest,
    pub params: IndexMap<String, Param>,
    /// Each with its default. `source` is first.
    pub inputs: IndexMap<String, Option<InputSpec>>,
    /// For Shadertoy and ISF.
    pub foreign: Option<foreign::Foreign>,
}

impl Effect {
    fn copy() -> Result<Self> {
        let file = SourceFile::new("copy", "{}");
        Self::new(Body::Copy, Json::parse(&file)?, file)
    }

    fn parse(file: Arc<SourceFile>) -> Result<Self> {
        if file.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) {
            return Self::new(Body::Passes, Json::parse(&file)?, file);
        }
        let json = match tokens::manifest_comment(&file.text, !is_glsl(&file)) {
            Some(part) => Json::parse_part(&file, part)?,
            None => Json::parse(&SourceFile::new(&file.path, "{}"))?,
        };
        Self::new(Body::Shader, json, file)
    }

    fn new(body: Body, json: Json, file: Arc<SourceFile>) -> Result<Self> {
        spec::check_version(&json)?;
        let mut errors = Diagnostics::default();
        let manifest: Manifest = json.read(&mut errors).unwrap_or_default();
        errors.check()?;
        match (body, &manifest.passes) {
            (Body::Passes, None) => return Err(json.error("the key `passes` is missing")),
            (Body::Shader, passes) if passes.is_some() || !manifest.targets.is_empty() => {
                return Err(json.error("`passes` and `targets` belong in NAME.effect.json, not in a shader's manifest"));
            }
            _ => {}
        }
        let (params, inputs) =
            (read_params(&manifest, json.key("params"))?, read_inputs(&manifest, json.key("inputs"))?);
        let effect = Self { body, file, json, manifest, params, inputs, foreign: None };
        effect.check_off_when()?;
        effect.check_area_and_blend()?;
        Ok(effect)
    }

    pub fn foreign_pass(&self) -> Option<&foreign::ForeignPass> {
        self.foreign.as_ref()?.pass.as_ref()
    }

    /// The names of the parameters that have a phase.
    pub fn rates(&self) -> impl Iterator<Item = &String> {
        self.params.iter().filter(|(_, param)| param.spec.phase).map(|(name, _)| name)
    }

    /// The names of the parameters that are places in the world.
    pub fn places(&self) -> impl Iterator<Item = &String> {
        self.params.iter().filter(|(_, param)| param.spec.world).map(|(name, _)| name)
    }

    /// The members of a shader's `params`: the manifest's, then the phases, and then the local places.
    fn shader_params(&self) -> Vec<(String, ParamType)> {
        let phases = self.rates().map(|name| (format!("{name}_phase"), ParamType::Float));
        let places = self.places().map(|name| (format!("{name}_local"), ParamType::Local));
        self.params.iter().map(|(name, param)| (name.clone(), param.kind)).chain(phases).chain(places).collect()
    }

    /// The alternatives of `off_when`, each a list of parameters with the value of every component.
    pub fn off_when(&self) -> impl Iterator<Item = &IndexMap<String, OneOrMany<Literal>>> {
        self.manifest.off_when.iter().flat_map(OneOrMany::as_slice)
    }

    /// For each component that `blends_when` names, its index among all components and its range.
    fn blend_ranges(&self) -> Option<Vec<(usize, [f64; 2])>> {
        let ranges = self.manifest.blends_when.as_ref()?;
        let names = self.params.iter().flat_map(|(name, param)| std::iter::repeat_n(name, param.kind.width()));
        Some(names.enumerate().filter_map(|(index, name)| Some((index, *ranges.get(name)?))).collect())
    }

    fn check_area_and_blend(&self) -> Result<()> {
        let Manifest { area, blends_when, .. } = &self.manifest;
        if area.bounds.as_ref().or(area.hole.as_ref()).is_some() && (self.body != Body::Shader || is_glsl(&self.file)) {
            return Err(self.json.key_error("area", "only a shader in WGSL can have an `area`"));
        } else if blends_when.is_some() && self.body != Body::Shader {
            return Err(self.json.key_error("blends_when", "only a shader can have `blends_when`"));
        }
        let stray = blends_when.iter().flat_map(IndexMap::keys).find(|&name| !self.params.contains_key(name));
        let error = |name| self.json.key("blends_when").key_error(name, unknown("parameter", name, self.params.keys()));
        stray.map_or(Ok(()), |name| Err(error(name)))
    }

    fn check_off_when(&self) -> Result<()> {
        let all = self.json.key("off_when");
        for (index, condition) in self.off_when().enumerate() {
            let at = if all.is_list() { all.item(index) } else { all };
            if condition.is_empty() || index >= limits::PARAMS {
                return Err(at.error(format!("`off_when` holds 1 to {} objects, none empty", limits::PARAMS)));
            }
            for (name, value) in condition {
                let missing = || at.key_error(name, unknown("parameter", name, self.params.keys()));
                spread(value.as_slice(), self.params.get(name).ok_or_else(missing)?.kind, at.key(name))?;
            }
        }
        Ok(())
    }
}

/// One value for each component of `kind`, from as many or from one.
pub fn spread<T: Clone>(given: &[T], kind: ParamType, at: &Json) -> Result<Vec<T>> {
    spread_over(given, kind.width()).map_err(|cause| at.error(cause))
}

/// One value stands for all of a vector's, but not for a matrix.
pub fn spread_over<T: Clone>(given: &[T], width: usize) -> Result<Vec<T>, String> {
    match (given, width) {
        (all, width) if all.len() == width => Ok(all.to_vec()),
        ([one], width @ ..=4) => Ok(vec![one.clone(); width]),
        (all, 1) => Err(format!("expected one value, found {}", all.len())),
        (all, width @ ..=4) => Err(format!("expected one value or {width}, found {}", all.len())),
        (all, width) => Err(format!("expected {width} values in one list, found {}", all.len())),
    }
}

/// A user's name goes into a shader only if it can be nothing there but a name.
pub fn check_shader_name(name: &str) -> Result<(), String> {
    if !spec::is_name(name) {
        Err(format!("`{}` is not a name: a letter, then letters, digits and `_`", brief(name)))
    } else if naga::keywords::wgsl::RESERVED.contains(&name) || name.to_lowercase().starts_with("postfx") {
        Err(format!("`{}` is a reserved word in shaders; choose another name", brief(name)))
    } else {
        Ok(())
    }
}

pub fn is_glsl(file: &SourceFile) -> bool {
    file.path
        .extension()
        .is_some_and(|ending| ["glsl", "frag", "fs"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

pub fn frame_members() -> impl Iterator<Item = &'static str> {
    let members = PRELUDE.lines().skip_while(|line| !line.starts_with("struct PostfxFrame")).skip(1);
    members.filter(|line| !line.contains("//")).map_while(|line| Some(line.split_once(':')?.0.trim()))
}

pub fn is_prelude_function(name: &str) -> bool {
    PRELUDE.contains(&format!("fn {name}("))
}

/// With a colour written out.
fn literals(given: &[Constant]) -> Result<Vec<Literal>, String> {
    let read = |constant: &Constant| match constant {
        Constant::Literal(literal) => Ok(vec![*literal]),
        Constant::Text(text) => {
            let other = || Err(format!("expected a number, true, false or a colour, found string \"{}\"", brief(text)));
            Ok(spec::colour(text).unwrap_or_else(other)?.into_iter().map(Literal::Number).collect())
        }
    };
    Ok(given.iter().map(read).collect::<Result<Vec<_>, String>>()?.concat())
}

fn read_params(manifest: &Manifest, json: &Json) -> Result<IndexMap<String, Param>> {
    check_count(manifest.params.len(), limits::PARAMS, "parameters").map_err(|cause| json.error(cause))?;
    let read = |name: &String, given: &OrObject<OneOrMany<Constant>, ParamSpec>| {
        check_shader_name(name).map_err(|cause| json.key_error(name, cause))?;
        let spec = match given {
            OrObject::Short(default) => ParamSpec { default: Some(default.clone()), ..ParamSpec::default() },
            OrObject::Long(spec) => spec.clone(),
        };
        let at = json.key(name).key("default");
        let default = spec.default.as_ref().map(|given| literals(given.as_slice())).transpose();
        let default = default.map_err(|cause| at.error(cause))?;
        let default = default.as_deref();
        let kind = match (spec.kind, default) {
            (Some(kind), _) => kind,
            (None, Some([Literal::Bool(_)])) => ParamType::Bool,
            (None, Some([_])) => ParamType::Float,
            (None, Some([_, _])) => ParamType::Vec2,
            (None, Some([_, _, _])) => ParamType::Vec3,
            (None, Some([_, _, _, _])) => ParamType::Vec4,
            (None, Some(matrix)) if matrix.len() == 16 => ParamType::Mat4,
            (None, _) => return Err(at.error("a parameter needs a `default` of 1 to 4 numbers or 16, or a `type`")),
        };
        let derived = [
            (spec.phase, "phase", "phase", ParamType::Float, "only a `float` can have a phase"),
            (spec.world, "world", "local", ParamType::Vec3, "only a `vec3` can be a place in the world"),
        ];
        for (_, key, ending, needed, refusal) in derived.into_iter().filter(|(is_wanted, ..)| *is_wanted) {
            if kind != needed {
                return Err(json.key(name).key_error(key, refusal));
            } else if manifest.params.contains_key(&format!("{name}_{ending}")) {
                return Err(json.key(name).key_error(key, format!("there is a parameter `{name}_{ending}` already")));
            }
        }
        // A matrix is the identity, and all else 0.
        let neutral = (0..kind.width()).map(|at| Literal::Whole((kind == ParamType::Mat4 && at % 5 == 0).into()));
        let default = default.map_or_else(|| Ok(neutral.collect()), |default| spread(default, kind, at))?;
        Ok((name.clone(), Param { kind, default: default.into_iter().map(Literal::number).collect(), spec }))
    };
    manifest.params.iter().map(|(name, given)| read(name, given)).collect()
}

fn read_inputs(manifest: &Manifest, json: &Json) -> Result<IndexMap<String, Option<InputSpec>>> {
    let mut inputs = IndexMap::from([("source".to_owned(), None)]);
    match &manifest.inputs {
        Some(OrObject::Short(names)) => inputs.extend(names.iter().map(|name| (name.clone(), None))),
        Some(OrObject::Long(slots)) => {
            inputs.extend(slots.iter().map(|(name, slot)| (name.clone(), slot.default.clone())))
        }
        None => {}
    }
    check_count(inputs.len(), limits::INPUTS, "inputs, with `source`").map_err(|cause| json.error(cause))?;
    for name in inputs.keys() {
        check_shader_name(name).map_err(|cause| json.key_error(name, cause))?;
        let is_a_size = name.strip_suffix("_size").is_some_and(|of| of == "output" || inputs.contains_key(of));
        let is_reserved = ["main", "output", "params", "frame", "color", "pixel"].contains(&name.as_str());
        if is_a_size || is_reserved || is_prelude_function(name) {
            let cause = format!("`{name}` has a meaning of its own; choose another name for the input");
            return Err(json.key_error(name, cause));
        }
    }
    Ok(inputs)
}
