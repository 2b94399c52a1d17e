//! Which members of `frame` a shader reads. In an export each has a cost.

use naga::{Block, Expression, Function, Handle, Module, Statement};
use std::collections::BTreeSet;

/// `None` if it never reads them. Else the `bool` parameters, by index, that guard every read: if
/// any of them is false, nothing is read.
pub type FrameUse = Option<BTreeSet<usize>>;

#[derive(Debug)]
pub struct FrameReads {
    /// Any of `near`, `far`, `fov` and `view`.
    pub camera: FrameUse,
    pub view: FrameUse,
    pub scroll: FrameUse,
    /// Any member that can change from one frame to the next.
    pub changing: FrameUse,
}

impl FrameReads {
    pub(super) fn new(module: &Module, entry: Handle<Function>) -> Self {
        let reading = |members: &[&str]| {
            // A function comes after those that it calls.
            let mut known = Vec::new();
            for (_, function) in module.functions.iter().take(entry.index() + 1) {
                let reading = Search { module, function, members, known: &known }.block(&function.body);
                known.push(reading);
            }
            known.pop().flatten()
        };
        Self {
            camera: reading(&["near", "far", "fov", "view"]),
            view: reading(&["view"]),
            scroll: reading(&["scroll"]),
            changing: reading(&Vec::from_iter(super::frame_members().filter(|&member| member != "resolution"))),
        }
    }
}

struct Search<'a> {
    module: &'a Module,
    function: &'a Function,
    members: &'a [&'a str],
    known: &'a [FrameUse],
}

fn either(readings: impl IntoIterator<Item = FrameUse>) -> FrameUse {
    readings.into_iter().flatten().reduce(|one, other| &one & &other)
}

impl Search<'_> {
    fn global(&self, expression: Handle<Expression>, name: &str) -> Option<&naga::GlobalVariable> {
        let Expression::GlobalVariable(global) = self.function.expressions[expression] else { return None };
        Some(&self.module.global_variables[global]).filter(|global| global.name.as_deref() == Some(name))
    }

    fn reads(&self, expression: Handle<Expression>) -> bool {
        match self.function.expressions[expression] {
            Expression::Load { pointer } => self.global(pointer, "frame").is_some(),
            Expression::AccessIndex { base, index } => {
                match self.global(base, "frame").map(|frame| &self.module.types[frame.ty].inner) {
                    Some(naga::TypeInner::Struct { members, .. }) => {
                        members[index as usize].name.as_deref().is_some_and(|name| self.members.contains(&name))
                    }
                    _ => false,
                }
            }
            _ => false,
        }
    }

    fn parameter(&self, condition: Handle<Expression>) -> Option<usize> {
        let Expression::Load { pointer } = self.function.expressions[condition] else { return None };
        let Expression::AccessIndex { base, index } = self.function.expressions[pointer] else { return None };
        self.global(base, "params").map(|_| index as usize)
    }

    fn block(&self, block: &Block) -> FrameUse {
        either(block.iter().map(|statement| match statement {
            Statement::Emit(range) => range.clone().any(|expression| self.reads(expression)).then(BTreeSet::new),
            Statement::Call { function, .. } => self.known[function.index()].clone(),
            Statement::Block(inner) => self.block(inner),
            Statement::If { condition, accept, reject } => {
                let guarded =
                    self.block(accept).map(|guards| guards.into_iter().chain(self.parameter(*condition)).collect());
                either([guarded, self.block(reject)])
            }
            Statement::Loop { body, continuing, .. } => either([self.block(body), self.block(continuing)]),
            Statement::Switch { cases, .. } => either(cases.iter().map(|case| self.block(&case.body))),
            _ => None,
        }))
    }
}
