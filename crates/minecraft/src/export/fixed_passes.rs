//! The passes that every export has: the cues, the channels, the hiding of markers, and the game's own layers.

use super::{
    context::ExportContext,
    cue_passes,
    pass::{Pass, PassWriter, float},
    signals::Signals,
    texture::{MAIN, Texture},
    word::NO_VALUE,
};
use crate::game::version::{Feature::*, Version};
use postfx_core::{
    channel::{
        Channel, ChannelTable, Drive, Motion, Rate,
        layout::{self, COLUMNS, Column},
    },
    codegen::any,
    graph::{Graph, STANDARD_LAYERS},
    spec::{Ease, Read},
};
use std::fmt::Write;

/// In the order in which layers of equal depth cover each other.
pub const LAYERS: [&str; 5] = *STANDARD_LAYERS.first_chunk().unwrap();

fn marker_layer(era: Version) -> Texture {
    if era.has(EndOfFrame) { MAIN } else { Texture::Game("particles") }
}

/// A pass that can read marker pixels in `markers`, and channels in `data`.
fn marker_pass(context: ExportContext, era: Version, data: Texture, markers: Texture) -> PassWriter {
    let ExportContext { graph, signals, .. } = context;
    let mut pass = PassWriter::bare(graph, era);
    pass.bind_as("previous", data);
    pass.bind_as("markers", markers);
    let steps = graph.channels.cues.iter().flat_map(|cue| &cue.steps).map(|step| step.inputs[0].drive.ease);
    let is_eased = graph.channels.channels.iter().map(Channel::ease).chain(steps).any(|ease| ease != Ease::LINEAR);
    let ease = if is_eased { layout::EASE_WGSL } else { layout::NO_EASE_WGSL };
    pass.writer.declarations.extend([layout::WGSL, ease, include_str!("shaders/signals.wgsl")]);
    let rows = [
        ("CHANNELS", signals.channels),
        ("CUE_ROW", signals.cue_row()),
        ("CLEAR_ROW", signals.clear_row()),
        ("CAMERA_ROW", signals.camera_row()),
    ];
    let constants = rows.into_iter().chain(signals.layout(era));
    pass.writer.declarations.extend(constants.map(|(name, value)| format!("const {name} = {value};\n")));
    pass
}

/// A pass that can take in signals, once it has a `row_word`.
fn signal_pass(context @ ExportContext { graph, signals, .. }: ExportContext, era: Version) -> PassWriter {
    let mut pass = marker_pass(context, era, Texture::LastData, marker_layer(era));
    let (red, has_layers) = (graph.channels.marker_red, !era.has(EndOfFrame));
    let cases: String = (1..).zip(&graph.channels.channels).map(|(row, channel)| rule(row, channel)).collect();
    _ = write!(
        pass.writer.declarations,
        "const COLUMNS = {COLUMNS}; const MARKER_RED = {red}u; const HAS_LAYERS = {has_layers}; const NO_VALUE = {NO_VALUE};
        fn rule_of(row: i32, green: u32) -> Rule {{
            var rule = Rule(0.0, vec2f(0.0, 1.0), vec4u(), vec4u(), vec4f()); switch row {{ {cases} default {{}} }} return rule;
        }}
        {}{}{}",
        include_str!("shaders/channels.wgsl"),
        phases(graph, signals),
        camera(signals, era)
    );
    pass
}

/// It is a pass of its own, so that a channel need not read the signals of all its cues.
pub fn advance_cues(context: ExportContext, era: Version) -> Option<Pass> {
    (context.signals.cues > 0).then(|| {
        let mut pass = signal_pass(context, era);
        cue_passes::read_table(&mut pass);
        pass.writer.declarations.extend([include_str!("shaders/scalar_row.wgsl"), include_str!("shaders/cues.wgsl")]);
        pass.writer.body += "c = advance_cues(uv);";
        pass.finish(Texture::Cues, "cues", "Takes in the cues' signals, and advances their clocks.")
    })
}

pub fn advance_channels(context: ExportContext, era: Version) -> Pass {
    let mut pass = signal_pass(context, era);
    cue_passes::declare_rows(context, &mut pass);
    pass.writer.body += "c = advance(uv);";
    pass.finish(Texture::Data, "channels", "Takes in markers, and advances the channels.")
}

fn phases(graph: &Graph, signals: &Signals) -> String {
    let ChannelTable { channels, rates, .. } = &*graph.channels;
    let row = format!("const PHASE_ROW = {};\n", signals.phase_row());
    if rates.is_empty() {
        return row + "fn phase_word(texel: vec2i, now: Moment, clock: Clock) -> u32 { return 0u; }\n";
    }
    let case = |(number, rate): (usize, &Rate)| {
        let (row, read) = rate.channel.map_or((0, Read::Output), |(index, read)| (index + 1, read));
        let initial = rate.channel.map_or(0.0, |(index, _)| channels[index].initial);
        let first = rate.at(&Motion::at_rest(initial), 0.0);
        let [scale, offset, low, high, first] =
            [rate.scale, rate.offset, rate.bounds[0], rate.bounds[1], first].map(float);
        let column = Column::from(read) as u32;
        format!("case {number} {{ rate = Rate({row}, {column}, {scale}, {offset}, vec2f({low}, {high}), {first}); }}\n")
    };
    format!(
        "{row}fn rate_of(number: i32) -> Rate {{
            var rate = Rate(0, 4, 0.0, 0.0, vec2f(), 0.0); switch number {{ {} default {{}} }} return rate;
        }}
        {}",
        rates.iter().enumerate().map(case).collect::<String>(),
        include_str!("shaders/phases.wgsl")
    )
}

fn camera(signals: &Signals, era: Version) -> String {
    let position =
        if era.has(CameraPosition) { "vec3f(postfx_camera_block) - postfx_camera_offset" } else { "vec3f()" };
    match signals.camera {
        None => "fn camera_word(column: i32) -> u32 { return 0u; }".into(),
        Some(_) => format!(
            "var<private> postfx_camera_block: vec3i; var<private> postfx_camera_offset: vec3f;
            fn camera_position() -> vec3f {{ return {position}; }}
            {}",
            include_str!("shaders/camera.wgsl")
        ),
    }
}

/// As the texel of a marker.
pub fn drive_texel(drive: Drive, from: Option<f64>) -> [u32; 4] {
    let (flags, [rate, max_speed]) =
        ((drive.op as u32) << 8 | u32::from(from.is_some()) << 1 | 1, layout::drive_words(drive));
    [flags, layout::word(from.unwrap_or_default()), rate, max_speed]
}

fn rule(row: usize, channel: &Channel) -> String {
    let texel = |drive, from| format!("vec4u({})", drive_texel(drive, from).map(|word| format!("{word}u")).join(", "));
    let own = channel.input(0.0, Default::default()).map_or("vec4u()".into(), |input| texel(input.drive, input.from));
    let [initial, low, high] = [channel.initial, channel.marker_range[0], channel.marker_range[1]].map(float);
    let markers = channel.all_markers().iter();
    let markers = markers.map(|marker| {
        format!("if green == {}u {{ rule.marker = {}; }} ", marker.green, texel(marker.drive, marker.from))
    });
    format!(
        "case {row} {{ rule = Rule({initial}, vec2f({low}, {high}), {own}, vec4u(), vec4f({})); {} }}\n",
        channel.ease().curve().map(float).join(", "),
        markers.collect::<String>()
    )
}

pub fn keep_channels(graph: &Graph, era: Version) -> Pass {
    let mut pass = PassWriter::bare(graph, era);
    pass.bind_as("data", Texture::Data);
    pass.writer.body += "c = textureLoad(data, vec2i(min(uv, vec2f(0.999999)) * vec2f(textureDimensions(data))), 0);";
    pass.finish(Texture::LastData, "keep_channels", "Keeps the channels for the next frame.")
}

/// Each draws a few rows or a corner, into `spare` or back, and nothing while no marker shows.
pub fn hide_markers(context: ExportContext, era: Version, spare: Texture) -> Vec<Pass> {
    let steps = [("hide", marker_layer(era), spare), ("paste", spare, marker_layer(era))];
    let pass = |(verb, from, to), kind| {
        let colour = if verb == "hide" { format!("without_{kind}") } else { "marker_texel".into() };
        let mut pass = marker_pass(context, era, Texture::Data, from);
        pass.writer.declarations += include_str!("shaders/hide.wgsl");
        pass.writer.declarations += "var<private> pixels: vec4f;";
        _ = writeln!(pass.writer.vertex, "pixels = vec4f({kind}_area());");
        for float in ["pixels.x", "pixels.y", "pixels.z", "pixels.w"] {
            pass.writer.set_flat(float, float);
        }
        pass.area = "pixels / vec4f(screen().xyxy)".into();
        _ = write!(pass.writer.body, "c = {colour}(vec2i(pixels.xy + uv * pixels.zw));");
        pass.finish(to, &format!("{verb}_{kind}"), "Replaces marker pixels by their neighbours.")
    };
    ["plain", "signal"].into_iter().flat_map(|kind| steps.map(|step| pass(step, kind))).collect()
}

/// What the stock `transparency` effect does, which ours replaces. From 26.3 it only makes the image opaque.
pub fn merge_layers(graph: &Graph, era: Version, scene: Texture) -> Pass {
    let mut pass = PassWriter::bare(graph, era);
    let mut load = |texture| format!("textureLoad({}, at, 0)", pass.bind(texture, false));
    let layers: Vec<_> = ["main"].into_iter().chain(LAYERS.into_iter().filter(|_| !era.has(EndOfFrame))).collect();
    let mut text = format!("let colour0 = vec4f({}.rgb, 1.0); c = colour0;\n", load(MAIN));
    for (number, layer) in layers.iter().enumerate().skip(1) {
        _ = writeln!(text, "let colour{number} = {};", load(Texture::Game(layer)));
    }
    if !era.has(EndOfFrame) {
        _ = writeln!(text, "if {} {{", any((1..layers.len()).map(|number| format!("(colour{number}.a > 0.0)"))));
        let sign = if era.has(ReversedDepth) { "" } else { "-" };
        for (number, layer) in layers.iter().enumerate() {
            _ = writeln!(text, "let nearness{number} = {sign}{}.r;", load(Texture::GameDepth(layer)));
        }
        // Blending from far to near dims each layer by every layer in front of it, so nothing needs sorting.
        let shown = |own: usize| {
            let dimming = (0..layers.len()).filter(|&other| other != own).map(|other| {
                let is_in_front = format!("nearness{other} {} nearness{own}", if other > own { ">=" } else { ">" });
                format!(" * select(1.0, 1.0 - colour{other}.a, {is_in_front})")
            });
            format!("colour{own}.rgb * (f32(colour{own}.a > 0.0){})", dimming.collect::<String>())
        };
        _ = writeln!(text, "c = vec4f({}, 1.0); }}", (0..layers.len()).map(shown).collect::<Vec<_>>().join(" + "));
    }
    let size = format!("vec2f(textureDimensions({}))", pass.bind(MAIN, false));
    pass.writer.body = format!("let at = vec2i(min(uv * {size}, {size} - 0.5));\n{text}");
    pass.finish(scene, "scene", "Merges the game's layers into one opaque image.")
}
