//! A function of a shader that the CPU can work out: arithmetic on parameters and sizes, with no variable and no branch.

use super::float_width;
use naga::{
    BinaryOperator, Expression, Function, Handle, Literal, MathFunction, Module, ScalarKind, Statement, TypeInner,
    UnaryOperator, valid::ModuleInfo,
};

/// With its calls written out.
const MOST_STEPS: usize = 2000;

/// A scalar fills all four, so that it meets a vector with no more ado. `true` is 1.
type Lanes = [f32; 4];

/// What a formula asks of a frame.
#[derive(Clone, Copy, Debug)]
pub enum Given {
    /// A member of `params`, by its index.
    Param(usize),
    Resolution,
    /// Of an input by its index, or else of the output.
    Size(Option<usize>),
}

#[derive(Debug)]
enum Step {
    Constant(f32),
    Given(Given),
    /// For each lane, the step and the lane that it comes from.
    Gather([(usize, usize); 4]),
    EachLane(fn(f32, f32, f32) -> f32, [usize; 3]),
    /// Of a step's first so many lanes.
    Sum(usize, usize),
}

#[derive(Debug)]
pub struct Formula {
    steps: Vec<Step>,
    result: usize,
}

impl Formula {
    /// `None` if `function` takes an argument, gives no four numbers, or does what a formula cannot.
    pub fn new(module: &Module, info: &ModuleInfo, function: Handle<Function>, inputs: &[String]) -> Option<Self> {
        let mut builder = Builder { module, info, inputs, steps: Vec::new(), budget: MOST_STEPS };
        let Value { step, width: 4 } = builder.call(function, &[])? else { return None };
        Some(Self { steps: builder.steps, result: step })
    }

    /// `None` if it asks for something that is not known.
    pub fn evaluate(&self, given: impl Fn(Given) -> Option<Lanes>) -> Option<Lanes> {
        let mut values: Vec<Lanes> = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            values.push(match *step {
                Step::Constant(value) => [value; 4],
                Step::Given(wanted) => given(wanted)?,
                Step::Gather(from) => from.map(|(step, lane)| values[step][lane]),
                Step::EachLane(apply, [a, b, c]) => {
                    std::array::from_fn(|lane| apply(values[a][lane], values[b][lane], values[c][lane]))
                }
                Step::Sum(step, width) => [values[step][..width].iter().sum(); 4],
            });
        }
        Some(values[self.result])
    }
}

#[derive(Clone, Copy)]
struct Value {
    step: usize,
    width: usize,
}

struct Builder<'a> {
    module: &'a Module,
    info: &'a ModuleInfo,
    inputs: &'a [String],
    steps: Vec<Step>,
    budget: usize,
}

impl Builder<'_> {
    fn add(&mut self, step: Step, width: usize) -> Option<Value> {
        self.steps.push(step);
        Some(Value { step: self.steps.len() - 1, width })
    }

    fn call(&mut self, own: Handle<Function>, arguments: &[Value]) -> Option<Value> {
        let function = &self.module.functions[own];
        match function.name.as_deref()?.strip_suffix("_size") {
            Some("output") => return self.add(Step::Given(Given::Size(None)), 2),
            Some(name) if let Some(input) = self.inputs.iter().position(|input| input == name) => {
                return self.add(Step::Given(Given::Size(Some(input))), 2);
            }
            _ => {}
        }
        let (mut calls, mut result) = (Vec::new(), None);
        for statement in function.body.iter() {
            match statement {
                Statement::Emit(_) => {}
                Statement::Call { arguments, result: Some(result), .. } => calls.push((*result, arguments)),
                Statement::Return { value } => result = result.or(*value),
                _ => return None,
            }
        }
        // An expression with no value, such as a pointer, does harm only if the result needs it.
        let mut values: Vec<Option<Value>> = Vec::new();
        for (handle, expression) in function.expressions.iter() {
            self.budget = self.budget.checked_sub(1)?;
            values.push(match *expression {
                Expression::FunctionArgument(index) => arguments.get(index as usize).copied(),
                Expression::CallResult(callee) => {
                    let (_, passed) = calls.iter().find(|call| call.0 == handle)?;
                    let passed: Option<Vec<_>> = passed.iter().map(|argument| values[argument.index()]).collect();
                    self.call(callee, &passed?)
                }
                Expression::Load { pointer } => self.load(function, pointer),
                // Whole numbers divide in another way.
                Expression::Binary { op: BinaryOperator::Divide, .. }
                    if float_width(self.info[own][handle].ty.inner_with(&self.module.types)).is_none() =>
                {
                    None
                }
                _ => self.expression(expression, &|operand| values[operand.index()]),
            });
        }
        values[result?.index()]
    }

    fn load(&mut self, function: &Function, pointer: Handle<Expression>) -> Option<Value> {
        let Expression::AccessIndex { base, index } = function.expressions[pointer] else { return None };
        let Expression::GlobalVariable(global) = function.expressions[base] else {
            let whole = self.load(function, base)?;
            return self.gather(&[(whole.step, index as usize)]);
        };
        let global = &self.module.global_variables[global];
        let TypeInner::Struct { members, .. } = &self.module.types[global.ty].inner else { return None };
        let member = &members[index as usize];
        let given = match (global.name.as_deref()?, member.name.as_deref()?) {
            ("params", _) => Given::Param(index as usize),
            ("frame", "resolution") => Given::Resolution,
            _ => return None,
        };
        self.add(Step::Given(given), width(&self.module.types[member.ty].inner)?)
    }

    fn gather(&mut self, lanes: &[(usize, usize)]) -> Option<Value> {
        self.add(Step::Gather(std::array::from_fn(|lane| lanes[lane % lanes.len()])), lanes.len())
    }

    fn each(&mut self, apply: fn(f32, f32, f32) -> f32, operands: &[Value]) -> Option<Value> {
        let steps = std::array::from_fn(|at| operands[at % operands.len()].step);
        self.add(Step::EachLane(apply, steps), operands.iter().map(|operand| operand.width).max()?)
    }

    fn dot(&mut self, a: Value, b: Value) -> Option<Value> {
        let products = self.each(|a, b, _| a * b, &[a, b])?;
        self.add(Step::Sum(products.step, products.width), 1)
    }

    fn constant(&mut self, handle: Handle<Expression>) -> Option<Value> {
        self.budget = self.budget.checked_sub(1)?;
        let expression = &self.module.global_expressions[handle];
        let operands: Vec<_> = super::rewrite::operands(&mut expression.clone()).into_iter().map(|at| *at).collect();
        let values: Vec<_> = operands.iter().map(|&operand| self.constant(operand)).collect();
        self.expression(expression, &|operand| values[operands.iter().position(|&own| own == operand)?])
    }

    fn expression(&mut self, own: &Expression, of: &dyn Fn(Handle<Expression>) -> Option<Value>) -> Option<Value> {
        let types = &self.module.types;
        match *own {
            Expression::Literal(Literal::F32(value)) => self.add(Step::Constant(value), 1),
            Expression::Literal(Literal::I32(value)) => self.add(Step::Constant(value as f32), 1),
            Expression::Literal(Literal::U32(value)) => self.add(Step::Constant(value as f32), 1),
            Expression::Literal(Literal::Bool(value)) => self.add(Step::Constant(value.into()), 1),
            Expression::ZeroValue(kind) => self.add(Step::Constant(0.0), width(&types[kind].inner)?),
            Expression::Constant(constant) => self.constant(self.module.constants[constant].init),
            Expression::Splat { size, value } => Some(Value { width: size as usize, ..of(value)? }),
            Expression::AccessIndex { base, index } => self.gather(&[(of(base)?.step, index as usize)]),
            Expression::Swizzle { size, vector, pattern } => {
                let step = of(vector)?.step;
                self.gather(&pattern.map(|lane| (step, lane as usize))[..size as usize])
            }
            Expression::Compose { ty, ref components } if width(&types[ty].inner).is_some() => {
                let parts: Vec<_> = components.iter().map(|&part| of(part)).collect::<Option<_>>()?;
                self.gather(&Vec::from_iter(parts.iter().flat_map(|part| (0..part.width).map(|at| (part.step, at)))))
            }
            Expression::As { expr, kind: ScalarKind::Float, convert: Some(_) } => of(expr),
            Expression::Unary { op: UnaryOperator::Negate, expr } => self.each(|a, _, _| -a, &[of(expr)?]),
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => self.each(|a, _, _| 1.0 - a, &[of(expr)?]),
            Expression::Binary { op, left, right } => self.each(binary(op)?, &[of(left)?, of(right)?]),
            Expression::Select { condition, accept, reject } => {
                self.each(|a, b, c| if a > 0.0 { b } else { c }, &[of(condition)?, of(accept)?, of(reject)?])
            }
            Expression::Math { fun: MathFunction::Dot, arg, arg1, .. } => self.dot(of(arg)?, of(arg1?)?),
            Expression::Math { fun: MathFunction::Length, arg, .. } => {
                let square = self.dot(of(arg)?, of(arg)?)?;
                self.each(|a, _, _| a.sqrt(), &[square])
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                let operands: Option<Vec<_>> = [arg].into_iter().chain(arg1).chain(arg2).map(of).collect();
                self.each(math(fun)?, &operands?)
            }
            _ => None,
        }
    }
}

fn width(kind: &TypeInner) -> Option<usize> {
    kind.vector_size_and_scalar().map(|(size, _)| size.map_or(1, |size| size as usize))
}

fn binary(operator: BinaryOperator) -> Option<fn(f32, f32, f32) -> f32> {
    Some(match operator {
        BinaryOperator::Add => |a, b, _| a + b,
        BinaryOperator::Subtract => |a, b, _| a - b,
        BinaryOperator::Multiply => |a, b, _| a * b,
        BinaryOperator::Divide => |a, b, _| a / b,
        BinaryOperator::Equal => |a, b, _| (a == b).into(),
        BinaryOperator::NotEqual => |a, b, _| (a != b).into(),
        BinaryOperator::Less => |a, b, _| (a < b).into(),
        BinaryOperator::LessEqual => |a, b, _| (a <= b).into(),
        BinaryOperator::Greater => |a, b, _| (a > b).into(),
        BinaryOperator::GreaterEqual => |a, b, _| (a >= b).into(),
        _ => return None,
    })
}

fn math(function: MathFunction) -> Option<fn(f32, f32, f32) -> f32> {
    Some(match function {
        MathFunction::Abs => |a, _, _| a.abs(),
        MathFunction::Min => |a, b, _| a.min(b),
        MathFunction::Max => |a, b, _| a.max(b),
        MathFunction::Clamp => |a, low, high| a.max(low).min(high),
        MathFunction::Saturate => |a, _, _| a.clamp(0.0, 1.0),
        MathFunction::Mix => |a, b, share| a + (b - a) * share,
        MathFunction::Floor => |a, _, _| a.floor(),
        MathFunction::Ceil => |a, _, _| a.ceil(),
        MathFunction::Sqrt => |a, _, _| a.sqrt(),
        MathFunction::Pow => |a, b, _| a.powf(b),
        MathFunction::Sin => |a, _, _| a.sin(),
        MathFunction::Cos => |a, _, _| a.cos(),
        MathFunction::Radians => |a, _, _| a.to_radians(),
        _ => return None,
    })
}
