//! Shaders as naga modules, whatever language they were written in: validating, rewriting and linking them.

pub mod continuity;
pub mod cost;
pub mod formula;
pub mod hoist;
mod link;
mod portable;
pub mod rewrite;

pub use link::{Linker, Unit};
pub use portable::make_portable;

use crate::{
    error::{ErrorKind, Result},
    limits,
};
use naga::{
    Function, GlobalVariable, Handle, Module, Statement, TypeInner, WithSpan,
    common::wgsl::TypeContext,
    valid::{Capabilities, ExpressionError, FunctionError, ModuleInfo, ValidationError, ValidationFlags, Validator},
};

/// Naga recurses along an expression, and the caller's stack may be a small one.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("postfx shaders".into()).stack_size(256 << 20);
        let thread = thread
            .spawn_scoped(scope, work)
            .map_err(|error| ErrorKind::Internal.error(format!("cannot start a thread: {error}")))?;
        thread
            .join()
            .unwrap_or_else(|_| Err(ErrorKind::Internal.error("the shader compiler crashed; this is a bug in postfx")))
    })
}

/// Parses WGSL that postfx wrote.
pub fn parse(text: &str) -> Result<Module> {
    naga::front::wgsl::parse_str(text).map_err(|error| ErrorKind::Internal.error(error.emit_to_string(text)))
}

/// Allows only what every device has.
pub fn validate(module: &Module) -> Result<ModuleInfo, Box<WithSpan<ValidationError>>> {
    Ok(Validator::new(ValidationFlags::all(), Capabilities::default()).validate(module)?)
}

/// Refuses what would keep a driver compiling, or allocating, without end.
pub fn check_size(module: &Module, entry: &Function) -> Result<(), String> {
    let too_large = |kind: &naga::Type| {
        kind.inner.try_size(module.to_ctx()).is_none_or(|size| size > limits::SHADER_VARIABLE_BYTES)
    };
    if module.types.iter().any(|(_, kind)| too_large(kind)) {
        return Err(format!("an array or struct is over the limit of {} KiB", limits::SHADER_VARIABLE_BYTES >> 10));
    }
    // Naga lists a function after all that it calls.
    let mut inlined = Vec::new();
    for (_, function) in module.functions.iter() {
        inlined.push(called(&function.body, &inlined).saturating_add(function.expressions.len() + 1));
    }
    if called(&entry.body, &inlined).saturating_add(entry.expressions.len()) > limits::INLINED_EXPRESSIONS {
        return Err(format!(
            "with its calls written out, the shader is over the limit of {} expressions",
            limits::INLINED_EXPRESSIONS
        ));
    }
    Ok(())
}

fn called(block: &naga::Block, inlined: &[usize]) -> usize {
    let sizes = rewrite::statements(block).into_iter().filter_map(|statement| match statement {
        Statement::Call { function, .. } => Some(inlined[function.index()]),
        _ => None,
    });
    sizes.fold(0, usize::saturating_add)
}

pub fn function_named(module: &Module, name: &str) -> Option<Handle<Function>> {
    module.functions.fetch_if(|function| function.name.as_deref() == Some(name))
}

pub fn global_named(module: &Module, name: &str) -> Option<Handle<GlobalVariable>> {
    module.global_variables.fetch_if(|global| global.name.as_deref() == Some(name))
}

/// The number of components of a float or a vector of floats.
pub fn float_width(kind: &TypeInner) -> Option<usize> {
    match *kind {
        TypeInner::Scalar(naga::Scalar::F32) => Some(1),
        TypeInner::Vector { size, scalar: naga::Scalar::F32 } => Some(size as usize),
        _ => None,
    }
}

pub fn in_plain_words(error: &ValidationError, module: &Module) -> String {
    let spelt = |kind: &TypeInner| {
        let mut text = String::new();
        _ = module.types.write_type_inner(kind, &mut text);
        text
    };
    let ValidationError::Function { name, source, .. } = error else { return with_causes(error) };
    match source {
        FunctionError::InvalidReturnType { expected_ty: Some(kind), expression } => {
            let found = if expression.is_some() { "this is of another type" } else { "it can end without one" };
            format!("`{name}` must return a {}, and {found}", module.types.type_to_string(*kind))
        }
        FunctionError::Expression {
            source: ExpressionError::InvalidBinaryOperandTypes { op, lhs_type, rhs_type, .. },
            ..
        } => {
            format!("the operation {op:?} cannot take a {} and a {}", spelt(lhs_type), spelt(rhs_type))
        }
        FunctionError::Expression { source: ExpressionError::MissingCapabilities(_), .. } => {
            "not every device that postfx serves has this function".into()
        }
        FunctionError::Expression { source, .. } => with_causes(source),
        source => with_causes(source),
    }
}

fn with_causes(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |&cause| cause.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
