//! What WebGL and desktop drivers take.

use super::{MAIN_IMAGE, first_pixel};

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
