//! `readable.pipe` and `unpipe`.

use std::cell::Cell;
use std::ops::Deref;

use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, Finalize, JsArgs, JsObject, JsResult, JsString, JsValue, Trace, js_string,
};
use boa_gc::{Gc, GcRefCell};
use jsrun_host::bind::{self, Name, Options, hot, key};

use super::{Side, Stream, When};
use crate::process;

const HAS_UNPIPED: PropertyKey = key!("hasUnpiped");

/// A running `source.pipe(destination)`, which lasts until the destination emits 'unpipe'.
#[derive(Clone, Trace, Finalize)]
struct Pipe(Gc<PipeState>);

#[derive(Trace, Finalize)]
struct PipeState {
    source: Stream,
    destination: JsObject,
    /// Its writing side, if it is one of our streams.
    writer: Option<Stream>,
    #[unsafe_ignore_trace]
    link: Cell<Link>,
    /// What it has added to both ends: the emitter, the event and the function.
    listeners: GcRefCell<Vec<(JsObject, JsString, JsObject)>>,
}

#[derive(Clone, Copy, Default)]
enum Link {
    /// The destination has never been full.
    #[default]
    Free,
    /// The pipe listens for 'drain'.
    Paced,
    Cut,
}

impl Deref for Pipe {
    type Target = PipeState;

    fn deref(&self) -> &PipeState {
        &self.0
    }
}

type Step = fn(&Pipe, &[JsValue], &mut Context) -> JsResult<()>;

pub(super) fn pipe(
    source: &Stream,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let destination = given.to_object(context)?;
    let ends = Options::new(arguments.get_or_undefined(1)).is_not_false(key!("end"), context)?
        && !is_standard_output(given, context)?;
    source.reading.pipes.borrow_mut().push(destination.clone());
    let pipe = Pipe(Gc::new(PipeState {
        source: source.clone(),
        writer: Side::Writable.own(&destination, context)?,
        destination,
        link: Cell::default(),
        listeners: GcRefCell::default(),
    }));
    pipe.connect(if ends { Pipe::end } else { Pipe::disconnect }, context)?;
    Ok(given.clone())
}

pub(super) fn unpipe(
    source: &Stream,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<()> {
    let named = arguments.get_or_undefined(0);
    let mut pipes = source.reading.pipes.borrow_mut();
    let removed = match pipes.iter().position(|each| named.as_object().as_ref() == Some(each)) {
        Some(index) => vec![pipes.remove(index)],
        None if named.to_boolean() => Vec::new(),
        None => std::mem::take(&mut *pipes),
    };
    let was_last = pipes.is_empty() && !removed.is_empty();
    drop(pipes);
    if was_last {
        source.call(key!("pause"), &[], context)?;
    }
    for destination in removed {
        let notice = bind::object(context);
        notice.create_data_property(HAS_UNPIPED, false, context)?;
        let event = [js_string!("unpipe").into(), source.object.clone().into(), notice.into()];
        bind::call_method(&destination, key!("emit"), &event, context)?;
    }
    Ok(())
}

pub(super) fn is_standard_output(stream: &JsValue, context: &mut Context) -> JsResult<bool> {
    for name in [js_string!("stdout"), js_string!("stderr")] {
        if process::settled(name, context)?.is_some_and(|output| output.strict_equals(stream)) {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Pipe {
    fn connect(&self, on_end: Step, context: &mut Context) -> JsResult<()> {
        let (source, destination) = (&self.source.object, &self.destination);
        if self.source.reading.is_exhausted() {
            let pipe = self.clone();
            self.source.soon(context, move |_, context| on_end(&pipe, &[], context));
        } else {
            self.listen(source, key!("on"), js_string!("end"), on_end, context)?;
        }
        self.listen(destination, key!("on"), js_string!("unpipe"), Self::on_unpipe, context)?;
        self.listen(source, key!("on"), js_string!("data"), Self::forward, context)?;
        // First, so that the user's listeners find the pipe already undone.
        let can_prepend = destination.get(key!("prependListener"), context)?.to_boolean();
        let prepend = if can_prepend { key!("prependListener") } else { key!("on") };
        self.listen(destination, prepend, js_string!("error"), Self::fail, context)?;
        for event in [js_string!("close"), js_string!("finish")] {
            self.listen(destination, key!("on"), event, Self::disconnect, context)?;
        }
        self.call(key!("emit"), &[js_string!("pipe").into(), source.clone().into()], context)?;
        if destination.get(key!("writableNeedDrain"), context)?.as_boolean() == Some(true) {
            self.block(context)?;
        } else if !self.source.reading.is_flowing() {
            self.source.call(key!("resume"), &[], context)?;
        }
        Ok(())
    }

    /// Calls one of the destination's methods.
    #[inline]
    fn call(&self, name: impl Name, given: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        bind::call_method(&self.destination, name, given, context)
    }

    fn listen(
        &self,
        emitter: &JsObject,
        method: PropertyKey,
        event: JsString,
        step: Step,
        context: &mut Context,
    ) -> JsResult<()> {
        let listener = bind::callback(
            self.clone(),
            move |arguments, pipe, context| step(pipe, arguments, context),
            context,
        );
        self.listeners.borrow_mut().push((emitter.clone(), event.clone(), listener.clone()));
        bind::call_method(emitter, method, &[event.into(), listener.into()], context).map(drop)
    }

    /// Removes the listeners of the events that `chosen` picks.
    fn stop_listening(&self, chosen: fn(&JsString) -> bool, context: &mut Context) -> JsResult<()> {
        let gone: Vec<_> = self.listeners.borrow_mut().extract_if(.., |it| chosen(&it.1)).collect();
        for (emitter, event, listener) in gone {
            let arguments = [event.into(), listener.into()];
            bind::call_method(&emitter, key!("removeListener"), &arguments, context)?;
        }
        Ok(())
    }

    fn forward(&self, data: &[JsValue], context: &mut Context) -> JsResult<()> {
        let outcome = match self.write(data.get_or_undefined(0), context) {
            Ok(false) => self.block(context),
            other => other.map(drop),
        };
        let Err(error) = outcome else { return Ok(()) };
        self.call(key!("destroy"), &[error.into_opaque(context)?], context).map(drop)
    }

    /// Says whether there is room for more.
    #[inline]
    fn write(&self, chunk: &JsValue, context: &mut Context) -> JsResult<bool> {
        if let Some(writer) = &self.writer
            && writer.keeps(hot!("write"), &writer.originals.write, context)?
        {
            let written = writer.write(chunk, &JsValue::undefined(), None, context)?;
            return Ok(matches!(written, Ok(true)));
        }
        let has_room = self.call(key!("write"), std::slice::from_ref(chunk), context)?;
        Ok(has_room.as_boolean() != Some(false))
    }

    fn end(&self, _: &[JsValue], context: &mut Context) -> JsResult<()> {
        self.call(key!("end"), &[], context).map(drop)
    }

    fn disconnect(&self, _: &[JsValue], context: &mut Context) -> JsResult<()> {
        self.source.call(key!("unpipe"), &[self.destination.clone().into()], context).map(drop)
    }

    fn is_blocking(&self) -> bool {
        self.source.reading.blockers.borrow().contains(&self.destination)
    }

    /// Holds the source back until the destination drains.
    fn block(&self, context: &mut Context) -> JsResult<()> {
        if let Link::Cut = self.link.get() {
            return Ok(());
        }
        if self.source.reading.pipes.borrow().contains(&self.destination) && !self.is_blocking() {
            self.source.reading.blockers.borrow_mut().push(self.destination.clone());
        }
        self.source.call(key!("pause"), &[], context)?;
        let Link::Free = self.link.get() else { return Ok(()) };
        self.link.set(Link::Paced);
        self.listen(&self.destination, key!("on"), js_string!("drain"), Self::unblock, context)
    }

    fn unblock(&self, _: &[JsValue], context: &mut Context) -> JsResult<()> {
        let source = &self.source;
        source.reading.blockers.borrow_mut().retain(|blocker| *blocker != self.destination);
        if source.reading.blockers.borrow().is_empty() && source.reading.hears_data.get() {
            source.call(key!("resume"), &[], context)?;
        }
        Ok(())
    }

    fn fail(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
        const ERROR: JsString = js_string!("error");
        self.disconnect(&[], context)?;
        self.stop_listening(|event| *event == ERROR, context)?;
        if !self.destination.get(key!("listenerCount"), context)?.is_callable()
            || self.call(key!("listenerCount"), &[ERROR.into()], context)?.to_boolean()
        {
            return Ok(());
        }
        // Our listener must not swallow an error that nobody else hears.
        let error = arguments.get_or_undefined(0);
        match Stream::of(&self.destination, context)? {
            Some(it) if !it.life.is_error_told.get() => it.fail(error, When::Now, context),
            _ => self.call(key!("emit"), &[ERROR.into(), error.clone()], context).map(drop),
        }
    }

    /// One `unpipe` undoes one `pipe`, even if both ends are joined twice.
    fn on_unpipe(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
        let [from, notice] = [0, 1].map(|index| arguments.get_or_undefined(index).as_object());
        let Some(notice) = notice.filter(|_| from.as_ref() == Some(&self.source.object)) else {
            return Ok(());
        };
        if notice.get(HAS_UNPIPED, context)?.as_boolean() != Some(false) {
            return Ok(());
        }
        notice.set(HAS_UNPIPED, true, true, context)?;
        self.link.set(Link::Cut);
        self.stop_listening(|_| true, context)?;
        if self.is_blocking() { self.unblock(&[], context) } else { Ok(()) }
    }
}
