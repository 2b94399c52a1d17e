//! Finds effects and includes by name, and reads and checks each only once.

use super::{
    Effect, Shader, foreign, is_glsl,
    preprocess::{self, Include},
    tokens, wgsl,
};
use crate::{
    assets::{self, Assets, BUILT_IN_EFFECTS},
    channel::ChannelTable,
    error::{Diagnostics, Error, ErrorKind, Result, SourceFile, brief, nearest, unknown},
    limits,
    spec::Defines,
};
use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

pub const EFFECT_EXTENSIONS: [&str; 6] = [".wgsl", ".glsl", ".effect.json", ".frag", ".fs", foreign::SITE_EXTENSION];
const NO_GLSL: &str = "an effect in GLSL needs the `postfx` crate; `postfx-gpu` reads only WGSL";

/// A shader with every word of its files, against which a pass's defines are checked.
pub type Variant = (Arc<Shader>, Rc<HashSet<String>>);

/// An effect's file, which of its passes, and each define with the literal that the shader gets.
type VariantKey = (PathBuf, Option<usize>, Vec<(String, String)>);

/// Compiles an effect with these defines, and returns every word of its files too.
pub type GlslFrontEnd = fn(&Effect, Defines, &mut Library, &ChannelTable) -> Result<(Shader, HashSet<String>)>;

pub struct Library<'a> {
    pub glsl: Option<GlslFrontEnd>,
    pub assets: &'a mut Assets,
    /// Those of the GLSL front end.
    pub warnings: Diagnostics,
    folders: Vec<PathBuf>,
    effects: HashMap<(PathBuf, String), Option<Rc<Effect>>>,
    variants: HashMap<VariantKey, Option<Variant>>,
    variant_bytes: usize,
    /// By normalised path, so that two paths to one file give one source.
    includes: HashMap<PathBuf, Candidate>,
}

/// A file that an `#include` may mean.
#[derive(Clone)]
struct Candidate {
    file: Arc<SourceFile>,
    is_whole_shader: bool,
}

impl<'a> Library<'a> {
    pub fn new(assets: &'a mut Assets, pipeline: &Path) -> Self {
        let folders = effect_folders(pipeline);
        Self {
            glsl: None,
            assets,
            warnings: Diagnostics::default(),
            folders,
            effects: HashMap::new(),
            variants: HashMap::new(),
            variant_bytes: 0,
            includes: HashMap::new(),
        }
    }

    /// Where a name is looked for when the file `user` asks for it. A built-in effect keeps to its own
    /// parts, so a user's `color.wgsl` cannot break it.
    fn folders(&self, user: &Path) -> Vec<PathBuf> {
        let mut folders = vec![assets::folder_of(user).to_owned()];
        match assets::is_built_in(user) {
            true => folders.push(BUILT_IN_EFFECTS.into()),
            false => folders.extend(self.folders.iter().filter(|&folder| folder != assets::folder_of(user)).cloned()),
        }
        folders
    }

    /// A name with a folder, a namespace or an extension is compared without them.
    fn unknown_effect(&self, name: &str, folders: &[PathBuf]) -> Error {
        let stem = name.rsplit(['/', '\\', ':']).next().and_then(|file| file.split('.').next()).unwrap_or(name);
        let known: Vec<_> =
            folders.iter().flat_map(|folder| self.assets.names_in(folder, &EFFECT_EXTENSIONS)).collect();
        let near = nearest(stem, &known);
        let guess = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        let place = match near.is_some_and(|near| stem == name || near == stem) {
            true => String::new(),
            false => format!(
                "{} your own goes in {}.wgsl, .glsl or .effect.json, beside the pipeline or in effects/",
                if near.is_some() { " Or" } else { ";" },
                brief(stem)
            ),
        };
        format!("unknown effect `{}`{guess}{place}", brief(name)).into()
    }

    /// `None` if it is broken and an earlier call has said why.
    pub fn effect(&mut self, name: &str, user: &Path) -> Result<Option<Rc<Effect>>> {
        let key = (assets::folder_of(user).to_owned(), name.to_owned());
        if let Some(known) = self.effects.get(&key) {
            return Ok(known.clone());
        }
        let folders = self.folders(user);
        let mut found = self.assets.first_text(paths(name, &folders, &EFFECT_EXTENSIONS))?;
        if found.is_none() && assets::without_extension(name, ".json").is_some() {
            found = self.assets.first_text(paths(name, &folders, &[".json"]))?.filter(foreign::is_site_json);
        }
        let effect = match found {
            Some(file) => {
                foreign::read(&file, self.assets, &mut self.warnings).transpose().unwrap_or_else(|| Effect::parse(file))
            }
            None if name == "copy" => Effect::copy(),
            None => return Err(self.unknown_effect(name, &folders)),
        };
        let effect = effect.map(Rc::new);
        if let Ok(Effect { file, foreign: Some(foreign::Foreign { parts, .. }), .. }) = effect.as_deref() {
            let folder = assets::folder_of(&file.path);
            self.effects.extend(parts.iter().map(|(name, part)| ((folder.into(), name.clone()), Some(part.clone()))));
        }
        self.effects.insert(key, effect.as_ref().ok().cloned());
        effect.map(Some)
    }

    /// `None` if it is broken and an earlier call has said why.
    pub fn variant(&mut self, effect: &Effect, defines: Defines, channels: &ChannelTable) -> Result<Option<Variant>> {
        let key = (
            effect.file.path.clone(),
            effect.foreign_pass().map(|pass| pass.index),
            defines.iter().map(|(name, value)| (name.clone(), value.to_string())).collect(),
        );
        if let Some(known) = self.variants.get(&key) {
            return Ok(known.clone());
        } else if self.variants.len() == limits::SHADER_VARIANTS {
            return Err(format!("over the limit of {} different shaders", limits::SHADER_VARIANTS).into());
        } else if self.variant_bytes > limits::SHADER_VARIANT_BYTES {
            let limit = limits::SHADER_VARIANT_BYTES >> 20;
            return Err(format!("the different shaders are together over the limit of {limit} MiB").into());
        }
        let variant = match self.glsl {
            _ if !is_glsl(&effect.file) && effect.foreign.is_none() => {
                preprocess::expand(&effect.file, defines, &mut |wanted, user| self.include(wanted, user))
                    .and_then(|expanded| Ok((wgsl::compile(effect, &expanded, channels)?, expanded.words)))
            }
            Some(compile) => compile(effect, defines, self, channels),
            None => Err(effect.file.span(0..0).error(NO_GLSL)),
        };
        let variant = variant.map_err(|error| error.of_kind(ErrorKind::Shader));
        self.variant_bytes +=
            variant.as_ref().map_or(0, |(shader, _)| shader.code.source.len()).max(effect.file.text.len());
        let variant = variant.map(|(shader, words)| (Arc::new(shader), Rc::new(words)));
        self.variants.insert(key, variant.as_ref().ok().cloned());
        variant.map(Some)
    }

    pub fn include(&mut self, wanted: Include, user: &SourceFile) -> Result<Arc<SourceFile>> {
        self.include_among(wanted, user, &[".wgsl"])
    }

    /// The WGSL of that name and the GLSL, of which there is at least one.
    pub fn include_for_glsl(&mut self, wanted: Include, user: &SourceFile) -> Result<[Option<Arc<SourceFile>>; 2]> {
        let found = self.include_among(wanted, user, &[".wgsl", ".glsl"])?;
        if is_glsl(&found) {
            return Ok([None, Some(found)]);
        }
        let beside = self.candidate(&found.path.with_extension("glsl"))?.filter(|beside| !beside.is_whole_shader);
        Ok([Some(found), beside.map(|beside| beside.file)])
    }

    fn include_among(&mut self, wanted: Include, user: &SourceFile, endings: &[&str]) -> Result<Arc<SourceFile>> {
        let name = match wanted {
            Include::Relative(name) if let Some(found) = self.candidate(&assets::beside(&user.path, name))? => {
                return Ok(found.file);
            }
            Include::Relative(name) | Include::ByName(name) => name,
        };
        let folders = self.folders(&user.path).into_iter().flat_map(|folder| [folder.join("include"), folder]);
        let folders: Vec<_> = folders.collect();
        // `<depth>` means an effect of that name, or last of all the file that asks, only if no include has it.
        let (mut shader, mut itself) = (None, None);
        for path in paths(name, &folders, endings) {
            match self.candidate(&path)? {
                Some(found) if assets::normalised(&path) == assets::normalised(&user.path) => itself = Some(found.file),
                Some(found) if found.is_whole_shader => shader = shader.or(Some(found.file)),
                Some(found) => return Ok(found.file),
                None => {}
            }
        }
        let only_includes = folders.iter().filter(|folder| folder.ends_with("include"));
        let known = only_includes.flat_map(|folder| self.assets.names_in(folder, endings));
        shader.or(itself).ok_or_else(|| unknown("include", name, known).into())
    }

    fn candidate(&mut self, path: &Path) -> Result<Option<Candidate>> {
        let key = assets::normalised(path);
        if !self.includes.contains_key(&key)
            && let Some(file) = self.assets.first_text([path.into()])?
        {
            self.includes.insert(key.clone(), Candidate { is_whole_shader: tokens::is_whole_shader(&file.text), file });
        }
        Ok(self.includes.get(&key).cloned())
    }
}

/// Where a pipeline's effects are looked for, in order.
pub fn effect_folders(pipeline: &Path) -> Vec<PathBuf> {
    let folder = assets::folder_of(pipeline);
    let own = [folder.to_owned(), folder.join("effects"), folder.join("../effects")];
    own.into_iter().filter(|_| !assets::is_built_in(pipeline)).chain([BUILT_IN_EFFECTS.into()]).collect()
}

/// Where a file of this name may be, in order. The name may bring its extension.
fn paths(name: &str, folders: &[PathBuf], endings: &[&str]) -> Vec<PathBuf> {
    let endings =
        if endings.iter().any(|ending| assets::without_extension(name, ending).is_some()) { &[""] } else { endings };
    let name = &name.replace('\\', "/");
    folders.iter().flat_map(|folder| endings.iter().map(move |ending| folder.join(format!("{name}{ending}")))).collect()
}
