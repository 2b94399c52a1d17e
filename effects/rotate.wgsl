/* { "about": "Turns the picture clockwise about its centre, and fills the corners with its mirror image.",
     "params": {
       "turns": { "default": 0.05, "range": [0, 1], "about": "1 is a full turn." } },
     "inputs": {
       "backdrop": { "default": "source", "about": "Fills the corners: mirrored if it has the picture's size, and otherwise enlarged." } },
     "off_when": { "turns": 0 } } */

fn pixel(uv: vec2f) -> vec4f {
    let angle = radians(360.0) * fract(params.turns);
    let aspect = frame.resolution.x / frame.resolution.y;
    // Where a step right and a step up on the screen lead in the picture.
    let right = vec2f(cos(angle), sin(angle) * aspect);
    let up = vec2f(-sin(angle) / aspect, cos(angle));
    // A mirror image meets the picture with no seam. It is twice the nearest point of the picture, less the point itself.
    let mirror = select(0.0, 2.0, all(backdrop_size() == source_size()));
    let scale = select(sqrt(0.5), -1.0, mirror > 0.0);
    let turned = (uv.x - 0.5) * right + (uv.y - 0.5) * up;
    if max(abs(turned.x), abs(turned.y)) > 0.5 {
        return backdrop(0.5 + scale * turned + mirror * clamp(turned, vec2f(-0.5), vec2f(0.5)));
    }
    return source(0.5 + turned);
}
