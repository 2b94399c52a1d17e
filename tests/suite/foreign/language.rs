//! What WebGL and desktop drivers take.

use super::{MAIN_IMAGE, first_pixel};
use crate::support::{
    host::{Host, on_each_backend},
    load,
    picture::flat,
    program::Folder,
};
use serde_json::json;

#[test]
fn an_unset_variable_is_zero_in_each_round() {
    let shader = format!(
        "struct S {{ float a, b; }};\n{MAIN_IMAGE} {{
            for (int i; i < 3; i++) for (int j; j < 4; j++) {{ highp float x = max(1., 0.), y; y += x; o.r += y / 255.; }}
        }}"
    );
    assert_eq!(first_pixel(&shader), [12, 0, 0, 255]);
}

#[test]
fn names_that_later_glsl_has_taken_are_free_and_an_unsigned_number_can_be_negated() {
    let shader = format!(
        "struct Bone {{ float length; }};
        float min3(float a, float b, float c) {{ return a + b + c; }}
        {MAIN_IMAGE} {{
            float dmat2 = Bone(length(vec2(3, 4))).length;
            o = vec4(min3(dmat2, 2., 1.), -uvec2(iResolution) >> 28 & uvec2(15, 7), 0) / 255.;
        }}"
    );
    assert_eq!(first_pixel(&shader), [8, 15, 7, 255]);
}

#[test]
fn a_discarded_pixel_is_black_from_any_function() {
    let shader = |limit: f32| {
        format!(
            "vec4 shade(float x) {{ while (true) if (x < {limit:?}) discard; else return vec4(1); }}
            {MAIN_IMAGE} {{ o = shade(p.x) + 0.5; }}"
        )
    };
    assert_eq!([1.0, 0.0].map(|limit| first_pixel(&shader(limit))), [[0, 0, 0, 255], [255; 4]]);
}

#[test]
fn a_table_is_shared_but_a_copy_that_is_changed_is_not() {
    let shader = format!(
        "const int PRIMES[] = int[](2, 3, 5, 7);
        void spoil(inout int all[4]) {{ all[1] = 50; }}
        {MAIN_IMAGE} {{
            for (int i = 0; i < int(iResolution.x) + 2; i++) {{
                int same[] = PRIMES, changed[] = PRIMES, passed[] = PRIMES;
                changed[3 - i] += 20;
                spoil(passed);
                o.rgb += vec3(PRIMES[i] + same[i], changed[3 - i] + changed[i], passed[i]) / 255.;
            }}
        }}"
    );
    assert_eq!(first_pixel(&shader), [34, 114, 64, 255]);
}

#[test]
fn sums_have_one_order_on_every_backend() {
    // 1 is lost if it is added to 2^25 before that cancels. It is no constant, since drivers move those.
    let shader = format!(
        "{MAIN_IMAGE} {{
            vec3 one = vec3(iResolution.xy, iMouse.z) / 2., far = vec3(iTime, iMouse.xy), v = iMouse.zwz * vec3(2, 2, 1);
            o = vec4(dot(one, far), (mat3(far.z, 0, 0, far.y, 0, 0, far.x, 0, 0) * one).x + (one * mat3(v, far, v)).y,
                length(v) + distance(v, -v) + 9. * normalize(v).z + reflect(v, one * vec3(0, 1, 0)).y, 0) / 255.;
        }}"
    );
    let pipeline = json!({ "passes": [{ "effect": "own", "params": { "iMouse": [1 << 25, -1 << 25, 2, 2] } }] });
    on_each_backend(|gpu| {
        let mut host = Host::new(gpu, load(&pipeline, &[("own.glsl", &shader)]), &flat([2, 2], [0; 4]));
        assert_eq!(host.show(1.0)[(0, 0)].0, [1, 2, 6 + 12 + 3 - 4, 255]);
    });
}

#[test]
fn a_discard_ends_the_loops_of_its_callers() {
    // Mesa ends any loop after 65,535 rounds, so the exported code is what shows it.
    let shader = format!(
        "float[1] stride(float x) {{ if (x > 1.) discard; return float[](0.25); }}
        {MAIN_IMAGE} {{
            while (o.r < 1.) o.r += stride(p.x)[0];
            for (;;) if ((o.g += stride(p.x)[0]) > 0.9) break;
            for (int i; i < 2 || false; i++) do o.b += stride(p.x)[0]; while (o.b < (0.7));
        }}"
    );
    let folder = Folder::new();
    folder.write("own.glsl", shader).succeed("render own.glsl --scene card --size 2x1 -o out.png");
    assert_eq!(*folder.picture("out.png"), [255, 255, 255, 255, 0, 0, 0, 255]);
    folder.succeed("export own.glsl --game-version 1.21.9 -o out");
    let files = walkdir::WalkDir::new(folder.path("out")).into_iter().flatten();
    let code: String = files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    let reads = code.lines().filter(|line| line.contains(" = ") && line.ends_with("isf_Discarded;"));
    assert_eq!(reads.count(), 4 + 1, "each loop and the result");
}

#[test]
fn an_array_that_is_not_given_its_constant_is_zero() {
    let shader =
        format!("{MAIN_IMAGE} {{ float a[2]; if (p.x > 1.) a = float[](1., 1.); o = vec4(a[int(p.y) % 2]); }}");
    assert_eq!(first_pixel(&shader), [0, 0, 0, 255]);
}
