//! Whether an effect that is run between two pixels gives about what filtering its two results would.
//!
//! That holds if it is affine in the colours that it reads, and ties nothing to the grid of pixels. A threshold is not:
//! a single bright pixel that is filtered first never reaches it.

use super::rewrite::{operands, statements};
use naga::{BinaryOperator, Expression, Function, Handle, MathFunction, Module, ScalarKind, Statement};
use std::collections::HashMap;

/// Past this many expressions visited, the answer is no.
const BUDGET: usize = 500_000;

/// What a value depends on, as bits.
type Taint = u8;
const COLOUR: Taint = 1;
const POSITION: Taint = 2;

/// `is_sample` picks the functions that give colours. The entry point's last argument is `uv`, and any before it a colour.
pub fn is_continuous(module: &Module, entry: Handle<Function>, is_sample: &dyn Fn(&str) -> bool) -> bool {
    let arguments = &[COLOUR, POSITION][2_usize.saturating_sub(module.functions[entry].arguments.len())..];
    let globals = vec![0; module.global_variables.len()];
    let mut analysis = Analysis { module, is_sample, globals, known: HashMap::new(), budget: BUDGET };
    loop {
        let before = analysis.globals.clone();
        analysis.known.clear();
        if analysis.call(entry, arguments.into()).is_none() {
            return false;
        } else if analysis.globals == before {
            return true;
        }
    }
}

#[derive(Clone, PartialEq)]
struct Outcome {
    result: Taint,
    /// With what it has stored through those that are pointers.
    arguments: Vec<Taint>,
}

struct Analysis<'a> {
    module: &'a Module,
    is_sample: &'a dyn Fn(&str) -> bool,
    globals: Vec<Taint>,
    known: HashMap<(Handle<Function>, Vec<Taint>), Outcome>,
    budget: usize,
}

impl Analysis<'_> {
    /// `None` if it is not continuous. A variable counts with all that is ever stored in it.
    fn call(&mut self, handle: Handle<Function>, arguments: Vec<Taint>) -> Option<Outcome> {
        let (function, key) = (&self.module.functions[handle], (handle, arguments.clone()));
        if function.name.as_deref().is_some_and(self.is_sample) {
            return (arguments[0] & COLOUR == 0).then_some(Outcome { result: COLOUR, arguments });
        } else if let Some(known) = self.known.get(&key) {
            return Some(known.clone());
        }
        let (mut own, body) = (Outcome { result: 0, arguments }, statements(&function.body));
        let (mut locals, mut values) = (vec![0; function.local_variables.len()], vec![0; function.expressions.len()]);
        loop {
            self.budget = self.budget.checked_sub(values.len() + body.len())?;
            let before = (own.clone(), locals.clone(), values.clone());
            for (at, expression) in function.expressions.iter() {
                values[at.index()] |= match *expression {
                    Expression::FunctionArgument(index) => own.arguments[index as usize],
                    Expression::LocalVariable(local) => locals[local.index()],
                    Expression::GlobalVariable(global) => self.globals[global.index()],
                    _ => operation(expression, &values)?,
                };
            }
            for statement in &body {
                let mut stores = Vec::new();
                match *statement {
                    Statement::Store { pointer, value } => stores.push((pointer, values[value.index()])),
                    Statement::Return { value: Some(value) } => own.result |= values[value.index()],
                    Statement::Call { function, ref arguments, result } => {
                        let outcome = self.call(function, arguments.iter().map(|at| values[at.index()]).collect())?;
                        result.into_iter().for_each(|at| values[at.index()] |= outcome.result);
                        stores.extend(arguments.iter().copied().zip(outcome.arguments));
                    }
                    _ => {}
                }
                for (pointer, taint) in stores {
                    match *variable(function, pointer) {
                        Expression::FunctionArgument(index) => own.arguments[index as usize] |= taint,
                        Expression::LocalVariable(local) => locals[local.index()] |= taint,
                        Expression::GlobalVariable(global) => self.globals[global.index()] |= taint,
                        _ => {}
                    }
                }
            }
            if (&own, &locals, &values) == (&before.0, &before.1, &before.2) {
                self.known.insert(key, own.clone());
                return Some(own);
            }
        }
    }
}

/// What a pointer points into.
fn variable(function: &Function, pointer: Handle<Expression>) -> &Expression {
    match function.expressions[pointer] {
        Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => variable(function, base),
        ref whole => whole,
    }
}

fn operation(expression: &Expression, values: &[Taint]) -> Option<Taint> {
    use {BinaryOperator::*, Expression::*, MathFunction::*};
    let taints: Vec<Taint> = operands(&mut expression.clone()).into_iter().map(|at| values[at.index()]).collect();
    let all = taints.iter().fold(0, |all, taint| all | taint);
    let is_colour = |operand: usize| taints[operand] & COLOUR != 0;
    let is_affine = match *expression {
        Binary { op: Multiply, .. } | Math { fun: Dot, .. } => !(is_colour(0) && is_colour(1)),
        Binary { op: Divide, .. } => !is_colour(1),
        // With the clamp after it, taking a level off a colour is a threshold.
        Binary { op: Subtract, .. } => is_colour(1),
        Math { fun: Mix, .. } => !is_colour(2),
        Binary { op: Add, .. } | Math { fun: Saturate, .. } | Unary { .. } | Select { .. } | Load { .. } => true,
        Compose { .. } | Splat { .. } | Swizzle { .. } | Access { .. } | AccessIndex { .. } => true,
        _ => false,
    };
    let snaps = matches!(expression, Math { fun: Floor | Ceil | Round | Trunc | Modf, .. })
        || matches!(expression, As { kind, .. } if *kind != ScalarKind::Float);
    ((is_affine || all & COLOUR == 0) && !(snaps && all & POSITION != 0)).then_some(all)
}
