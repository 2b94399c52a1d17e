//! The statements of a chain: one stage for each node, which takes the colour `c` from the stage before it, or
//! calls the stages before it as a function.

use super::{Writer, stored};
use crate::{
    effect::Entry,
    flow::{
        Flow, Switch,
        collapse::{Fetch, Job},
        fuse::{self, Link},
    },
    graph::{Input, NodeId, Scalar, VersionId},
    spec::{Alpha, Blend, Filter, ParamType, Wrap},
};
use std::fmt::Write;

/// Where a program's numbers and textures come from. All the strings are WGSL.
pub trait Target {
    fn writer(&mut self) -> &mut Writer;
    /// What the program knows of a node's switch.
    fn switch(&self, node: NodeId) -> Switch;
    /// The condition under which an open node is off.
    fn is_off(&mut self, node: NodeId) -> String;
    /// One component of the parameter `name`.
    fn param(&mut self, value: Scalar, name: &str) -> String;
    /// Whether a parameter is 1 for as long as this program is drawn.
    fn is_one(&self, _value: Scalar) -> bool {
        false
    }
    /// One component of a place in the world, less that of `frame.origin`.
    fn local_param(&mut self, value: Scalar, name: &str, _axis: usize) -> String {
        self.param(value, name)
    }
    fn size(&mut self, version: VersionId) -> String;
    /// The name of a function from `uv` to the input's colour.
    fn reader(&mut self, fetch: &Fetch, input: Input) -> Option<String>;
    /// Whether one pixel of a node's output may cover several of an input.
    fn shrinks(&self, node: NodeId, input: usize) -> bool;
    /// A reader of what the node draws onto, unless the device does the blending.
    fn base_reader(&mut self, _node: NodeId) -> Option<String> {
        None
    }
    /// A statement that does to `c` what the node's render target would.
    fn store(&self, node: NodeId, is_last: bool) -> String;
    /// A condition under which the stages after this one ignore its colour, if that is worth a branch.
    fn is_ignored_by(&mut self, _later: &[NodeId]) -> Option<String> {
        None
    }
}

pub fn write_chain(target: &mut impl Target, flow: &Flow, job: &Job) {
    let link = |(index, &id): (usize, &NodeId)| match index {
        0 => Link::Register,
        _ => fuse::link(&flow.graph.nodes[id], target.switch(id)),
    };
    let links: Vec<Link> = job.nodes.iter().enumerate().map(link).collect();
    let (called_stages, mut half_pixel) = (links.iter().rposition(|&link| link != Link::Register).unwrap_or(0), None);
    for (index, &id) in job.nodes.iter().enumerate() {
        let (node, link) = (&flow.graph.nodes[id], links[index]);
        let is_sampled = |input: usize| node.shader().is_some_and(|shader| shader.inputs[input].sampled);
        let reader = |(number, &input): (usize, &Input)| {
            let fetch = job.fetches.iter().find(|fetch| (fetch.stage, fetch.input) == (index, number))?;
            let is_pixel_for_pixel = index >= called_stages
                && flow.descs[input.version].size == flow.descs[node.output].size
                && (target.switch(id) == Switch::Off || !is_sampled(number));
            target.reader(
                fetch,
                Input { filter: if is_pixel_for_pixel { Filter::Nearest } else { input.filter }, ..input },
            )
        };
        let mut readers: Vec<_> = node.inputs.iter().enumerate().map(reader).collect();
        let before = (link != Link::Register).then(|| target.writer().body_as_reader());
        for input in before.iter().flat_map(|_| fuse::carried(node, target.switch(id))).collect::<Vec<_>>() {
            let half_pixel = half_pixel.get_or_insert_with(|| half_a_pixel(target, node.output));
            let at = as_sampled(node.inputs[input], half_pixel);
            readers[input] = Some(target.writer().reader(&match before.as_ref().filter(|_| link == Link::Call) {
                Some(before) => format!(
                    "let limit = postfx_output_limit; let c = {before}({at}); postfx_output_limit = limit; return c;"
                ),
                None => format!("postfx_probed_uv = {at}; return postfx_given_color;"),
            }));
        }
        let mut stage = Stage { target, flow, id, readers };
        let statements = match before.filter(|_| link == Link::Probe) {
            Some(before) => stage.probing_statements(&before, id == job.last),
            None => stage.statements(id == job.last),
        };
        _ = match target.is_ignored_by(&job.nodes[index + 1..]) {
            Some(is_ignored) => writeln!(target.writer().body, "if !{is_ignored} {{ {statements} }}"),
            None => writeln!(target.writer().body, "{statements}"),
        };
    }
}

fn half_a_pixel(target: &mut impl Target, version: VersionId) -> String {
    let size = target.size(version);
    let [x, y] = ["x", "y"].map(|side| target.writer().flat(&format!("0.5 / {size}.{side}")));
    format!("vec2f({x}, {y})")
}

/// Where a sampler would take `uv`.
fn as_sampled(Input { filter, wrap, .. }: Input, half_pixel: &str) -> String {
    let at = match wrap {
        Wrap::Clamp => "uv",
        Wrap::Repeat => "postfx_repeated(uv)",
        Wrap::Mirror => "postfx_mirrored(uv)",
    };
    match filter {
        Filter::Linear => format!("clamp({at}, {half_pixel}, 1.0 - {half_pixel})"),
        Filter::Nearest => format!("postfx_on_a_pixel({at}, {half_pixel})"),
    }
}

struct Stage<'a, T> {
    target: &'a mut T,
    flow: &'a Flow<'a>,
    id: NodeId,
    /// `None` for an input that is not read, or that arrives in `c`.
    readers: Vec<Option<String>>,
}

impl<T: Target> Stage<'_, T> {
    fn statements(&mut self, is_last: bool) -> String {
        let (node, switch) = (&self.flow.graph.nodes[self.id], self.target.switch(self.id));
        let (base, store) = (self.target.base_reader(self.id), self.target.store(self.id, is_last));
        let off = match &base {
            Some(base) => format!("c = {base}(uv);"),
            None if switch == Switch::On || node.onto.is_some() => String::new(),
            None => format!("c = {};", self.own_pixel(node.fallback)),
        };
        if switch == Switch::Off {
            return off + &store;
        }
        let mut on = format!("{}c = {};", stored::output_limit(self.flow, node.output), self.call());
        if let Some((_, blend)) = node.onto.filter(|_| base.is_some()) {
            let drawn = if self.flow.clamps(node.output) { "saturate(c)" } else { "c" };
            _ = write!(on, "{{ let drawn = {drawn}; {off} {store} c = {}; }}", blended(blend, self.flow.graph.alpha));
        }
        if switch == Switch::Open {
            let is_off = self.target.is_off(self.id);
            match off.is_empty() {
                true => self.target.writer().idle.push(is_off),
                false => on = format!("if {is_off} {{ {off} }} else {{ {on} }}"),
            }
        }
        on + &store
    }

    /// `before` is the reader of the stages before it.
    fn probing_statements(&mut self, before: &str, is_last: bool) -> String {
        let limit = stored::output_limit(self.flow, self.flow.graph.nodes[self.id].output);
        let is_open = self.target.switch(self.id) == Switch::Open;
        let if_on = if is_open { format!("if !{}", self.target.is_off(self.id)) } else { String::new() };
        let (call, store) = (self.call(), self.target.store(self.id, is_last));
        format!(
            "postfx_probed_uv = uv; {if_on} {{ _ = {call}; }}
            c = {before}(postfx_probed_uv);
            {if_on} {{ postfx_given_color = c; {limit}c = {call}; }} {store}"
        )
    }

    /// The colour of an input under this pixel.
    fn own_pixel(&mut self, input: usize) -> String {
        let (Some(reader), node) = (self.readers[input].clone(), &self.flow.graph.nodes[self.id]) else {
            return "c".into();
        };
        if !self.target.shrinks(self.id, input) {
            return reader + "(uv)";
        }
        let [from, to] = [node.inputs[input].version, node.output].map(|version| self.target.size(version));
        self.target.writer().reader(&stored::area_mean(&reader, &from, &to, self.flow.graph.alpha)) + "(uv)"
    }

    fn call(&mut self) -> String {
        let node = &self.flow.graph.nodes[self.id];
        let Some(shader) = node.shader() else { return self.own_pixel(0) };
        let mut size = |version| {
            let size = self.target.size(version);
            self.target.writer().function("() -> vec2f", &format!("return {size};"))
        };
        let mut imports = Vec::from_iter(shader.uses_output_size.then(|| ("output_size".into(), size(node.output))));
        for ((input, given), reader) in shader.inputs.iter().zip(&node.inputs).zip(&self.readers) {
            imports.extend(reader.clone().map(|reader| (input.name.clone(), reader)));
            imports.extend(input.uses_size.then(|| (format!("{}_size", input.name), size(given.version))));
        }
        let components = shader.params.iter().flat_map(|param| std::iter::repeat(param).zip(0..param.1.width()));
        let component = |(&value, ((name, kind), axis)): (&Scalar, (&(String, ParamType), usize))| match kind {
            ParamType::Local => self.target.local_param(value, name, axis),
            // The driver can then drop the sample of the source.
            _ if shader.is_mixed && name == "amount" && self.target.is_one(value) => "1.0".into(),
            _ => self.target.param(value, name),
        };
        let params: Vec<_> = node.params().iter().zip(components).map(component).collect();
        let entry = self.target.writer().add_effect(shader, &params, imports);
        match shader.entry {
            Entry::Color => format!("{entry}({}, uv)", self.own_pixel(0)),
            Entry::Pixel => format!("{entry}(uv)"),
        }
    }
}

/// `drawn` onto `c`.
fn blended(blend: Blend, alpha: Alpha) -> &'static str {
    match blend {
        Blend::Replace => "drawn",
        Blend::Over if alpha == Alpha::Premultiplied => "drawn + c * (1.0 - drawn.a)",
        Blend::Over => "vec4f(drawn.rgb * drawn.a, drawn.a) + c * (1.0 - drawn.a)",
        Blend::Add => "drawn + c",
        Blend::Multiply => "drawn * c",
    }
}
