/* { "version": 1, "about": "Plain red.",
     "params": { "level": { "default": 1, "type": "float", "range": [0, 1], "about": "How red." } },
     "defines": { "GAIN": 1 },
     "off_when": { "level": 0 } } */

fn pixel(uv: vec2f) -> vec4f {
    return vec4f(params.level * f32(GAIN), 0.0, 0.0, 1.0);
}
