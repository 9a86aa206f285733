//! Runs one input and shows its result, at once or when its `await`s are over.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, Finalize, JsArgs, JsError, JsResult, JsValue, NativeFunction, Trace};
use boa_engine::{Script, Source};
use jsrun_host::State;

use super::input::{self, Form, Refusal};
use super::scope::{Declaration, Scope};
use super::{Halt, Session, display};

/// How far an input has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluated {
    /// Its result or its error has been printed.
    Done,
    /// It waits at an `await`. Its result is printed when the loop has run far enough.
    Awaiting,
}

/// An input that has started.
pub(super) struct Evaluation {
    scope: Rc<Scope>,
    /// Absent once it is over.
    declarations: RefCell<Option<Vec<Declaration>>>,
}

#[derive(Trace, Finalize)]
struct Captured(#[unsafe_ignore_trace] Rc<Evaluation>);

impl Session {
    /// Runs `source` and prints its value. Ticks and microtasks that it queues stay queued.
    ///
    /// Stack traces call it `name`, and `import()` in it starts from there.
    pub fn evaluate(&mut self, source: &str, name: &Path) -> Result<Evaluated, Halt> {
        let source = source
            .strip_prefix('\u{feff}')
            .unwrap_or(source)
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let source = source.strip_prefix("#!").map_or(source.clone(), |rest| format!("//{rest}"));
        self.runtime.state.sources.borrow_mut().insert(PathBuf::from(name), source.as_str().into());

        let evaluation =
            Rc::new(Evaluation { scope: self.scope.clone(), declarations: RefCell::default() });
        self.awaiting = Some(evaluation.clone());
        let entered = self.enter(|host| {
            host.state.probe.script_starts("the input");
            let result = evaluation.start(&source, name, host.context);
            host.conclude_traced(result)
        });
        entered.inspect_err(|_| self.abandon_input())?;
        Ok(if evaluation.is_over() { Evaluated::Done } else { Evaluated::Awaiting })
    }

    /// Gives up on the result of the latest input. Its code goes on if what it awaits settles.
    pub(super) fn abandon_input(&mut self) {
        if let Some(evaluation) = self.awaiting.take() {
            // It fails only at a second interrupt, which then has nothing more to stop.
            evaluation.commit(&mut self.runtime.context).ok();
        }
    }
}

impl Evaluation {
    pub fn is_over(&self) -> bool {
        self.declarations.borrow().is_none()
    }

    fn start(self: &Rc<Self>, source: &str, name: &Path, context: &mut Context) -> JsResult<()> {
        let wrapped = match input::wrap(source) {
            Ok(wrapped) => wrapped,
            Err(refusal) => return refuse(refusal, source, name, context),
        };
        for global in &wrapped.globals {
            self.scope.forget(global, context)?;
        }
        let script = self.scope.enclose(wrapped.script, wrapped.assigned);
        let mut result = context.eval(Source::from_bytes(&script).with_path(name));
        if wrapped.form != Form::Block {
            result = result.and_then(|function| {
                function.to_object(context)?.call(&JsValue::undefined(), &[], context)
            });
        }
        self.declarations.replace(Some(self.scope.take_fresh()));
        match (wrapped.form, result) {
            (Form::Async, Ok(promise)) => self.finish_after(&promise, context),
            (Form::Strict, Ok(boxed)) => self.finish(unbox(&boxed, context), context),
            (_, result) => self.finish(result, context),
        }
    }

    fn finish_after(self: &Rc<Self>, promise: &JsValue, context: &mut Context) -> JsResult<()> {
        type Settled = fn(&JsValue, &mut Context) -> JsResult<JsValue>;
        let handler = |settled: Settled| {
            let body = move |_: &JsValue,
                             arguments: &[JsValue],
                             captured: &Captured,
                             context: &mut Context| {
                let result = settled(arguments.get_or_undefined(0), context);
                captured.0.finish(result, context).map(|()| JsValue::undefined())
            };
            let body =
                NativeFunction::from_copy_closure_with_captures(body, Captured(self.clone()));
            Some(FunctionObjectBuilder::new(context.realm(), body).name("print the result").build())
        };
        let (fulfilled, rejected) =
            (handler(unbox), handler(|reason, _| Err(JsError::from_opaque(reason.clone()))));
        JsPromise::from_object(promise.to_object(context)?)?
            .then(fulfilled, rejected, context)
            .map(drop)
    }

    fn finish(&self, result: JsResult<JsValue>, context: &mut Context) -> JsResult<()> {
        context.check_interrupt()?;
        let wanted = !self.is_over();
        self.commit(context)?;
        let shown = result.and_then(|value| {
            if !wanted {
                return Ok(());
            }
            self.scope.recall("_", &value, context);
            display::result(&value, context)
        });
        shown.or_else(|error| display::uncaught(error, context))
    }

    fn commit(&self, context: &mut Context) -> JsResult<()> {
        self.scope.commit(self.declarations.take().unwrap_or_default(), context)
    }
}

/// The box keeps a promise that is the input's value from being awaited too.
fn unbox(boxed: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    boxed.as_object().map_or(Ok(boxed.clone()), |boxed| boxed.get(0, context))
}

/// Shows where an input is wrong. The engine words the error, as it would for a file.
fn refuse(refusal: Refusal, source: &str, name: &Path, context: &mut Context) -> JsResult<()> {
    if let Refusal::TooDeep = refusal {
        return display::uncaught(JsError::stack_overflow(), context);
    }
    if let Refusal::Syntax(Some(position)) = refusal {
        display::caret(name, position, &State::of(context))?;
    }
    let opening = if source.contains("await") { "async () => {" } else { "" };
    // The last line is a mistake, so that nothing is declared whatever the parser makes of it.
    let ending = if let Refusal::Unfinished = refusal { "" } else { "\n@" };
    let parsed =
        Script::parse(Source::from_bytes(&format!("{opening}{source}{ending}")), None, context);
    parsed.map(drop).or_else(|error| display::uncaught(error, context))
}
