//! A plan for people to read: as text, and for Graphviz.

use super::{Draw, Plan, Slot, Step};
use crate::{
    flow::{NodeStatus, Switch},
    graph::{Graph, HistoryId, NodeId, NodeKind, Origin, PerNode, VersionId},
};
use std::{
    collections::{BTreeSet, HashSet},
    fmt::Write,
};

pub struct Explanation<'a> {
    pub graph: &'a Graph,
    pub plan: &'a Plan,
    pub switches: &'a PerNode<Switch>,
    pub muted: &'a BTreeSet<String>,
}

impl Explanation<'_> {
    pub fn text(&self) -> String {
        let textures: HashSet<_> = self.plan.temps.iter().collect();
        let mut text = format!(
            "passes: {}, copies: {}, textures: {} for {} images, {:.1} MiB\n\nsteps:\n",
            self.plan.draws().count(),
            self.plan.copies(),
            textures.len(),
            self.plan.temps.len(),
            textures.iter().map(|(desc, _)| desc.bytes()).sum::<u64>() as f64 / f64::from(1 << 20),
        );
        for step in &self.plan.steps {
            _ = writeln!(text, "  {}", self.step(step));
        }
        // The inside of an effect is worth listing only for what it draws.
        let dropped = self.graph.nodes.iter_enumerated().filter(|(_, node)| !node.label.is_nested());
        let dropped: Vec<_> =
            dropped.filter_map(|(id, node)| Some(format!("  {}: {}\n", node.label, self.why_dropped(id)?))).collect();
        if !dropped.is_empty() {
            text += &format!("\ndropped:\n{}", dropped.concat());
        }
        text
    }

    pub fn why_dropped(&self, id: NodeId) -> Option<&'static str> {
        let node = &self.graph.nodes[id];
        match self.plan.statuses[id] {
            NodeStatus::Drawn => None,
            NodeStatus::Off if node.muted_by.iter().any(|name| self.muted.contains(&**name)) => {
                Some("skipped, since it is muted")
            }
            NodeStatus::Off if node.raster().is_some() => Some("skipped, since there are none to draw"),
            NodeStatus::Off => Some("skipped, since its `off_when` holds"),
            NodeStatus::Elided if !matches!(node.kind, NodeKind::Switch) => {
                Some("elided, since it is a copy that changes nothing")
            }
            NodeStatus::Elided if self.is_made(node.inputs[0].version) => None,
            NodeStatus::Elided | NodeStatus::Unused => Some("skipped, since nothing that is drawn reads it"),
        }
    }

    fn is_made(&self, mut version: VersionId) -> bool {
        while let Origin::Node(id) = self.graph.versions[version].origin {
            version = match self.plan.statuses[id] {
                NodeStatus::Elided => self.graph.nodes[id].inputs[0].version,
                NodeStatus::Off => self.graph.nodes[id].when_off(),
                status => return status == NodeStatus::Drawn,
            };
        }
        true
    }

    fn slot(&self, slot: Slot) -> String {
        let history = |index: HistoryId| &self.graph.versions[self.graph.histories[index].first].target;
        match slot {
            Slot::Host(layer) => format!("the host's `{}`", self.graph.layers[layer].name),
            Slot::Output => "the output".into(),
            Slot::Temp(index) => {
                let (desc, number) = self.plan.temps[index];
                format!("{}x{} {} #{}", desc.size[0], desc.size[1], desc.format.name(), number + 1)
            }
            Slot::Before(index) => format!("the last frame's `{}`", history(index)),
            Slot::After(index) => format!("this frame's `{}`", history(index)),
            Slot::Image(index) => format!("image {}", index.0 + 1),
            Slot::Data => "`data`".into(),
            Slot::Constant(bits, _) => format!("the colour {:?}", bits.map(f32::from_bits)),
            Slot::Shown => "the shown target".into(),
        }
    }

    pub fn step(&self, step: &Step) -> String {
        match *step {
            Step::Clear(slot, colour) => format!("clear {} to {colour:?}", self.slot(slot)),
            Step::Copy { from, to } => format!("copy {} to {}", self.slot(from), self.slot(to)),
            Step::CopyParts { from, to, changed, .. } => {
                let parts = if changed { "that area" } else { "all but the next draw's area" };
                format!("copy {parts} from {} to {}", self.slot(from), self.slot(to))
            }
            Step::WritePixels { into, .. } => format!("write the pixels of `pixel` into {}", self.slot(into)),
            Step::Channels { .. } => format!(
                "advance the channels ({}), if a shader reads them or markers may arrive",
                self.graph.channels.channels.len()
            ),
            Step::Draw(ref draw) => self.draw(draw),
            Step::Keep(index) => format!("keep {}", self.slot(Slot::After(index))),
            Step::Forget(index) => format!("forget {}", self.slot(Slot::Before(index))),
        }
    }

    fn draw(&self, draw: &Draw) -> String {
        let stage = |&id: &NodeId| match (&self.graph.nodes[id], self.switches[id]) {
            (node, Switch::Off) => format!("{} (off, so only its copy)", node.label),
            (node, _) => node.label.to_string(),
        };
        let stages: Vec<String> = draw.nodes.iter().map(stage).collect();
        let sources: Vec<String> = draw.textures.iter().map(|binding| self.slot(binding.slot)).collect();
        let mut text = match stages.len() {
            0 => "draw a copy that converts".into(),
            1 => format!("draw {}", stages[0]),
            _ => format!("draw, fused: {}", stages.join(" + ")),
        };
        if !sources.is_empty() {
            _ = write!(text, "\n      from {}", sources.join(", "));
        }
        let elided =
            if draw.output == Slot::Output && !stages.is_empty() { ", with the final copy elided" } else { "" };
        _ = write!(text, "\n      into {}{elided}", self.slot(draw.output));
        if !draw.hoisted.is_empty() {
            _ = write!(text, "\n      hoisted: {}", draw.hoisted.join(", "));
        }
        for (holds, note) in [
            (draw.key.mixes, "blended in place, with no copy"),
            (draw.is_partial, "only over the area that it changes"),
            (draw.is_still, "only when a parameter has changed"),
        ] {
            text.extend(holds.then(|| format!("\n      {note}")));
        }
        if let Some(why) = draw.nodes.first().and_then(|first| self.plan.splits.get(first)) {
            _ = write!(text, "\n      not fused with the pass before, since {why}");
        }
        if draw.collapses {
            text += "\n      collapsed by the vertex stage while it is not needed";
        }
        text
    }

    /// A box for each draw, and dashes for what was dropped.
    pub fn graphviz(&self) -> String {
        let quoted =
            |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"));
        let style = |id: NodeId| if self.plan.statuses[id] == NodeStatus::Drawn { "solid" } else { "dashed" };
        let mut text = "digraph plan {\n  node [shape=box];\n  output [shape=ellipse];\n".to_owned();
        let mut named = BTreeSet::from([self.graph.output()]);
        for (id, node) in self.graph.nodes.iter_enumerated() {
            let label = self.why_dropped(id).map_or(node.label.to_string(), |why| format!("{}\n{why}", node.label));
            let (VersionId(to), style) = (node.output, style(id));
            _ = writeln!(text, "  v{to} [label={}, style={style}];", quoted(&label));
            let read: BTreeSet<_> =
                node.sampled().map(|input| node.inputs[input].version).chain([node.when_off()]).collect();
            for &version in &read {
                let name = quoted(self.graph.versions[version].target.name());
                _ = writeln!(text, "  v{} -> v{to} [label={name}, style={style}];", version.0);
            }
            named.extend(read);
        }
        for (VersionId(id), version) in named.into_iter().map(|id| (id, &self.graph.versions[id])) {
            if !matches!(version.origin, Origin::Node(_)) {
                _ = writeln!(text, "  v{id} [shape=ellipse, label={}];", quoted(&version.target));
            }
        }
        for (number, draw) in self.plan.draws().filter(|draw| !draw.nodes.is_empty()).enumerate() {
            let members: String =
                draw.nodes.iter().map(|&id| format!(" v{};", self.graph.nodes[id].output.0)).collect();
            _ = writeln!(text, "  subgraph cluster_{number} {{ label=\"draw {}\";{members} }}", number + 1);
        }
        text + &format!("  v{} -> output;\n}}\n", self.graph.output().0)
    }
}
