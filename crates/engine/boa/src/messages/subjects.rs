//! Names the expression that an instruction failed on: `api.fetch is not a function`.
//!
//! An instruction knows only values. The compiler notes the expression behind each instruction that
//! can fail in this way, and that text replaces the value's in the message.

use std::fmt::Write;

use boa_ast::Expression;
use boa_ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_ast::expression::literal::LiteralKind;
use boa_ast::expression::{Optional, OptionalOperationKind};
use boa_ast::pattern::{ObjectPatternElement, Pattern};
use boa_ast::property::PropertyName;
use boa_interner::{Interner, Sym, ToInternedString};

use crate::bytecompiler::ByteCompiler;
use crate::vm::opcode::Address;
use crate::{Context, JsError};

/// How far into a chain such as `a.b().c` a name goes.
const DEPTH: u32 = 12;
const OR_ITS_RESULT: &str = " is not a function or its return value";
const UNNAMED: &str = "(intermediate value)";

/// The subjects of one function's instructions.
#[derive(Debug, Default, Clone)]
pub(crate) struct Subjects {
    /// The address after an instruction, and where its subject ends in `text`.
    ends: Vec<(u32, u32)>,
    text: String,
    /// The source of the pattern that is compiled next.
    destructured: Option<Destructured>,
}

#[derive(Debug, Clone)]
struct Destructured {
    source: String,
    /// If so, an array pattern describes the value instead, as V8 does.
    ends_in_member: bool,
}

impl Subjects {
    fn close(&mut self, address: Address) {
        self.ends.push((address.as_u32(), self.text.len() as u32));
    }

    fn before(&self, pc: u32) -> Option<&str> {
        let index = self.ends.binary_search_by_key(&pc, |entry| entry.0).ok()?;
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous].1);
        Some(&self.text[start as usize..self.ends[index].1 as usize])
    }
}

impl Context {
    /// Names the subject in an error that the running instruction itself has raised.
    pub(crate) fn name_subject(&self, error: &mut JsError) {
        let frame = self.vm.frame();
        if error.data.backtrace.is_none()
            && let Some(native) = error.as_native_mut().filter(|native| native.is_type())
            && let Some(subject) = frame.code_block.source_info.map().subjects.before(frame.pc)
            && let Some(message) = reword(native.message(), subject)
        {
            *native = native.clone().with_message(message);
        }
    }
}

fn reword(message: &str, subject: &str) -> Option<String> {
    if message.starts_with("Cannot destructure") {
        let (_, value) = message.rsplit_once(" as it is ")?;
        let subject = subject.replace("''", &format!("'{}'", value.trim_end_matches('.')));
        return Some(format!("Cannot destructure {subject} as it is {value}"));
    }
    if message.contains(" is not iterable") {
        return Some(subject.into()).filter(|_| subject.contains("iterable"));
    }
    let complaint = [" is not a function", " is not a constructor"]
        .into_iter()
        .find(|end| message.ends_with(end))?;
    Some(format!("{subject}{complaint}")).filter(|_| !subject.ends_with(" iterable"))
}

impl ByteCompiler<'_> {
    /// Notes that the last instruction calls or constructs `callee`.
    pub(crate) fn note_callee(&mut self, callee: &Expression) {
        render(&mut self.subjects.text, callee, self.interner, DEPTH);
        self.subjects.close(self.bytecode.next_opcode_location());
    }

    /// Notes that the last instruction calls the first `length` links of an optional chain.
    pub(crate) fn note_optional_callee(&mut self, chain: &Optional, length: usize) {
        render_optional(&mut self.subjects.text, chain, length, self.interner, DEPTH);
        self.subjects.close(self.bytecode.next_opcode_location());
    }

    /// Notes that the last instruction iterates over `source`, which should be `kind` "iterable".
    pub(crate) fn note_iterable(&mut self, source: &Expression, kind: &str) {
        let text = &mut self.subjects.text;
        if let Expression::Call(call) = source {
            render(text, call.function(), self.interner, DEPTH);
            text.push_str(OR_ITS_RESULT);
        } else {
            render(text, source, self.interner, DEPTH);
        }
        let _ = write!(text, " is not {kind}");
        self.subjects.close(self.bytecode.next_opcode_location());
    }

    /// Notes that the next pattern takes `source` apart.
    pub(crate) fn note_destructured(&mut self, source: &Expression) {
        let last = match source.flatten() {
            Expression::Call(call) => call.function().flatten(),
            other => other,
        };
        let ends_in_member = matches!(last, Expression::PropertyAccess(_));
        let mut text = String::new();
        render(&mut text, source, self.interner, DEPTH);
        self.subjects.destructured = Some(Destructured { source: text, ends_in_member });
    }

    /// Notes that the last instruction checks the source of `pattern`.
    pub(crate) fn note_pattern(&mut self, pattern: &Pattern) {
        let source = self.subjects.destructured.take();
        let text = &mut self.subjects.text;
        match (pattern, source) {
            (Pattern::Object(pattern), source) => {
                if let Some(ObjectPatternElement::SingleName {
                    name: PropertyName::Literal(name),
                    ..
                }) = pattern.bindings().first()
                {
                    let _ =
                        write!(text, "property '{}' of ", self.interner.resolve_expect(name.sym()));
                }
                let _ = write!(text, "'{}'", source.map(|it| it.source).unwrap_or_default());
            }
            (Pattern::Array(_), Some(Destructured { source, ends_in_member: false })) => {
                let source = source
                    .strip_suffix("(...)")
                    .map_or(source.clone(), |callee| format!("{callee}{OR_ITS_RESULT}"));
                let _ = write!(text, "{source} is not iterable");
            }
            (Pattern::Array(_), _) => return,
        }
        self.subjects.close(self.bytecode.next_opcode_location());
    }

    /// Names the function just compiled after the `target` it is assigned to, for stack traces.
    pub(crate) fn name_last_function(&mut self, target: &PropertyAccess) {
        let mut name = String::new();
        render_access(&mut name, target, self.interner, DEPTH);
        if let Some(crate::vm::Constant::Function(code)) = self.constants.last() {
            let name = name.replace(".prototype.", ".");
            code.source_info.infer_name(name.trim_start_matches("this.").into());
        }
    }
}

fn push_name(text: &mut String, name: Sym, interner: &Interner) {
    // The UTF-8 of a name that was disguised from the parser is not what the user wrote.
    let characters = char::decode_utf16(interner.resolve_expect(name).utf16().iter().copied());
    text.extend(characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)));
}

fn render(text: &mut String, expression: &Expression, interner: &Interner, depth: u32) {
    let Some(depth) = depth.checked_sub(1) else { return text.push_str(UNNAMED) };
    match expression.flatten() {
        Expression::Identifier(name) => push_name(text, name.sym(), interner),
        Expression::This(_) => text.push_str("this"),
        Expression::Literal(literal) => match literal.kind() {
            LiteralKind::String(string) if interner.resolve_expect(*string).utf16().len() > 80 => {
                text.push_str(UNNAMED);
            }
            _ => text.push_str(&literal.to_interned_string(interner)),
        },
        Expression::PropertyAccess(access) => render_access(text, access, interner, depth),
        Expression::Optional(chain) => {
            render_optional(text, chain, chain.chain().len(), interner, depth)
        }
        Expression::Call(call) => {
            render(text, call.function(), interner, depth);
            text.push_str("(...)");
        }
        Expression::Binary(binary) => {
            text.push('(');
            render(text, binary.lhs(), interner, depth / 2);
            let _ = write!(text, " {} ", binary.op());
            render(text, binary.rhs(), interner, depth / 2);
            text.push(')');
        }
        Expression::ArrayLiteral(array) if array.as_ref().len() <= 8 => {
            text.push('[');
            for (index, element) in array.as_ref().iter().flatten().enumerate() {
                text.push_str(if index > 0 { "," } else { "" });
                render(text, element, interner, depth / 4);
            }
            text.push(']');
        }
        Expression::ObjectLiteral(object) if object.properties().is_empty() => text.push_str("{}"),
        _ => text.push_str(UNNAMED),
    }
}

fn render_access(text: &mut String, access: &PropertyAccess, interner: &Interner, depth: u32) {
    match access {
        PropertyAccess::Simple(access) => {
            render(text, access.target(), interner, depth);
            render_field(text, access.field(), ".", interner, depth);
        }
        PropertyAccess::Private(access) => {
            render(text, access.target(), interner, depth);
            let _ = write!(text, "[#{}]", interner.resolve_expect(access.field().description()));
        }
        PropertyAccess::Super(access) => {
            text.push_str(UNNAMED);
            render_field(text, access.field(), ".", interner, depth);
        }
    }
}

fn render_field(
    text: &mut String,
    field: &PropertyAccessField,
    dot: &str,
    interner: &Interner,
    depth: u32,
) {
    let name = match field {
        PropertyAccessField::Const(name) => name.sym(),
        PropertyAccessField::Expr(key) => match &**key {
            Expression::Literal(literal) if literal.as_string().is_some() => {
                literal.as_string().unwrap_or(Sym::EMPTY_STRING)
            }
            key => {
                text.push_str(if dot == "." { "[" } else { "?.[" });
                render(text, key, interner, depth / 2);
                return text.push(']');
            }
        },
    };
    text.push_str(dot);
    push_name(text, name, interner);
}

fn render_optional(
    text: &mut String,
    chain: &Optional,
    length: usize,
    interner: &Interner,
    depth: u32,
) {
    render(text, chain.target(), interner, depth);
    for link in chain.chain().iter().take(length.min(DEPTH as usize)) {
        let dot = if link.shorted() { "?." } else { "." };
        match link.kind() {
            OptionalOperationKind::SimplePropertyAccess { field } => {
                render_field(text, field, dot, interner, depth)
            }
            OptionalOperationKind::PrivatePropertyAccess { field } => {
                let _ = write!(text, "{dot}#{}", interner.resolve_expect(field.description()));
            }
            OptionalOperationKind::Call { .. } => text.push_str("(...)"),
        }
    }
}
