//! The runtime's one list of watched files, which `watch_list.js` shares out.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{Context, JsArgs, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, Members, errors, system};
use jsrun_host::{Callback, State};
use jsrun_loop::{Id, Notice};
use jsrun_world::files::{Aspect, News, WatchList};

use super::arguments::Arguments;
use super::forms::Form;
use crate::buffer;

/// The list and its handle, while anything is watched.
#[derive(Default)]
struct Watched(RefCell<Option<(Id, Box<dyn WatchList>)>>);

fn watched(context: &mut Context) -> JsResult<Rc<Watched>> {
    bind::local(context, |_| Ok(Watched::default()))
}

pub(super) fn add_members(members: Members<'_>) -> Members<'_> {
    members
        .method("startWatching", 1, start)
        .method("watchPath", 1, |_, values, context| {
            let path = Arguments::new(values, Form::Sync, context).path(0, "filename")?;
            let key = watched(context)?.0.borrow_mut().as_mut().map(|(_, list)| list.add(&path));
            let key = key.transpose();
            let key =
                key.map_err(|error| system::system_error(&error, "watch", &[path], context))?;
            Ok(key.map(JsValue::from).unwrap_or_default())
        })
        .method("unwatchKey", 1, |_, values, context| {
            let key = values.get_or_undefined(0).to_i32(context)?;
            watched(context)?.0.borrow_mut().iter_mut().for_each(|(_, list)| list.remove(key));
            Ok(JsValue::undefined())
        })
        .method("setWatchingRef", 1, |_, values, context| {
            if let Some((handle, _)) = *watched(context)?.0.borrow() {
                let referenced = values.get_or_undefined(0).to_boolean();
                State::of(context).event_loop.set_io_ref(handle, referenced);
            }
            Ok(JsValue::undefined())
        })
        .method("stopWatching", 0, |_, _, context| {
            if let Some((handle, _)) = watched(context)?.0.take() {
                State::of(context).event_loop.cancel_io(handle);
            }
            Ok(JsValue::undefined())
        })
}

fn start(_: &JsValue, values: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let listener = errors::expect_function("listener", values.get_or_undefined(0), context)?;
    let watcher = system::granted(|world| &world.watcher, "use fs.watch", context)?;
    let callback = Callback::native(Some(listener.clone()), context, move |_, context| {
        let next = |(handle, list): &mut (Id, Box<dyn WatchList>)| Some((*handle, list.take()?));
        let news = watched(context)?.0.borrow_mut().as_mut().and_then(next);
        let Some((handle, News { key, entry, aspect })) = news else { return Ok(()) };
        // Each piece of news is a callback of its own, with its own checkpoint.
        State::of(context).event_loop.notify_again(handle, Notice::Message(Box::new(())));
        let kind = if aspect == Aspect::Name { js_string!("rename") } else { js_string!("change") };
        let entry = entry.map(|name| buffer::from_bytes(name.as_encoded_bytes(), context));
        let arguments = [key.into(), kind.into(), entry.transpose()?.unwrap_or_default()];
        listener.call(&JsValue::undefined(), &arguments, context).map(drop)
    });
    let state = State::of(context);
    state.probe.queuing("watch", &callback, context);
    let handle = state.event_loop.open_handle("FSEventWrap", callback);
    let list = watcher.open(handle).map_err(|error| {
        state.event_loop.cancel_io(handle);
        system::terse_error(&error, "watch", context)
    })?;
    watched(context)?.0.replace(Some((handle, list)));
    Ok(JsValue::undefined())
}
