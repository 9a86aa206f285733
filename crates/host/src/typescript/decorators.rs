//! Decorators. oxc translates those of `experimentalDecorators`, and neither it nor the engine has the
//! standard ones.

use oxc::allocator::Allocator;
use oxc::ast::ast::{Decorator, Program};
use oxc::ast_visit::Visit;
use oxc::span::Span;

use super::{Decorators, Fault, lower};

/// What oxc's translation calls. A method comes with `null`, a field with `undefined`, and a class alone.
const HELPERS: &str = "const babelHelpers = {
    decorate(decorators, target, ...member) {
        const [key, unread] = member;
        if (!member.length) return decorators.reduceRight((it, apply) => apply?.(it) || it, target);
        const own = unread === null ? Object.getOwnPropertyDescriptor(target, key) : unread;
        const made = decorators.reduceRight((it, apply) => apply?.(target, key, it) || it, own);
        if (made) Object.defineProperty(target, key, made);
    },
    decorateParam: (index, apply) => (target, key) => void apply(target, key, index),
    decorateMetadata: (key, value) => Reflect.metadata?.(key, value),
};";

/// Whether the program has any. It is a fault if they are of a kind that cannot run.
pub(super) fn are_used(program: &Program, kind: Decorators) -> Result<bool, Fault> {
    struct First(Option<Span>);
    impl Visit<'_> for First {
        fn visit_decorator(&mut self, decorator: &Decorator) {
            self.0.get_or_insert(decorator.span);
        }
    }
    let mut first = First(None);
    first.visit_program(program);
    match first.0 {
        Some(span) if kind == Decorators::Standard => Err(Fault::Syntax {
            message: "jsrun runs decorators only under \"experimentalDecorators\" in tsconfig.json"
                .into(),
            offset: span.start as usize,
        }),
        found => Ok(found.is_some()),
    }
}

pub(super) fn add_helpers<'a>(program: &mut Program<'a>, allocator: &'a Allocator) {
    program.body.splice(0..0, lower::statements(HELPERS, Span::default(), allocator));
}
