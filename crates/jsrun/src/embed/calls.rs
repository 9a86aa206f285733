//! Running script code from Rust. None of this runs the loop, except to load a module.

use std::path::Path;

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, Source};
use jsrun_host::bind::errors::expect_function;
use jsrun_host::modules;
use jsrun_host::uncaught::{describe, thrown_value};
use serde::Serialize;
use serde_json::Value as Json;

use super::{FromValue, Value};
use crate::{Error, Runtime};

impl Runtime {
    /// Evaluates a classic script and gives its last value. Its declarations become globals.
    ///
    /// ```
    /// let mut runtime = jsrun::Runtime::builder().build()?;
    /// let squares: Vec<u32> = runtime.eval("[1, 2, 3].map((n) => n * n)")?;
    /// assert_eq!(squares, [1, 4, 9]);
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    pub fn eval<T: FromValue>(&mut self, code: &str) -> Result<T, Error> {
        let value = self.enter(|context| modules::evaluate("[eval]".as_ref(), code, context))?;
        T::from_value(Value(value), self)
    }

    /// Evaluates a classic script for its effects. `name` is the path that stack frames show.
    pub fn exec(&mut self, name: impl AsRef<Path>, code: &str) -> Result<(), Error> {
        self.enter(|context| modules::evaluate(name.as_ref(), code, context)).map(drop)
    }

    /// Evaluates an ES module and gives its exports. The loop runs until any top-level `await` is
    /// over. Relative imports start from `path`, which need not exist.
    ///
    /// ```
    /// let mut runtime = jsrun::Runtime::builder().build()?;
    /// let module = runtime.eval_module("math.mjs", "export const add = (a, b) => a + b")?;
    /// assert_eq!(runtime.call::<u32>(&module, "add", (2, 3))?, 5);
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    pub fn eval_module(&mut self, path: impl AsRef<Path>, code: &str) -> Result<Value, Error> {
        let (module, evaluation) =
            self.enter(|context| modules::evaluate_module(path.as_ref(), code, context))?;
        self.run_until_settled::<Value>(&Value(evaluation.into()))?;
        Ok(Value(module.namespace(&mut self.context).into()))
    }

    /// The global object. Its members here include what scripts declared with `let`, `const` or
    /// `class`.
    pub fn global(&self) -> Value {
        Value(self.context.global_object().into())
    }

    /// Reads `object[name]`.
    pub fn get<T: FromValue>(&mut self, object: &Value, name: &str) -> Result<T, Error> {
        let value = self.enter(|context| member(&object.0.to_object(context)?, name, context))?;
        T::from_value(Value(value), self)
    }

    /// Sets a global variable.
    pub fn set_global(&mut self, name: &str, value: impl Serialize) -> Result<(), Error> {
        let json = serde_json::to_value(value)?;
        self.enter(|context| {
            let value = JsValue::from_json(&json, context)?;
            if !is_declared(name, context) {
                let name = JsString::from(name);
                return context.global_object().set(name, value, true, context).map(drop);
            }
            let assign = format!("(function () {{ {name} = arguments[0] }})");
            let assign = context.eval(Source::from_bytes(&assign))?.to_object(context)?;
            assign.call(&JsValue::undefined(), &[value], context).map(drop)
        })
    }

    /// Calls `object[name](...arguments)`, where `arguments` is a tuple. For an async function,
    /// ask for a [`Value`] and pass it to [`Runtime::run_until_settled`].
    pub fn call<T: FromValue>(
        &mut self,
        object: &Value,
        name: &str,
        arguments: impl Serialize,
    ) -> Result<T, Error> {
        let arguments = serde_json::to_value(arguments)?;
        let value = self.enter(|context| {
            call_member(&object.0.to_object(context)?, name, arguments, context)
        })?;
        T::from_value(Value(value), self)
    }

    /// The same for a function that Rust holds, such as a callback that a script returned.
    ///
    /// ```
    /// let mut runtime = jsrun::Runtime::builder().build()?;
    /// let add = runtime.eval("(a, b) => a + b")?;
    /// assert_eq!(runtime.apply::<u32>(&add, (2, 3))?, 5);
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    pub fn apply<T: FromValue>(
        &mut self,
        function: &Value,
        arguments: impl Serialize,
    ) -> Result<T, Error> {
        let arguments = serde_json::to_value(arguments)?;
        let value = self.enter(|context| {
            let function = expect_function("function", &function.0, context)?;
            function.call(&JsValue::undefined(), &spread(arguments, context)?, context)
        })?;
        T::from_value(Value(value), self)
    }

    /// Runs `body` with the engine's own context, for all that the rest of this API leaves out.
    /// An exception comes back as [`Error::Thrown`], and the runtime can go on.
    pub fn enter<T>(&mut self, body: impl FnOnce(&mut Context) -> JsResult<T>) -> Result<T, Error> {
        self.crew.take_over();
        let result = self.context.check_interrupt().and_then(|()| body(&mut self.context));
        self.state.event_loop.owe_checkpoint();
        let result = result.map_err(|error| {
            let value = thrown_value(&error, &mut self.context);
            Error::Thrown(Box::new(describe(&error, &value, &mut self.context)))
        });
        self.drive(|host| jsrun_loop::Host::proceed(host).map(|()| jsrun_loop::End::Drained))?
            .go_on()?;
        result
    }
}

/// Whether a script has declared this global with `let`, `const` or `class`, which make no property.
fn is_declared(name: &str, context: &Context) -> bool {
    context.realm().scope().has_lex_binding(&name.into())
}

fn member(object: &JsObject, name: &str, context: &mut Context) -> JsResult<JsValue> {
    if *object == context.global_object() && is_declared(name, context) {
        return context.eval(Source::from_bytes(name));
    }
    object.get(JsString::from(name), context)
}

pub(super) fn call_member(
    object: &JsObject,
    name: &str,
    arguments: Json,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(function) = member(object, name, context)?.as_callable() else {
        return Err(boa_engine::js_error!(TypeError: "{} is not a function", name));
    };
    function.call(&object.clone().into(), &spread(arguments, context)?, context)
}

/// A tuple is a list of arguments, `()` is none, and anything else is one.
fn spread(arguments: Json, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let list = match arguments {
        Json::Array(list) => list,
        Json::Null => Vec::new(),
        only => vec![only],
    };
    list.iter().map(|argument| JsValue::from_json(argument, context)).collect()
}
