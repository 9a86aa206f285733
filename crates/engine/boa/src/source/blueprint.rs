//! Compiled code that one context leaves for the next.
//!
//! Running code ties it to a realm, so a blueprint keeps a copy that never runs.

use std::cell::OnceCell;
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
    code: Gc<CodeBlock>,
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
        Ok(Self { code: script.codeblock(context)?, text: script.get_source(), path })
    }

    /// Makes the function.
    ///
    /// # Errors
    ///
    /// If the context is interrupted or out of stack.
    pub fn build(&self, context: &mut Context) -> JsResult<JsFunction> {
        let code = self.text.room().run(|| copy(&self.code));
        let script = Script::from_code(code, self.text.clone(), self.path.clone(), context);
        Ok(script.evaluate(context)?.as_function().js_expect("the script is a function")?)
    }
}

/// A parsed module, for any context of this thread that has taken over the
/// [interner](Context::interner_mut) of the one that parsed it.
#[derive(Debug)]
pub struct ModuleBlueprint {
    unlinked: Box<SourceTextModule>,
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
        let unlinked = unlinked.twin(Some(SharedBody::default()));
        Ok(Self { unlinked, path: module.path().map(Into::into) })
    }

    /// Makes a module, which is compiled only if it is the first of this blueprint to be linked.
    #[must_use]
    pub fn build(&self, context: &Context) -> Module {
        let kind = ModuleKind::SourceText(self.unlinked.twin(None));
        Module::of_kind(kind, context.realm().clone(), self.path.clone())
    }
}

/// A module's code, and which of its functions each hoisted variable starts as.
pub(crate) type Body = (Gc<CodeBlock>, Vec<(u32, BindingLocator)>);

/// Where the modules of one blueprint keep their body.
#[derive(Debug, Default, Clone)]
pub(crate) struct SharedBody(Rc<OnceCell<Body>>);

impl SharedBody {
    pub(crate) fn get(&self) -> Option<Body> {
        self.0.get().map(|(code, functions)| (copy(code), functions.clone()))
    }

    pub(crate) fn keep(&self, (code, functions): &Body) {
        self.0.get_or_init(|| (copy(code), functions.clone()));
    }
}

impl Context {
    /// Whether names mean to code compiled now what they mean in a new context.
    #[must_use]
    pub fn can_share_code(&self) -> bool {
        self.realm().scope().num_bindings() == 0
    }
}

fn copy(code: &CodeBlock) -> Gc<CodeBlock> {
    let mut code = code.clone();
    for constant in &mut code.constants {
        if let Constant::Function(function) = constant {
            *function = copy(function);
        }
    }
    Gc::new(code)
}
