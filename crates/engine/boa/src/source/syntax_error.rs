//! Gives the parser's errors V8's wording and a place.

use std::collections::HashMap;

use boa_ast::Position;
use boa_parser::Error;
use boa_parser::lexer::Error as LexError;

use super::Text;
use super::tokens::{Token, ascii};
use crate::vm::source_info::{Entry, SourceInfo, SourceMap};
use crate::{JsError, JsNativeError, JsString, SpannedSourceText, StackFrame};

const END_OF_INPUT: &str = "Unexpected end of input";
const INVALID_TOKEN: &str = "Invalid or unexpected token";
const MISPLACED_AWAIT: &str =
    "await is only valid in async functions and the top level bodies of modules";

/// A part of the parser's message, and what V8 says instead.
const WORDING: &[(&str, &str)] = &[
    ("unterminated string", INVALID_TOKEN),
    ("unterminated multiline comment", INVALID_TOKEN),
    ("unterminated template", END_OF_INPUT),
    ("numeric literal must not be followed", INVALID_TOKEN),
    ("in regular expressions", "Invalid regular expression: missing /"),
    ("end on regular expression", "Invalid regular expression: missing /"),
    ("regular expression flag", "Invalid regular expression flags"),
    ("initializer for const", "Missing initializer in const declaration"),
    ("`import.meta` expression outside", "Cannot use 'import.meta' outside a module"),
    ("invalid super", "'super' keyword unexpected here"),
    ("invalid new.target", "new.target expression is not allowed here"),
    ("invalid object literal", "Invalid shorthand property initializer"),
    ("with statement not allowed", "Strict mode code may not include a with statement"),
    ("cannot delete variables", "Delete of an unqualified identifier in strict mode."),
    ("implicit octal", "Octal literals are not allowed in strict mode."),
    ("only have one constructor", "A class may only have one constructor"),
    ("rest parameter must be last", "Rest parameter must be last formal parameter"),
    ("illegal break", "Illegal break statement"),
    ("illegal continue", "Illegal continue statement: no surrounding iteration statement"),
    ("invalid private identifier", "Private field must be declared in an enclosing class"),
    ("Unexpected token 'await'", MISPLACED_AWAIT),
];

const REDECLARATIONS: &[&str] = &[
    "lexical name",
    "declared in lexically declared",
    "declared in catch body",
    "uplicate lexical",
];

const KEYWORDS: &[&str] = &[
    "break",
    "case",
    "catch",
    "class",
    "const",
    "continue",
    "debugger",
    "default",
    "delete",
    "do",
    "else",
    "export",
    "extends",
    "false",
    "finally",
    "for",
    "function",
    "if",
    "import",
    "in",
    "instanceof",
    "new",
    "null",
    "return",
    "super",
    "switch",
    "this",
    "throw",
    "true",
    "try",
    "typeof",
    "var",
    "void",
    "while",
    "with",
];

pub(super) fn position_of(error: &Error) -> Option<Position> {
    match error {
        Error::Expected { span, .. } | Error::Unexpected { span, .. } => Some(span.start()),
        Error::General { position, .. } | Error::Lex { err: LexError::Syntax(_, position) } => {
            Some(*position)
        }
        Error::AbruptEnd | Error::Lex { .. } | Error::ScopeAnalysis { .. } => None,
    }
}

pub(super) fn explain(error: &Error, text: &Text) -> JsError {
    let offset = position_of(error).map_or(text.user_end(), |position| text.offset(position));
    let (message, offset) = match error {
        Error::AbruptEnd => (END_OF_INPUT.into(), offset),
        Error::Expected { context, .. } => unexpected(text, offset, context),
        Error::Unexpected { message, .. } => unexpected(text, offset, message),
        Error::General { message, .. } | Error::Lex { err: LexError::Syntax(message, _) } => {
            reword(message, text, offset)
        }
        Error::Lex { err: LexError::IO(error) } => reword(&error.to_string(), text, offset),
        Error::ScopeAnalysis { err } => reword(err, text, offset),
    };
    let entry = Entry { pc: 0, position: Some(text.position(offset)) };
    let map = SourceMap::new(Box::new([entry]), text.path().clone());
    let code =
        SourceInfo::new(map, JsString::default(), SpannedSourceText::new(text.clone(), None));
    let mut error = JsNativeError::syntax().with_message(message);
    error.syntax_site.0 = Some(Box::new(StackFrame::at(code, 0)));
    error.into()
}

/// What is wrong with the literal that `units` start with.
fn regexp_fault(units: &[u16]) -> Option<String> {
    let units = units.strip_prefix(&[b'/'.into()])?;
    let (mut escaped, mut in_class) = (false, false);
    let end = units.iter().position(|&unit| {
        match ascii(unit) {
            _ if std::mem::take(&mut escaped) => {}
            Some(b'\\') => escaped = true,
            Some(bracket @ (b'[' | b']')) => in_class = bracket == b'[',
            Some(b'/') => return !in_class,
            _ => {}
        }
        false
    })?;
    let letters =
        units[end + 1..].iter().map_while(|&unit| ascii(unit).filter(u8::is_ascii_lowercase));
    crate::regexp::compile(&units[..end].into(), &letters.map(char::from).collect::<String>()).err()
}

fn reword(message: &str, text: &Text, offset: usize) -> (String, usize) {
    if REDECLARATIONS.iter().any(|part| message.contains(part))
        && let Some(name) = redeclared_name(text)
    {
        return (format!("Identifier '{}' has already been declared", name.text()), name.start);
    }
    if message.starts_with("unexpected") && !message.contains("strict")
        || message == "expected statement"
    {
        return unexpected(text, offset, message);
    }
    if message.starts_with("Invalid regular expression literal")
        && let Some(message) = regexp_fault(&text.units()[offset..])
    {
        return (message, offset);
    }
    let known = WORDING.iter().find(|(part, _)| message.contains(part));
    let mut message = known.map_or(message, |(_, wording)| wording).to_owned();
    message.get_mut(..1).map(str::make_ascii_uppercase);
    (message, offset)
}

/// Explains the token at `offset`, which the parser did not expect in this `context`.
fn unexpected(text: &Text, offset: usize, context: &str) -> (String, usize) {
    let Some(token) = text.tokens_from(offset).next().filter(|token| token.start < text.user_end())
    else {
        return (END_OF_INPUT.into(), text.user_end());
    };
    let previous = text.tokens_from(0).take_while(|before| before.start < token.start).last();
    let message = match (previous, token.first()) {
        (Some(previous), _) if previous.is("await") && !token.is_any(&[")", ";", "}", ","]) => {
            return (MISPLACED_AWAIT.into(), previous.start);
        }
        (Some(previous), _)
            if previous.is("import")
                && !token.is_any(&["(", "."])
                && !context.contains("import declaration")
                && !context.contains("clause") =>
        {
            return ("Cannot use import statement outside a module".into(), previous.start);
        }
        _ if context.contains("argument list") => "missing ) after argument list".into(),
        _ if token.is("return") && context == "statement" => "Illegal return statement".into(),
        _ if token.is_any(&["await", "enum"]) => "Unexpected reserved word".into(),
        (_, Some(b'0'..=b'9')) => "Unexpected number".into(),
        (_, Some(b'"' | b'\'')) => "Unexpected string".into(),
        (_, Some(b'`')) => "Unexpected template string".into(),
        (_, Some(b'@' | b'#' | b'\\')) => INVALID_TOKEN.into(),
        (_, None) if !token.text().starts_with(char::is_alphabetic) => INVALID_TOKEN.into(),
        _ if token.is_word() && !token.is_any(KEYWORDS) => {
            format!("Unexpected identifier '{}'", token.text())
        }
        _ => format!("Unexpected token '{}'", operator(text, token)),
    };
    (message, token.start)
}

/// The whole of an operator of which `token` is the first character.
fn operator(text: &Text, token: Token<'_>) -> String {
    let rest = String::from_utf16_lossy(
        &text.units()[token.start..text.units().len().min(token.start + 3)],
    );
    let long = [
        "===", "!==", "...", "=>", "==", "!=", "<=", ">=", "&&", "||", "??", "?.", "++", "--",
        "**", "+=", "-=",
    ];
    long.into_iter().find(|long| rest.starts_with(long)).map_or_else(|| token.text(), Into::into)
}

/// The second of two declarations that clash. The parser says only that there are such.
fn redeclared_name(text: &Text) -> Option<Token<'_>> {
    // The names of each open bracket, and whether each is lexical.
    let mut scopes = vec![HashMap::new()];
    let mut parameters = HashMap::new();
    let mut tokens = text.tokens_from(0);
    while let Some(token) = tokens.next() {
        let lexical = token.is_any(&["let", "const", "class", "import"]);
        if lexical || token.is_any(&["var", "function"]) {
            for name in bound_names(tokens.clone()) {
                let earlier = scopes.last_mut()?.insert(name.units, lexical);
                if earlier.is_some_and(|earlier| earlier || lexical) {
                    return Some(name);
                }
            }
        }
        if token.is("function") {
            let list = tokens
                .clone()
                .take_while(|token| !token.is(")"))
                .skip_while(|token| !token.is("("));
            parameters = list.filter(Token::is_word).map(|name| (name.units, false)).collect();
        }
        match token.first() {
            Some(b'(') => scopes.push(HashMap::new()),
            Some(b'{') => scopes.push(std::mem::take(&mut parameters)),
            Some(b')' | b'}') if scopes.len() > 1 => _ = scopes.pop(),
            _ => {}
        }
    }
    None
}

/// The name or the names of the pattern that `tokens` start with.
fn bound_names<'a>(mut tokens: impl Iterator<Item = Token<'a>>) -> Vec<Token<'a>> {
    match tokens.next() {
        Some(name) if name.is_word() => vec![name],
        Some(open) if open.is_any(&["{", "["]) => {
            let pattern: Vec<_> = tokens.take_while(|token| !token.is_any(&["}", "]"])).collect();
            let items = pattern.split(|token| token.is(","));
            let targets = items.filter_map(|item| item.split(|token| token.is("=")).next()?.last());
            targets.copied().filter(Token::is_word).collect()
        }
        _ => Vec::new(),
    }
}
