//! `events.once` and `events.on`: events as a promise and as an async iterator.

use std::cell::Cell;
use std::collections::VecDeque;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, Finalize, JsArgs, JsError, JsResult, JsValue, Trace, js_string};
use boa_gc::{Gc, GcRefCell};
use jsrun_host::Jobs;
use jsrun_host::bind::iteration::{self, step};
use jsrun_host::bind::promise::{Outcome, Resolver, settled};
use jsrun_host::bind::{self, Options, errors, key};

use super::Signal;
use super::subscriptions::{Repeat, Source, Subscriptions};

/// The options, and their signal, which must not have aborted.
fn read_options(given: &JsValue, context: &mut Context) -> JsResult<(Options, Option<Signal>)> {
    let options = Options::expect(given, context)?;
    let signal = Signal::of_options(&options, context)?;
    signal.iter().try_for_each(|signal| signal.check(context))?;
    Ok((options, signal))
}

/// A wait for one event.
///
/// Node's promise follows an inner one. It starts to a microtask after the call, and settles a
/// microtask after both that and the event.
#[derive(Trace, Finalize)]
struct Wait {
    resolver: Resolver,
    subscriptions: Subscriptions,
    outcome: GcRefCell<Option<Outcome>>,
    is_following: Cell<bool>,
}

fn once(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let signal = match read_options(arguments.get_or_undefined(2), context) {
        Ok((_, signal)) => signal,
        Err(error) => return settled(Err(error), context),
    };
    let (resolver, promise) = Resolver::with_promise(context);
    let wait = Gc::new(Wait {
        resolver,
        subscriptions: Subscriptions::default(),
        outcome: GcRefCell::default(),
        is_following: false.into(),
    });
    if let Err(error) = Wait::subscribe(&wait, arguments, signal, context) {
        Wait::end(&wait, Err(error.into_opaque(context)?), context)?;
    }
    let follow = move |context: &mut Context| {
        wait.is_following.set(true);
        Wait::settle_if_due(&wait, context);
        Ok(())
    };
    Jobs::after(1, follow, context);
    Ok(promise)
}

impl Wait {
    fn subscribe(
        wait: &Gc<Self>,
        arguments: &[JsValue],
        signal: Option<Signal>,
        context: &mut Context,
    ) -> JsResult<()> {
        let source = Source::expect(arguments.get_or_undefined(0), context)?;
        let name = arguments.get_or_undefined(1);
        let succeed = |event: &[JsValue], wait: &Gc<Self>, context: &mut Context| {
            Self::end(wait, Ok(bind::array(event.iter().cloned(), context)), context)
        };
        let succeed = bind::callback(wait.clone(), succeed, context);
        wait.subscriptions.add(&source, name, succeed, Repeat::Once, context)?;
        let fail = |wait: &_, error, context: &mut _| Self::end(wait, Err(error), context);
        wait.subscriptions.add_failures(&source, name, signal, wait, fail, context)
    }

    fn end(wait: &Gc<Self>, outcome: Outcome, context: &mut Context) -> JsResult<()> {
        wait.subscriptions.end(context)?;
        if wait.outcome.borrow().is_none() {
            *wait.outcome.borrow_mut() = Some(outcome);
            Self::settle_if_due(wait, context);
        }
        Ok(())
    }

    fn settle_if_due(wait: &Gc<Self>, context: &mut Context) {
        let outcome = wait.outcome.borrow().clone();
        if let Some(outcome) = outcome.filter(|_| wait.is_following.get()) {
            let wait = wait.clone();
            Jobs::after(1, move |context| wait.resolver.settle(outcome, context), context);
        }
    }
}

/// What stands between an event and a `for await` loop.
#[derive(Trace, Finalize)]
struct Inbox {
    source: Source,
    subscriptions: Subscriptions,
    /// Outcomes that nobody has asked for yet, and requests that none has answered yet. Only the
    /// last outcome can be a failure.
    backlog: GcRefCell<VecDeque<Outcome>>,
    requests: GcRefCell<VecDeque<Resolver>>,
    /// The source is paused above one length of the backlog, and resumed below the other.
    high_mark: usize,
    low_mark: usize,
    is_open: Cell<bool>,
    is_paused: Cell<bool>,
}

/// What the iterator gives for each event.
#[derive(Clone, Copy)]
enum Item {
    Arguments,
    FirstArgument,
}

fn on(arguments: &[JsValue], item: Item, context: &mut Context) -> JsResult<JsValue> {
    let (options, signal) = read_options(arguments.get_or_undefined(2), context)?;
    let high_mark = mark(&options, [key!("highWaterMark"), key!("highWatermark")], context)?;
    let low_mark = mark(&options, [key!("lowWaterMark"), key!("lowWatermark")], context)?;
    let inbox = Gc::new(Inbox {
        source: Source::expect(arguments.get_or_undefined(0), context)?,
        subscriptions: Subscriptions::default(),
        backlog: GcRefCell::default(),
        requests: GcRefCell::default(),
        high_mark: high_mark.unwrap_or(usize::MAX),
        low_mark: low_mark.unwrap_or(1),
        is_open: true.into(),
        is_paused: false.into(),
    });
    let (source, subscriptions) = (&inbox.source, &inbox.subscriptions);
    let name = arguments.get_or_undefined(1);
    let receive = move |event: &[JsValue], inbox: &Gc<Inbox>, context: &mut Context| {
        let value = match item {
            Item::Arguments => bind::array(event.iter().cloned(), context),
            Item::FirstArgument => event.get_or_undefined(0).clone(),
        };
        inbox.receive(Ok(value), context)
    };
    let receive = bind::callback(inbox.clone(), receive, context);
    subscriptions.add(source, name, receive, Repeat::Always, context)?;
    let fail = |inbox: &Gc<Inbox>, error, context: &mut _| inbox.receive(Err(error), context);
    subscriptions.add_failures(source, name, signal, &inbox, fail, context)?;

    let closers = options.get(key!("close"), context)?;
    if !closers.is_null_or_undefined() {
        let close =
            bind::callback(inbox.clone(), |_, inbox, context| inbox.close(context), context);
        bind::for_each(&closers, context, |name, context| {
            subscriptions.add(source, &name, close.clone(), Repeat::Always, context)
        })?;
    }
    let methods: iteration::Methods<Gc<Inbox>> = [
        |_, _, inbox, context| inbox.next(context),
        |_, _, inbox, context| settled(inbox.close(context).map(|()| step(None, context)), context),
        |_, arguments, inbox, context| inbox.throw(arguments, context),
    ];
    iteration::async_iterator(&inbox, methods, context).into_result()
}

/// An option with two spellings.
fn mark(
    options: &Options,
    keys: [PropertyKey; 2],
    context: &mut Context,
) -> JsResult<Option<usize>> {
    let name = format!("options.{}", keys[0]);
    for key in keys {
        let given = options.get(key, context)?;
        if !given.is_null_or_undefined() {
            let mark = errors::expect_integer(&name, &given, 1..=bind::MAX_SAFE_INTEGER, context)?;
            return Ok(Some(mark as usize));
        }
    }
    Ok(None)
}

impl Inbox {
    fn oldest_request(&self) -> Option<Resolver> {
        self.requests.borrow_mut().pop_front()
    }

    fn receive(&self, outcome: Outcome, context: &mut Context) -> JsResult<()> {
        let is_failure = outcome.is_err();
        if let Some(request) = self.oldest_request() {
            request.settle(outcome.map(|value| step(Some(value), context)), context)?;
        } else {
            let mut backlog = self.backlog.borrow_mut();
            let at = backlog.len() - usize::from(matches!(backlog.back(), Some(Err(_))));
            if is_failure {
                backlog.truncate(at);
            }
            backlog.insert(at, outcome);
        }
        let is_full = self.backlog.borrow().len() > self.high_mark;
        if is_failure { self.close(context) } else { self.set_paused(is_full, true, context) }
    }

    fn next(&self, context: &mut Context) -> JsResult<JsValue> {
        let outcome = self.backlog.borrow_mut().pop_front();
        if outcome.is_none() && self.is_open.get() {
            let (request, promise) = Resolver::with_promise(context);
            self.requests.borrow_mut().push_back(request);
            return Ok(promise);
        }
        let is_low = self.backlog.borrow().len() < self.low_mark;
        self.set_paused(is_low && self.is_open.get(), false, context)?;
        let answer = outcome.transpose().map(|value| step(value, context));
        settled(answer.map_err(JsError::from_opaque), context)
    }

    fn set_paused(&self, is_due: bool, paused: bool, context: &mut Context) -> JsResult<()> {
        if is_due && self.is_paused.replace(paused) != paused {
            let method = if paused { js_string!("pause") } else { js_string!("resume") };
            bind::invoke(self.source.object(), method, &[], context)?;
        }
        Ok(())
    }

    fn throw(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let class = context.intrinsics().constructors().error().constructor();
        let error = arguments.get_or_undefined(0);
        if !error.instance_of(&class.into(), context)? {
            let name = "EventEmitter.AsyncIterator";
            return Err(errors::invalid_arg_type(name, "an instance of Error", error, context));
        }
        self.receive(Err(error.clone()), context).map(|()| JsValue::undefined())
    }

    fn close(&self, context: &mut Context) -> JsResult<()> {
        self.is_open.set(false);
        self.subscriptions.end(context)?;
        while let Some(request) = self.oldest_request() {
            request.settle(Ok(step(None, context)), context)?;
        }
        Ok(())
    }
}

/// `internal/event_target/awaiting`.
pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    bind::Members::new(context)
        .method("once", 2, once)
        .method("on", 2, |_, arguments, context| on(arguments, Item::Arguments, context))
        .method("onFirstArgument", 2, |_, arguments, context| {
            on(arguments, Item::FirstArgument, context)
        })
        .into_result()
}
