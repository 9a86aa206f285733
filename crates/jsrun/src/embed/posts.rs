//! Calls into a runtime from other threads.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use boa_engine::{Context, JsResult};
use jsrun_host::{Callback, State};
use jsrun_loop::{DOOR, Id, Notice};
use serde::Serialize;
use serde_json::Value as Json;

use super::calls::call_member;
use crate::runtime::Posts;
use crate::{Error, Handle, Runtime};

/// A call of a global function, on its way to the loop's poll phase.
struct Post {
    function: String,
    arguments: Json,
}

impl Runtime {
    /// Has the loop take posts.
    pub(crate) fn open_door(&self) {
        let posts = self.posts.clone();
        let deliver = move |notice, context: &mut Context| deliver(notice, &posts, context);
        self.state.event_loop.open_door(Callback::native(None, &self.context, deliver));
    }
}

fn deliver(notice: Option<Notice>, posts: &Posts, context: &mut Context) -> JsResult<()> {
    let Some(Notice::Message(message)) = notice else { return Ok(()) };
    let Ok(post) = message.downcast::<Post>() else { return Ok(()) };
    let state = State::of(context);
    posts.0.fetch_sub(1, Ordering::SeqCst);
    state.event_loop.set_io_ref(DOOR, posts.any());
    state.probe.script_starts("a post");
    call_member(&context.global_object(), &post.function, post.arguments, context).map(drop)
}

impl Handle {
    /// Has the loop call the global function `name` with the tuple `arguments`. Calls come in the
    /// order posted, each in a poll phase and followed by a checkpoint.
    ///
    /// A handle does not keep the loop waiting for posts, as a [`Mailbox`] does. One that comes
    /// while the loop is not running is delivered when it next runs.
    ///
    /// ```
    /// let mut runtime = jsrun::Runtime::builder().build()?;
    /// runtime.exec("work.js", "const work = setInterval(() => {}, 10); const stop = () => clearInterval(work)")?;
    /// let handle = runtime.handle();
    /// std::thread::spawn(move || handle.post("stop", ()));
    /// assert_eq!(runtime.run()?, jsrun::Outcome::Idle);
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Dropped`] once the runtime is gone.
    pub fn post(&self, name: &str, arguments: impl Serialize) -> Result<(), Error> {
        let post = Post { function: name.into(), arguments: serde_json::to_value(arguments)? };
        self.posts.upgrade().ok_or(Error::Dropped)?.fetch_add(1, Ordering::SeqCst);
        self.remote.post(DOOR, Box::new(post));
        Ok(())
    }
}

/// A [`Handle`] that keeps its loop alive, waiting for posts, until it is dropped.
pub struct Mailbox {
    handle: Handle,
    /// The loop's handle that does the keeping. Its one message is its own id, to close it.
    anchor: Id,
    _token: Arc<()>,
}

impl Runtime {
    /// Keeps the loop alive until the result is dropped, so that it waits for other threads' posts.
    ///
    /// ```
    /// let mut runtime = jsrun::Runtime::builder().build()?;
    /// runtime.exec("sum.js", "var sum = 0; function add(n) { sum += n }")?;
    /// let mailbox = runtime.mailbox();
    /// std::thread::spawn(move || (1..=3).try_for_each(|n| mailbox.post("add", (n,))));
    /// runtime.run()?;
    /// assert_eq!(runtime.eval::<u32>("sum")?, 6);
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    pub fn mailbox(&mut self) -> Mailbox {
        let close = Callback::native(None, &self.context, |notice, context| {
            if let Some(Notice::Message(message)) = notice
                && let Ok(anchor) = message.downcast()
            {
                State::of(context).event_loop.cancel_io(*anchor);
            }
            Ok(())
        });
        let anchor = self.state.event_loop.open_handle("MessagePort", close);
        Mailbox { handle: self.handle(), anchor, _token: Arc::clone(&self.crew.mailboxes) }
    }
}

impl Mailbox {
    /// [`Handle::post`].
    pub fn post(&self, name: &str, arguments: impl Serialize) -> Result<(), Error> {
        self.handle.post(name, arguments)
    }

    /// A handle on the same runtime, which does not keep it alive.
    pub fn handle(&self) -> &Handle {
        &self.handle
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        self.handle.remote.post(self.anchor, Box::new(self.anchor));
    }
}
