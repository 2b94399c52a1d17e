//! Shadertoy and ISF shaders as effects.

mod buffers;
mod language;
mod mipmaps;
mod site;

use crate::support::{
    assert_holds, assert_near, from_the_manual,
    host::{Gpu, Host, on_each_backend},
    load,
    picture::{self, assert_alike, flat, mapped},
    program::Folder,
    try_load,
};
use image::{RgbaImage, imageops::flip_horizontal};
use serde_json::{Value, json};

const MAIN_IMAGE: &str = "void mainImage(out vec4 o, in vec2 p)";

/// The first pixel of a Shadertoy shader's first frame.
fn first_pixel(shader: &str) -> [u8; 4] {
    host(json!({ "effect": "own" }), &[("own.glsl", shader)], &flat([2, 2], [9; 4])).show(0.0)[(0, 0)].0
}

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
fn an_amount_of_one_can_still_be_set() {
    let shader = format!("{MAIN_IMAGE} {{ o = 2. * texture(iChannel0, p / iResolution.xy); }}");
    let mut host = host(json!({ "effect": "own" }), &[("own.glsl", &shader)], &flat([2, 2], [100, 40, 0, 255]));
    assert_eq!(host.show(0.0)[(0, 0)].0, [200, 80, 0, 255]);
    host.tell("set own.amount 0.25");
    assert_eq!(host.show(0.0)[(0, 0)].0, [125, 50, 0, 255]);
}

#[test]
fn an_effect_that_calls_main_image_itself_is_not_shadertoy() {
    let shader = format!(
        "{MAIN_IMAGE} {{ o = vec4(p, 0, 0.2); }}\nvec4 pixel(vec2 uv) {{ vec4 c; mainImage(c, vec2(1, 0)); return c; }}"
    );
    assert_eq!(first_pixel(&shader), [255, 0, 0, 51]);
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
        let mut host = Host::new(gpu, pipeline, &flat([19, 11], [0; 4]));
        assert_eq!([0.0, 1.0].map(|time| host.show(time)[(3, 3)].0), [[4, 2, 19, 1], [8, 4, 38, 2]]);
    });
}

#[test]
fn a_transition_reads_an_imported_image_and_the_manuals_shader_exports() {
    let shader = r#"/*{ "IMPORTED": { "mask": { "PATH": "mask.png" } }, "INPUTS": [
        { "NAME": "startImage", "TYPE": "image" }, { "NAME": "endImage", "TYPE": "image" }] }*/
    void main() { gl_FragColor = mix(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), IMG_THIS_PIXEL(mask).r); }"#;
    let folder = Folder::new();
    let pass = json!({ "effect": "own", "inputs": { "endImage": { "image": "end.png" } } });
    folder.write("own.fs", shader).write("p.json", json!({ "passes": [pass] }));
    for (name, colour) in [("in", [100, 0, 0, 255]), ("end", [0, 200, 0, 255]), ("mask", [51; 4])] {
        flat([4, 4], colour).save(folder.path(&format!("{name}.png"))).unwrap();
    }
    folder.succeed("render p.json --input in.png -o out.png");
    assert_alike(&image::open(folder.path("out.png")).unwrap().into(), &flat([4, 4], [80, 40, 0, 255]), 1);

    let [shader, pipeline] = ["`ripple.frag`:", "In a pipeline"].map(|at| from_the_manual("shadertoy-and-isf.md", at));
    folder.write("ripple.frag", shader).write("p.json", pipeline).succeed("export p.json --game-version 1.21.9 -o out");
    folder.write("wide.fs", PASSES.replace(r#""HEIGHT": 1"#, r#""HEIGHT": 1, "WIDTH": "2 * $WIDTH""#));
    let refused = folder.call("export wide.fs --game-version 1.21.9 -o other");
    assert_holds(refused.errors, &["wide.fs:1", "`row` can be larger than the screen"]);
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

#[test]
fn time_goes_on_past_twenty_minutes_and_a_late_clock_counts_from_its_start() {
    let shader = format!("{MAIN_IMAGE} {{ o = vec4(floor(iTime / 100.), mod(iTime, 100.) * 2., 0, 0) / 255.; }}");
    for start in [0.0, 1.8e9] {
        let mut host = host(json!({ "effect": "own" }), &[("own.glsl", &shader)], &flat([2, 2], [9; 4]));
        let shown = [0.0, 1199.5, 1200.5, 5012.0].map(|time| host.show(start + time)[(0, 0)].0);
        assert_eq!(shown, [[0, 0, 0, 255], [11, 199, 0, 255], [12, 1, 0, 255], [50, 24, 0, 255]]);
    }
}

#[test]
fn the_date_is_todays_in_a_host_and_fixed_under_a_script() {
    let shader = format!("{MAIN_IMAGE} {{ o = (iDate - vec4(2000, 0, 0, 0)) / 255.; }}");
    let since_1970 = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64() / (365.2425 * 86400.0);
    let [year, month, day, _] = first_pixel(&shader).map(f64::from);
    assert_near(30.0 + year + month / 12.0 + (day - 1.0) / 365.0, since_1970, 0.02);

    let folder = Folder::new();
    folder.write("own.glsl", shader).succeed("render own.glsl --scene card --size 2x2 -o out.png");
    assert_eq!(folder.picture("out.png")[(0, 0)].0, [0, 0, 1, 255]);
}

#[test]
fn an_isf_size_takes_the_passs_value_of_an_input() {
    let shader = r#"/*{ "INPUTS": [{ "NAME": "part", "TYPE": "float", "DEFAULT": 1 }],
        "PASSES": [{ "TARGET": "t", "WIDTH": "max(3, $WIDTH * $part)", "HEIGHT": "$WIDTH / 3" }, {}] }*/
        void main() { gl_FragColor = vec4(IMG_SIZE(t), 0, 0) / 255.0; }"#;
    for (part, width) in [(0.5, 15), (0.01, 3)] {
        let pass = json!({ "effect": "own", "params": { "part": part } });
        assert_eq!(host(pass, &[("own.fs", shader)], &flat([30, 4], [0; 4])).show(0.0)[(0, 0)].0, [width, 10, 0, 0]);
    }
}

#[test]
fn labels_are_listed_and_credits_are_exported() {
    let isf = r#"// Free to use
        /*{ "CREDIT": "by the map team", "INPUTS": [
        { "NAME": "kind", "TYPE": "long", "LABEL": "Shape", "VALUES": [4, 7], "LABELS": ["Round", "Square"] }] }*/
        void main() { gl_FragColor = vec4(kind); } // a remark"#;
    let toy = format!("// Rings\n// for the lobby\n{MAIN_IMAGE} {{ o = vec4(1); }}\n/* Licence: CC0 */");
    let folder = Folder::new();
    folder
        .write("a.fs", isf)
        .write("b.frag", toy)
        .write("p.json", json!({ "passes": [{ "effect": "a" }, { "effect": "b" }] }));
    assert_holds(folder.succeed("effects a.fs"), &["kind = 4 (4 to 7)", "Shape\n    4: Round\n    7: Square"]);
    // The second time, the file is known for our own.
    (0..2).for_each(|_| _ = folder.succeed("export p.json --game-version 1.21.9 -o out"));
    let credits = folder.read("out/resourcepack/postfx_credits.txt");
    assert!(
        credits.ends_with(
            "\na.fs\nby the map team\n// Free to use\n\nb.frag\n// Rings\n// for the lobby\n/* Licence: CC0 */\n"
        ),
        "{credits}"
    );
}
