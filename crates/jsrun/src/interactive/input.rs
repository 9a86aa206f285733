//! Reads one input, and wraps it so that it can `await` and its declarations outlive it.

use std::borrow::Cow;
use std::io::{self, Read};

use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::operations::{
    ContainsSymbol, bound_names, contains, lexically_declared_names, var_declared_names,
};
use boa_engine::ast::{Position, StatementListItem};
use boa_engine::interner::{Interner, Sym};
use boa_engine::parser::lexer::Error as LexError;
use boa_engine::parser::{Error, Parser, Source};

use super::imports::{self, Import};
use super::scope::EXPOSE;
use super::syntax::{assigned_names, awaits_in_loop, last_value};

/// Holds the value of the last expression where a function has no completion value to give.
const VALUE: &str = "__jsrun_value";

/// The stack that nesting may use. The parser does not watch its own depth.
const NESTING_STACK: usize = 32 << 20;
/// A chain such as `a + b + c` makes a tree as deep as it is long.
const CHAIN_STACK_PER_BYTE: usize = 1 << 10;
const LONGEST_CHAIN_STACK: usize = 512 << 20;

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
    let chains = source.len().saturating_mul(CHAIN_STACK_PER_BYTE).min(LONGEST_CHAIN_STACK);
    stacker::grow(2 * NESTING_STACK + chains, || {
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
        let before = offset(&source, refusal).map(|offset| source[..offset].trim_end());
        let before = before.and_then(|before| before.strip_suffix("import"));
        match before.map(|before| (before, imports::rewrite(&source[before.len()..]))) {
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
        _ if contains(&body, ContainsSymbol::AwaitExpression) || awaits_in_loop(&body) => {
            Form::Async
        }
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
    let floor = stacker::remaining_stack().unwrap_or(0).saturating_sub(NESTING_STACK);
    let mut parser = Parser::new(Source::from_reader(Shallow(source.as_bytes(), floor), None));
    let body = parser.parse_function_body(interner, false, true).map_err(Refusal::from)?;
    // The parser stops in silence at a closing brace, which asking for more brings to light.
    match parser.parse_formal_parameters(interner, false, false) {
        Ok(_) | Err(Error::AbruptEnd) => Ok(body),
        Err(error) => Err(error.into()),
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::AbruptEnd => Self::Unfinished,
            Error::Lex { err: LexError::IO(error) } => match error.kind() {
                io::ErrorKind::OutOfMemory => Self::TooDeep,
                _ if error.to_string().contains("template") => Self::Unfinished,
                _ => Self::Syntax(None),
            },
            Error::Lex { err: LexError::Syntax(message, _) } if message.contains("multiline") => {
                Self::Unfinished
            }
            Error::Lex { err: LexError::Syntax(_, position) } | Error::General { position, .. } => {
                Self::Syntax(Some(position))
            }
            Error::Expected { span, .. } | Error::Unexpected { span, .. } => {
                Self::Syntax(Some(span.start()))
            }
            Error::ScopeAnalysis { .. } => Self::Syntax(None),
        }
    }
}

/// Feeds the parser from inside its recursion, until only so many bytes of stack are left.
struct Shallow<'a>(&'a [u8], usize);

impl Read for Shallow<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match stacker::remaining_stack() {
            Some(left) if left < self.1 => Err(io::ErrorKind::OutOfMemory.into()),
            _ => self.0.read(buffer),
        }
    }
}
