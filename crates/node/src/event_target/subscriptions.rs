//! Listeners that end together, on emitters, event targets and signals alike.

use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsValue, Trace, js_string};
use boa_gc::GcRefCell;
use jsrun_host::bind::{self, Name, errors, hot, key};

use super::{AbortListener, Signal, once_options};

#[derive(Clone, Trace, Finalize)]
pub(super) enum Source {
    Emitter(JsObject),
    Target(JsObject),
}

impl Source {
    pub fn expect(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        if let Some(object) = value.as_object() {
            if hot!("on").get(&object, context)?.is_callable() {
                return Ok(Self::Emitter(object));
            }
            if object.get(key!("addEventListener"), context)?.is_callable() {
                return Ok(Self::Target(object));
            }
        }
        Err(errors::invalid_arg_type("emitter", "an instance of EventEmitter", value, context))
    }

    pub fn object(&self) -> &JsObject {
        let (Self::Emitter(object) | Self::Target(object)) = self;
        object
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeat {
    Once,
    Always,
}

#[derive(Trace, Finalize)]
enum Subscription {
    /// The event's name, and the listener.
    Event(Source, [JsValue; 2]),
    Abort(AbortListener),
}

#[derive(Default, Trace, Finalize)]
pub(super) struct Subscriptions(GcRefCell<Vec<Subscription>>);

impl Subscriptions {
    pub fn add(
        &self,
        source: &Source,
        name: &JsValue,
        listener: JsObject,
        repeat: Repeat,
        context: &mut Context,
    ) -> JsResult<()> {
        let entry = [name.clone(), listener.into()];
        match (source, repeat) {
            (Source::Emitter(it), Repeat::Once) => {
                bind::call_method(it, hot!("once"), &entry, context)
            }
            (Source::Emitter(it), Repeat::Always) => {
                bind::call_method(it, hot!("on"), &entry, context)
            }
            (Source::Target(it), Repeat::Once) => {
                let arguments = [&entry[..], &[once_options(context)]].concat();
                bind::call_method(it, key!("addEventListener"), &arguments, context)
            }
            (Source::Target(it), Repeat::Always) => {
                bind::call_method(it, key!("addEventListener"), &entry, context)
            }
        }?;
        self.0.borrow_mut().push(Subscription::Event(source.clone(), entry));
        Ok(())
    }

    /// Listens for what cuts a wait for `name` short: an emitter's error, or the signal.
    pub fn add_failures<T: Clone + Trace + 'static>(
        &self,
        source: &Source,
        name: &JsValue,
        signal: Option<Signal>,
        waiter: &T,
        fail: fn(&T, JsValue, &mut Context) -> JsResult<()>,
        context: &mut Context,
    ) -> JsResult<()> {
        let error = JsValue::from(js_string!("error"));
        if matches!(source, Source::Emitter(_)) && !name.strict_equals(&error) {
            let on_error = move |event: &[JsValue], waiter: &T, context: &mut Context| {
                fail(waiter, event.get_or_undefined(0).clone(), context)
            };
            let on_error = bind::callback(waiter.clone(), on_error, context);
            self.add(source, &error, on_error, Repeat::Always, context)?;
        }
        let Some(signal) = signal else { return Ok(()) };
        let on_abort =
            move |_: &[JsValue], (waiter, signal): &(T, Signal), context: &mut Context| {
                fail(waiter, signal.error(context)?.into_opaque(context)?, context)
            };
        let on_abort = bind::callback((waiter.clone(), signal.clone()), on_abort, context);
        let listener = signal.listen(on_abort, context)?;
        self.0.borrow_mut().push(Subscription::Abort(listener));
        Ok(())
    }

    pub fn end(&self, context: &mut Context) -> JsResult<()> {
        let all = std::mem::take(&mut *self.0.borrow_mut());
        all.iter().try_for_each(|subscription| match subscription {
            Subscription::Event(Source::Emitter(emitter), entry) => {
                // Some packages wait on a facade that has only `on` and `once`.
                let remove = hot!("removeListener").get(emitter, context)?.as_callable();
                remove
                    .map_or(Ok(()), |it| it.call(&emitter.clone().into(), entry, context).map(drop))
            }
            Subscription::Event(Source::Target(target), entry) => {
                bind::call_method(target, key!("removeEventListener"), entry, context).map(drop)
            }
            Subscription::Abort(listener) => listener.remove(context),
        })
    }
}
