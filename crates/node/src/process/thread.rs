//! How `process` differs in a worker.

use std::rc::Rc;

use boa_engine::{Context, JsError};
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::export;
use jsrun_world::Stream;

const REFUSED: [&str; 9] = [
    "abort",
    "chdir",
    "execve",
    "initgroups",
    "setegid",
    "seteuid",
    "setgid",
    "setgroups",
    "setuid",
];

type Print = dyn Fn(Stream, &[u8], &Context);

/// Marks a worker's runtime. It takes what the console and the standard streams write.
pub(crate) struct InWorker(pub Box<Print>);

impl InWorker {
    #[inline]
    pub fn of(context: &Context) -> Option<Rc<Self>> {
        bind::existing(context)
    }
}

pub(super) fn refusal(action: &str, context: &mut Context) -> JsError {
    let message = format!("{action} is not supported in workers");
    errors::type_error("ERR_WORKER_UNSUPPORTED_OPERATION", message, context)
}

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    let members =
        members.lazy("stdin", |context| export("internal/worker_threads/stdin", "stdin", context));
    REFUSED.into_iter().fold(members, |members, name| {
        members.closure(name, 0, move |_, _, context| {
            Err(refusal(&format!("process.{name}()"), context))
        })
    })
}
