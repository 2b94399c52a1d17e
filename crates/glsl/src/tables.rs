//! glslang copies a constant array each time that it is indexed, in a loop too. This makes it one global variable.

use naga::{
    AddressSpace, Constant, Expression, Function, GlobalVariable, Handle, LocalVariable, Module, Span, Statement,
    TypeInner,
};
use postfx_core::shader::rewrite::{replace_statements, statements};
use std::collections::{BTreeMap, HashMap};

pub fn share(module: &mut Module) {
    let mut globals = HashMap::new();
    for (_, function) in module.functions.iter_mut() {
        let mut shared = HashMap::new();
        for (local, constant) in constant_locals(function) {
            // An author's own variable may be read where it has not been written.
            if function.local_variables[local].name.as_deref() != Some("indexable") {
                continue;
            }
            let Constant { ty, init, .. } = module.constants[constant];
            let TypeInner::Array { base, .. } = module.types[ty].inner else { continue };
            let (space, memory_decorations) = (AddressSpace::Private, naga::MemoryDecorations::empty());
            let table = GlobalVariable { name: None, space, binding: None, ty, init: Some(init), memory_decorations };
            let global =
                globals.entry(constant).or_insert_with(|| module.global_variables.append(table, Span::UNDEFINED));
            shared.insert(local, *global);
            // A variable cannot be removed, and naga would fill it with zeros.
            function.local_variables[local].ty = base;
        }
        let global_for = |expression: &Expression| match expression {
            Expression::LocalVariable(local) => shared.get(local).copied(),
            _ => None,
        };
        replace_statements(&mut function.body, &mut |statement| match statement {
            Statement::Store { pointer, .. } if global_for(&function.expressions[pointer]).is_some() => Vec::new(),
            other => vec![other],
        });
        for (_, expression) in function.expressions.iter_mut() {
            if let Some(global) = global_for(expression) {
                *expression = Expression::GlobalVariable(global);
            }
        }
    }
}

/// The variables that are written only once, as a whole and with a constant.
fn constant_locals(function: &Function) -> impl Iterator<Item = (Handle<LocalVariable>, Handle<Constant>)> + use<> {
    let mut values = BTreeMap::new();
    let mut write = |mut pointer, mut value: Option<Handle<Constant>>| {
        while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = function.expressions[pointer]
        {
            (pointer, value) = (base, None);
        }
        if let Expression::LocalVariable(local) = function.expressions[pointer] {
            values.entry(local).and_modify(|earlier| *earlier = None).or_insert(value);
        }
    };
    for statement in statements(&function.body) {
        match statement {
            Statement::Store { pointer, value } => match function.expressions[value] {
                Expression::Constant(constant) => write(pointer, Some(constant)),
                _ => write(pointer, None),
            },
            Statement::Call { arguments, .. } => arguments.into_iter().for_each(|argument| write(argument, None)),
            _ => {}
        }
    }
    values.into_iter().filter_map(|(local, value)| Some((local, value?)))
}
