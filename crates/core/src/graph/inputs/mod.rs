//! Binds an effect's inputs to targets and images.

mod layout;
mod table;

pub(super) use table::LookupTables;

use super::{
    Format, Input, MAIN, VersionId,
    build::{Builder, Scope},
    hints,
};
use crate::{
    assets,
    effect::Effect,
    error::{Result, Span, brief, unknown},
    images::UndecodedImage,
    json::Json,
    limits,
    spec::{Filter, InputFilter, InputSpec, Layout, OrObject, PassSpec, SampledSpec},
};
use std::path::Path;

impl Builder<'_> {
    /// One for each of the effect's inputs. An invalid one is reported, and replaced by `main`.
    pub(super) fn inputs(&mut self, pass: &PassSpec, effect: &Effect, json: &Json, scope: &Scope) -> Vec<Input> {
        let given = json.key("inputs");
        for name in pass.inputs.keys().filter(|&name| !effect.inputs.contains_key(name)).take(limits::ERRORS_SHOWN) {
            let cause = match (&pass.inputs[name], effect.inputs.last()) {
                (OrObject::Short(file), Some((last, _))) if name == "image" && hints::is_file(file) => format!(
                    "unknown input `image`; to read a file, write `\"{last}\": {{ \"image\": \"{}\" }}`",
                    brief(file)
                ),
                _ => unknown("input", name, effect.inputs.keys()),
            };
            self.errors.add(given.key_error(name, cause));
        }
        let mut inputs: Vec<Input> = Vec::new();
        for (name, default) in &effect.inputs {
            let source = inputs.first().copied();
            let is_table = table::takes_a_table(effect, name);
            let own_target = || match scope.targets.get(if source.is_none() { "main" } else { name }) {
                Some(target) => Ok(target.latest),
                None => Err(given.error(format!("the effect `{}` needs the input `{name}`", pass.effect))),
            };
            let is_named =
                |spec: &InputSpec| !matches!(spec, OrObject::Long(SampledSpec { target: None, image: None, .. }));
            let by_default = match default {
                // Only its way of sampling can matter then, and a table has its own.
                Some(_) if is_table && pass.inputs.get(name).is_some_and(is_named) => own_target(),
                Some(spec) => {
                    let named = |name: &str, at: &Json| match source {
                        Some(source) if name == "source" => Ok(source),
                        _ => Ok(scope.target(name, at)?.latest),
                    };
                    let at = effect.json.key("inputs").key(name).key("default");
                    self.input(spec, at, &effect.file.path, is_table, own_target(), named)
                }
                None => own_target(),
            };
            let input = match pass.inputs.get(name) {
                Some(spec) => {
                    let named = |target: &str, at: &Json| match scope.target(target, at) {
                        Err(_) if hints::is_file(target) => Err(at.error(format!(
                            "unknown target `{0}`; to read a file, write `\"{name}\": {{ \"image\": \"{0}\" }}`",
                            brief(target)
                        ))),
                        found => Ok(found?.latest),
                    };
                    self.input(spec, given.key(name), &scope.file, is_table, by_default, named)
                }
                None => by_default,
            };
            inputs.push(self.errors.keep(input).unwrap_or(Input::of(MAIN)));
        }
        inputs
    }

    fn input(
        &mut self,
        spec: &InputSpec,
        at: &Json,
        file: &Path,
        is_table: bool,
        unnamed: Result<Input>,
        named: impl Fn(&str, &Json) -> Result<Input>,
    ) -> Result<Input> {
        let SampledSpec { target, image, filter, wrap, layout } = match spec {
            OrObject::Short(name) => &SampledSpec { target: Some(name.clone()), ..SampledSpec::default() },
            OrObject::Long(spec) => spec,
        };
        let (path, image_at) = (image.as_ref().map(|path| assets::beside(file, path)), &at.key("image").span);
        let plain = match (target, path) {
            (Some(name), None) => named(name, at.key("target"))?,
            (None, Some(path)) if is_table => return self.table(&path, *layout, image_at),
            (None, Some(path)) => Input::of(self.image(&path, image_at)?),
            (None, None) => unnamed?,
            (Some(_), Some(_)) => return Err(at.error("an input has `target` or `image`, not both")),
        };
        // An effect of several passes may pass an image on.
        if is_table && let Some((path, _)) = self.images.iter().find(|&(_, &version)| version == plain.version) {
            return self.table(&path.clone(), *layout, image_at);
        } else if layout.is_some() {
            return Err(at.key_error("layout", "`layout` is for an image that is the `table` of `lut`"));
        }
        let (filter, has_mipmaps) = match filter {
            Some(InputFilter::Linear) => (Filter::Linear, false),
            Some(InputFilter::Nearest) => (Filter::Nearest, false),
            Some(InputFilter::Mipmap) => (Filter::Linear, true),
            None => (plain.filter, plain.has_mipmaps),
        };
        Ok(Input { filter, has_mipmaps, wrap: wrap.unwrap_or(plain.wrap), ..plain })
    }

    fn table(&mut self, path: &Path, layout: Option<Layout>, at: &Span) -> Result<Input> {
        self.tables.input((path, layout), at, self.library.assets, &mut self.graph)
    }

    fn image(&mut self, path: &Path, at: &Span) -> Result<VersionId> {
        if let Some(&known) = self.images.get(path) {
            return Ok(known);
        }
        let (index, image) = self.image_set.add(Some(at), || UndecodedImage::read(path, self.library.assets))?;
        let format = if image.is_deep { Format::Rgba16f } else { Format::Rgba8 };
        let version = self.graph.add_image(path.display().to_string().into(), index, image.size, format);
        self.images.insert(path.to_owned(), version);
        Ok(version)
    }
}
