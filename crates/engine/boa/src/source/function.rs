//! Functions that are compiled from a body and a list of parameters.

use std::ops::Range;

use boa_ast::function::{FormalParameterList, FunctionBody};
use boa_ast::{Expression, Statement, StatementListItem};

use super::text::linear_span;
use super::{Source, Text};
use crate::bytecompiler::FunctionKind;
use crate::object::builtins::JsFunction;
use crate::vm::SourcePath;
use crate::{Context, JsExpect, JsResult, JsString, Script, SpannedSourceText};

impl Context {
    /// Compiles `body` as a function with these parameters, like Node's `vm.compileFunction`. Lines
    /// and columns are those of `body`, which may start with `#!`, and `import()` in it has a
    /// script with its path as the referrer.
    ///
    /// # Errors
    ///
    /// A `SyntaxError` that has a [`syntax_site`](crate::JsError::syntax_site).
    pub fn compile_function(
        &mut self,
        body: Source<'_>,
        parameters: &[&str],
    ) -> JsResult<JsFunction> {
        let script = self.wrap_in_function(body, parameters)?;
        Ok(script.evaluate(self)?.as_function().js_expect("the script is a function")?)
    }

    /// A script whose value is that function.
    pub(super) fn wrap_in_function(
        &mut self,
        body: Source<'_>,
        parameters: &[&str],
    ) -> JsResult<Script> {
        let (path, origins) = (body.path().map(Into::into), body.origins.clone());
        let mut units: Vec<_> =
            format!("(function ({}) {{\n", parameters.join(", ")).encode_utf16().collect();
        let start = units.len();
        units.extend(body.into_units()?);
        if let Some(shebang @ [0x23, 0x21]) = units.get_mut(start..start + 2) {
            shebang.fill(b'/'.into());
        }
        let body = start..units.len();
        units.extend("\n})".encode_utf16());
        let text = Text::wrapped(units, SourcePath::from(path.clone())).with_origins(origins);

        text.room().run(|| {
            let tree =
                text.parse(self, |parser, interner| Ok(parser.parse_eval(false, interner)?.0));
            if !tree.as_ref().is_ok_and(is_one_function) {
                // The wrapper may be hiding what is wrong, such as a brace too many or too few.
                parse_body(&text, body, FunctionKind::Ordinary, self)?;
            }
            Script::from_tree(tree?, text.clone(), path, None, self)
        })
    }
}

fn is_one_function(script: &boa_ast::Script) -> bool {
    let [StatementListItem::Statement(statement)] = script.statements().statements() else {
        return false;
    };
    matches!(&**statement, Statement::Expression(Expression::Parenthesized(inner))
        if matches!(inner.expression(), Expression::FunctionExpression(_)))
}

fn parse_body(
    text: &Text,
    range: Range<usize>,
    kind: FunctionKind,
    context: &mut Context,
) -> JsResult<FunctionBody> {
    text.parse_part(range, context, |parser, interner| {
        parser.parse_function_body(interner, kind.is_generator(), kind.is_async())
    })
}

/// The source of a function that the `Function` constructor or one of its kin makes.
pub(crate) struct DynamicFunction {
    pub(crate) text: Text,
    pub(crate) kind: FunctionKind,
    parameters: Range<usize>,
    body: Range<usize>,
}

impl DynamicFunction {
    pub(crate) fn new(kind: FunctionKind, parameters: &[JsString], body: &JsString) -> Self {
        let prefix = if kind.is_async() { "async " } else { "" };
        let star = if kind.is_generator() { "*" } else { "" };
        let mut units: Vec<_> =
            format!("{prefix}function{star} anonymous(").encode_utf16().collect();
        let start = units.len();
        units.extend(
            parameters.iter().map(JsString::to_vec).collect::<Vec<_>>().join(&u16::from(b',')),
        );
        let parameters = start..units.len();
        units.extend("\n) {\n".encode_utf16());
        // With the line break before it, so that a body may start with the comment `-->`.
        let start = units.len() - 1;
        units.extend(body.iter().chain("\n}".encode_utf16()));
        let body = start..units.len() - 1;
        Self { text: Text::new(units, SourcePath::Eval), kind, parameters, body }
    }

    pub(crate) fn parse_parameters(&self, context: &mut Context) -> JsResult<FormalParameterList> {
        self.text.parse_part(self.parameters.clone(), context, |parser, interner| {
            parser.parse_formal_parameters(interner, self.kind.is_generator(), self.kind.is_async())
        })
    }

    pub(crate) fn parse_body(&self, context: &mut Context) -> JsResult<FunctionBody> {
        parse_body(&self.text, self.body.clone(), self.kind, context)
    }

    pub(crate) fn whole_text(&self) -> SpannedSourceText {
        SpannedSourceText::new(self.text.clone(), Some(linear_span(0..self.text.units().len())))
    }
}
