//! Copies a function with some of its expressions replaced.
//!
//! An expression may only refer to earlier ones, so inserting one renumbers all that follow. This covers what a
//! vertex or fragment shader can hold without optional capabilities.

use naga::{Arena, Block, Expression, Function, Handle, ImageQuery, Range, SampleLevel, Span, Statement};

type Operands<'a> = Vec<&'a mut Handle<Expression>>;

pub fn operands(expression: &mut Expression) -> Operands<'_> {
    use Expression::*;
    match expression {
        Compose { components, .. } => components.iter_mut().collect(),
        AccessIndex { base: only, .. }
        | Splat { value: only, .. }
        | Swizzle { vector: only, .. }
        | Load { pointer: only }
        | Unary { expr: only, .. }
        | Derivative { expr: only, .. }
        | Relational { argument: only, .. }
        | As { expr: only, .. } => vec![only],
        Access { base: left, index: right } | Binary { left, right, .. } => vec![left, right],
        Select { condition, accept, reject } => vec![condition, accept, reject],
        Math { arg, arg1, arg2, arg3, .. } => [arg].into_iter().chain(arg1).chain(arg2).chain(arg3).collect(),
        ImageSample { image, sampler, coordinate, level, .. } => {
            let level = if let SampleLevel::Exact(level) = level { Some(level) } else { None };
            [image, sampler, coordinate].into_iter().chain(level).collect()
        }
        ImageLoad { image, coordinate, level, .. } => [image, coordinate].into_iter().chain(level).collect(),
        ImageQuery { image, query: self::ImageQuery::Size { level } } => [image].into_iter().chain(level).collect(),
        _ => Vec::new(),
    }
}

/// Without those of the statements inside it.
pub fn statement_operands(statement: &mut Statement) -> Operands<'_> {
    match statement {
        Statement::If { condition: only, .. } | Statement::Switch { selector: only, .. } => vec![only],
        Statement::Loop { break_if: value, .. } | Statement::Return { value } => value.iter_mut().collect(),
        Statement::Store { pointer, value } => vec![pointer, value],
        Statement::Call { arguments, result, .. } => arguments.iter_mut().chain(result).collect(),
        _ => Vec::new(),
    }
}

fn inner_blocks(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(only) => vec![only],
        Statement::If { accept: first, reject: second, .. }
        | Statement::Loop { body: first, continuing: second, .. } => {
            vec![first, second]
        }
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        _ => Vec::new(),
    }
}

/// At any depth, the inner ones first.
pub fn replace_statements(block: &mut Block, edit: &mut impl FnMut(Statement) -> Vec<Statement>) {
    let statements = std::mem::take(block).span_into_iter().flat_map(|(mut statement, _)| {
        inner_blocks(&mut statement).into_iter().for_each(|inner| replace_statements(inner, edit));
        edit(statement)
    });
    *block = Block::from_vec(statements.collect());
}

/// Every statement at any depth, each with its inner blocks emptied.
pub fn statements(block: &Block) -> Vec<Statement> {
    let (mut all, mut next) = (block.to_vec(), 0);
    while let Some(statement) = all.get_mut(next) {
        let inner: Vec<_> = inner_blocks(statement).into_iter().map(std::mem::take).collect();
        all.extend(inner.into_iter().flat_map(Block::span_into_iter).map(|(statement, _)| statement));
        next += 1;
    }
    all
}

/// `edit` gets each expression's old handle, and the expression with its new operands. It may append helpers to the
/// arena, and returns the replacement. Replacing a call's result by anything else removes the call.
pub fn rewrite(
    function: &Function,
    mut edit: impl FnMut(Handle<Expression>, Expression, &mut Arena<Expression>) -> Expression,
) -> Function {
    let mut copy = Rewritten { expressions: Arena::new(), spans: Vec::new() };
    for (handle, expression) in function.expressions.iter() {
        let (mut expression, first) = (expression.clone(), copy.expressions.len());
        operands(&mut expression).into_iter().for_each(|operand| *operand = copy.handle(*operand));
        let edited = edit(handle, expression, &mut copy.expressions);
        let last = copy.expressions.append(edited, Span::UNDEFINED);
        copy.spans.push((first, last));
    }
    let (mut body, mut local_variables) = (function.body.clone(), function.local_variables.clone());
    replace_statements(&mut body, &mut |statement| copy.statement(statement));
    local_variables.iter_mut().for_each(|(_, local)| local.init = local.init.map(|init| copy.handle(init)));
    Function {
        name: function.name.clone(),
        arguments: function.arguments.clone(),
        result: function.result.clone(),
        local_variables,
        named_expressions: function
            .named_expressions
            .iter()
            .map(|(&at, name)| (copy.handle(at), name.clone()))
            .collect(),
        body,
        expressions: copy.expressions,
        diagnostic_filter_leaf: None,
    }
}

struct Rewritten {
    expressions: Arena<Expression>,
    /// For each old expression, the index of its first helper and the handle of its replacement.
    spans: Vec<(usize, Handle<Expression>)>,
}

impl Rewritten {
    fn handle(&self, old: Handle<Expression>) -> Handle<Expression> {
        self.spans[old.index()].1
    }

    /// Evaluates what became of the old expressions from `first` to `last`.
    fn emit(&self, (first, last): (Handle<Expression>, Handle<Expression>)) -> Vec<Statement> {
        let indices = self.spans[first.index()].0 as u32..self.handle(last).index() as u32 + 1;
        let emitted = Range::from_index_range(indices, &self.expressions);
        let emitted: Vec<_> = emitted.filter(|&new| !self.expressions[new].needs_pre_emit()).collect();
        let runs = emitted.chunk_by(|a, b| a.index() + 1 == b.index());
        runs.map(|run| Statement::Emit(Range::new_from_bounds(run[0], run[run.len() - 1]))).collect()
    }

    fn statement(&self, mut statement: Statement) -> Vec<Statement> {
        let is_call = |result| matches!(self.expressions[self.handle(result)], Expression::CallResult(_));
        match statement {
            Statement::Emit(range) => range.first_and_last().map_or(Vec::new(), |ends| self.emit(ends)),
            Statement::Call { result: Some(result), .. } if !is_call(result) => self.emit((result, result)),
            _ => {
                statement_operands(&mut statement).into_iter().for_each(|operand| *operand = self.handle(*operand));
                vec![statement]
            }
        }
    }
}
