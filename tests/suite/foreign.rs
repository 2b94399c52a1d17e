//! Shadertoy and ISF shaders as effects.

use crate::support::{
    assert_holds, from_the_manual,
    host::{Gpu, Host, on_each_backend},
    load,
    picture::{self, assert_alike, flat, mapped},
    program::Folder,
    try_load,
};
use image::{RgbaImage, imageops::flip_horizontal};
use serde_json::{Value, json};

const MAIN_IMAGE: &str = "void mainImage(out vec4 o, in vec2 p)";

fn host(pass: Value, files: &[(&str, &str)], picture: &RgbaImage) -> Host {
    Host::new(&Gpu::first(), load(json!({ "passes": [pass] }), files), picture)
}

#[test]
fn shadertoy_has_its_uniforms_and_samplers_and_ignores_alpha() {
    let shader =
        "vec4 fetch(sampler2D s, ivec2 at) { return texelFetch(s, ivec2(textureSize(s, 0).x - 1 - at.x, at.y), 0); }
        void mainImage(out vec4 o, vec2 p) {
            bool holds = iResolution == vec3(8, 4, 1) && iChannelResolution[1].xy == vec2(8, 4) && iTime == 2.5
                && iMouse == vec4(1, 2, 3, 4) && p == gl_FragCoord.xy
                && distance(textureLod(iChannel1, p / iResolution.xy, 0.), texelFetch(iChannel0, ivec2(p), 0)) < 0.01;
            o = vec4(fetch(iChannel0, ivec2(p)).rgb * float(holds), 0);
        }";
    let pipeline = json!({ "passes": [{ "effect": "own", "params": { "iMouse": [1, 2, 3, 4] } }] });
    let picture = picture::noise([8, 4], 1);
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, load(&pipeline, &[("own.frag", shader)]), &picture);
        host.draw(0.0);
        assert_alike(&host.show(2.5), &flip_horizontal(&picture), 0);
    });
}

#[test]
fn amount_mixes_the_clamped_result_and_is_off_at_zero() {
    let (shader, picture) = (format!("{MAIN_IMAGE} {{ o = vec4(3, -1, 0.5, 0); }}"), picture::smooth([8, 4]));
    let pass = json!({ "effect": "own", "params": { "amount": { "channel": "a" } } });
    let pipeline = load(json!({ "channels": [{ "name": "a" }], "passes": [pass] }), &[("own.glsl", &shader)]);
    let mut host = Host::new(&Gpu::first(), pipeline, &picture);
    assert_alike(&host.show(0.0), &picture, 0);
    host.tell("send a 0.5");
    assert_alike(&host.show(0.1), &mapped(&picture, |[r, g, b], _| [r + 1.0, g, b + 0.5].map(|sum| sum / 2.0)), 1);
}

#[test]
fn an_unset_variable_is_zero_in_each_round() {
    let shader = format!(
        "struct S {{ float a, b; }};\n{MAIN_IMAGE} {{
            for (int i; i < 3; i++) for (int j; j < 4; j++) {{ highp float x = max(1., 0.), y; y += x; o.r += y / 255.; }}
        }}"
    );
    let mut host = host(json!({ "effect": "own" }), &[("own.glsl", &shader)], &flat([2, 2], [9; 4]));
    assert_eq!(host.show(0.0)[(0, 0)].0, [12, 0, 0, 255]);
}

#[test]
fn texture_lod_reads_mipmaps() {
    let shader = format!("{MAIN_IMAGE} {{ o = textureLod(iChannel0, p / iResolution.xy, 1.); }}");
    let stripes = RgbaImage::from_fn(8, 8, |x, _| [(x % 2 * 200) as u8, 0, 0, 255].into());
    let pass = json!({ "effect": "own", "inputs": { "source": { "filter": "mipmap" } } });
    assert_alike(&host(pass, &[("own.glsl", &shader)], &stripes).show(0.0), &flat([8, 8], [100, 0, 0, 255]), 1);
}

#[test]
fn buffers_feed_back_from_files_and_from_the_sites_json() {
    let common = "#define AT(channel) texelFetch(channel, ivec2(p), 0)";
    let buffer = format!("// iChannel1: source\n{MAIN_IMAGE} {{ o = AT(iChannel0) + 2. * AT(iChannel1); }}");
    let image = format!("{MAIN_IMAGE} {{ o = AT(iChannel0) / 8.; }}");
    let reads_buffer = json!({ "id": "x", "channel": 0, "type": "buffer" });
    let site = json!({ "renderpass": [
        { "type": "image", "code": image, "inputs": [reads_buffer] },
        { "type": "common", "code": common },
        { "type": "buffer", "name": "Buffer A", "code": buffer, "outputs": [{ "id": "x" }],
          "inputs": [reads_buffer, { "channel": 1, "type": "webcam" }] },
    ] })
    .to_string();
    let beside = [("own.glsl", &*image), ("own.common.glsl", common), ("own.buffer_a.glsl", &buffer)];
    for files in [&beside[..], &[("own.shadertoy.json", &site)]] {
        let mut host = host(json!({ "effect": "own" }), files, &flat([2, 2], [200, 40, 0, 255]));
        for frames in 1..=3 {
            assert_alike(&host.show(f64::from(frames)), &flat([2, 2], [50 * frames, 10 * frames, 0, 255]), 1);
        }
    }
}

#[test]
fn an_effect_that_calls_main_image_itself_is_not_shadertoy() {
    let shader = format!(
        "{MAIN_IMAGE} {{ o = vec4(p, 0, 0.2); }}\nvec4 pixel(vec2 uv) {{ vec4 c; mainImage(c, vec2(1, 0)); return c; }}"
    );
    let mut host = host(json!({ "effect": "own" }), &[("own.glsl", &shader)], &flat([2, 2], [9; 4]));
    assert_eq!(host.show(0.0)[(1, 1)].0, [255, 0, 0, 51]);
}

#[test]
fn isf_has_inputs_of_every_type_and_fuses() {
    let shader = r#"/*{ "INPUTS": [
        { "NAME": "inputImage", "TYPE": "image" }, { "NAME": "sound", "TYPE": "audio" },
        { "NAME": "filter", "TYPE": "float", "MIN": 2, "MAX": 3 }, { "NAME": "on", "TYPE": "bool", "DEFAULT": 1 },
        { "NAME": "go", "TYPE": "event" }, { "NAME": "kind", "TYPE": "long", "VALUES": [4, 7], "LABELS": ["a", "b"] },
        { "NAME": "spot", "TYPE": "point2D", "DEFAULT": [5, 6] }, { "NAME": "tint", "TYPE": "color", "DEFAULT": [1, 0.5, 0, 1] },
    ] }*/
    void main() {
        bool holds = filter == 2.5 && on && !go && kind == 4 && spot == vec2(5, 6) && RENDERSIZE == vec2(8, 4)
            && IMG_NORM_PIXEL(sound, vec2(0), 1.0).r == 0.5 && PASSINDEX == 0;
        gl_FragColor = IMG_THIS_PIXEL(inputImage) * tint * float(holds);
    }"#;
    let passes = json!([{ "effect": "invert" }, { "effect": "own", "params": { "isf_filter": 2.5 } }]);
    let picture = picture::smooth([8, 4]);
    let mut host = Host::new(&Gpu::first(), load(json!({ "passes": passes }), &[("own.fs", shader)]), &picture);
    assert_alike(&host.show(0.0), &mapped(&picture, |[r, g, _], _| [1.0 - r, (1.0 - g) / 2.0, 0.0]), 1);
    assert_eq!(host.renderer.stats().passes, 1);
}

#[test]
fn a_vertex_shaders_varyings_are_interpolated_between_the_corners() {
    let fragment = "/*{}*/ varying vec2 at[2]; float own(float x) { return x; }
        void main() { gl_FragColor = vec4(at[0], own(at[1].x), 1); }";
    let vertex = "varying vec2 at[2]; vec2 own(vec2 x) { return x * x; }
        void main() { isf_vertShaderInit(); at[0] = own(isf_FragNormCoord); at[1] = 2.0 / RENDERSIZE; }";
    let picture = flat([8, 4], [0; 4]);
    let mut host = host(json!({ "effect": "own" }), &[("own.fs", fragment), ("own.vs", vertex)], &picture);
    assert_alike(&host.show(0.0), &mapped(&flat([8, 4], [255; 4]), |_, [x, y]| [x, y, 0.25]), 1);
}

const PASSES: &str = r#"/*{ "PASSES": [
    { "TARGET": "small", "WIDTH": "max(floor($WIDTH / 4.0), 1.0)", "HEIGHT": "$HEIGHT * .25" },
    { "TARGET": "row", "HEIGHT": 1 },
    { "TARGET": "sum", "PERSISTENT": true, "FLOAT": true }
] }*/
void main() {
    if (PASSINDEX < 2) gl_FragColor = vec4(RENDERSIZE, 0, 0) / 255.0;
    else gl_FragColor = IMG_THIS_PIXEL(sum) + vec4(IMG_THIS_PIXEL(small).xy, IMG_PIXEL(row, vec2(0.5)).xy);
}"#;

#[test]
fn isf_passes_have_their_sizes_and_persist() {
    on_each_backend(|gpu| {
        let pipeline = load(json!({ "passes": [{ "effect": "own" }] }), &[("own.fs", PASSES)]);
        let mut host = Host::new(gpu, pipeline, &flat([16, 8], [0; 4]));
        assert_eq!([0.0, 1.0].map(|time| host.show(time)[(3, 3)].0), [[4, 2, 16, 1], [8, 4, 32, 2]]);
    });
}

#[test]
fn a_transition_reads_an_imported_image_and_the_manuals_shader_exports() {
    let shader = r#"/*{ "IMPORTED": { "mask": { "PATH": "mask.png" } }, "INPUTS": [
        { "NAME": "startImage", "TYPE": "image" }, { "NAME": "endImage", "TYPE": "image" }] }*/
    void main() { gl_FragColor = mix(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), IMG_THIS_PIXEL(mask).r); }"#;
    let folder = Folder::new();
    let pass = json!({ "effect": "own", "inputs": { "endImage": { "image": "end.png" } } });
    folder.write("own.fs", shader).write("p.json", json!({ "passes": [pass] })).write("sides.fs", PASSES);
    for (name, colour) in [("in", [100, 0, 0, 255]), ("end", [0, 200, 0, 255]), ("mask", [51; 4])] {
        flat([4, 4], colour).save(folder.path(&format!("{name}.png"))).unwrap();
    }
    folder.succeed("render p.json --input in.png -o out.png");
    assert_alike(&image::open(folder.path("out.png")).unwrap().into(), &flat([4, 4], [80, 40, 0, 255]), 1);

    let [shader, pipeline] = ["`ripple.frag`:", "In a pipeline"].map(|at| from_the_manual("shadertoy-and-isf.md", at));
    folder.write("ripple.frag", shader).write("p.json", pipeline).succeed("export p.json --game-version 1.21.9 -o out");
    let refused = folder.call("export sides.fs --game-version 1.21.9 -o other");
    assert_holds(refused.errors, &["sides.fs:1", "`row` has one side fixed"]);
}

#[test]
fn errors_name_the_authors_file_and_line() {
    let (fine, wrong) = (format!("{MAIN_IMAGE} {{}}"), format!("{MAIN_IMAGE} {{\n  o = gone;\n}}"));
    let cases: [(&[(&str, &str)], &str); 10] = [
        (&[("own.frag", &wrong)], "own.frag:2:7: 'gone': undeclared"),
        (&[("own.glsl", &fine), ("own.common.glsl", "\nfloat x = gone;")], "own.common.glsl:2:11: 'gone'"),
        (&[("own.glsl", "void mainImage(vec2 p) {}")], "own.glsl:1:6: expected `void mainImage(out vec4"),
        (
            &[("own.glsl", &fine), ("own.buffer_a.glsl", "// iChannel0: Buffer C\n")],
            "own.buffer_a.glsl:1:1: there is no",
        ),
        (&[("own.fs", "/*{\n\"INPUTS\": [{ \"NAME\": \"x\", \"TYPE\": \"flaot\" }] }*/")], "own.fs:2:35: unknown type"),
        (
            &[("own.fs", "/*{ \"INPUTS\": [{ \"NAME\": \"x;\", \"TYPE\": \"float\" }] }*/")],
            "own.fs:1:26: `x;` is not a",
        ),
        (
            &[("own.fs", "/*{ \"PASSES\": [{ \"TARGET\": \"t\",\n\"WIDTH\": \"2 *\" }] }*/")],
            "own.fs:2:10: expected arith",
        ),
        (&[("own.fs", "/*{ \"IMPORTED\": { \"i\": {\n\"PATH\": \"gone.png\" } } }*/")], "own.fs:2:9:"),
        (&[("own.fs", "/*{}*/ void main() {}"), ("own.vs", "void main() {\ngone; }")], "own.vs:2:1: 'gone'"),
        (&[("own.fs", "/*{}*/ void main() {}"), ("own.vs", "void main() { gl_Position.x = 0.; }")], "own.vs:1:15:"),
    ];
    for (files, expected) in cases {
        assert_holds(try_load(json!({ "passes": [{ "effect": "own" }] }), files).unwrap_err(), &[expected]);
    }
}
