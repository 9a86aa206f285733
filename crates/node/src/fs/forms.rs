//! Runs an operation in each of its forms: synchronously, with a callback, or for a promise.

use std::sync::Arc;

use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsValue};
use jsrun_host::bind::promise::Resolver;
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::{Callback, State};
use jsrun_loop::{Job, Notice, Unfinished};
use jsrun_world::{Footprint, Stream};

use super::arguments::Arguments;
use super::descriptors::Descriptors;
use super::files::Files;
use super::work::{During, Failure, Outcome, Spelling, Step, Work, work};
use super::{content, failure, outcomes};
use crate::buffer::ByteView;
use crate::event_target::Signal;

/// Checks a call's arguments and says what there is to do.
pub(super) type Operation = fn(&mut Arguments) -> JsResult<Task>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Sync,
    Callback,
    Promise,
}

pub(super) struct Task {
    pub work: Work,
    pub transfer: Option<Transfer>,
    /// Checked between round trips.
    pub signal: Option<Signal>,
}

/// The caller's side of a `read` or a `write`.
pub(super) struct Transfer {
    /// What the caller passed.
    pub given: JsValue,
    pub role: Role,
}

pub(super) enum Role {
    /// The caller gets it back beside the count.
    Write,
    /// The same, and the bytes go to these.
    Read(Vec<ByteView>),
    /// It takes a file's content, or makes the room for it.
    WholeFile,
}

impl Task {
    pub fn new<T: Into<Step>>(
        run: impl FnOnce(&Files) -> Result<T, Failure> + Send + 'static,
    ) -> JsResult<Self> {
        Ok(Self { work: work(run), transfer: None, signal: None })
    }
}

fn files(name: &str, context: &mut Context) -> JsResult<Arc<Files>> {
    let files = bind::local(context, |context| {
        let system =
            bind::system::granted(|world| &world.files, format_args!("use fs.{name}"), context)?;
        let state = State::of(context);
        let input = state.input().ok();
        let inherited = state.world.parent().map(|children| children.inherited_files());
        let input = input.and_then(|input| input.file());
        let descriptors = Descriptors::clone(&*Descriptors::of(context)?);
        Ok(Arc::new(Files::new(system, input, &*state.world.output, inherited, descriptors)))
    })?;
    Ok(Arc::clone(&files))
}

/// The file that the script has open under this descriptor.
pub(crate) fn open_file(
    descriptor: usize,
    context: &mut Context,
) -> Option<Arc<dyn jsrun_world::files::File>> {
    files("open", context).ok()?.get(descriptor).ok()
}

pub(super) fn call(
    name: &'static str,
    operation: Operation,
    form: Form,
    values: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let prepare = |values: &[JsValue], context: &mut Context| -> JsResult<_> {
        let mut arguments = Arguments::new(values, form, context);
        let task = operation(&mut arguments)?;
        let Arguments { paths, has_steps, .. } = arguments;
        let files = files(name, context)?;
        let state = State::of(context);
        // Even a read can show: in a FIFO, or when the file is the script's own output.
        state.flush()?;
        let mut footprint = state.world.races.footprint(&paths, writes(name), &*files.system);
        footprint.has_steps = has_steps;
        // The data to write, or the buffer to fill.
        if let Some(data) = values.get(1) {
            let text = data.as_string().map(|text| text.len());
            let length = text.or_else(|| Some(ByteView::of(data, context)?.len())).unwrap_or(0);
            footprint.bytes = footprint.bytes.max(length as u64);
        }
        Ok((task, files, footprint))
    };
    match form {
        Form::Sync => {
            let (task, files, footprint) = prepare(values, context)?;
            let races = &State::of(context).world.races;
            races.race_to(&footprint);
            if name == "close" {
                races.take_away(true);
            }
            run_now(task, &files, context)
        }
        Form::Callback => {
            let at = values.iter().rposition(JsValue::is_callable).unwrap_or(values.len());
            let (task, files, footprint) = prepare(&values[..at], context)?;
            let callback = match values.get(at) {
                None if name == "close" && at == 1 => bind::function("", 1, rethrow, context),
                _ => errors::expect_function("cb", values.get_or_undefined(at), context)?,
            };
            Request { name, files, footprint, reply: Reply::Callback(callback) }
                .advance(task, context)?;
            Ok(JsValue::undefined())
        }
        Form::Promise => {
            let (resolver, promise) = Resolver::with_promise(context);
            let reply = Reply::Promise(resolver);
            match prepare(values, context) {
                Ok((task, files, footprint)) => {
                    Request { name, files, footprint, reply }.advance(task, context)?
                }
                Err(error) => reply.fail(error, context)?,
            }
            Ok(promise)
        }
    }
}

fn writes(name: &str) -> bool {
    let reads = name.starts_with("read") || name.contains("stat");
    !reads && !matches!(name, "access" | "exists" | "realpath" | "close")
}

/// The callback of a `close` that was given none.
fn rethrow(_: &JsValue, arguments: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let error = arguments.first().filter(|error| !error.is_null());
    error.map_or(Ok(JsValue::undefined()), |error| Err(JsError::from_opaque(error.clone())))
}

fn run_now(task: Task, files: &Files, context: &mut Context) -> JsResult<JsValue> {
    let mut step = (task.work)(files);
    let outcome = loop {
        match step {
            Ok(Step::Next(work) | Step::Then(work)) => step = work(files),
            Ok(Step::Done(outcome)) => break Ok(outcome),
            Err(failure) => break Err(failure),
        }
    };
    conclude(outcome, task.transfer.as_ref(), files, context)
}

fn conclude(
    outcome: Result<Outcome, Failure>,
    transfer: Option<&Transfer>,
    files: &Files,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (state, mut outcome) = (State::of(context), outcome);
    for (stream, bytes) in files.take_printed() {
        let written = state.print(stream, &bytes, context)?;
        // Nothing may gather, for the outcome must be this write's own.
        let sent = if stream == Stream::Out { state.try_flush()? } else { Ok(()) };
        outcome = written.and(sent).during("write", &[]).and(outcome);
    }
    let outcome = outcome.map_err(|failure| failure::to_error(failure, context))?;
    match (transfer, &outcome) {
        (Some(Transfer { given, role: Role::WholeFile }), Outcome::Data(bytes, spelling)) => {
            let part = content::fill(given, bytes, context)?;
            match spelling {
                Spelling::Buffer => Ok(part),
                Spelling::Text(_) => outcomes::to_value(outcome, &[], context),
            }
        }
        (Some(Transfer { role: Role::Read(targets), .. }), _) => {
            outcomes::to_value(outcome, targets, context)
        }
        _ => outcomes::to_value(outcome, &[], context),
    }
}

fn check_signal(signal: Option<&Signal>, context: &mut Context) -> JsResult<()> {
    signal.map_or(Ok(()), |signal| signal.check(context))
}

fn job(work: Work, files: Arc<Files>) -> Job {
    Box::new(move || match work(&files) {
        Ok(Step::Then(rest)) => Box::new(Unfinished(job(rest, files))),
        step => Box::new(step),
    })
}

/// An operation under way on the pool.
struct Request {
    name: &'static str,
    files: Arc<Files>,
    footprint: Footprint,
    reply: Reply,
}

impl Request {
    /// Starts the task's next round trip.
    fn advance(self, Task { work, transfer, signal }: Task, context: &mut Context) -> JsResult<()> {
        if let Err(error) = check_signal(signal.as_ref(), context) {
            return self.reply.fail(error, context);
        }
        let (name, files) = (self.name, Arc::clone(&self.files));
        let function =
            if let Reply::Callback(function) = &self.reply { Some(function.clone()) } else { None };
        let resource = match self.reply {
            // Node lists none of the calls that take a whole file.
            _ if matches!(name, "readFile" | "writeFile" | "appendFile") => None,
            Reply::Callback(_) => Some("FSReqCallback"),
            Reply::Promise(_) => Some("FSReqPromise"),
        };
        let footprint = self.footprint.clone();
        let mut waiting = Some((self, transfer, signal));
        let callback = Callback::native(function, context, move |notice, context| {
            let (Some(Notice::Message(message)), Some((request, transfer, signal))) =
                (notice, waiting.take())
            else {
                return Ok(());
            };
            match message.downcast::<Result<Step, Failure>>().map(|step| *step) {
                Ok(Ok(_)) if let Err(error) = check_signal(signal.as_ref(), context) => {
                    request.reply.fail(error, context)
                }
                Ok(Ok(Step::Next(work) | Step::Then(work))) => {
                    request.advance(Task { work, transfer, signal }, context)
                }
                Ok(Ok(Step::Done(outcome))) => request.finish(Ok(outcome), transfer, context),
                Ok(Err(failure)) => request.finish(Err(failure), transfer, context),
                Err(_) => Ok(()),
            }
        })
        .listed_as(resource);
        let state = State::of(context);
        state.flush()?;
        state.probe.queuing(name, &callback, context);
        let request = state.event_loop.submit(name, job(work, files), callback);
        state.world.races.describe_job(request, footprint);
        Ok(())
    }

    fn finish(
        self,
        outcome: Result<Outcome, Failure>,
        transfer: Option<Transfer>,
        context: &mut Context,
    ) -> JsResult<()> {
        let value = match conclude(outcome, transfer.as_ref(), &self.files, context) {
            Ok(value) => value,
            Err(error) => return self.reply.fail(error, context),
        };
        let transfer = transfer.filter(|transfer| !matches!(transfer.role, Role::WholeFile));
        match self.reply {
            Reply::Callback(callback) => {
                let arguments = match transfer {
                    None if value.is_boolean() => vec![value],
                    None if value.is_undefined() => vec![JsValue::null()],
                    None => vec![JsValue::null(), value],
                    Some(transfer) => vec![JsValue::null(), value, transfer.given],
                };
                callback.call(&JsValue::undefined(), &arguments, context).map(drop)
            }
            Reply::Promise(resolver) => match transfer {
                None => resolver.settle(Ok(value), context),
                Some(transfer) => resolver.settle(Ok(transfer.beside(value, context)), context),
            },
        }
    }
}

impl Transfer {
    /// What a promise gives: the count, and what the caller passed.
    fn beside(self, count: JsValue, context: &Context) -> JsValue {
        let is_list = self.given.as_object().is_some_and(|given| given.is_array());
        let counted = if matches!(self.role, Role::Read(_)) { "bytesRead" } else { "bytesWritten" };
        let result = Members::of(&JsObject::with_null_proto(), context).value(counted, count);
        result.value(if is_list { "buffers" } else { "buffer" }, self.given).finish().into()
    }
}

enum Reply {
    Callback(JsObject),
    Promise(Resolver),
}

impl Reply {
    fn fail(&self, error: JsError, context: &mut Context) -> JsResult<()> {
        let error = error.into_opaque(context)?;
        match self {
            Self::Callback(it) => it.call(&JsValue::undefined(), &[error], context).map(drop),
            Self::Promise(resolver) => resolver.settle(Err(error), context),
        }
    }
}
