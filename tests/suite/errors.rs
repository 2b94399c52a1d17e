//! What a user is told about a file with errors.

use crate::support::{
    assert_holds,
    instance::{Instance, blank},
    program::Folder,
    try_load,
};
use postfx::{Pipeline, c_api::*};
use serde_json::json;
use std::ffi::{c_char, c_void};

const KEEP: &str = "fn color(c: vec4f, uv: vec2f) -> vec4f { return c; }";

fn error(json: impl ToString, files: &[(&str, &str)]) -> String {
    try_load(json, files).unwrap_err().to_string()
}

fn shader_error(text: &str) -> String {
    error(r#"{ "channels": [{ "name": "fade" }], "passes": [{ "effect": "own" }] }"#, &[("own.wgsl", text)])
}

#[test]
fn an_error_shows_its_place_its_text_and_the_nearest_name() {
    let text = "{\n  \"passes\": [\n    { \"effect\": \"greyscale\", \"parms\": {} }\n  ]\n}";
    let expected = r#"pipeline.json:3:30: unknown key `parms`; did you mean `params`?
  |
3 |     { "effect": "greyscale", "parms": {} }
  |                              ^^^^^^^"#;
    assert_eq!(error(text, &[]), expected);
}

#[test]
fn each_error_in_a_pipeline_is_named() {
    let channels = |channels| json!({ "channels": channels, "passes": [] });
    let pass = |pass| json!({ "channels": [{ "name": "fade" }], "targets": { "soft": {} }, "passes": [pass] });
    let target = |target| json!({ "targets": { "t": target }, "passes": [] });
    let marker = json!([{ "green": 1, "alpha": 2 }]);
    for (pipeline, cause) in [
        (json!({}), "`passes` is missing"),
        (json!([]), "expected an object"),
        (json!({ "packs": ["gone"] }), "no resource pack at gone"),
        (json!({ "packs": vec!["p"; 65] }), "limit of 64 packs"),
        (json!({ "version": 2, "passes": [], "new": 1 }), "version 2 is newer"),
        (channels(json!([{ "name": "a", "op": "linear" }])), "needs a `rate`"),
        (channels(json!([{ "name": "a", "op": 1, "rate": -1 }])), "above 0"),
        (channels(json!([{ "name": "a", "op": "accelerate" }])), "did you mean `accelerated`?"),
        (channels(json!([{ "name": "a; }" }])), "a letter, then letters"),
        (channels(json!([{ "name": "a" }, { "name": "A" }])), "already a channel"),
        (
            channels(json!([{ "name": "a", "markers": marker }, { "name": "b", "markers": marker }])),
            "already belongs to `a`",
        ),
        (channels((0..2048).map(|row| json!({ "name": format!("c{row}") })).collect()), "limit of 2047 channels"),
        (pass(json!({ "effect": "grayscale" })), "did you mean `greyscale`?"),
        (pass(json!({ "effect": "blur", "params": { "radios": 1 } })), "did you mean `radius`?"),
        (pass(json!({ "effect": "blur", "params": { "radius": [1, 2] } })), "expected one value"),
        (pass(json!({ "effect": "blur", "params": { "radius": { "channel": "fad" } } })), "did you mean `fade`?"),
        (pass(json!({ "effect": "blur", "output": "sofd" })), "did you mean `soft`?"),
        (pass(json!({ "effect": "blur", "output": "depth" })), "can only be read"),
        (pass(json!({ "effect": "rotate", "inputs": { "backdrp": "soft" } })), "did you mean `backdrop`?"),
        (pass(json!({ "effect": "copy", "inputs": { "source": { "image": "gone.png" } } })), "gone.png: no such file"),
        (pass(json!({ "effect": "invert", "blend": "ad" })), "did you mean `add`?"),
        (pass(json!({ "effect": "invert", "defines": { "X = 1; //": 1 } })), "is not a name"),
        (target(json!({ "scale": 0 })), "`scale` is above 0"),
        (target(json!({ "width": 4 })), "both `width` and `height`"),
        (target(json!({ "width": 1_000_000, "height": 1 })), "limit of 16384"),
        (target(json!({ "width": 1e30, "height": 1 })), "from 0 to 4294967295, found floating point"),
        (pass(json!({ "effect": "\u{1b}[2J\0" })), "unknown effect `\\u{1b}[2J\\0`"),
    ] {
        assert_holds(error(pipeline, &[]), &["pipeline.json:1:", cause]);
    }
}

#[test]
fn the_right_thing_in_the_wrong_place_is_told_what_to_write() {
    let fade = |params| json!({ "effect": "fade", "params": params });
    for (pass, fix) in [
        (fade(json!({ "amount": "fear" })), r#"write `{ "channel": "fear" }`"#),
        (fade(json!({ "color": [0, "faer", 0] })), r#"write `{ "channel": "fear" }`"#),
        (fade(json!({ "amount": "0.5" })), "leave out the quotes"),
        (fade(json!({ "amount": "50%" })), "write 0.5"),
        (fade(json!({ "color": "ff3300" })), "#ff8000"),
        (json!({ "effect": "blur.wgsl" }), "did you mean `blur`?"),
        (json!({ "effect": "minecraft:blur" }), "did you mean `blur`?"),
        (json!({ "effect": "hurt.wgsl" }), "hurt.wgsl, .glsl or .effect.json, beside the pipeline or in effects/"),
        (json!({ "effect": "fade", "amount": 0.5 }), r#"write `"params": { "amount": 0.5 }`"#),
        (json!({ "effect": "fog", "end": 9 }), r#"write `"params": { "end": 9 }`"#),
        (json!({ "effect": "fade", "strength": 1 }), "a parameter goes inside `params`"),
        (json!({ "effect": "fade", "inputs": { "amount": "fear" } }), "`amount` is a parameter"),
        (json!({ "effect": "overlay", "inputs": { "image": "a.png" } }), r#"`"image": { "image": "a.png" }`"#),
        (json!({ "effect": "lut", "inputs": { "image": "a.cube" } }), r#"`"table": { "image": "a.cube" }`"#),
        (json!({ "effect": "lut", "table": "a.cube" }), r#"`"inputs": { "table": { "image": "a.cube" } }`"#),
        (json!({ "effect": "overlay", "params": { "image": "a.png" } }), r#"`"inputs": { "image": { "image""#),
    ] {
        let found = error(json!({ "channels": [{ "name": "fear" }], "passes": [pass] }), &[]);
        assert_eq!(found.matches("pipeline.json:1:").count(), 1, "{found}");
        assert_holds(found, &[fix]);
    }
}

/// The first line of each warning and note.
fn warnings(folder: &Folder, pipeline: impl ToString) -> Vec<String> {
    let done = folder.write("p.json", pipeline).call("check p.json");
    assert!(done.code == 0 && done.output.ends_with("p.json: ok\n"), "{}", done.errors);
    done.errors.lines().chain(done.output.lines()).filter(|line| line.contains(".json:1:")).map(String::from).collect()
}

#[test]
fn check_warns_of_each_likely_mistake_once_and_says_what_to_write() {
    let folder = Folder::new();
    folder.write("own.wgsl", format!("/* {{ \"params\": {{ \"color\": [1, 1, 1] }} }} */ {KEEP}"));
    folder.write("row.wgsl", KEEP.replace("c;", "c * read_channel(1) * read_channel_age(CHANNEL_B);"));
    folder.write("row_gl.glsl", "vec4 color(vec4 c, vec2 uv) { return c * readChannel(CHANNEL_A) * readChannel(2); }");
    let inner = json!({ "targets": { "t": {} }, "passes": [{ "effect": "invert", "output": "t" }] });
    folder.write("inner.effect.json", inner);
    let with = |effect: &str, params| json!({ "passes": [{ "effect": effect, "params": params }] });
    let steered = |channel, amount| json!({ "channels": [channel], "passes": [{ "effect": "fade", "params": { "amount": amount } }] });
    let moving = |channel| steered(channel, json!({ "channel": "a" }));
    let three = |effect: &str| json!({ "channels": [{ "name": "a" }, { "name": "b" }, { "name": "c" }], "passes": [{ "effect": effect }] });
    let routed = |target, passes| json!({ "targets": { "t": target }, "passes": passes });
    let (write, read) =
        (json!({ "effect": "blur", "output": "t" }), json!({ "effect": "rotate", "inputs": { "backdrop": "t" } }));
    let feedback = json!({ "effect": "rotate", "inputs": { "backdrop": "t" }, "output": "t" });
    for (pipeline, fix) in [
        (with("tint", json!({ "color": [255, 51, 0] })), "write [1, 0.2, 0]"),
        (with("own", json!({ "color": [255, 0, 0] })), "write [1, 0, 0]"),
        (with("greyscale", json!({ "amount": 50 })), "write 0.5"),
        (with("brightness", json!({ "amount": -20 })), "write -0.2"),
        (with("zoom", json!({ "center": [960, 540] })), "from 0 to 1"),
        (with("white_balance", json!({ "temperature": 0.5 })), "from 2000"),
        (steered(json!({ "name": "a" }), json!({ "channel": "a", "range": [0, 100] })), "belong in `domain`"),
        (moving(json!({ "name": "a", "initial": 20 })), "starts at 20"),
        (moving(json!({ "name": "a", "rate": 2 })), r#"add `"op": "linear"`"#),
        (moving(json!({ "name": "a", "from": 1 })), "and a `rate`"),
        (moving(json!({ "name": "a", "markers": [{ "green": 1, "alpha": 1, "rate": 2 }] })), "no `op`"),
        (moving(json!({ "name": "a", "op": "linear", "rate": 2, "max_speed": 1 })), "accelerated"),
        (steered(json!({ "name": "a" }), json!(1)), r#"{ "channel": "a" }"#),
        (three("row"), "the channel `c`"),
        (three("row_gl"), "the channel `c`"),
        (routed(json!({}), json!([write])), "nothing reads `t`"),
        (routed(json!({}), json!([write, write, read])), "pass 2 replaces `t`"),
        (routed(json!({ "persistent": true }), json!([feedback])), "nothing reads `t`"),
        (with("inner", json!({})), "inner.effect.json:1:"),
        (routed(json!({}), json!([read, write])), "before pass 2 writes it"),
        (routed(json!({}), json!([feedback])), "persistent"),
        (routed(json!({}), json!([read])), "note: p.json:1:"),
        (routed(json!({ "clear": [255, 0, 0, 255] }), json!([read])), "write [1, 0, 0, 1]"),
    ] {
        let found = warnings(&folder, &pipeline);
        assert!(found.len() == 1 && found[0].contains(fix), "{pipeline}\n{found:?}");
    }
}

#[test]
fn check_is_silent_on_right_pipelines() {
    let folder = Folder::new();
    folder.write("shaders/flag.wgsl", "fn vertex(v: Vertex) -> Vertex { _ = read_channel(CHANNEL_WIND); return v; }");
    folder.write("any.wgsl", KEEP.replace("c;", "c * read_channel(i32(uv.x * 2.0));"));
    let (write, read) =
        (json!({ "effect": "blur", "output": "t" }), json!({ "effect": "rotate", "inputs": { "backdrop": "t" } }));
    let add = json!({ "effect": "copy", "output": "t", "blend": "add" });
    let marked = json!({ "name": "a", "rate": 1, "markers": [{ "green": 1, "alpha": 1, "op": "linear" }] });
    let own = [
        json!({ "targets": { "t": { "persistent": true } }, "passes": [read, write] }),
        json!({ "targets": { "t": { "clear": [0, 0, 1, 1] } }, "passes": [read] }),
        json!({ "targets": { "t": {} }, "passes": [add, add, read] }),
        json!({ "passes": [{ "effect": "copy", "inputs": { "source": "particles" }, "blend": "over" }] }),
        json!({ "channels": [{ "name": "wind" }, { "name": "flare" }], "passes": [{ "effect": "invert" }] }),
        json!({ "channels": [marked], "passes": [{ "effect": "any" }] }),
        json!({ "passes": [{ "effect": "bloom", "params": { "amount": 5, "color": [4, 2, 1], "threshold": 2 } }] }),
        json!({ "passes": [{ "effect": "fire", "params": { "anchored": true, "position": [9000, 64, -300] } }] }),
    ];
    let read_all = |folder: &str| {
        let files = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        files.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok()).collect::<Vec<_>>()
    };
    let pages = read_all("docs");
    let examples =
        pages.iter().flat_map(|page| page.split("```json").skip(1)).filter_map(|rest| rest.split("```").next());
    let shipped = examples
        .map(String::from)
        .chain(read_all("pipelines"))
        .filter(|text| text.contains("\"passes\"") && Pipeline::from_json(text).is_ok());
    let all: Vec<_> = shipped.map(|text| text.replace('\n', " ")).chain(own.map(|json| json.to_string())).collect();
    assert!(all.len() > 16);
    for pipeline in all {
        assert_eq!(warnings(&folder, &pipeline), [""; 0], "{pipeline}");
    }
}

#[test]
fn notes_and_a_schema_are_let_through() {
    let text = r#"{ "$schema": "x", "_why": [1], "channels": [{ "name": "a", "_": 0 }], "passes": [{ "effect": "blur", "params": { "_n": "" } }] }"#;
    assert!(Pipeline::from_json(text).unwrap().channels().eq(["a"]));
}

#[test]
fn a_typo_in_a_nested_include_of_a_fused_pass_names_its_file_line_and_pass() {
    let inner = "// 1\n/* 2\n3 */\n\nfn half(c: vec4f) -> vec4f {\n    let share = 0.5;\n    return c * shaer;\n}\n";
    let files = [
        ("dim.wgsl", "#include <outer>\nfn color(c: vec4f, uv: vec2f) -> vec4f { return half(c); }"),
        ("include/outer.wgsl", "\n#include \"inner.wgsl\""),
        ("include/inner.wgsl", inner),
    ];
    let found = error(json!({ "passes": [{ "effect": "invert" }, { "effect": "dim" }] }), &files);
    assert_holds(found, &["inner.wgsl:7:16:", "pass 2 `dim`", "did you mean `share`?", "return c * shaer;"]);
}

#[test]
fn each_error_in_a_shader_is_named() {
    let doubling: String =
        (1..40).map(|n| format!("fn g{n}() -> f32 {{ return g{0}() + g{0}(); }}\n", n - 1)).collect();
    for (text, place, cause) in [
        (String::new(), "1:1", "an effect needs `fn color"),
        ("fn color(c: vec3f) -> vec3f { return c; }".into(), "1:", "expected `fn color(c: vec4f, uv: vec2f) -> vec4f`"),
        ("\nfn pixel(uv: vec2f) -> vec4f { return uv; }".into(), "2:", "must return a vec4<f32>"),
        (KEEP.replace("c;", "c * c.rgb;"), "1:", "cannot take a vec4<f32> and a vec3<f32>"),
        (KEEP.replace("c;", "c * luma(c.rgb);"), "1:", "add `#include <color>`"),
        (KEEP.replace("c;", &format!("c{};", " + c".repeat(401))), "1:", "limit of 400 operations"),
        (format!("diagnostic(off, derivative_uniformity);\n{KEEP}"), "1:1", "no directives"),
        (KEEP.replace("c;", "c * read_channel(CHANNEL_FAED);"), "1:", "did you mean `CHANNEL_FADE`?"),
        (
            format!("/* {{ \"params\": {{ \"amount\": 1 }} }} */\n{}", KEEP.replace("c;", "c * params.amuont;")),
            "2:",
            "`amount`?",
        ),
        (format!("/* {{ \"about\": \"\",\n \"param\": {{}} }} */ {KEEP}"), "2:2", "did you mean `params`?"),
        (format!("/* {{ \"off_when\": {{ \"x\": 0 }} }} */ {KEEP}"), "1:", "unknown parameter `x`"),
        (format!("#include <colour>\n{KEEP}"), "1:1", "did you mean `color`?"),
        (format!("#include \"own.wgsl\"\n{KEEP}"), "1:1", "includes itself"),
        (format!("#if 1\n{KEEP}"), "1:1", "no `#endif`"),
        (format!("{KEEP} /* "), "1:", "never closed"),
        (KEEP.replace("c;", &format!("{}c{};", "(".repeat(5000), ")".repeat(5000))), "1:", "limit"),
        (
            format!("fn g0() -> f32 {{ return 1.0; }}\n{doubling}{}", KEEP.replace("c;", "c * g39();")),
            "41:",
            "over the limit",
        ),
    ] {
        assert_holds(shader_error(&text), &[&format!("own.wgsl:{place}"), cause]);
    }
}

#[test]
fn an_effect_that_holds_itself_or_multiplies_without_end_is_refused() {
    let holding = |name: &str, times| json!({ "passes": vec![json!({ "effect": name }); times] }).to_string();
    assert_holds(
        error(holding("a", 1), &[("a.effect.json", &holding("b", 1)), ("b.effect.json", &holding("a", 1))]),
        &["holds itself"],
    );
    let [a, b, c] = ["b", "c", "invert"].map(|inner| holding(inner, 100));
    let files = [("a.effect.json", &*a), ("b.effect.json", &*b), ("c.effect.json", &*c)];
    assert_holds(error(holding("a", 100), &files), &["pipeline.json:1:", "limit of 32768 passes"]);
}

#[test]
fn a_glsl_include_that_holds_itself_is_refused_and_one_named_twice_is_not() {
    let effect = "#include \"a.glsl\"\n#include \"b.glsl\"\nvec4 pixel(vec2 uv) { return vec4(b()); }";
    let with = |b| [("own.glsl", effect), ("a.glsl", "#include \"b.glsl\""), ("b.glsl", b)];
    let pipeline = json!({ "passes": [{ "effect": "own" }] });
    try_load(&pipeline, &with("float b() { return 1.0; }")).unwrap();
    for (b, looping) in
        [("\n#include \"a.glsl\"", "a"), ("\n#include \"b.glsl\"", "b"), ("\n#include \"own.glsl\"", "own")]
    {
        assert_holds(error(&pipeline, &with(b)), &["b.glsl:2:1", &format!("{looping}.glsl includes itself")]);
    }
}

#[test]
fn deep_brackets_and_too_many_shaders_name_their_limits() {
    let nested = |depth| {
        format!("\nfn pixel(uv: vec2f) -> vec4f {{ return {}vec4f(){}; }}", "(".repeat(depth), ")".repeat(depth))
    };
    try_load(json!({ "passes": [{ "effect": "own" }] }), &[("own.wgsl", &nested(190))]).unwrap();
    assert_holds(shader_error(&nested(300)), &["own.wgsl:2:", "limit of 192 deep"]);

    let passes: Vec<_> = (0..1025).map(|number| json!({ "effect": "own", "defines": { "N": number } })).collect();
    for (padding, limit) in [(0, "limit of 1024 different shaders"), (1 << 19, "limit of 8 MiB")] {
        let effect = format!("fn pixel(uv: vec2f) -> vec4f {{ return vec4f(N); }}{}", " ".repeat(padding));
        assert_holds(error(json!({ "passes": passes }), &[("own.wgsl", &effect)]), &[limit]);
    }
}

#[test]
fn broken_json_and_deep_json_are_errors_with_a_place() {
    for text in ["", "{ \"passes\": [", "{ \"passes\": [] } }", "{ \"passes\": [], \"passes\": [] }"] {
        assert_holds(error(text, &[]), &["pipeline.json:1:"]);
    }
    let nested = |depth| format!("{{ \"passes\": [], \"_\": {}{} }}", "[".repeat(depth), "]".repeat(depth));
    try_load(nested(511), &[]).unwrap();
    for depth in [512, 100_000] {
        assert_holds(error(nested(depth), &[]), &["pipeline.json:1:", "limit of 512 deep"]);
    }
}

#[test]
fn an_error_far_into_a_long_line_shows_its_own_part_of_it() {
    let note = "é".repeat(5000);
    let found = error(format!("\n\n{{ \"_a\": \"{note}\", \"pases\": [], \"passes\": [], \"_b\": \"{note}\" }}"), &[]);
    let [cause, _, text, underline] = found.lines().collect::<Vec<_>>()[..] else { panic!("{found}") };
    assert!(cause.starts_with("pipeline.json:3:5013: unknown key `pases`"), "{found}");
    assert!(text.starts_with("3 | ...é") && text.ends_with("é..."), "{found}");
    let underlined = text.chars().zip(underline.chars()).filter(|&(_, mark)| mark == '^');
    assert_eq!(underlined.map(|(letter, _)| letter).collect::<String>(), "\"pases\"");
}

#[test]
fn the_longer_a_file_the_fewer_times_it_is_read_for_errors() {
    for (note_bytes, errors) in [(0, 50), (3 << 20, 3), (5 << 20, 2)] {
        let found = error(json!({ "_": " ".repeat(note_bytes), "passes": vec![0; 60] }), &[]);
        assert_eq!(found.matches("expected an object").count(), errors);
    }
}

/// Its header claims a square of that side, and it holds 8x8 pixels.
fn jpeg_claiming(side: u16) -> Vec<u8> {
    let mut jpeg = Vec::new();
    image::GrayImage::new(8, 8).write_with_encoder(image::codecs::jpeg::JpegEncoder::new(&mut jpeg)).unwrap();
    let sides = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap() + 5;
    jpeg[sides..][..4].copy_from_slice(&side.to_be_bytes().repeat(2));
    jpeg
}

#[test]
fn an_image_that_is_too_large_is_refused_by_its_header() {
    let folder = Folder::new();
    for side in [8, 16_384, 16_385] {
        std::fs::write(folder.path(&format!("{side}.jpg")), jpeg_claiming(side)).unwrap();
    }
    folder.write("a.gif", "GIF89a");
    for (name, cause) in [
        ("16384.jpg", "decoded, the images are over the limit of 1024 MiB"),
        ("16385.jpg", "16385x16385 is over the limit of 16384 pixels a side"),
        ("a.gif", "postfx reads PNG and JPEG"),
    ] {
        let passes =
            ["8.jpg", name].map(|image| json!({ "effect": "copy", "inputs": { "source": { "image": image } } }));
        assert_holds(
            folder.write("p.json", json!({ "passes": passes })).fail("check p.json"),
            &["p.json:1:", name, cause],
        );
    }
}

#[test]
fn no_image_is_decoded_before_all_are_measured() {
    let folder = Folder::new();
    folder.save("broken.png", &image::RgbaImage::new(8, 8));
    let mut png = std::fs::read(folder.path("broken.png")).unwrap();
    let pixels = png.windows(4).position(|chunk| chunk == b"IDAT").unwrap() + 4;
    png[pixels..][..4].fill(0xff);
    std::fs::write(folder.path("broken.png"), png).unwrap();
    std::fs::write(folder.path("large.jpg"), jpeg_claiming(16_384)).unwrap();

    let pipeline = |images: &[&str]| {
        let pass = |image| json!({ "effect": "copy", "inputs": { "source": { "image": image } } });
        json!({ "passes": images.iter().map(pass).collect::<Vec<_>>() })
    };
    let scene = |images: &[&str]| {
        let material = json!({ "texture": images[0], "normal_map": images.get(1) });
        json!({ "materials": { "m": material }, "objects": [{ "mesh": "box", "material": "m" }] })
    };
    let (check, render) = ("check f.json", "render --scene f.json -o a.png");
    for (file, call) in [(pipeline as fn(&[&str]) -> _, check), (scene, render)] {
        let alone = folder.write("f.json", file(&["broken.png"])).fail(call);
        assert_holds(alone, &["f.json:1:", "cannot read the image broken.png"]);
        let with_more = folder.write("f.json", file(&["broken.png", "large.jpg"])).fail(call);
        assert!(with_more.contains("limit of 1024 MiB") && !with_more.contains("image broken.png"), "{with_more}");
    }
}

#[test]
fn a_byte_order_mark_utf_16_and_other_line_ends_move_no_place() {
    let folder = Folder::new();
    for line_end in ["\n", "\r\n", "\r"] {
        let text = "\u{feff}{ \"passes\": [\n\n{ \"_é\": 0, \"effect\": \"blurr\" }] }".replace('\n', line_end);
        for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
            std::fs::write(folder.path("p.json"), bytes).unwrap();
            assert!(folder.fail("check p.json").starts_with("p.json:3:22: unknown effect `blurr`"));
        }
    }
}

#[test]
fn a_wrong_type_hides_no_other_pass_and_errors_come_in_order() {
    let passes = [
        r#""blurr""#,
        r#""sepia", "params": { "amount": "x" }"#,
        r#""sepia", "blend": "ad""#,
        r#""sepia", "output": "q""#,
    ];
    let found = error(
        format!("{{ \"passes\": [{}] }}", passes.map(|pass| format!("\n{{ \"effect\": {pass} }}")).join(",")),
        &[],
    );
    let lines: Vec<_> =
        found.lines().filter_map(|line| line.strip_prefix("pipeline.json:")?.split(':').next()).collect();
    assert_eq!(lines, ["2", "3", "4", "5"]);
}

#[test]
fn check_gives_every_error_and_needs_no_gpu() {
    let folder = Folder::new();
    folder.write("p.json", "{ \"passes\": [\n{ \"effect\": \"blurr\" },\n{ \"effect\": \"own\" },\n{ \"effect\": \"sepia\", \"output\": \"x\" }] }");
    folder.write("effects/own.wgsl", "\nfn color(");
    assert_holds(folder.fail("check p.json"), &["p.json:2:13:", "own.wgsl:2:", "p.json:4:32:"]);
    assert_holds(folder.fail("check dem"), &["did you mean `demo`?"]);
    assert_holds(folder.succeed("check"), &["ok"]);
}

#[test]
#[expect(unsafe_code)]
fn a_zip_from_a_c_host_that_is_too_large_is_refused_by_the_limit() {
    unsafe extern "C" fn supply(_: *mut c_void, _: *const c_char, asset: *mut PostfxAsset) -> PostfxStatus {
        let part = vec![0; 1 << 20];
        (0..257).map(|_| unsafe { postfx_asset_write(asset, part.as_ptr(), part.len()) }).sum()
    }
    let options = PostfxOptions { backend: POSTFX_BACKEND_PIXELS, read_asset: Some(supply), ..blank() };
    assert_holds(Instance::try_new("p.zip", options).err().unwrap().1, &["p.zip is over the limit of 256 MiB"]);
}
