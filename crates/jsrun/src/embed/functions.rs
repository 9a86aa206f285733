//! Rust functions for scripts to call.

use std::cell::RefCell;
use std::fmt::Display;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{self, Poll, Wake, Waker};

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{
    Context, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, js_error,
};
use jsrun_host::bind::{self, Members};
use jsrun_host::{Callback, State};
use jsrun_loop::{Id, Remote};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::reader::read_arguments;
use crate::{Error, Runtime};

type Body = Rc<dyn Fn(&[JsValue], &mut Context) -> JsResult<JsValue>>;

/// The runtime owns the closures, not the collected heap, so that they are dropped with it.
#[derive(Default)]
struct Registered(RefCell<Vec<Body>>);

impl Runtime {
    /// Defines a global function. Its parameter is the first argument, or a tuple for several.
    /// Arguments that do not fit throw a `TypeError`, and an `Err` throws an `Error`.
    ///
    /// ```
    /// let mut runtime = jsrun::Runtime::builder().build()?;
    /// runtime.register("divide", |(a, b): (i32, i32)| a.checked_div(b).ok_or("cannot divide"))?;
    /// assert_eq!(runtime.eval::<i32>("divide(6, 3)")?, 2);
    /// assert!(runtime.eval::<i32>("divide(1, 0)").is_err());
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    pub fn register<A, T, E>(
        &mut self,
        name: &str,
        function: impl Fn(A) -> Result<T, E> + 'static,
    ) -> Result<(), Error>
    where
        A: DeserializeOwned,
        T: Serialize,
        E: Display,
    {
        let label = name.to_owned();
        self.define(
            name,
            Rc::new(move |arguments, context| {
                let result = function(read(&label, arguments, context)?);
                let json = flatten(result).map_err(|message| js_error!(Error: "{}", message))?;
                JsValue::from_json(&json, context)
            }),
        )
    }

    /// The same for an async function, which returns a promise. While its future is pending the
    /// loop stays alive and a virtual clock stands still. The future is polled on this thread.
    ///
    /// ```
    /// let mut runtime = jsrun::Runtime::builder().build()?;
    /// runtime.register_async("shout", |text: String| async move {
    ///     Ok::<_, String>(text.to_uppercase())
    /// })?;
    /// let promise = runtime.eval("shout('hi')")?;
    /// assert_eq!(runtime.run_until_settled::<String>(&promise)?, "HI");
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    pub fn register_async<A, F, T, E>(
        &mut self,
        name: &str,
        function: impl Fn(A) -> F + 'static,
    ) -> Result<(), Error>
    where
        A: DeserializeOwned,
        F: Future<Output = Result<T, E>> + 'static,
        T: Serialize,
        E: Display,
    {
        let label = name.to_owned();
        self.define(
            name,
            Rc::new(move |arguments, context| {
                let (promise, settle) = JsPromise::new_pending(context);
                match read(&label, arguments, context).map(&function) {
                    Ok(future) => {
                        let remote = State::of(context).event_loop.driver().remote();
                        let bell = Arc::new(Bell { remote, request: AtomicU64::new(0) });
                        let future = Box::pin(async { flatten(future.await) });
                        let error = JsNativeError::error().into_opaque(context);
                        Task { future, settle, error, bell }.poll(context)?;
                    }
                    Err(error) => conclude(&settle, Err(error), context)?,
                }
                Ok(promise.into())
            }),
        )
    }

    fn define(&mut self, name: &str, body: Body) -> Result<(), Error> {
        self.enter(|context| {
            let registered = bind::local(context, |_| Ok(Registered::default()))?;
            let index = registered.0.borrow().len();
            registered.0.borrow_mut().push(body);
            let call =
                |_: &JsValue, arguments: &[JsValue], &index: &usize, context: &mut Context| {
                    // The function may print too.
                    State::of(context).flush()?;
                    let body = bind::existing::<Registered>(context)
                        .and_then(|all| all.0.borrow().get(index).cloned());
                    body.ok_or_else(
                        || js_error!(TypeError: "this function belongs to another runtime"),
                    )?(arguments, context)
                };
            Members::of(&context.global_object(), context)
                .value(name, bind::closure(name, index, call, context));
            Ok(())
        })
    }
}

fn read<A: DeserializeOwned>(
    name: &str,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<A> {
    read_arguments(arguments, context)?.map_err(|unfit| js_error!(TypeError: "{}: {}", name, unfit))
}

fn flatten(result: Result<impl Serialize, impl Display>) -> Result<Json, String> {
    serde_json::to_value(result.map_err(|error| error.to_string())?)
        .map_err(|error| error.to_string())
}

fn conclude(
    settle: &ResolvingFunctions,
    result: JsResult<JsValue>,
    context: &mut Context,
) -> JsResult<()> {
    let (function, value) = match result {
        Ok(value) => (&settle.resolve, value),
        Err(error) => (&settle.reject, error.into_opaque(context)?),
    };
    function.call(&JsValue::undefined(), &[value], context).map(drop)
}

/// A future that waits in the loop as a request, a new one for each poll.
struct Task {
    future: Pin<Box<dyn Future<Output = Result<Json, String>>>>,
    settle: ResolvingFunctions,
    /// What it rejects with, made while the caller was on the stack.
    error: JsObject,
    bell: Arc<Bell>,
}

/// Ends the task's current request.
struct Bell {
    remote: Arc<dyn Remote>,
    request: AtomicU64,
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.remote.post(Id(self.request.load(Ordering::SeqCst)), Box::new(()));
    }
}

impl Task {
    fn poll(mut self, context: &mut Context) -> JsResult<()> {
        // The request is opened first, so that a wake-up during the poll has somewhere to go.
        let (state, parked) = (State::of(context), Rc::new(RefCell::new(None::<Self>)));
        state.flush()?;
        let woken = Rc::clone(&parked);
        let resume = Callback::native(None, context, move |_, context| {
            woken.take().map_or(Ok(()), |task| task.poll(context))
        });
        let request = state.event_loop.open_request("Future", resume.listed_as(Some("Future")));
        self.bell.request.store(request.0, Ordering::SeqCst);
        let waker = Waker::from(Arc::clone(&self.bell));
        let Poll::Ready(result) = self.future.as_mut().poll(&mut task::Context::from_waker(&waker))
        else {
            parked.replace(Some(self));
            return Ok(());
        };
        state.event_loop.cancel_io(request);
        let failure = |message: String, context: &Context| {
            let error = Members::of(&self.error, context)
                .hidden()
                .value("message", JsString::from(message));
            JsError::from_opaque(error.finish().into())
        };
        let result = result.map_err(|message| failure(message, context));
        conclude(&self.settle, result.and_then(|json| JsValue::from_json(&json, context)), context)
    }
}
