//! Writes out the sums inside `dot` and its like.
//!
//! Drivers add in different orders, and a hash such as `fract(sin(dot(p, k)) * 4e4)` turns the last bit into another
//! noise. Written out, it is the same under Vulkan as in an export. The order is that of Mesa's OpenGL.

use naga::{
    Arena,
    BinaryOperator::{self, Add, Multiply, Subtract},
    Expression, Handle, MathFunction, Module, Span, TypeInner,
    valid::ModuleInfo,
};
use postfx_core::shader::{float_width, rewrite::rewrite};

type Value = Handle<Expression>;

pub fn write_out(module: &mut Module, info: &ModuleInfo) {
    for (own, function) in module.functions.iter_mut() {
        let kind = |value: Value| info[own][value].ty.inner_with(&module.types);
        let is_matrix = |value| matches!(kind(value), TypeInner::Matrix { .. });
        // Two terms have only one order.
        let terms = |vector| float_width(kind(vector)).filter(|&terms| terms > 2);
        *function = rewrite(function, |handle, expression, helpers| {
            let written = match (&function.expressions[handle], &expression) {
                (&Expression::Math { arg: vector, .. }, &Expression::Math { fun, arg, arg1, .. }) => {
                    terms(vector).and_then(|terms| Sums { helpers, terms }.call(fun, arg, arg1.unwrap_or(arg)))
                }
                (&Expression::Binary { op: Multiply, left: a, right: b }, &Expression::Binary { left, right, .. }) => {
                    match (is_matrix(a), is_matrix(b)) {
                        (true, false) => terms(b).map(|terms| Sums { helpers, terms }.products(left, right, 0..terms)),
                        (false, true) => terms(a).map(|terms| {
                            let rows = helpers.append(math(MathFunction::Transpose, right), Span::UNDEFINED);
                            Sums { helpers, terms }.products(rows, left, (0..terms).rev())
                        }),
                        _ => None,
                    }
                }
                _ => None,
            };
            written.unwrap_or(expression)
        });
    }
}

fn math(fun: MathFunction, arg: Value) -> Expression {
    Expression::Math { fun, arg, arg1: None, arg2: None, arg3: None }
}

struct Sums<'a> {
    helpers: &'a mut Arena<Expression>,
    terms: usize,
}

impl Sums<'_> {
    fn keep(&mut self, expression: Expression) -> Value {
        self.helpers.append(expression, Span::UNDEFINED)
    }

    fn binary(&mut self, left: Value, op: BinaryOperator, right: Value) -> Value {
        self.keep(Expression::Binary { op, left, right })
    }

    /// The sum of `a[at] * b[at]`, in the order given.
    fn products(&mut self, a: Value, b: Value, order: impl Iterator<Item = usize>) -> Expression {
        let mut product = |at| {
            let [a, b] = [a, b].map(|base| self.keep(Expression::AccessIndex { base, index: at as u32 }));
            self.binary(a, Multiply, b)
        };
        let each: Vec<_> = order.map(&mut product).collect();
        let left = each[1..self.terms - 1].iter().fold(each[0], |sum, &next| self.binary(sum, Add, next));
        Expression::Binary { op: Add, left, right: each[self.terms - 1] }
    }

    fn dot(&mut self, a: Value, b: Value) -> Value {
        let sum = self.products(a, b, (0..self.terms).rev());
        self.keep(sum)
    }

    fn call(&mut self, function: MathFunction, a: Value, b: Value) -> Option<Expression> {
        Some(match function {
            MathFunction::Dot => self.products(a, b, (0..self.terms).rev()),
            MathFunction::Length => math(MathFunction::Sqrt, self.dot(a, a)),
            MathFunction::Distance => {
                let between = self.binary(a, Subtract, b);
                math(MathFunction::Sqrt, self.dot(between, between))
            }
            MathFunction::Normalize => {
                let inverse_length = math(MathFunction::InverseSqrt, self.dot(a, a));
                Expression::Binary { op: Multiply, left: a, right: self.keep(inverse_length) }
            }
            MathFunction::Reflect => {
                let along = self.dot(b, a);
                let twice = self.binary(along, Add, along);
                Expression::Binary { op: Subtract, left: a, right: self.binary(twice, Multiply, b) }
            }
            _ => return None,
        })
    }
}
