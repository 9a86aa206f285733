//! Calls into a runtime from other threads.

use std::sync::Arc;

use boa_engine::js_string;
use jsrun_loop::{Id, Notice, Remote};
use serde::Serialize;
use serde_json::Value as Json;

use super::convert::to_arguments;
use crate::runtime::{Callback, State};
use crate::{Error, Handle, Runtime, bind};

/// A call of a global function, on its way to the loop's poll phase.
struct Letter {
    function: String,
    arguments: Json,
}

/// Keeps a loop alive, waiting for posts from any thread, until it is dropped.
pub struct Mailbox {
    handle: Handle,
    /// The loop's handle that does the keeping.
    anchor: Id,
}

impl Runtime {
    /// Keeps the loop alive until the result is dropped, so that other threads can post to it.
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
        let callback = Callback::native(None, &self.context, |notice, context| {
            let Some(Notice::Message(message)) = notice else { return Ok(()) };
            match message.downcast::<Letter>() {
                Ok(letter) => {
                    let arguments = to_arguments(letter.arguments, context)?;
                    let name = js_string!(letter.function);
                    bind::invoke(&context.global_object(), name, &arguments, context).map(drop)
                }
                Err(farewell) => {
                    farewell
                        .downcast_ref()
                        .inspect(|&&anchor| State::of(context).event_loop.cancel_io(anchor));
                    Ok(())
                }
            }
        });
        Mailbox {
            handle: self.handle(),
            anchor: self.state.event_loop.open_handle("MessagePort", callback),
        }
    }
}

impl Mailbox {
    /// Has the loop call the global function `name` with the tuple `arguments`. Calls come in
    /// the order posted, each in a poll phase and followed by a checkpoint.
    pub fn post(&self, name: &str, arguments: impl Serialize) -> Result<(), Error> {
        let letter = Letter { function: name.into(), arguments: serde_json::to_value(arguments)? };
        self.remote().post(self.anchor, Box::new(letter));
        Ok(())
    }

    /// A handle with which to wake or interrupt the same runtime.
    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    fn remote(&self) -> &Arc<dyn Remote> {
        &self.handle.remote
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        self.remote().post(self.anchor, Box::new(self.anchor));
    }
}
