//! A worker's place in its parent's loop, from its start until it has ended.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, Trace, js_string,
};
use jsrun_host::bind::{self, Members, Options, errors, hot, key, system};
use jsrun_host::{Callback, Flags, Frame, InputType, State, Status};
use jsrun_loop::{Id, Notice};
use jsrun_world::threads::{Contact, Threads};

use super::assignment::{Assignment, Program, Report};
use super::family::Family;
use crate::buffer;
use crate::messaging::{self, End, Envelope, Line};
use crate::process::Environment;

struct Running {
    thread: u32,
    title: String,
    threads: Rc<dyn Threads>,
    line: Line,
    handle: OnceCell<Id>,
    /// The `Worker`, which emits its messages.
    object: JsObject,
    /// Hears of all else.
    on_report: JsObject,
    visit: Cell<Visit>,
}

/// How far the poll phase has come with a worker. Node takes its reports before its messages, so one
/// that comes while a message is handled waits for the next poll, and lets an overdue timer go first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    AtReports,
    AtMessages,
    /// At what has come since.
    Late,
    PuttingOff,
}

/// A runtime's workers, by number.
#[derive(Default)]
struct Workers(RefCell<BTreeMap<u32, Rc<Running>>>);

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
struct Handle(#[unsafe_ignore_trace] Weak<Running>);

struct Prototype(JsObject);

fn strings(list: &JsValue, context: &mut Context) -> JsResult<Vec<String>> {
    let mut all = Vec::new();
    bind::for_each(list, context, |item, context| {
        all.push(bind::utf8(&item.to_string(context)?));
        Ok(())
    })?;
    Ok(all)
}

/// The parent's flags, or those that `words` give in their place.
fn flags_of(words: &JsValue, context: &mut Context) -> JsResult<Flags> {
    let own = State::of(context).flags.clone();
    let words = if words.is_undefined() { own.exec_argv.clone() } else { strings(words, context)? };
    let mut flags = match own.parse {
        _ if words == own.exec_argv => own.clone(),
        _ if words.is_empty() => Flags::default(),
        Some(parse) => parse(&words).map_err(|invalid| {
            let message = format!("Initiated Worker with invalid execArgv flags: {invalid}");
            errors::error("ERR_WORKER_INVALID_EXEC_ARGV", message, context)
        })?,
        None => {
            return Err(errors::unsupported("a worker's execArgv in an embedded runtime", context));
        }
    };
    (flags.check, flags.on_load, flags.parse) = (false, own.on_load, own.parse);
    (flags.env_files, flags.exec_argv) = (Vec::new(), words);
    Ok(flags)
}

pub(super) fn start(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (object, settings) = (arguments[0].to_object(context)?, Options::new(&arguments[1]));
    let on_report = errors::expect_function("onReport", &arguments[2], context)?;
    let threads = system::granted(|world| &world.threads, "start a worker", context)?;
    let mut text = |key| {
        Ok::<_, boa_engine::JsError>(bind::utf8(&settings.get(key, context)?.to_string(context)?))
    };
    let [kind, source, name] = [text(key!("kind"))?, text(key!("source"))?, text(key!("name"))?];
    let mut flags = flags_of(&settings.get(key!("execArgv"), context)?, context)?;
    let title = if kind == "file" {
        source.rsplit('/').next().unwrap_or_default()
    } else {
        "[worker eval]"
    };
    let title = title.to_owned();
    let program = if kind == "file" { Program::File(source.into()) } else { Program::Code(source) };
    flags.input_type = if kind == "module" { Some(InputType::Module) } else { flags.input_type };
    let argv = strings(&settings.get(key!("argv"), context)?, context)?;
    let heap_limit = settings.get(key!("heapLimit"), context)?.as_number().map(|it| it as usize);
    let closes_files = settings.get(key!("closesFiles"), context)?.to_boolean();
    let environment = Environment::for_worker(&settings.get(key!("env"), context)?, context)?;
    let list = messaging::list_of_post(&settings.get(key!("transferList"), context)?, context)?;
    let given = messaging::serialise(&settings.get(key!("given"), context)?, &list, context)?;

    let (state, family) = (State::of(context), Family::of(context)?);
    state.flush()?;
    given.announce_sharing(&state);
    state.meet(Contact::Broadcast);
    let ((thread, requests), [own, end]) = (family.enrol(), End::pair());
    let origin =
        Frame::all(&Vec::from_iter(context.call_sites())).into_iter().find(|it| !it.is_builtin());
    let mut membership = Family::clone(&family);
    membership.descriptors = family.descriptors.kept_by(closes_files.then_some(thread));
    let assignment = Assignment {
        name,
        origin,
        flags,
        arguments: argv,
        heap_limit,
        thread,
        program,
        environment,
        given,
        end,
        requests,
        parent: Arc::clone(&own.own),
        family: membership,
    };
    threads.spawn(thread, Box::new(assignment)).map_err(|error| {
        family.strike(thread);
        errors::error(
            "ERR_WORKER_INIT_FAILED",
            format!("Worker initialization failure: {error}"),
            context,
        )
    })?;
    let (line, handle, title) = (Line::new(own), OnceCell::new(), format!("{thread} {title}"));
    let visit = Cell::new(Visit::AtReports);
    open(
        Rc::new(Running { thread, title, threads, line, handle, object, on_report, visit }),
        context,
    )
}

fn open(running: Rc<Running>, context: &mut Context) -> JsResult<JsValue> {
    let (state, status) = (State::of(context), Status::new(&running.title, "running"));
    let (delivering, counting, shown) = (running.clone(), running.clone(), status.clone());
    let callback = Callback::native(None, context, move |_, context| delivering.deliver(context))
        .with_status(move || Some(shown.clone()));
    state.probe.queuing("worker", &callback, context);
    let id = state.event_loop.open_port("Worker", move || counting.backlog(), callback);
    state.probe.status(*running.handle.get_or_init(|| id), || Some(status));
    if running.line.attach(id, &state) {
        state.event_loop.ring(id);
    }
    let (thread, handle) = (running.thread, Handle(Rc::downgrade(&running)));
    bind::local(context, |_| Ok(Workers::default()))?.0.borrow_mut().insert(thread, running);
    let prototype = prototype(context)?.0.clone();
    let handle = JsObject::new(context.root_shape(), prototype, handle);
    Members::of(&handle.upcast(), context).value("threadId", thread).into_result()
}

impl Running {
    fn id(&self) -> Id {
        *self.handle.get().expect("a worker gets its handle as it opens")
    }

    fn backlog(&self) -> usize {
        if self.visit.get() == Visit::AtMessages && self.line.is_drained() {
            self.visit.set(Visit::Late);
        }
        let backlog = self.line.backlog();
        if backlog == 0 {
            self.visit.set(Visit::AtReports);
        }
        backlog
    }

    fn deliver(self: &Rc<Self>, context: &mut Context) -> JsResult<()> {
        if !self.has_ended_unheard() || !State::of(context).world.races.sees_exit_first() {
            let envelope = self.line.take(self.id(), context);
            return envelope.map_or(Ok(()), |envelope| self.open(envelope, context));
        }
        // Node then delivers the messages and all else, with no checkpoint between them.
        let is_other = |envelope: &Envelope| !matches!(envelope, Envelope::Value(_));
        self.line.arrange(|all| all.make_contiguous().sort_by_key(is_other));
        std::iter::from_fn(|| self.line.pop()).try_for_each(|envelope| self.open(envelope, context))
    }

    /// Whether a message is next, and the worker's exit waits behind it.
    fn has_ended_unheard(&self) -> bool {
        self.line.arrange(|all| match (all.front(), all.back()) {
            (Some(Envelope::Value(_)), Some(Envelope::Report(last))) => {
                matches!(last.downcast_ref(), Some(Report::Exit(_)))
            }
            _ => false,
        })
    }

    fn open(self: &Rc<Self>, envelope: Envelope, context: &mut Context) -> JsResult<()> {
        let event = match envelope {
            Envelope::Close => return self.tell(js_string!("close"), JsValue::null(), context),
            Envelope::Report(report) => {
                return report.downcast().map_or(Ok(()), |report| self.take(*report, context));
            }
            Envelope::Value(form) => match messaging::deserialise(form, context) {
                Ok((value, _)) => [js_string!("message").into(), value],
                Err(error) => [js_string!("messageerror").into(), error.into_opaque(context)?],
            },
        };
        self.visit
            .update(|visit| if visit == Visit::AtReports { Visit::AtMessages } else { visit });
        bind::call_method(&self.object, hot!("emit"), &event, context).map(drop)
    }

    fn take(self: &Rc<Self>, report: Report, context: &mut Context) -> JsResult<()> {
        let State { event_loop, probe, .. } = &*State::of(context);
        match self.visit.get() {
            Visit::Late if event_loop.is_timer_due() => self.visit.set(Visit::PuttingOff),
            Visit::PuttingOff => {}
            _ => return self.hear(report, context),
        }
        let (this, mut report) = (Rc::clone(self), Some(report));
        let callback = Callback::native(None, context, move |_, context| {
            report.take().map_or(Ok(()), |report| this.hear(report, context))
        });
        probe.queuing("worker", &callback, context);
        event_loop
            .notify(event_loop.open_request("Worker", callback), Notice::Message(Box::new(())));
        Ok(())
    }

    fn hear(&self, report: Report, context: &mut Context) -> JsResult<()> {
        let state = State::of(context);
        let (kind, value) = match report {
            Report::Online => ("online", JsValue::null()),
            Report::Output(stream, bytes) => {
                (["stdout", "stderr"][stream as usize], buffer::from_bytes(&bytes, context)?)
            }
            Report::Written(stream, bytes) => return state.write(stream, &bytes),
            Report::Error(form) => {
                ("error", messaging::deserialise(form, context).map(|it| it.0).unwrap_or_default())
            }
            Report::OutOfMemory => ("outOfMemory", JsValue::null()),
            Report::NotStarted(why) => ("notStarted", js_string!(why).into()),
            Report::Fatal(ending) => return Err(state.end(ending)),
            Report::Exit(code) => {
                self.threads.join(self.thread);
                let status = || Some(Status::new(&self.title, format!("exited with code {code}")));
                state.probe.status(self.id(), status);
                state.event_loop.cancel_port(self.id());
                bind::existing::<Workers>(context).map(|it| it.0.borrow_mut().remove(&self.thread));
                ("exit", code.into())
            }
        };
        self.tell(js_string!(kind), value, context)
    }

    fn tell(&self, kind: JsString, value: JsValue, context: &mut Context) -> JsResult<()> {
        self.on_report.call(&JsValue::undefined(), &[kind.into(), value], context).map(drop)
    }
}

/// Passes on what stopped workers wrote to the process's own streams, which the loop no longer will.
pub fn collect_output(context: &Context) {
    let workers = bind::existing::<Workers>(context).map(|it| it.0.borrow().clone());
    for running in workers.iter().flat_map(BTreeMap::values) {
        while let Some(envelope) = running.line.pop() {
            if let Envelope::Report(report) = envelope
                && let Ok(Report::Written(stream, bytes)) = report.downcast().map(|it| *it)
            {
                State::of(context).write(stream, &bytes).ok();
            }
        }
    }
}

/// Does nothing once the worker has ended.
fn with_running(this: &JsValue, act: impl FnOnce(&Running) -> JsResult<()>) -> JsResult<JsValue> {
    let running = this.as_object().and_then(|it| it.downcast_ref::<Handle>()?.0.upgrade());
    running.map_or(Ok(()), |running| act(&running)).map(|()| JsValue::undefined())
}

fn prototype(context: &mut Context) -> JsResult<Rc<Prototype>> {
    bind::local(context, |context| {
        let members = Members::new(context)
            .hidden()
            .method("setRef", 1, |this, arguments, context| {
                with_running(this, |running| {
                    let referenced = arguments.get_or_undefined(0).to_boolean();
                    State::of(context).event_loop.set_io_ref(running.id(), referenced);
                    Ok(())
                })
            })
            .method("stop", 0, |this, _, context| {
                with_running(this, |running| {
                    State::of(context).meet(Contact::Send);
                    running.threads.stop(running.thread);
                    Ok(())
                })
            })
            .method("postMessage", 0, |this, arguments, context| {
                with_running(this, |running| {
                    let form = messaging::read_post(arguments, None, context)?;
                    if let Some(peer) = running.line.peer() {
                        peer.send(Envelope::Value(form), Contact::Send, context);
                    }
                    Ok(())
                })
            });
        Ok(Prototype(members.finish()))
    })
}
