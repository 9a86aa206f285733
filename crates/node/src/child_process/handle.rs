//! A child's place in the loop, from its start until it has ended.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace};
use jsrun_host::bind::system::errno;
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::{Callback, State, Status};
use jsrun_loop::{Id, Notice};
use jsrun_world::children::{Child, Command, Spawned};

use super::{code_and_signal, command};
use crate::net;

/// So many characters of a command are shown.
const LONGEST_COMMAND: usize = 80;

/// The loop's callback owns it, so a runtime that is dropped lets go without the collector.
type Running = RefCell<Option<Box<dyn Child>>>;

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
struct Handle {
    #[unsafe_ignore_trace]
    child: Weak<Running>,
    #[unsafe_ignore_trace]
    id: Id,
}

struct Prototype(JsObject);

pub(super) fn spawn(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let on_exit = errors::expect_function("onExit", arguments.get_or_undefined(1), context)?;
    let command = command::read(arguments.get_or_undefined(0), context)?;
    let title = command.as_ref().map(title).unwrap_or_default();
    let Spawned { child, pipes } = match command {
        Ok(command) => super::children(context)?.spawn(command),
        Err(error) => Spawned { child: Err(error), pipes: Vec::new() },
    };
    let pipes = pipes.into_iter().map(|pipe| pipe.map(|pipe| net::unopened(pipe, context)));
    let pipes: Vec<_> = pipes.map(Option::unwrap_or_default).collect();
    let (pipes, status) = (bind::array(pipes, context), errno(&child));
    let pid = child.as_ref().map_or(JsValue::undefined(), |child| child.id().into());
    let handle = child.ok().map(|child| open(child, title, on_exit, context)).transpose()?;
    let members = Members::new(context).value("errno", status).value("pipes", pipes);
    members.value("pid", pid).value("handle", handle.unwrap_or(JsValue::null())).into_result()
}

/// What views call it: the shell's line, or the program's name and its arguments.
fn title(Command { program, arguments, .. }: &Command) -> String {
    let name = program.rsplit('/').next().unwrap_or(program);
    let line = match &arguments[..] {
        [_, flag, line] if flag == "-c" && name.ends_with("sh") => line.clone(),
        _ => arguments.iter().skip(1).fold(name.to_owned(), |line, word| line + " " + word),
    };
    match line.char_indices().nth(LONGEST_COMMAND) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

fn open(
    child: Box<dyn Child>,
    title: String,
    on_exit: JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (state, status) = (State::of(context), Status::new(&title, "running"));
    let running = Rc::new(RefCell::new(Some(child)));
    let (owned, shown) = (Rc::clone(&running), status.clone());
    let callback = Callback::native(None, context, move |notice, context| {
        let state = State::of(context);
        let Some(id) = state.running.get() else { return Ok(()) };
        // libuv reads a pipe's last bytes and its end at once, and so before the exit. That takes
        // us two polls.
        if let Some(Notice::Message(_)) = notice {
            state.event_loop.notify(id, Notice::Readiness { readable: true, writable: false });
            return Ok(());
        }
        let Some(child) = owned.take() else { return Ok(()) };
        let ending = code_and_signal(child.reap());
        state.probe.status(id, || Some(Status::new(&title, describe(&ending))));
        let outcome = on_exit.call(&JsValue::undefined(), &ending, context);
        state.event_loop.cancel_io(id);
        outcome.map(drop)
    });
    state.probe.queuing("child process", &callback, context);
    let callback = callback.with_status(move || Some(shown.clone()));
    let id = state.event_loop.open_handle("ProcessWrap", callback);
    state.probe.status(id, || Some(status));
    running.borrow().iter().for_each(|child| child.watch(id));
    let (prototype, child) = (prototype(context)?.0.clone(), Rc::downgrade(&running));
    Ok(JsObject::new(context.root_shape(), prototype, Handle { child, id }).upcast().into())
}

fn describe([code, signal]: &[JsValue; 2]) -> String {
    match signal.as_string() {
        Some(name) => format!("ended by {}", name.to_std_string_lossy()),
        None => format!("exited with code {}", code.as_i32().unwrap_or_default()),
    }
}

/// Does nothing once the child has ended.
fn with_child(this: &JsValue, act: impl FnOnce(&dyn Child, Id) -> JsValue) -> JsValue {
    let act = |object: JsObject| {
        let handle = object.downcast_ref::<Handle>()?;
        Some(act(handle.child.upgrade()?.borrow().as_deref()?, handle.id))
    };
    this.as_object().and_then(act).unwrap_or_default()
}

fn set_ref(this: &JsValue, referenced: bool, context: &Context) -> JsResult<JsValue> {
    Ok(with_child(this, |child, id| {
        child.set_referenced(referenced);
        State::of(context).event_loop.set_io_ref(id, referenced);
        JsValue::undefined()
    }))
}

fn kill(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let signal = arguments.get_or_undefined(0).to_i32(context)?;
    State::of(context).flush()?;
    Ok(with_child(this, |child, _| errno(&child.kill(signal))))
}

fn prototype(context: &mut Context) -> JsResult<Rc<Prototype>> {
    bind::local(context, |context| {
        let members = Members::new(context)
            .hidden()
            .method("ref", 0, |this, _, context| set_ref(this, true, context))
            .method("unref", 0, |this, _, context| set_ref(this, false, context))
            .method("kill", 1, kill);
        Ok(Prototype(members.finish()))
    })
}
