//! Running script code from Rust. None of this runs the loop, except to load a module.

use std::path::Path;

use boa_engine::{Context, JsResult, JsValue, js_string};
use serde::Serialize;

use super::convert::to_arguments;
use super::{FromValue, Value};
use crate::runtime::uncaught::thrown_value;
use crate::{Error, Exception, Runtime, bind, modules};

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

    /// The global object.
    pub fn global(&self) -> Value {
        Value(self.context.global_object().into())
    }

    /// Reads `object[name]`.
    pub fn get<T: FromValue>(&mut self, object: &Value, name: &str) -> Result<T, Error> {
        let value =
            self.enter(|context| object.0.to_object(context)?.get(js_string!(name), context))?;
        T::from_value(Value(value), self)
    }

    /// Sets a global variable.
    pub fn set_global(&mut self, name: &str, value: impl Serialize) -> Result<(), Error> {
        let json = serde_json::to_value(value)?;
        self.enter(|context| {
            let value = JsValue::from_json(&json, context)?;
            context.global_object().set(js_string!(name), value, true, context).map(drop)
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
            let arguments = to_arguments(arguments, context)?;
            bind::invoke(&object.0.to_object(context)?, js_string!(name), &arguments, context)
        })?;
        T::from_value(Value(value), self)
    }

    /// Runs `body` with the engine's own context, for all that the rest of this API leaves out.
    /// An exception comes back as [`Error::Thrown`], and the runtime can go on.
    pub fn enter<T>(&mut self, body: impl FnOnce(&mut Context) -> JsResult<T>) -> Result<T, Error> {
        let result = self.context.check_interrupt().and_then(|()| body(&mut self.context));
        self.state.event_loop.owe_checkpoint();
        let result = result.map_err(|error| {
            let value = thrown_value(&error, &mut self.context);
            Error::Thrown(Box::new(Exception::new(&error, &value, &mut self.context)))
        });
        self.drive(|host| jsrun_loop::Host::proceed(host).map(|()| jsrun_loop::End::Drained))?
            .go_on()?;
        result
    }
}
