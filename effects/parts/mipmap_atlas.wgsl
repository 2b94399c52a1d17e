/* { "about": "Mipmap levels from 2 on, in a row along the longer side of a target the size of level 1, which is the source.",
     "inputs": ["third", "sixth", "ninth"] } */
#include <alpha>
#include "area.wgsl"

// A level is the mean of one that is up to three finer, so that all take five draws.
fn finer(level: u32, uv: vec2f) -> vec4f {
    if level <= 3u { return source(uv); }
    if level <= 6u { return third(uv); }
    if level <= 9u { return sixth(uv); }
    return ninth(uv);
}

fn finer_size(level: u32) -> vec2f {
    return select(select(source_size(), third_size(), level > 3u), select(sixth_size(), ninth_size(), level > 9u), level > 6u);
}

fn pixel(uv: vec2f) -> vec4f {
    let whole = round(output_size());
    let is_wide = whole.x >= whole.y;
    let place = floor(uv * whole);
    let longer = max(whole.x, whole.y);
    // Each level begins where what is left of the row has halved again.
    let halvings = u32(log2((longer + 0.5) / (longer - select(place.y, place.x, is_wide)))) + 1u;
    let start = longer - f32(u32(longer) >> (halvings - 1u));
    let size = max(vec2f(vec2u(whole) >> vec2u(halvings)), vec2f(1.0));
    let own = place - select(vec2f(0.0, start), vec2f(start, 0.0), is_wide);
    if any(own >= size) { return vec4f(0.0); }

    let pixels = finer_size(halvings + 1u);
    let area = area_around((own + 0.5) / size * pixels, pixels / size, 2.0);
    var sum = vec4f();
    var index = vec2f();
    loop {
        let tap = area_tap(area, index);
        sum += to_mixable(finer(halvings + 1u, tap.xy / pixels)) * tap.z;
        if !area_advance(area, &index) { break; }
    }
    return from_mixable(sum);
}
