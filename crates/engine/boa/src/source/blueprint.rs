//! Compiled code that one context leaves for the next.
//!
//! Running code ties it to a realm, so a blueprint lends its code to one context at a time, and
//! unties it when that is dropped. The lowered steps stay. So do the property caches, which know
//! shapes by ids that are never used again. Whoever finds the code lent compiles its own.

use std::cell::{Cell, OnceCell};
use std::path::PathBuf;
use std::rc::Rc;

use boa_ast::scope::BindingLocator;
use boa_gc::Gc;

use super::{Source, Text};
use crate::module::{ModuleKind, SourceTextModule};
use crate::object::builtins::JsFunction;
use crate::vm::{CodeBlock, Constant};
use crate::{Context, JsExpect, JsResult, Module, Script};

/// What [`Context::compile_function`] makes, for any context of this thread.
#[derive(Debug)]
pub struct FunctionBlueprint {
    body: SharedBody,
    text: Text,
    path: Option<PathBuf>,
}

impl FunctionBlueprint {
    /// Compiles `body`, in a context that [`can_share_code`](Context::can_share_code).
    ///
    /// # Errors
    ///
    /// As [`Context::compile_function`].
    pub fn new(body: Source<'_>, parameters: &[&str], context: &mut Context) -> JsResult<Self> {
        let script = context.wrap_in_function(body, parameters)?;
        let path = script.path().map(Into::into);
        let body = SharedBody::default();
        body.keep(&(script.codeblock(context)?, Vec::new()));
        Ok(Self { body, text: script.get_source(), path })
    }

    /// Makes the function.
    ///
    /// # Errors
    ///
    /// If the context is interrupted or out of stack.
    pub fn build(&self, context: &mut Context) -> JsResult<JsFunction> {
        let (text, path) = (self.text.clone(), self.path.clone());
        let script = match self.body.lend(context).and_then(|body| body.get()) {
            Some((code, _)) => Script::from_code(code, text, path, context),
            None => text.room().run(|| {
                let tree = text.parse(context, |parser, names| parser.parse_eval(false, names))?;
                Script::from_tree(tree.0, text.clone(), path, None, context)
            })?,
        };
        Ok(script.evaluate(context)?.as_function().js_expect("the script is a function")?)
    }
}

/// A parsed module, for any context of this thread that has taken over the
/// [interner](Context::interner_mut) of the one that parsed it.
#[derive(Debug)]
pub struct ModuleBlueprint {
    unlinked: Box<SourceTextModule>,
    body: SharedBody,
    path: Option<PathBuf>,
}

impl ModuleBlueprint {
    /// Parses `source`, in a context that [`can_share_code`](Context::can_share_code).
    ///
    /// # Errors
    ///
    /// As [`Module::parse`].
    pub fn new(source: Source<'_>, context: &mut Context) -> JsResult<Self> {
        let module = Module::parse(source, None, context)?;
        let unlinked = module.kind().as_source_text().js_expect("it was parsed from text")?;
        let path = module.path().map(Into::into);
        Ok(Self { unlinked: unlinked.twin(None), body: SharedBody::default(), path })
    }

    /// Makes a module. The first to be linked leaves its code for the others.
    #[must_use]
    pub fn build(&self, context: &mut Context) -> Module {
        let kind = ModuleKind::SourceText(self.unlinked.twin(self.body.lend(context)));
        Module::of_kind(kind, context.realm().clone(), self.path.clone())
    }
}

/// A module's code, and which of its functions each hoisted variable starts as.
pub(crate) type Body = (Gc<CodeBlock>, Vec<(u32, BindingLocator)>);

/// Where a blueprint keeps its code.
#[derive(Debug, Default, Clone)]
pub(crate) struct SharedBody(Rc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    body: OnceCell<Body>,
    is_lent: Cell<bool>,
}

impl SharedBody {
    pub(crate) fn get(&self) -> Option<Body> {
        self.0.body.get().cloned()
    }

    pub(crate) fn keep(&self, body: &Body) {
        self.0.body.get_or_init(|| body.clone());
    }

    fn lend(&self, context: &mut Context) -> Option<Self> {
        if self.0.is_lent.replace(true) {
            return None;
        }
        let mut loans = context.remove_data::<Vec<Loan>>().unwrap_or_default();
        loans.push(Loan(self.clone()));
        context.insert_data(*loans);
        Some(self.clone())
    }
}

/// Code that a context has until it is dropped.
struct Loan(SharedBody);

impl Drop for Loan {
    fn drop(&mut self) {
        let Shared { body, is_lent } = &*self.0.0;
        let mut pending = Vec::from_iter(body.get().map(|(code, _)| code));
        while let Some(code) = pending.pop() {
            code.script_or_module.borrow_mut().take();
            code.templates.borrow_mut().clear();
            pending.extend(code.constants.iter().filter_map(|constant| match constant {
                Constant::Function(inner) => Some(inner),
                _ => None,
            }));
        }
        is_lent.set(false);
    }
}

impl Context {
    /// Whether names mean to code compiled now what they mean in a new context.
    #[must_use]
    pub fn can_share_code(&self) -> bool {
        self.realm().scope().num_bindings() == 0
    }
}
