//! A shader's own function with the name of a built-in one, which glslang would refuse or let hide the rest.
//!
//! It gets another name, and so do its calls. Under that name the built-in forms that it does not replace are
//! declared too, and pass the call on.

use crate::{
    ScalarType, Type,
    lex::{self, Token},
};
use naga::ShaderStage;
use std::collections::{HashMap, HashSet};

/// A result and its parameters, and the functions that have them. `F`, `I`, `U` and `B` are a float, an int, a uint
/// and a bool of any one width, and `N` is a width from 2 on.
const FORMS: &[(&str, &str)] = &[
    (
        "F F",
        "abs acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract inversesqrt log log2 normalize \
         radians round roundEven sign sin sinh sqrt tan tanh trunc",
    ),
    ("I I", "abs sign"),
    ("F F F", "atan max min mod pow reflect step"),
    ("F F float", "max min mod"),
    ("I I I, I I int, U U U, U U uint", "max min"),
    ("F F F F", "clamp faceforward fma mix smoothstep"),
    ("F F float float, I I I I, I I int int, U U U U, U U uint uint", "clamp"),
    ("F F F float", "mix refract"),
    ("B F", "isinf isnan"),
    ("float F F", "distance dot"),
    ("matN matN", "inverse transpose"),
    (
        "bvecN vecN vecN, bvecN ivecN ivecN, bvecN uvecN uvecN",
        "equal greaterThan greaterThanEqual lessThan lessThanEqual notEqual",
    ),
    ("bvecN bvecN bvecN", "equal notEqual"),
    ("bool bvecN", "all any"),
    ("vec4 sampler2D vec2, vec4 sampler2D vec2 float", "texture texture2D"),
    ("vec4 sampler2D vec2 float", "texture2DLod textureLod"),
    ("F F", DERIVATIVES),
    ("F F F B", "mix"),
    ("F float F", "step"),
    ("F float float F", "smoothstep"),
    ("I F", "floatBitsToInt"),
    ("U F", "floatBitsToUint"),
    ("F I", "intBitsToFloat"),
    ("F U", "uintBitsToFloat"),
    ("float F", "length"),
    ("vec3 vec3 vec3", "cross"),
    ("float matN", "determinant"),
    ("matN matN matN", "matrixCompMult"),
    ("matN vecN vecN", "outerProduct"),
    ("bvecN bvecN", "not"),
    ("vec4 sampler2D ivec2 int", "texelFetch"),
    ("ivec2 sampler2D int", "textureSize"),
    ("vec4 sampler2D vec2 ivec2", "textureOffset"),
];
/// A vertex shader has none of them.
const DERIVATIVES: &str = "dFdx dFdy fwidth";
/// Whatever starts with one of these is too rare or too new to be called beside a shader's own.
const HIDDEN: &str = "absoluteDifference addSaturate average bitCount bitfield dFdx dFdy findLSB findMSB frexp fwidth \
    imulExtended ldexp max3 mid3 min3 modf noise pack subtractSaturate texelFetch texture uaddCarry umulExtended unpack usubBorrow";

/// The built-in functions that a shader declares anew.
pub struct Overloads<'a>(HashMap<&'a str, Own>);

struct Own {
    /// Where the statement starts that first declares it.
    first: usize,
    /// The types that each declaration takes.
    parameters: HashSet<Vec<String>>,
}

fn forms_of(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    FORMS.iter().copied().filter(move |(_, names)| names.split(' ').any(|known| known == name))
}

/// The canonical name of a type.
fn type_name(word: &str) -> Option<String> {
    Type::built_in(word).or((word == "sampler2D").then_some(Type::Sampler)).map(|kind| kind.name())
}

fn at_width(word: &str, width: usize) -> String {
    let kinds = [("F", ScalarType::Float), ("I", ScalarType::Int), ("U", ScalarType::Uint), ("B", ScalarType::Bool)];
    let found = kinds.into_iter().find(|(letter, _)| *letter == word);
    found.map_or_else(|| word.replace('N', &width.to_string()), |(_, scalar)| Type::Vector(scalar, width).name())
}

impl<'a> Overloads<'a> {
    pub fn find(tokens: &'a [Token]) -> Self {
        let (mut found, mut open, mut statement) = (HashMap::new(), 0, 0);
        for (at, token) in tokens.iter().enumerate() {
            open += lex::nesting(token);
            let is_declared = || {
                at > statement
                    && (tokens[at - 1].is_name() || tokens[at - 1].is("]"))
                    && tokens.get(at + 1).is_some_and(|next| next.is("("))
            };
            let is_built_in = || {
                forms_of(&token.text).next().is_some() || HIDDEN.split(' ').any(|start| token.text.starts_with(start))
            };
            if open == 0 && (token.is(";") || token.is("}")) {
                statement = at + 1;
            } else if open == 0 && is_declared() && is_built_in() {
                let list = lex::bracketed(&tokens[at + 1..]).map_or(&[][..], |(inside, _)| inside);
                let kind = |parameter: &[Token]| {
                    let is_array = parameter.iter().any(|token| token.is("["));
                    parameter.iter().find_map(|token| type_name(&token.text)).filter(|_| !is_array).unwrap_or_default()
                };
                let own = found.entry(&*token.text).or_insert(Own { first: statement, parameters: HashSet::new() });
                own.parameters.insert(lex::split(list, ",").into_iter().map(kind).collect());
            }
        }
        Self(found)
    }

    /// Whether a call of `name` at this token means the shader's own.
    pub fn has(&self, name: &str, at: usize) -> bool {
        self.0.get(name).is_some_and(|own| own.first <= at)
    }

    /// By the token that they go before: a function's name, and the result and parameters of each built-in form
    /// that stays.
    pub fn kept_forms(&self, stage: ShaderStage) -> HashMap<usize, (&'a str, Vec<Vec<String>>)> {
        let kept = |name: &str, own: &Own| {
            let (mut taken, mut kept) = (own.parameters.clone(), Vec::new());
            let forms = forms_of(name).filter(|(_, names)| stage == ShaderStage::Fragment || *names != DERIVATIVES);
            for form in forms.flat_map(|(forms, _)| forms.split(", ")) {
                for width in 1..=4 {
                    let types: Option<Vec<_>> = form.split(' ').map(|word| type_name(&at_width(word, width))).collect();
                    kept.extend(types.filter(|types| taken.insert(types[1..].to_vec())));
                }
            }
            kept
        };
        self.0.iter().map(|(&name, own)| (own.first, (name, kept(name, own)))).collect()
    }
}
