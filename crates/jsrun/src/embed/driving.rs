//! The ways to run the loop.

use std::future::poll_fn;
use std::task::Poll;
use std::time::Duration;

use boa_engine::JsError;
use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use jsrun_host::{BoaHost, Callback, Stop, bind};
use jsrun_loop::{Cause, Completion, End, Host, Limit};

use super::{FromValue, Value};
use crate::{Error, Outcome, Runtime};

impl Runtime {
    /// Runs the loop until nothing keeps it alive.
    ///
    /// ```
    /// use jsrun::{Clock, Outcome, Runtime};
    ///
    /// let mut runtime = Runtime::builder().clock(Clock::VIRTUAL).build()?;
    /// runtime.exec("wait.js", "setTimeout(() => globalThis.done = true, 3_600_000)")?;
    /// assert_eq!(runtime.run()?, Outcome::Idle);
    /// assert!(runtime.eval::<bool>("done")?);
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    pub fn run(&mut self) -> Result<Outcome, Error> {
        self.run_to(Limit::None)
    }

    /// Runs all that is due by `time` on the loop's clock ([`Runtime::now`]), or until nothing
    /// keeps the loop alive. A virtual clock is at `time` afterwards in either case.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// let mut runtime = jsrun::Runtime::builder().clock(jsrun::Clock::VIRTUAL).build()?;
    /// runtime.exec("beat.js", "var beats = 0; setInterval(() => beats++, 1000)")?;
    /// runtime.run_until(Duration::from_secs(60))?;
    /// assert_eq!(runtime.eval::<u32>("beats")?, 60);
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    pub fn run_until(&mut self, time: Duration) -> Result<Outcome, Error> {
        let outcome = self.run_to(Limit::Time(time.into()))?;
        if outcome == Outcome::Idle {
            self.state.event_loop.driver().skip_to(time.into());
        }
        Ok(outcome)
    }

    /// Runs one iteration of the loop without waiting, as a game or GUI does once a frame.
    /// [`Outcome::Pending`] says how soon the next one is needed.
    ///
    /// ```
    /// use jsrun::{Outcome, Runtime};
    ///
    /// let mut runtime = Runtime::builder().build()?;
    /// runtime.exec("wait.js", "setTimeout(() => globalThis.done = true, 5)")?;
    /// while let Outcome::Pending { next: Some(wait) } = runtime.tick()? {
    ///     std::thread::sleep(wait); // Or draw a frame.
    /// }
    /// assert!(runtime.eval::<bool>("done")?);
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    pub fn tick(&mut self) -> Result<Outcome, Error> {
        self.run_to(Limit::Iteration)
    }

    /// Runs the loop until `promise` settles, and gives its value. Other work stays pending.
    /// A rejection is [`Error::Thrown`], and a value that is no promise is given back at once.
    pub fn run_until_settled<T: FromValue>(&mut self, promise: &Value) -> Result<T, Error> {
        let promise = self.enter(|context| {
            let promise = JsPromise::resolve(promise.0.clone(), context)?;
            // The caller takes the rejection, so it is not unhandled.
            bind::claim_rejection(&promise, context)?;
            Ok(promise)
        })?;
        let posts = self.posts.clone();
        let outcome = self.drive(|host| {
            let state = host.state;
            match posts.run_loop(state, &mut UntilSettled { host, promise: &promise }, Limit::None)
            {
                Ok(end) => Ok(end),
                Err(Some(stop)) => Err(stop),
                Err(None) => state.event_loop.checkpoint(host).map(|()| End::Limit),
            }
        });
        outcome?.go_on()?;
        let value = match promise.state() {
            PromiseState::Fulfilled(value) => value,
            PromiseState::Rejected(reason) => self.enter(|_| Err(JsError::from_opaque(reason)))?,
            PromiseState::Pending => return Err(Error::Unsettled),
        };
        T::from_value(Value(value), self)
    }

    /// [`Runtime::run`] as a future, for any executor. It yields after every iteration and sleeps
    /// without blocking. Like the runtime it is not `Send`: under tokio, await it in `block_on`
    /// or a `LocalSet`. The futures of [`Runtime::register_async`] are polled inside it, so they
    /// can use that executor's timers and sockets.
    ///
    /// ```
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() -> Result<(), jsrun::Error> {
    /// let mut runtime = jsrun::Runtime::builder().build()?;
    /// runtime.exec("wait.js", "setTimeout(() => globalThis.done = true, 5)")?;
    /// runtime.run_async().await?;
    /// assert!(runtime.eval::<bool>("done")?);
    /// # Ok(()) }
    /// ```
    pub async fn run_async(&mut self) -> Result<Outcome, Error> {
        poll_fn(|task| match self.tick() {
            Ok(Outcome::Pending { .. }) => {
                self.state.event_loop.wake_when_ready(task.waker());
                Poll::Pending
            }
            end => Poll::Ready(end),
        })
        .await
    }

    fn run_to(&mut self, limit: Limit) -> Result<Outcome, Error> {
        let posts = self.posts.clone();
        self.drive(|host| {
            host.proceed()?;
            posts.run_loop(host.state, host, limit)
        })
    }
}

/// Stops the loop, with `None`, once a promise has settled.
struct UntilSettled<'a, 'b> {
    host: &'a mut BoaHost<'b>,
    promise: &'a JsPromise,
}

impl Host for UntilSettled<'_, '_> {
    type Callback = Callback;
    type Stop = Option<Stop>;

    fn proceed(&mut self) -> Result<(), Option<Stop>> {
        self.host.proceed()?;
        if self.promise.state() == PromiseState::Pending { Ok(()) } else { Err(None) }
    }

    fn call(&mut self, callback: &mut Callback, cause: Cause) -> Result<Completion, Option<Stop>> {
        Ok(self.host.call(callback, cause)?)
    }

    fn drain_microtasks(&mut self) -> Result<(), Option<Stop>> {
        Ok(self.host.drain_microtasks()?)
    }

    fn report_rejections(&mut self) -> Result<bool, Option<Stop>> {
        Ok(self.host.report_rejections()?)
    }
}
