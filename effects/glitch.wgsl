/* { "about": "A broken signal: torn bands, parted colours and wrong blocks.",
     "continuous": true,
     "mutable": true,
     "params": {
       "amount": { "default": 0.5, "range": [0, 1], "about": "How much of the picture breaks, and how far." },
       "rate": { "default": 12, "range": [0, 60], "phase": true, "about": "New faults a second." },
       "bands": { "default": 24, "range": [4, 100], "about": "How many fit in the screen's height." } },
     "off_when": { "amount": 0 } } */
#include <alpha>
#include <clock>
#include <noisebase>
#include "parts/screen.wgsl"

// Three random numbers for each cell of a grid, anew at each tick.
fn dice(place: vec2f, tick: f32, grid: i32) -> vec3f {
    return cell_random3(vec3i(vec2i(floor(place)), 4 * i32(tick) + grid));
}

fn pixel(uv: vec2f) -> vec4f {
    let tick = clock_tick(params.rate_phase, 1.0);
    // Lengths across are shares of a screen of 16 by 9, and count from the middle.
    let across = 16.0 / (9.0 * screen_shape().x);
    let burst = dice(vec2f(0.0), tick, 0);
    let strength = params.amount * (0.6 + 0.8 * burst.x);
    let row = uv.y * params.bands + burst.y;
    let band = dice(vec2f(0.0, row * 0.6), tick, 1);
    let sliver = dice(vec2f(0.0, row * 4.3), tick, 2);
    let block = dice(vec2f((uv.x - 0.5) / across * (3.0 + 9.0 * band.z) + band.y, row * 1.2), tick, 3);

    let tear = select(0.0, band.y - 0.5, band.x < 0.6 * strength) + select(0.0, sliver.y - 0.5, sliver.x < 0.2 * strength);
    let is_wrong = block.x < 0.07 * strength;
    let jump = select(vec2f(0.0), 0.3 * (block.yz - 0.5), is_wrong);
    let place = uv + strength * vec2f(across, 1.0) * (vec2f(0.2 * tear, 0.0) + jump);
    let parting = vec2f(strength * across * (0.006 + 0.04 * abs(tear)), 0.0);
    let red = to_mixable(source(fract(place) - parting));
    let green = to_mixable(source(fract(place)));
    let blue = to_mixable(source(fract(place) + parting));
    let rgb = vec3f(red.r, green.g, blue.b);
    return from_mixable(vec4f(select(rgb, rgb.gbr, is_wrong), max(green.a, max(red.a, blue.a))));
}
