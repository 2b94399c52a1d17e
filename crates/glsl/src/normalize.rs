//! Rewrites tokens, so that any version of GLSL, and what lenient drivers accept, is valid GLSL 450.

use crate::{Type, lex::Token, overloads::Overloads, types::SAMPLER};
use naga::ShaderStage;
use postfx_core::error::Diagnostics;
use std::collections::HashSet;

/// Goes before a user's identifier that clashes with a name in GLSL 450.
pub const USER_PREFIX: &str = "postfx_own_";

/// Reserved in every version, though some drivers let them be names.
const RESERVED: &str = "active asm cast class common enum extern external filter fixed fvec2 fvec3 fvec4 goto half hvec2 hvec3 \
    hvec4 inline input interface long namespace noinline output partition public short sizeof static superp template this \
    typedef union unsigned using volatile";
/// Names in 330, and keywords later or under Vulkan.
const LATER_KEYWORDS: &str = "buffer coherent packed patch precise readonly resource restrict sample sampler samplerShadow shared \
    subpassInput subroutine texture1D texture2D texture3D textureBuffer textureCube writeonly";
/// Names up to 120.
const LATER_QUALIFIERS: &str = "flat layout noperspective smooth";
/// `samplers.glsl` has each with `postfx_` before it.
const SAMPLING: &str = "texelFetch texelFetchOffset texture textureGather textureGatherOffset textureGatherOffsets textureGrad \
    textureGradOffset textureLod textureLodOffset textureOffset textureProj textureProjGrad textureProjLod textureProjOffset \
    textureQueryLevels textureQueryLod textureSize";
/// So has `polyfills.glsl`.
const POLYFILLED: &str = "faceforward frexp imulExtended inverse isinf isnan modf noise1 noise2 noise3 noise4 outerProduct \
    packHalf2x16 reflect refract uaddCarry umulExtended unpackHalf2x16 usubBorrow";
/// Whatever starts with one of these, glslang does not work out while it compiles.
const UNFOLDED: &str = "bitCount bitfield determinant findLSB findMSB fma ldexp matrixCompMult pack transpose unpack";
/// The code around a shader has each with `postfx_` in place of `gl_`.
const VARIABLES: &str = "gl_DepthRange gl_Fog gl_PrimitiveID \
    gl_FragColor gl_FragCoord gl_FragData gl_FragDepth gl_InstanceID gl_PointSize gl_Position gl_VertexID";
const COMPONENTS: [&str; 3] = ["xyzw", "rgba", "stpq"];

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

pub fn is_polyfill(word: &str) -> bool {
    word.strip_prefix("postfx_").is_some_and(|word| is_among(POLYFILLED, word))
}

/// Whether a call of it gives a constant in GLSL, but none in glslang.
pub fn is_unfolded(function: &str) -> bool {
    is_polyfill(function) || UNFOLDED.split(' ').any(|start| function.starts_with(start))
}

pub fn normalize(tokens: &[Token], stage: ShaderStage, version: i64, warnings: &mut Diagnostics) -> Vec<Token> {
    let (overloads, members) = (Overloads::find(tokens), member_names(tokens));
    let declared = declared_names(tokens);
    let mut kept_forms = overloads.kept_forms(stage);
    let mut normalized = Vec::with_capacity(tokens.len());
    for (at, token) in tokens.iter().enumerate() {
        if let Some((name, forms)) = kept_forms.remove(&at) {
            let code: String = forms.iter().map(|form| forwarding_overload(name, form)).collect();
            normalized.extend(code.split_whitespace().map(|word| token.with_text(word)));
        }
        let (word, next) = (&*token.text, tokens.get(at + 1));
        let (is_call, is_before_name) = (next.is_some_and(|next| next.is("(")), next.is_some_and(Token::is_name));
        let is_after = |text| at > 0 && tokens[at - 1].is(text);
        let mut warn = |cause: String| warnings.add(token.span.error(cause));
        let new = match word {
            "highp" | "mediump" | "lowp" if !is_after("precision") => continue,
            "precise" if is_before_name => continue,
            "main" => "postfx_main".into(),
            // glslang takes any `.length` for an array's.
            "length" if !is_call && members.contains(word) => format!("{USER_PREFIX}{word}"),
            _ if declared.contains(word) && is_free_in(version, word) => format!("{USER_PREFIX}{word}"),
            "double" => "float".into(),
            "gl_VertexIndex" => "postfx_VertexID".into(),
            "gl_InstanceIndex" => "postfx_InstanceID".into(),
            _ if word.starts_with('\'') && word.len() > 2 => {
                warn("GLSL has no character literals, and only NVIDIA's driver takes them".into());
                let letter = word.as_bytes()[word.len() - 2];
                if word == "'\\n'" { b'\n' } else { letter }.to_string()
            }
            _ if let Some(whole) = word.strip_suffix(['f', 'F']).filter(|whole| whole.parse::<u64>().is_ok()) => {
                warn(format!("a strict driver refuses `{word}`; write `{whole}.0`"));
                format!("{whole}.0")
            }
            _ if !token.is_name() && word.contains('.') => word.trim_end_matches("lf").trim_end_matches("LF").into(),
            _ if !token.is_name() => word.into(),
            _ if is_after(".")
                && !members.contains(word)
                && let Some(plain) = unmixed_swizzle(word) =>
            {
                warn(format!("a strict driver refuses `.{word}`, which mixes two sets of letters; write `.{plain}`"));
                plain
            }
            _ if is_sampler(word) => SAMPLER.into(),
            _ if matches!(word.trim_end_matches(['2', '3', '4', 'x']), "dvec" | "dmat") && word.len() > 4 => {
                word[1..].into()
            }
            _ if is_call && !is_after(".") && overloads.has(word, at) => format!("{USER_PREFIX}{word}"),
            _ if is_call && let Some(ours) = our_function(word) => {
                if word.starts_with("noise") {
                    warn(format!("`{word}` is 0, here and on nearly every driver; write a noise of your own"));
                }
                ours
            }
            "gl_NormalMatrix" => "mat3(1.0)".into(),
            _ if (word.starts_with("gl_ModelView") || word.starts_with("gl_Projection")) && word.contains("Matrix") => {
                "mat4(1.0)".into()
            }
            _ if word.starts_with("gl_") && is_among(VARIABLES, word) => word.replace("gl_", "postfx_"),
            _ if is_among(RESERVED, word) => {
                warn(format!("`{word}` is a reserved word, which Mesa refuses as a name"));
                format!("{USER_PREFIX}{word}")
            }
            "layout" if is_call => word.into(),
            _ if version < 130 && !is_before_name && is_among(LATER_QUALIFIERS, word) => format!("{USER_PREFIX}{word}"),
            _ if word.starts_with("postfx") || is_among(LATER_KEYWORDS, word) => format!("{USER_PREFIX}{word}"),
            _ => word.into(),
        };
        normalized.push(if new == word { token.clone() } else { token.with_text(&new) });
    }
    normalized
}

/// What we call in place of a built-in function, if not itself.
fn our_function(name: &str) -> Option<String> {
    // Old GLSL and its extensions spell them as `texture2DLodEXT`.
    let modern = name.trim_end_matches("ARB").trim_end_matches("EXT").replace("2D", "").replace("Cube", "");
    match name {
        "dFdy" | "dFdyFine" | "dFdyCoarse" => Some("postfx_dFdy".into()),
        _ if is_among(SAMPLING, &modern) => Some(format!("postfx_{modern}")),
        _ => is_among(POLYFILLED, name).then(|| format!("postfx_{name}")),
    }
}

/// One built-in form of a function, under the name of the shader's own. A space follows each token.
fn forwarding_overload(name: &str, form: &[String]) -> String {
    let arguments: Vec<_> = (1..form.len()).map(|at| format!("postfx_argument{at}")).collect();
    let parameters: Vec<_> = form[1..].iter().zip(&arguments).map(|(kind, name)| format!("{kind} {name}")).collect();
    let (parameters, built_in) = (parameters.join(" , "), our_function(name).unwrap_or(name.into()));
    format!("{} {USER_PREFIX}{name} ( {parameters} ) {{ return {built_in} ( {} ) ; }} ", form[0], arguments.join(" , "))
}

/// The words that follow a type, and so are names, whatever they mean in GLSL 450.
fn declared_names(tokens: &[Token]) -> HashSet<&str> {
    let is_type = |token: &Token| token.is("void") || Type::built_in(&token.text).is_some();
    tokens.windows(2).filter(|pair| is_type(&pair[0])).map(|pair| &*pair[1].text).collect()
}

/// Whether it is a keyword of GLSL 450 that this version, or WebGL's, leaves free.
fn is_free_in(version: i64, word: &str) -> bool {
    let is_new_type = word.starts_with("uvec") || (word.starts_with("mat") && word.contains('x'));
    let came_with_130 = is_among("case uint", word) || (is_new_type && Type::built_in(word).is_some());
    (version < 400 && word.strip_prefix("dmat").is_some_and(|size| Type::built_in(&format!("mat{size}")).is_some()))
        || (version < 130 && came_with_130)
}

/// The words in structs and blocks, whose `{` follows a name.
fn member_names(tokens: &[Token]) -> HashSet<&str> {
    let (mut names, mut is_inside) = (HashSet::new(), false);
    for pair in tokens.windows(2) {
        match &*pair[1].text {
            "{" => is_inside = pair[0].is_name() && !pair[0].is("else") && !pair[0].is("do"),
            "}" => is_inside = false,
            word if is_inside => _ = names.insert(word),
            _ => {}
        }
    }
    names
}

/// A swizzle such as `rgw`, in the letters that it starts with. `None` for any other word.
fn unmixed_swizzle(word: &str) -> Option<String> {
    let first = COMPONENTS.into_iter().find(|set| set.contains(&word[..1])).filter(|_| word.len() <= 4)?;
    let letter = |letter| first.chars().nth(COMPONENTS.iter().find_map(|set| set.find(letter))?);
    word.chars().map(letter).collect::<Option<String>>().filter(|plain| plain != word)
}

fn is_sampler(word: &str) -> bool {
    let kind = word.trim_start_matches(['i', 'u']).strip_prefix("sampler");
    matches!(kind, Some("1D" | "2D" | "3D" | "Cube" | "Buffer" | "2DArray" | "2DShadow" | "2DRect"))
}
