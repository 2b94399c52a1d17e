//! The pixels that a chain can change in one frame, as rectangles.

use crate::{
    flow::HostConfig,
    graph::{Graph, LiveValue, MAIN, Node, NodeId},
    shader::formula::{Formula, Given},
    spec::ParamType,
};

/// From this share of the image on, one plain draw is as quick as several and their copies.
const MOST_SHARE: f64 = 0.8;
/// Each rectangle is a draw, and their number grows with the square of this.
pub(super) const MOST_STAGES: usize = 4;

/// Left, first row, right and end row, in texels.
pub type Rectangle = [u32; 4];

/// Together they cover the image once.
pub struct Parts {
    pub changed: Vec<Rectangle>,
    pub unchanged: Vec<Rectangle>,
}

impl Parts {
    pub fn new(graph: &Graph, config: &HostConfig, nodes: &[NodeId], live: &impl Fn(LiveValue) -> Option<f64>) -> Self {
        let size = config.desc(graph, &graph.versions[graph.nodes[nodes[0]].output]).size;
        let rings: Vec<_> = nodes.iter().map(|&node| ring(graph, config, &graph.nodes[node], live)).collect();
        let [columns, rows] = [0, 1].map(|axis| {
            let edges = rings.iter().flatten().flat_map(|rectangle| [rectangle[axis], rectangle[axis + 2]]);
            let mut edges: Vec<u32> = edges.chain([0, size[axis]]).collect();
            edges.sort_unstable();
            edges.dedup();
            edges
        });
        let (mut changed, mut unchanged) = (Vec::new(), Vec::new());
        for &[bottom, top] in rows.array_windows() {
            let is_changed = |x: u32| {
                let holds =
                    |[left, low, right, high]: Rectangle| (left..right).contains(&x) && (low..high).contains(&bottom);
                rings.iter().any(|&[bounds, hole]| holds(bounds) && !holds(hole))
            };
            let cells = Vec::from_iter(columns.array_windows().copied());
            let [first, end] = if config.top_down { [size[1] - top, size[1] - bottom] } else { [bottom, top] };
            for run in cells.chunk_by(|[a, _], [b, _]| is_changed(*a) == is_changed(*b)) {
                let rectangle = [run[0][0], first, run[run.len() - 1][1], end];
                if is_changed(run[0][0]) { changed.push(rectangle) } else { unchanged.push(rectangle) }
            }
        }
        let whole = [0, 0, size[0], size[1]];
        let pixels = |&[left, first, right, end]: &Rectangle| f64::from(right - left) * f64::from(end - first);
        if changed.iter().map(pixels).sum::<f64>() > MOST_SHARE * pixels(&whole) {
            return Self { changed: vec![whole], unchanged: Vec::new() };
        }
        Self { changed, unchanged }
    }
}

/// A node's bounds and its hole, with rows from the bottom. Each errs by a pixel towards drawing more.
fn ring(graph: &Graph, config: &HostConfig, node: &Node, live: &impl Fn(LiveValue) -> Option<f64>) -> [Rectangle; 2] {
    let size_of = |version| config.desc(graph, &graph.versions[version]).size;
    let size = size_of(node.output);
    let (whole, nothing) = ([0, 0, size[0], size[1]], [0; 4]);
    let Some(shader) = node.shader() else { return [whole, nothing] };
    let lanes = |[width, height]: [u32; 2]| Some([width as f32, height as f32, 0.0, 0.0]);
    let given = |wanted| match wanted {
        Given::Resolution => lanes(size_of(MAIN)),
        Given::Size(input) => lanes(input.map_or(size, |input| size_of(node.inputs[input].version))),
        Given::Param(index) => {
            let first: usize = shader.params[..index].iter().map(|(_, kind)| kind.width()).sum();
            let (kind, mut lanes) = (shader.params[index].1, [0.0; 4]);
            for (at, lane) in lanes.iter_mut().enumerate() {
                let value = node.params()[first + at % kind.width()].value(live)? as f32;
                *lane = match kind {
                    ParamType::Bool => (value >= 0.5).into(),
                    ParamType::Int | ParamType::Uint => (value + 0.5).floor(),
                    // It counts from the camera, which is not known here.
                    ParamType::Local => return None,
                    _ => value,
                };
            }
            Some(lanes)
        }
    };
    let in_pixels = |formula: &Option<Formula>, growth: f32| {
        let sides = formula.as_ref()?.evaluate(given).filter(|sides| !sides.iter().any(|side| side.is_nan()))?;
        Some(std::array::from_fn(|side| {
            let length = size[side % 2] as f32;
            // A hole that reaches an edge has nothing beyond it to allow for.
            let margin = if sides[side] <= 0.0 || sides[side] >= 1.0 { growth.max(0.0) } else { growth };
            (sides[side] * length + if side < 2 { -margin } else { margin }).round().clamp(0.0, length) as u32
        }))
    };
    [in_pixels(&shader.area.bounds, 1.0).unwrap_or(whole), in_pixels(&shader.area.hole, -1.0).unwrap_or(nothing)]
}
