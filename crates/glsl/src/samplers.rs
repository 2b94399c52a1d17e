//! Connects a shader's texture calls to their units.
//!
//! A call that names its sampler goes straight to that one's texture. Only the samplers that are handed around go
//! through a switch, which gives a driver many times the code to compile.

use crate::{Listing, Type, lex::Token, types::SAMPLER};
use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

/// `POSTFX_DIRECT_CALLS` in `samplers.glsl` has these.
const DIRECT_CALLS: [&str; 4] = ["postfx_texture", "postfx_textureLod", "postfx_texelFetch", "postfx_textureSize"];

#[derive(Default)]
pub struct Samplers<'a> {
    /// The names of parameters, which may hide a uniform.
    parameters: HashSet<&'a str>,
    /// Each uniform's number and unit.
    direct: HashMap<Arc<str>, (usize, usize)>,
    switched: BTreeSet<usize>,
}

impl<'a> Samplers<'a> {
    pub fn new(code: impl Iterator<Item = &'a [Token]>) -> Self {
        let parameters = code.flat_map(|tokens| tokens.windows(2)).filter(|pair| pair[0].is(SAMPLER));
        Self { parameters: parameters.map(|pair| &*pair[1].text).collect(), ..Self::default() }
    }

    /// Notes the texture units that a uniform holds.
    pub fn declare(&mut self, name: &Arc<str>, kind: &Type, units: &[usize], listing: &mut Listing) {
        match *units {
            [unit] if *kind == Type::Sampler && !self.parameters.contains(&**name) => {
                listing.add(&format!("POSTFX_DIRECT_CALLS({}, {unit})", self.direct.len()));
                self.direct.insert(name.clone(), (self.direct.len(), unit));
            }
            _ => self.switched.extend(units),
        }
    }

    pub fn connect(&mut self, tokens: &[Token]) -> Vec<Token> {
        let mut connected = tokens.to_vec();
        for (at, token) in tokens.iter().enumerate() {
            let Some(&(number, unit)) = self.direct.get(&token.text) else { continue };
            match at.checked_sub(2).filter(|&call| DIRECT_CALLS.contains(&&*tokens[call].text)) {
                Some(call) => {
                    connected[call] = tokens[call].with_text(&format!("{}_postfx{number}", tokens[call].text))
                }
                None => _ = self.switched.insert(unit),
            }
        }
        connected
    }

    /// The bodies of the functions that `samplers.glsl` and `mipmaps.glsl` only declare.
    pub fn switches(&self) -> String {
        let switch = |(name, kind): (&str, &str)| {
            let cases: String =
                self.switched.iter().map(|unit| format!("if (unit == {unit}) c = {name}{unit}(at); ")).collect();
            format!("vec4 {name}(int unit, {kind} at) {{ vec4 c = vec4(0.0); {cases}return c; }}\n")
        };
        let [sample, fetch, level, biased] =
            [("postfx_sample", "vec2"), ("postfx_fetch", "ivec2"), ("postfx_level", "vec3"), ("postfx_biased", "vec3")]
                .map(switch);
        format!("{sample}{fetch}#ifdef POSTFX_HAS_MIPMAPS\n{level}{biased}#endif\n")
    }
}
