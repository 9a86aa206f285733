//! Reads one input, and wraps it so that it can `await` and its declarations outlive it.

use std::borrow::Cow;

use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::operations::{
    ContainsSymbol, bound_names, contains, lexically_declared_names, var_declared_names,
};
use boa_engine::ast::{Position, StatementListItem};
use boa_engine::interner::{Interner, Sym};
use boa_engine::parser::lexer::Error as LexError;
use boa_engine::parser::{Error, Parser, Room, Source};

use super::imports::{self, Import};
use super::scope::EXPOSE;
use super::syntax::{assigned_names, last_value};

/// Holds the value of the last expression where a function has no completion value to give.
const VALUE: &str = "__jsrun_value";

/// What runs for one input.
pub(super) struct Wrapped {
    pub script: String,
    pub form: Form,
    /// Names that become global variables, which no earlier declaration may go on hiding.
    pub globals: Vec<String>,
    /// Names that it may assign to.
    pub assigned: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// A block, which gives its completion value.
    Block,
    /// A function in strict mode, which when called gives `[value]`.
    Strict,
    /// An async function, which when called gives a promise of `[value]`.
    Async,
}

/// Why an input is no program.
pub(super) enum Refusal {
    TooDeep,
    Unfinished,
    Syntax(Option<Position>),
}

/// Whether `source` is the start of a program that more lines could finish.
pub fn is_incomplete(source: &str) -> bool {
    match wrap(source) {
        Err(Refusal::Unfinished) => true,
        // A backslash carries a string on to the next line.
        Err(Refusal::Syntax(None)) => source.trim_end_matches(['\r', '\n']).ends_with('\\'),
        _ => false,
    }
}

pub(super) fn wrap(source: &str) -> Result<Wrapped, Refusal> {
    Room::for_length(source.len()).run(|| {
        // At a prompt, `{ a: 1 }` is more likely an object than a block with a label.
        let trimmed = source.trim();
        if trimmed.starts_with('{') && !trimmed.ends_with(';') {
            if let Ok(object) = wrap_statements(&format!("({source}\n)")) {
                return Ok(object);
            }
            if let Err(Refusal::Unfinished) = parse(&format!("0,{source}"), &mut Interner::new()) {
                return Err(Refusal::Unfinished);
            }
        }
        wrap_with_imports(source)
    })
}

/// Rewrites each `import` declaration as the parser stumbles over it.
fn wrap_with_imports(source: &str) -> Result<Wrapped, Refusal> {
    let mut source = Cow::from(source);
    loop {
        let refusal = match wrap_statements(&source) {
            Err(Refusal::Syntax(Some(position))) => position,
            result => return result,
        };
        let parts = offset(&source, refusal).map(|offset| source.split_at(offset));
        let parts = parts.filter(|(_, rest)| rest.starts_with("import"));
        match parts.map(|(before, rest)| (before, imports::rewrite(rest))) {
            Some((before, Import::Rewritten(rest))) => source = format!("{before}{rest}").into(),
            Some((_, Import::Unfinished)) => return Err(Refusal::Unfinished),
            _ => return Err(Refusal::Syntax(Some(refusal))),
        }
    }
}

/// Nothing is added before the source but on its first line, so that line numbers stay true.
fn wrap_statements(source: &str) -> Result<Wrapped, Refusal> {
    let mut interner = Interner::new();
    let body = parse(source, &mut interner)?;
    let form = match body.strict() {
        _ if contains(&body, ContainsSymbol::AwaitExpression) => Form::Async,
        true => Form::Strict,
        false => Form::Block,
    };

    let (mut locals, mut variables) = (lexically_declared_names(&body), var_declared_names(&body));
    for item in body.statements() {
        if let StatementListItem::Declaration(declaration) = item {
            // Functions count as variables in a function, but are local to a block.
            locals.extend(
                bound_names(&**declaration).into_iter().filter(|name| variables.remove(name)),
            );
        }
    }
    if form != Form::Block {
        locals.extend(variables.drain());
    }
    let text = |name: Sym| interner.resolve_expect(name).to_string();
    let expose = |name| format!("{EXPOSE}('{name}', () => {name}, ({VALUE}) => {name} = {VALUE});");
    let locals: Vec<_> = locals.into_iter().map(text).collect();
    let exposures: String = locals.iter().map(expose).collect();

    let script = if form == Form::Block {
        // Without the outer names, a function in a block would also become a global variable.
        let outer: String = locals.iter().map(|name| format!("let {name};")).collect();
        format!("{{{outer}{{{exposures}{source}\n}}}}")
    } else {
        let keyword = if form == Form::Async { "async" } else { "" };
        let strict = if body.strict() { "'use strict';" } else { "" };
        let last = last_value(&body).and_then(|position| offset(source, position));
        let (before, last) = source.split_at(last.unwrap_or(source.len()));
        let keep = if last.is_empty() { String::new() } else { format!("{VALUE}[0] = ") };
        format!(
            "({keyword} () => {{{strict}const {VALUE} = [,];{exposures}{before}{keep}{last}\n\
             ;return {VALUE}}})"
        )
    };
    let assigned = assigned_names(&body).into_iter().map(text).collect();
    Ok(Wrapped { script, form, globals: variables.into_iter().map(text).collect(), assigned })
}

fn offset(source: &str, position: Position) -> Option<usize> {
    let lines = source.split_inclusive(['\n', '\u{2028}', '\u{2029}']);
    let line: usize = lines.take(position.line_number() as usize - 1).map(str::len).sum();
    let (column, _) = source[line..].char_indices().nth(position.column_number() as usize - 1)?;
    Some(line + column)
}

fn parse(source: &str, interner: &mut Interner) -> Result<FunctionBody, Refusal> {
    Ok(Parser::new(Source::from_bytes(source)).parse_function_body(interner, false, true)?)
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::TooDeep => Self::TooDeep,
            Error::AbruptEnd | Error::Lex { err: LexError::Unfinished(..) } => Self::Unfinished,

            Error::Lex { err: LexError::Syntax(_, position) }
            | Error::General { position, .. }
            | Error::ModuleSyntax { position, .. } => Self::Syntax(Some(position)),
            Error::Expected { span, .. } | Error::Unexpected { span, .. } => {
                Self::Syntax(Some(span.start()))
            }
            Error::Lex { err: LexError::IO(_) } | Error::ScopeAnalysis { .. } => Self::Syntax(None),
        }
    }
}
