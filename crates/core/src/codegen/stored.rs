//! WGSL for what a target makes of a colour, and for reading a picture that is larger than the output.

use crate::{
    flow::Flow,
    graph::{Format, NodeId, Precision, Size, VersionId},
    limits,
    spec::{Alpha, Filter},
};

/// `c` as it would come back from a texture.
pub fn as_stored(format: Format) -> String {
    let rounded = match format {
        Format::Rgb10a2 => "postfx_steps(c, vec4f(1023.0, 1023.0, 1023.0, 3.0))",
        Format::R16f | Format::Rg16f | Format::Rgba16f => "postfx_half(c)",
        _ if format.is_unorm() => "postfx_steps(c, vec4f(255.0))",
        _ => "c",
    };
    with_channels_of(format, rounded)
}

fn with_channels_of(format: Format, colour: &str) -> String {
    match format.channels() {
        1 => format!("vec4f({colour}.r, 0.0, 0.0, 1.0)"),
        2 => format!("vec4f({colour}.rg, 0.0, 1.0)"),
        _ => colour.into(),
    }
}

/// `c` as a stage hands it on: clamped as its target would, and rounded only if that states its format.
/// The last stage of a chain hands it to a texture.
pub fn stage_output(flow: &Flow, version: VersionId, is_last: bool) -> String {
    let format = flow.descs[version].format;
    let clamped = match format {
        _ if flow.rounds[version] => return as_stored(format),
        _ if flow.clamps(version) => "saturate(c)",
        Format::R16f | Format::Rg16f | Format::Rgba16f => "postfx_in_half_range(c)",
        _ => "c",
    };
    if is_last && format == Format::Rgba16f && flow.graph.versions[version].shape.precision == Precision::Feedback {
        return format!("postfx_half_dithered({clamped})");
    }
    with_channels_of(format, clamped)
}

/// Tells `<alpha>` the most that `version` holds of a colour.
pub fn output_limit(flow: &Flow, version: VersionId) -> &'static str {
    match flow.graph.alpha {
        Alpha::Premultiplied if flow.clamps(version) => "postfx_output_limit = 1.0; ",
        Alpha::Premultiplied => "postfx_output_limit = 65504.0; ",
        _ => "",
    }
}

/// Whether a node's own pixel of an input covers several of the input's pixels, of which a sample would miss some.
pub fn shrinks(flow: &Flow, node: NodeId, input: usize) -> bool {
    let (given, output) = (flow.graph.nodes[node].inputs[input], flow.graph.nodes[node].output);
    let is_larger = |[from, to]: [[u32; 2]; 2]| from[0] > to[0] || from[1] > to[1];
    let sizes = [given.version, output].map(|version| flow.graph.versions[version].shape.size);
    // What shrinks on a large screen has the same program on any, so that a resize needs no compile.
    let follow_the_screen = !sizes.iter().any(|size| matches!(size, Size::Fixed(_)));
    let shrinks = is_larger([given.version, output].map(|version| flow.descs[version].size))
        || (follow_the_screen && is_larger(sizes.map(|size| size.on([limits::TARGET_SIDE; 2]))));
    shrinks && given.filter == Filter::Linear && flow.graph.imported.is_none()
}

/// The body of a function from `uv` to the mean of all that lies under an output pixel. `reader` samples linearly.
pub fn area_mean(reader: &str, source_size: &str, output_size: &str, alpha: Alpha) -> String {
    let by_coverage = alpha == Alpha::Straight;
    format!(
        "let area = area_around(uv * {source_size}, {source_size} / {output_size}, 2.0);
        var sum = vec4f();
        var index = vec2f();
        loop {{
            let tap = area_tap(area, index);
            let c = {reader}(tap.xy / {source_size});
            sum += select(c, vec4f(c.rgb * c.a, c.a), {by_coverage}) * tap.z;
            if !area_advance(area, &index) {{ break; }}
        }}
        return select(sum, vec4f(sum.rgb / sum.a, sum.a), {by_coverage} && sum.a > 0.0);"
    )
}
