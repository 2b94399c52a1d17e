//! Where an effect can change the image, by the functions that its manifest's `area` names.

use super::Effect;
use crate::{
    error::{Result, unknown},
    shader::{formula::Formula, function_named},
};
use naga::{Module, valid::ModuleInfo};

/// It changes only what is inside `bounds` and outside `hole`.
#[derive(Debug, Default)]
pub struct Area {
    pub bounds: Option<Formula>,
    pub hole: Option<Formula>,
}

impl Area {
    /// `inputs` are the manifest's.
    pub(super) fn new(effect: &Effect, module: &Module, info: &ModuleInfo, inputs: &[String]) -> Result<Self> {
        let formula = |key: &str, name: &Option<String>| {
            let (at, Some(name)) = (effect.json.key("area").key(key), name) else { return Ok(None) };
            let known = module.functions.iter().filter_map(|(_, function)| function.name.as_ref());
            let function = function_named(module, name).ok_or_else(|| at.error(unknown("function", name, known)))?;
            Formula::new(module, info, function, inputs).map(Some).ok_or_else(|| {
                at.error(format!(
                    "expected `fn {name}() -> vec4f`, with only `let` and plain arithmetic on parameters and sizes; \
                     the manual's page on effects lists what it can use"
                ))
            })
        };
        let spec = &effect.manifest.area;
        Ok(Self { bounds: formula("bounds", &spec.bounds)?, hole: formula("hole", &spec.hole)? })
    }

    pub fn is_stated(&self) -> bool {
        self.bounds.is_some() || self.hole.is_some()
    }
}
