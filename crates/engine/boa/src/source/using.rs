//! Gets `using` declarations past the parser.
//!
//! The parser refuses them in the head of a loop, and elsewhere lets them be assigned to. So it is
//! shown `const` instead, which is just as long, and the compiler asks here what was really written.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use boa_ast::declaration::{Binding, LexicalDeclaration};
use boa_ast::statement::Case;
use boa_ast::visitor::{VisitWith, Visitor};
use boa_ast::{Position, Script, Spanned, StatementList, StatementListItem};
use boa_interner::Interner;
use boa_parser::Error;

use super::Text;
use super::syntax_error::position_of;
use super::tokens::Token;

/// How a resource is disposed of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Disposal {
    Sync,
    Async,
}

#[derive(Debug)]
struct Declaration {
    /// `using` or `await using`.
    keywords: Range<usize>,
    disposal: Disposal,
}

/// The `using` declarations found in a text, by the offset of their first name.
#[derive(Debug, Default)]
pub(crate) struct Declarations(RefCell<BTreeMap<usize, Declaration>>);

impl Text {
    /// How the `const` declaration that starts with `binding` is disposed of, if it is a `using`.
    pub(crate) fn disposal(&self, binding: &Binding) -> Option<Disposal> {
        let declarations = self.using().0.borrow();
        match binding {
            Binding::Identifier(name) if !declarations.is_empty() => {
                declarations.get(&self.offset(name.span().start())).map(|found| found.disposal)
            }
            _ => None,
        }
    }

    /// The tokens of the line of `position`, as far as the one that starts there.
    fn line_up_to(&self, position: Position) -> Vec<Token<'_>> {
        // Starting near by keeps this quick on a minified line.
        let offset = self.offset(position);
        let near = self.units()[..offset].iter().rposition(|&unit| {
            super::tokens::is_line_end(unit) || b";{}(:".map(u16::from).contains(&unit)
        });
        self.tokens_from(near.unwrap_or(0)).take_while(|token| token.start <= offset).collect()
    }
}

/// The lexer takes `using` for a keyword even where it is a name. If `error` is at or just after
/// such a name, this respells it in a way that the interner turns back. Returns whether it did.
pub(super) fn disguise_name(
    units: &mut [u16],
    error: &Error,
    text: &Text,
    interner: &mut Interner,
) -> bool {
    const USING: &[u16] = &[0x75, 0x73, 0x69, 0x6E, 0x67];
    let offset = position_of(error).map_or(text.user_end(), |position| text.offset(position));
    let before =
        text.units()[..offset].iter().rposition(|&unit| unit > 0x20).map_or(0, |last| last + 1);
    let starts = [offset, before.saturating_sub(USING.len())];
    let is_name = |&start: &usize| units.get(start..start + USING.len()) == Some(USING);
    let Some(start) = starts.into_iter().find(is_name) else { return false };
    interner.get_or_intern_static("usin\u{261}", USING);
    let whole_word = text
        .tokens_from(start.saturating_sub(1))
        .take(2)
        .any(|token| token.is("using") && token.start == start);
    if whole_word {
        units[start + USING.len() - 1] = 0x261;
    }
    whole_word
}

impl Declarations {
    pub(super) fn disguise(&self, units: &mut [u16]) {
        for Declaration { keywords, .. } in self.0.borrow().values() {
            let replacement = "const".encode_utf16().chain(std::iter::repeat(b' '.into()));
            let keywords = units.get_mut(keywords.clone()).into_iter().flatten();
            keywords.zip(replacement).for_each(|(unit, new)| *unit = new);
        }
    }

    /// Notes the declaration whose first name is the last of `tokens`. Returns whether it is new.
    fn note(&self, tokens: &[Token<'_>]) -> bool {
        let (first, using, name, disposal) = match tokens {
            [.., first, using, name] if first.is("await") => (first, using, name, Disposal::Async),
            [.., using, name] => (using, using, name, Disposal::Sync),
            _ => return false,
        };
        let declaration = Declaration { keywords: first.start..using.end(), disposal };
        using.is("using")
            && name.is_word()
            && self.0.borrow_mut().insert(name.start, declaration).is_none()
    }

    /// Notes the declarations that the parser has accepted. Returns whether there were any.
    pub(super) fn find_in_tree(&self, tree: &impl VisitWith, text: &Text) -> bool {
        let keyword = b"using".map(u16::from);
        let mut finder = Finder { text, found: false };
        if text.units().windows(keyword.len()).any(|window| window == keyword) {
            let ControlFlow::Continue(()) = tree.visit_with(&mut finder);
        }
        finder.found
    }

    /// Notes the declaration in a loop's head that caused `error`. Returns whether there was one.
    pub(super) fn find_in_loop_head(&self, error: &Error, text: &Text) -> bool {
        let Some(position) = position_of(error) else { return false };
        let mut tokens = text.line_up_to(position);
        if let Some(using) = tokens.last().filter(|token| token.is("using")) {
            tokens.extend(text.tokens_from(using.end()).next());
        }
        let Some(name) = tokens.last() else { return false };
        let next = text.tokens_from(name.end()).next();
        next.is_some_and(|next| next.is_any(&["of", "="])) && self.note(&tokens)
    }
}

struct Finder<'a> {
    text: &'a Text,
    found: bool,
}

impl<'ast> Visitor<'ast> for Finder<'_> {
    type BreakTy = std::convert::Infallible;

    fn visit_lexical_declaration(
        &mut self,
        node: &'ast LexicalDeclaration,
    ) -> ControlFlow<Self::BreakTy> {
        if let LexicalDeclaration::Using(list) | LexicalDeclaration::AwaitUsing(list) = node
            && let Binding::Identifier(name) = list.as_ref()[0].binding()
        {
            self.found |= self.text.using().note(&self.text.line_up_to(name.span().start()));
        }
        node.visit_with(self)
    }
}

/// Refuses what a `const` may do and a `using` may not.
pub(super) fn check(tree: &(impl VisitWith + 'static), text: &Text) -> Result<(), Error> {
    if text.using().0.borrow().is_empty() {
        return Ok(());
    }
    let mut checker = Checker(text);
    let script = (tree as &dyn Any).downcast_ref::<Script>();
    let top = script.and_then(|script| checker.refuse_in(script.statements()).break_value());
    top.or_else(|| tree.visit_with(&mut checker).break_value()).map_or(Ok(()), Err)
}

struct Checker<'a>(&'a Text);

impl Checker<'_> {
    fn refuse_if_using(&self, node: &LexicalDeclaration, message: &str) -> ControlFlow<Error> {
        match node.variable_list().as_ref()[0].binding() {
            first @ Binding::Identifier(name) if self.0.disposal(first).is_some() => {
                let (message, position) = (message.into(), name.span().start());
                ControlFlow::Break(Error::General { message, position })
            }
            _ => ControlFlow::Continue(()),
        }
    }

    fn refuse_in(&self, list: &StatementList) -> ControlFlow<Error> {
        for item in list.statements() {
            if let StatementListItem::Declaration(declaration) = item
                && let boa_ast::Declaration::Lexical(node) = &**declaration
            {
                self.refuse_if_using(node, "a `using` declaration is not allowed here")?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl<'ast> Visitor<'ast> for Checker<'_> {
    type BreakTy = Error;

    fn visit_case(&mut self, node: &'ast Case) -> ControlFlow<Error> {
        self.refuse_in(node.body())?;
        node.visit_with(self)
    }

    fn visit_lexical_declaration(&mut self, node: &'ast LexicalDeclaration) -> ControlFlow<Error> {
        let variables = node.variable_list().as_ref();
        if variables.iter().any(|variable| matches!(variable.binding(), Binding::Pattern(_))) {
            self.refuse_if_using(node, "a `using` declaration cannot have a binding pattern")?;
        }
        node.visit_with(self)
    }
}
