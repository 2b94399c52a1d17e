/* { "about": "Adds a glow.",
     "continuous": true,
     "params": { "amount": 1, "color": [1, 1, 1] },
     "inputs": ["glow"] } */
#include <alpha>

// A function, so that its result is hoisted.
fn glow_color() -> vec3f {
    return params.color * params.amount;
}

fn color(c: vec4f, uv: vec2f) -> vec4f {
    // The glow's picture is made of whole squares of 4 pixels, and so is a little larger than the screen.
    let shown = frame.resolution / (4.0 * ceil(frame.resolution / 4.0));
    let tint = glow_color();
    let light = glow(uv * shown).rgb * tint;
    let under = to_mixable(c);
    // As a screen blend, so that the glow does not clip what is bright already. Past white, the brighter one counts.
    let veil = min(light, vec3f(1.0));
    let beyond = max(light - max(under.rgb, vec3f(1.0)), vec3f(0.0));
    var lit = vec4f(under.rgb + (1.0 - saturate(under.rgb)) * veil * 2.0 / (1.0 + veil) + beyond, under.a);
#if ALPHA_STRAIGHT || ALPHA_PREMULTIPLIED
    lit.a = max(lit.a, saturate(max(lit.r, max(lit.g, lit.b))));
#endif
    return from_mixable(lit);
}
