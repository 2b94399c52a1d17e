/* { "about": "Shows whether signals, the clock, depth and the camera reach a pass.",
     "inputs": ["depth"],
     "params": {
       "sent": { "default": 0, "about": "The channel's target, which is right if every byte of it arrived." },
       "seconds": { "default": 0, "about": "Since it was sent." } } } */
#include <depth>

// Half a minute, with something in each of its bytes.
const LENGTH = 30.123456;
// Glyphs of three by five pixels, row by row from the top left.
const A = 0x2bed; const C = 0x3923; const D = 0x6b6e; const E = 0x79a7; const G = 0x396b; const H = 0x5bed;
const I = 0x7497; const K = 0x5bad; const L = 0x4927; const M = 0x5fed; const N = 0x6b6d; const O = 0x2b6a;
const P = 0x6ba4; const R = 0x6bad; const S = 0x388e; const T = 0x7492;
const DASH = 0x01c0;
const COLUMNS = 14;

struct Check {
    passes: bool,
    figure: f32,
}

fn check(line: i32) -> Check {
    let has_arrived = abs(params.sent - LENGTH) < 1e-5;
    let ahead = depth(vec2f(0.5)).r;
    let eye = view_to_world(vec3f(0.0));
    switch line {
        case 0 { return Check(has_arrived, params.sent); }
        case 1 { return Check(has_arrived && params.seconds > 0.5, params.seconds); }
        case 2 { return Check(!is_sky(ahead) && depth_nearness(ahead) < 1.0, linear_depth(ahead)); }
        case 3 { return Check(frame.view[2].z != 1.0, degrees(frame.fov)); }
        default { return Check(length(eye) > 0.01, eye.y); }
    }
}

// Each line is a name, `OK` or dashes, and a figure.
fn glyph(line: i32, column: i32, result: Check) -> i32 {
    var names = array(S, I, G, N, A, L, C, L, O, C, K, 0, D, E, P, T, H, 0, C, A, M, E, R, A, H, E, I, G, H, T);
    var digits = array(0x7b6f, 0x2c97, 0x73e7, 0x72cf, 0x5bc9, 0x79cf, 0x79ef, 0x7252, 0x7bef, 0x7bcf);
    var powers = array(1000, 100, 10, 1);
    if column < 6 {
        return names[6 * line + column];
    } else if column == 7 || column == 8 {
        return select(DASH, select(O, K, column == 8), result.passes);
    } else if column < 10 || !result.passes {
        return select(0, DASH, column == 9 && result.passes && result.figure <= -0.5);
    }
    let leading = i32(min(abs(result.figure) + 0.5, 9999.0)) / powers[column - 10];
    return select(digits[leading % 10], 0, leading == 0 && column < COLUMNS - 1);
}

fn color(c: vec4f, uv: vec2f) -> vec4f {
    // While the test runs, lines lie on the edges of blocks, and stay there if depth and the camera are right.
    let raw = depth(uv).r;
    let place = view_to_world(view_position(uv, raw));
    let width = fwidth(place);
    let is_on_an_edge = any((abs(place - round(place)) < width) & (width > vec3f(0.2 * length(width))));
    let is_running = params.sent > 0.0 && params.seconds < params.sent;
    let shown = f32(is_running && is_on_an_edge && !is_sky(raw)) * saturate(1.0 - 4.0 * length(width));
    let scene = vec4f(mix(c.rgb, vec3f(1.0, 0.9, 0.0), shown), c.a);

    let dot_size = max(floor(frame.resolution.y / 120.0), 1.0);
    let at = vec2i(floor(vec2f(uv.x, 1.0 - uv.y) * frame.resolution / dot_size)) - 4;
    if any(at < vec2i(-2)) || any(at > vec2i(4 * COLUMNS, 5 * 7 - 1)) {
        return scene;
    }
    let cell = clamp(at / vec2i(4, 7), vec2i(0), vec2i(COLUMNS - 1, 4));
    let inside = at - cell * vec2i(4, 7);
    let result = check(cell.y);
    let is_lit = all(inside >= vec2i(0)) && all(inside < vec2i(3, 5))
        && ((glyph(cell.y, cell.x, result) >> u32(14 - 3 * inside.y - inside.x)) & 1) == 1;
    return vec4f(select(vec3f(0.0), select(vec3f(1.0, 0.25, 0.25), vec3f(0.25, 1.0, 0.25), result.passes), is_lit), 1.0);
}
