//! What it takes to run an effect, and whether it can be run more than once.

use super::rewrite::statements;
use naga::{
    AddressSpace, Block, Expression, Function, Handle, Module, Statement,
    valid::{GlobalUse, ModuleInfo},
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// With its calls written out. One on a vector counts once.
    pub operations: usize,
    pub has_loop: bool,
    pub has_derivatives: bool,
}

impl Cost {
    pub fn of(module: &Module, entry: Handle<Function>) -> Self {
        // Naga lists a function after all that it calls.
        let mut known: Vec<Self> = Vec::new();
        for (_, function) in module.functions.iter().take(entry.index() + 1) {
            let own = function.expressions.iter().map(|(_, expression)| Self::of_expression(expression));
            let inner = statements(&function.body).into_iter().map(|statement| match statement {
                Statement::Call { function, .. } => known[function.index()],
                other => Self { has_loop: matches!(other, Statement::Loop { .. }), ..Self::default() },
            });
            known.push(own.chain(inner).fold(Self::default(), Self::and));
        }
        known[entry.index()]
    }

    fn of_expression(expression: &Expression) -> Self {
        use Expression::*;
        let has_derivatives = matches!(expression, Derivative { .. });
        let computes = has_derivatives || matches!(expression, Binary { .. } | Math { .. } | As { .. } | Select { .. });
        Self { operations: computes.into(), has_loop: false, has_derivatives }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            operations: self.operations.saturating_add(other.operations),
            has_loop: self.has_loop || other.has_loop,
            has_derivatives: self.has_derivatives || other.has_derivatives,
        }
    }
}

/// Whether a second call could see what the first has left in a variable of the author's.
pub fn keeps_state(module: &Module, info: &ModuleInfo, entry: Handle<Function>) -> bool {
    module.global_variables.iter().any(|(handle, global)| {
        let is_ours = global.name.as_ref().is_some_and(|name| name.starts_with("postfx"));
        global.space == AddressSpace::Private && !is_ours && info[entry][handle].contains(GlobalUse::WRITE)
    })
}

/// How often some functions are called.
#[derive(Clone, Copy, Debug, Default)]
pub struct Calls {
    /// On the path that has the most. A loop makes it `usize::MAX`.
    pub most: usize,
    /// In the text, with all calls written out.
    pub sites: usize,
}

impl Calls {
    pub fn of(module: &Module, entry: Handle<Function>, is_counted: impl Fn(&str) -> bool) -> Self {
        let mut known: Vec<Self> = Vec::new();
        for (_, function) in module.functions.iter().take(entry.index() + 1) {
            let sites = statements(&function.body).into_iter().map(|statement| match statement {
                Statement::Call { function, .. } => known[function.index()].sites,
                _ => 0,
            });
            let Paths { going_on, returning } = Paths::through(&function.body, &known);
            known.push(match function.name.as_deref().is_some_and(&is_counted) {
                true => Self { most: 1, sites: 1 },
                false => {
                    Self { most: going_on.max(returning).unwrap_or(0), sites: sites.fold(0, usize::saturating_add) }
                }
            });
        }
        known[entry.index()]
    }
}

/// The most calls on a path that reaches a block's end, and on one that returns from within it.
#[derive(Clone, Copy)]
struct Paths {
    going_on: Option<usize>,
    returning: Option<usize>,
}

impl Paths {
    fn plain(calls: usize) -> Self {
        Self { going_on: Some(calls), returning: None }
    }

    fn through(block: &Block, known: &[Calls]) -> Self {
        let most = |block| {
            let paths = Self::through(block, known);
            paths.going_on.max(paths.returning).unwrap_or(0)
        };
        block.iter().fold(Self::plain(0), |before, statement| {
            let own = match statement {
                Statement::Call { function, .. } => Self::plain(known[function.index()].most),
                Statement::Return { .. } => Self { going_on: None, returning: Some(0) },
                Statement::Block(inner) => Self::through(inner, known),
                Statement::If { accept, reject, .. } => {
                    let [one, other] = [accept, reject].map(|inner| Self::through(inner, known));
                    Self { going_on: one.going_on.max(other.going_on), returning: one.returning.max(other.returning) }
                }
                Statement::Switch { cases, .. } => {
                    Self::plain(cases.iter().map(|case| most(&case.body)).fold(0, usize::saturating_add))
                }
                Statement::Loop { body, continuing, .. } if most(body).max(most(continuing)) > 0 => {
                    Self::plain(usize::MAX)
                }
                _ => Self::plain(0),
            };
            let after = |calls: Option<usize>| Some(before.going_on?.saturating_add(calls?));
            Self { going_on: after(own.going_on), returning: before.returning.max(after(own.returning)) }
        })
    }
}
