//! What a script has begun and the loop does not wait for: `then`s, streams and pipelines.

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, js_string};
use indexmap::IndexMap;
use jsrun_host::{Progress, State, bind, is_builtin};

use super::{Place, names};

/// So many are kept. Beyond that the older half goes, since keeping one keeps it from the collector.
const MOST_KEPT: usize = 200_000;

/// What a `then`, `catch` or `finally` that waits is called.
pub(super) const REACTIONS: [&str; 3] = ["then", "catch", "finally"];

#[derive(Default)]
pub(super) struct LooseEnds {
    all: Vec<(Box<dyn Fn() -> Progress>, Place)>,
    /// How many were left by the last sweep.
    swept: usize,
}

impl LooseEnds {
    pub fn add(&mut self, progress: Box<dyn Fn() -> Progress>, place: Place) {
        if self.all.len() > 2 * self.swept {
            self.all.retain(|(progress, _)| progress() != Progress::Over);
            if self.all.len() > MOST_KEPT {
                self.all.drain(..self.all.len() / 2);
            }
            self.swept = self.all.len();
        }
        self.all.push((progress, place));
    }

    /// How many wait in each way at each line, oldest first.
    pub fn waiting(&self) -> IndexMap<(&'static str, &Place), usize> {
        let mut counts = IndexMap::new();
        for (progress, place) in &self.all {
            if let Progress::Waiting(what) = progress() {
                *counts.entry((what, place)).or_default() += 1;
            }
        }
        counts
    }
}

/// Has promises tell the probe of each handler that must wait. `catch` calls `then`. The engine
/// takes the standard's longer way for a `then` that is not its own, in the same order.
pub(super) fn watch_promises(context: &mut Context) -> JsResult<()> {
    let prototype = context.intrinsics().constructors().promise().prototype();
    for (name, length) in [("then", 2), ("finally", 1)] {
        let original = prototype.get(js_string!(name), context)?.to_object(context)?;
        let watch = move |this: &JsValue,
                          handlers: &[JsValue],
                          original: &JsObject,
                          context: &mut Context| {
            note(name, this, handlers, context);
            original.call(this, handlers, context)
        };
        let watch = NativeFunction::from_copy_closure_with_captures(watch, original);
        prototype.set(
            js_string!(name),
            bind::named(name, length, watch, context),
            true,
            context,
        )?;
    }
    Ok(())
}

/// Whether a script made the current call itself, or through `catch`.
fn is_called_by_script(context: &Context) -> bool {
    let mut callers = context.levels_above(0).skip(1).map(|level| level.frame);
    let caller = callers.find(|it| !(it.is_native() && it.function_name() == js_string!("catch")));
    caller.is_some_and(|caller| caller.path().is_some_and(|path| !is_builtin(path)))
}

fn note(method: &'static str, this: &JsValue, handlers: &[JsValue], context: &Context) {
    let Some(promise) = this.as_object().and_then(|it| JsPromise::from_object(it).ok()) else {
        return;
    };
    // Those of `Promise.race`, and of other steps that only pass a result on, are no work of a script's.
    let is_work = |handler: &JsValue| {
        handler
            .as_callable()
            .is_some_and(|it| names::is_scripts(&it) || is_called_by_script(context))
    };
    let Some(first) = handlers.iter().position(is_work) else { return };
    let waiting = Progress::Waiting(if first == 0 { method } else { "catch" });
    let progress = move || match promise.state() {
        PromiseState::Pending => waiting,
        _ => Progress::Over,
    };
    if progress() == waiting {
        State::of(context).probe.expect_end(progress, context);
    }
}
