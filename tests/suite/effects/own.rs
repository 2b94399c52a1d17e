//! Effects that users write: their directives, their includes, and what is refused in them.

use super::grey;
use crate::support::{
    assert_holds,
    host::{Gpu, Host},
    load, try_load,
};
use serde_json::json;

const KEEP: &str = "fn color(c: vec4f, uv: vec2f) -> vec4f { return c; }";
const KEEP_IN_GLSL: &str = "vec4 color(vec4 c, vec2 uv) { return c; }";

#[track_caller]
fn assert_refused(file: &str, text: &str, expected: &str) {
    let error = try_load(json!({ "passes": [{ "effect": "own" }] }), &[(file, text)]).unwrap_err();
    assert_holds(error, &[&format!("{file}:{expected}")]);
}

/// The red that the effect `own` makes of a grey of 100.
#[track_caller]
fn red(files: &[(&str, &str)]) -> u8 {
    Host::new(&Gpu::first(), load(json!({ "passes": [{ "effect": "own" }] }), files), &grey([2, 2], 100)).show(0.0)
        [(0, 0)][0]
}

#[test]
fn what_is_left_open_or_closed_twice_is_a_fault_at_its_line_in_both_languages() {
    for (file, keep) in [("own.wgsl", KEEP), ("own.glsl", KEEP_IN_GLSL)] {
        for (tail, expected) in [
            ("  /* open", "2:3: this comment is never closed"),
            ("#if 1", "2:1: this `#if` has no `#endif`"),
            ("#endif", "2:1: this `#endif` belongs to no `#if`"),
            ("#if 0\n#else\n#else\n#endif", "4:1: this `#else` belongs to no `#if`"),
            ("#if 0\n#else\n#elif 1\n#endif", "4:1: this `#elif` belongs to no `#if`"),
            ("#ifdef\n#endif", "2:1: `#ifdef` "),
        ] {
            assert_refused(file, &format!("{keep}\n{tail}"), expected);
        }
    }
}

#[test]
fn only_the_first_branch_that_holds_is_taken_in_both_languages() {
    let picked = |level: fn(u8) -> String| {
        let [a, b, c, d, e] = [10, 20, 30, 40, 50].map(level);
        format!(
            "#if 0\n#if )\n{a}\n#else\n{b}\n#endif\n#elif 2 > 1\n#ifndef X\n{c}\n#endif\n#elif )\n{d}\n#else\n{e}\n#endif"
        )
    };
    let wgsl = picked(|level| format!("fn pixel(uv: vec2f) -> vec4f {{ return vec4f({level}) / 255.0; }}"));
    let glsl = picked(|level| format!("vec4 pixel(vec2 uv) {{ return vec4({level}) / 255.0; }}"));
    assert_eq!([red(&[("own.wgsl", &wgsl)]), red(&[("own.glsl", &glsl)])], [30, 30]);
}

#[test]
fn a_condition_that_would_be_misread_is_refused() {
    for (head, expected) in [
        ("#if 0\n#else if 0", "2:1: `#else` takes no condition; write `#elif`"),
        ("#ifdef A && B", "1:1: `#ifdef` takes one name"),
        ("#if STEPS == 4u", "1:1: `4u` is not a plain number"),
    ] {
        assert_refused("own.wgsl", &format!("{head}\n{KEEP}\n#endif"), expected);
    }
}

#[test]
fn comments_nest_in_wgsl_and_not_in_glsl() {
    assert_refused("own.wgsl", &format!("{KEEP}\n/* /* */"), "2:1: this comment is never closed");
    let head = "/* Like shaders/*.fsh */\n/* { \"params\": { \"gain\": 2 } } */\n";
    assert_eq!(red(&[("own.glsl", &(head.to_owned() + &KEEP_IN_GLSL.replace("c;", "c * params.gain;")))]), 200);
}

#[test]
fn an_effect_named_like_an_include_does_not_hide_it() {
    let wgsl = format!("#include <color>\n{}", KEEP.replace("c;", "vec4f(luma(vec3f(0, 1, 0)));"));
    let glsl = format!("#include <color>\n{}", KEEP_IN_GLSL.replace("c;", "vec4(luma(vec3(0, 1, 0)));"));
    for own in [("own.wgsl", &*wgsl), ("own.glsl", &*glsl)] {
        // 0.7152 of 255.
        assert_eq!(red(&[own, ("color.wgsl", KEEP), ("effects/color.glsl", KEEP_IN_GLSL)]), 182);
        assert_eq!(red(&[own, ("color.wgsl", "fn luma(rgb: vec3f) -> f32 { return 0.2; }")]), 51, "an include does");
    }
    let wrapper = "/* { \"params\": { \"amount\": 1 } } */\n#include <invert>";
    assert_eq!(red(&[("own.wgsl", wrapper)]), 155, "an effect can still be included");
}

#[test]
fn a_glsl_file_is_included_once_under_any_spelling() {
    let own = format!(
        "#include \"twice.glsl\"\n#include \"parts/../twice.glsl\"\n{}",
        KEEP_IN_GLSL.replace("c;", "twice(c);")
    );
    assert_eq!(red(&[("own.glsl", &own), ("twice.glsl", "vec4 twice(vec4 c) { return 2.0 * c; }")]), 200);
}

#[test]
fn what_no_device_could_draw_is_refused_at_its_line() {
    for (line, expected) in [
        ("var<workgroup> total: f32;", "2:1: only a compute shader"),
        ("fn wait() { workgroupBarrier(); }", "2:1: only a compute shader"),
        ("struct Place { @builtin(position) at: vec4f }", "2:17: postfx writes the bindings and entry points"),
    ] {
        assert_refused("own.wgsl", &format!("{KEEP}\n{line}"), expected);
    }
    for input in ["source_size", "read_channel"] {
        let text = format!("/* {{ \"inputs\": {{ \"{input}\": {{}} }} }} */\n{KEEP}");
        assert_refused("own.wgsl", &text, &format!("1:18: `{input}` has a meaning of its own"));
    }
}

#[test]
fn only_a_function_is_the_entry() {
    assert_eq!(red(&[("own.wgsl", &format!("const pixel = 2.0;\n{}", KEEP.replace("c;", "c * pixel;")))]), 200);
}

#[test]
fn a_parameter_that_the_effect_sets_is_not_worked_out_once_a_frame() {
    let own = "/* { \"params\": { \"gain\": 1 } } */
        fn color(c: vec4f, uv: vec2f) -> vec4f { params.gain = 4.0; let root = sqrt(params.gain); return c * root; }";
    assert_eq!(red(&[("own.wgsl", own)]), 200);
}

#[test]
fn types_and_constants_that_double_with_each_line_are_refused() {
    let chain = |first: &str, next: fn(usize, usize) -> String| {
        format!("{}{first}\n", (1..60).rev().map(|n| next(n, n - 1) + "\n").collect::<String>())
    };
    let structs = chain("struct S0 { a: f32 }", |n, last| format!("struct S{n} {{ a: S{last}, b: S{last} }}"));
    assert_refused("own.wgsl", &(structs + KEEP), "1:8: with what it names written out, this is over the limit");
    let arrays = chain("const a0 = 1.0;", |n, last| format!("const a{n} = array(a{last}, a{last});"));
    assert_refused("own.wgsl", &(arrays + KEEP), "1:7: with what it names written out, this is over the limit");
    let numbers = chain("const a0 = 2.0;", |n, last| format!("const a{n} = (a{last} + a{last}) / 2.0;"));
    assert_eq!(red(&[("own.wgsl", &(numbers + &KEEP.replace("c;", "c * a59;")))]), 200);
}
