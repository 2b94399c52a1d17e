//! What each target holds as the passes go by: its colour, its depth, and what the last frame left.

use super::{
    chain::{self, Chain, TargetRef},
    id::Id,
    version::{Feature::*, Version},
};
use indexmap::IndexMap;
use postfx_core::{
    channel::layout::COLUMNS,
    error::{Diagnostics, Result, unknown},
    graph::{
        DATA, DEPTH, Format, Graph, History, HistoryId, Layer, MAIN, Node, Origin, Precision, STANDARD_LAYERS, Shape,
        Side, Size, VersionId,
    },
};

#[derive(Clone, Copy)]
pub enum Depth {
    /// The host's, with a fallback if it has none.
    Host(VersionId, VersionId),
    Written(VersionId),
}

pub struct Target {
    pub shape: Shape,
    declared: chain::TargetSpec,
    /// Our name for it, if it is one of the game's own.
    layer: Option<&'static str>,
    /// `None` until a pass has touched it.
    colour: Option<VersionId>,
    pub depth: Option<Depth>,
    /// Of its colour and of its depth.
    histories: [Option<HistoryId>; 2],
}

pub struct Targets {
    version: Version,
    by_name: IndexMap<String, Target>,
    allowed: &'static [&'static str],
}

impl Targets {
    pub fn declare(chain: &Chain, effect: &Id, version: Version, graph: &mut Graph) -> Self {
        let mut layer = |name: &str, precision, origin: Option<Origin>| {
            let size = if origin.is_some() { Size::Fixed([COLUMNS, 1]) } else { Size::SCREEN };
            let first = graph.add_version(
                name.into(),
                Shape { size, precision },
                origin.unwrap_or(Origin::Layer(graph.layers.next_key())),
            );
            graph.layers.extend(origin.is_none().then(|| Layer { name: name.into(), clear: [0.0; 4], first }));
            graph.targets.insert(name.into(), first);
            first
        };
        let (bytes, foreign) = (Precision::Stated(Format::Rgba8), Precision::Stated(Format::Foreign));
        let fixed = [
            layer("main", Precision::Host, None),
            layer("depth", foreign, None),
            layer("data", bytes, Some(Origin::Data)),
        ];
        debug_assert_eq!(fixed, [MAIN, DEPTH, DATA]);

        let allowed = match effect {
            _ if effect.is("transparency") => &STANDARD_LAYERS[..5],
            _ if effect.is("entity_outline") => &STANDARD_LAYERS[5..],
            _ => &[],
        };
        let target = |size, declared| {
            let shape = Shape { size, precision: bytes };
            Target { shape, declared, layer: None, colour: None, depth: None, histories: [None; 2] }
        };
        let of_the_game = |layer, colour, depth| {
            let own = target(Size::SCREEN, Default::default());
            Target { layer: Some(layer), colour: Some(colour), depth: Some(depth), ..own }
        };
        let mut by_name = IndexMap::from([(chain::MAIN.into(), of_the_game("main", MAIN, Depth::Host(DEPTH, DEPTH)))]);
        for (index, name) in STANDARD_LAYERS.into_iter().enumerate() {
            let (colour, depth) = (layer(name, bytes, None), layer(&format!("{name}:depth"), foreign, None));
            // The first three start with a copy of the main depth.
            let depth = Depth::Host(depth, if index < 3 { DEPTH } else { depth });
            let legacy = match name {
                "item_entity" => "itemEntity",
                "entity_outline" => "final",
                _ => name,
            };
            if version.has(FrameGraph) {
                by_name.insert(format!("minecraft:{name}"), of_the_game(name, colour, depth));
            } else if allowed.contains(&name) && chain.targets.contains_key(legacy) {
                by_name.insert(legacy.into(), of_the_game(name, colour, depth));
            }
        }
        for (name, &declared) in &chain.targets {
            // From 1.21.2 an effect's own target hides a layer of that name.
            if name != chain::MAIN && (version.has(FrameGraph) || !by_name.contains_key(name)) {
                let sides = [0, 1].map(|axis| declared.size[axis].map_or(Side::OF_THE_SCREEN[axis], Side::fixed));
                let size = if declared.size == [None; 2] { Size::SCREEN } else { Size::Sides(sides) };
                by_name.insert(name.clone(), target(size, declared));
            }
        }
        Self { version, by_name, allowed }
    }

    /// The effect's name for one of the game's layers, if the game hands that one to it.
    pub fn layer(&self, layer: &str) -> Option<&str> {
        let (name, _) = self.by_name.iter().find(|(_, target)| target.layer == Some(layer))?;
        self.allowed.contains(&layer).then_some(name)
    }

    pub fn check(&self, TargetRef { name, span }: &TargetRef, warnings: &mut Diagnostics) -> Result<()> {
        let target = self.by_name.get(name).ok_or_else(|| span.error(unknown("target", name, self.by_name.keys())))?;
        if target.layer.is_some_and(|layer| layer != "main" && !self.allowed.contains(&layer)) {
            warnings.add(span.error(format!("the game does not hand `{name}` to this effect")));
        }
        Ok(())
    }

    /// `name` has passed [`check`](Self::check).
    pub fn get(&mut self, name: &str) -> &mut Target {
        &mut self.by_name[name]
    }

    pub fn label(&self, name: &str) -> String {
        // Up to 1.21.1 `main` and `minecraft:main` are two targets.
        name.strip_prefix("minecraft:")
            .filter(|_| self.version.has(FrameGraph) || name == chain::MAIN)
            .unwrap_or(name)
            .into()
    }

    /// Whether a read now would see nothing but the clear colour, in every frame.
    pub fn is_blank(&self, name: &str) -> bool {
        let Target { colour, declared, .. } = &self.by_name[name];
        colour.is_none() && !declared.persistent && self.version.has(RenderPipelines)
    }

    pub fn colour(&mut self, name: &str, graph: &mut Graph) -> VersionId {
        let (label, keeps) = (self.label(name), !self.is_blank(name));
        let Target { shape, declared, colour, histories, .. } = self.get(name);
        *colour.get_or_insert_with(|| {
            first_version(graph, label, *shape, declared.clear, keeps.then_some(&mut histories[0]))
        })
    }

    /// Adds `node` as the next writer of a target's colour.
    pub fn draw(&mut self, name: &str, node: Node, graph: &mut Graph) {
        self.get(name).colour = Some(graph.add_node(self.label(name).into(), self.by_name[name].shape, node));
    }

    pub fn depth(&mut self, name: &str, graph: &mut Graph) -> Depth {
        let (label, keeps) = (self.label(name) + ":depth", !self.version.has(RenderPipelines));
        let Target { shape, depth, histories, .. } = self.get(name);
        *depth.get_or_insert_with(|| {
            Depth::Written(first_version(graph, label, *shape, [0.0; 4], keeps.then_some(&mut histories[1])))
        })
    }

    pub fn finish(self, graph: &mut Graph) {
        for (name, &Target { shape, declared, colour, depth, histories, .. }) in &self.by_name {
            let label = self.label(name);
            let colour = colour.unwrap_or_else(|| first_version(graph, label.clone(), shape, declared.clear, None));
            let depth = if let Some(Depth::Written(depth)) = depth { Some(depth) } else { None };
            for (history, last) in histories.into_iter().zip([Some(colour), depth]) {
                history.zip(last).into_iter().for_each(|(history, last)| graph.histories[history].last = last);
            }
            if label != "main" || name == chain::MAIN {
                graph.targets.insert(label, colour);
            }
        }
    }
}

/// With a `history` to fill in, it is what the last frame left.
fn first_version(
    graph: &mut Graph,
    label: String,
    shape: Shape,
    clear: [f32; 4],
    history: Option<&mut Option<HistoryId>>,
) -> VersionId {
    let Some(history) = history else { return graph.add_version(label.into(), shape, Origin::Clear(clear)) };
    let first = graph.add_version(label.into(), shape, Origin::History(*history.insert(graph.histories.next_key())));
    graph.histories.push(History { clear, first, last: first });
    first
}
