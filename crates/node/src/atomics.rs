//! `Atomics.wait`, `waitAsync` and `notify`, on the loop's clock. The engine checks the arguments.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use boa_engine::object::builtins::JsSharedArrayBuffer;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};
use jsrun_host::bind::promise::Resolver;
use jsrun_host::bind::{self, Members, reflect};
use jsrun_host::{Callback, State, Status};
use jsrun_loop::{Id, Notice, Reading, Remote, TimerKey, Wake};

/// Who waits on shared memory, by address and then by age. A runtime shares them with its workers.
#[derive(Clone, Default)]
pub(crate) struct Waiters(Arc<Mutex<Lists>>);

#[derive(Default)]
struct Lists {
    count: u64,
    waiting: BTreeMap<(usize, u64), Waiter>,
}

/// Its loop, and its handle there unless it blocks.
type Waiter = (Arc<dyn Remote>, Option<Id>);

/// A place among the waiters, which is given up as this is dropped.
struct Ticket {
    waiters: Waiters,
    key: (usize, u64),
    /// Keeps the address from being used again.
    _array: JsObject,
}

/// An element of an array.
struct Spot {
    array: JsObject,
    index: u64,
    /// Absent unless the memory is shared.
    address: Option<usize>,
}

impl Waiters {
    pub fn of(context: &mut Context) -> JsResult<Rc<Self>> {
        bind::local(context, |_| Ok(Self::default()))
    }

    fn lock(&self) -> MutexGuard<'_, Lists> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ticket {
    fn is_waiting(&self) -> bool {
        self.waiters.lock().waiting.contains_key(&self.key)
    }

    /// Gives up the place, and says how the wait has ended.
    fn close(&self) -> JsValue {
        let was_waiting = self.waiters.lock().waiting.remove(&self.key).is_some();
        js_string!(if was_waiting { "timed-out" } else { "ok" }).into()
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.close();
    }
}

impl Spot {
    /// From arguments that `check` is given too, with the index converted only once.
    fn of(
        arguments: &[JsValue],
        check: impl Fn(JsValue, &mut Context) -> JsResult<JsValue>,
        context: &mut Context,
    ) -> JsResult<Self> {
        let given = arguments.get_or_undefined(1);
        let index =
            if given.is_object() { given.to_number(context)?.into() } else { given.clone() };
        check(index.clone(), context)?;
        let (array, index) = (arguments[0].to_object(context)?, index.to_index(context)?);
        let (buffer, bytes) = reflect::viewed(&array, context)?;
        let size = if array.get(index, context)?.is_bigint() { 8 } else { 4 };
        let start = JsSharedArrayBuffer::from_object(buffer).ok().map(|it| it.inner().address());
        let address = start.map(|start| start + bytes.start + (index * size) as usize);
        Ok(Self { array, index, address })
    }

    /// Joins its waiters if it still holds `value`.
    fn join(
        &self,
        value: &JsValue,
        handle: Option<Id>,
        context: &mut Context,
    ) -> JsResult<Option<Ticket>> {
        let (waiters, remote) = (Waiters::of(context)?, State::of(context).world.driver.remote());
        let mut lists = waiters.lock();
        if !self.array.get(self.index, context)?.strict_equals(value) {
            return Ok(None);
        }
        lists.count += 1;
        let key = (self.address.unwrap_or_default(), lists.count);
        lists.waiting.insert(key, (remote, handle));
        Ok(Some(Ticket { waiters: Waiters::clone(&waiters), key, _array: self.array.clone() }))
    }
}

type Body = fn(&JsValue, &[JsValue], &JsObject, &mut Context) -> JsResult<JsValue>;

pub(super) fn object(context: &mut Context) -> JsResult<JsValue> {
    let atomics = context.intrinsics().objects().atomics();
    let mut own = |name| atomics.get(js_string!(name), context)?.to_object(context);
    let (checks_wait, checks_notify) = (own("waitAsync")?, own("notify")?);
    let method = |name, length, body: Body, check: &JsObject| {
        let body = NativeFunction::from_copy_closure_with_captures(body, check.clone());
        bind::named(name, length, body, context)
    };
    Members::of(&atomics, context)
        .hidden()
        .value("wait", method("wait", 4, wait, &checks_wait))
        .value("waitAsync", method("waitAsync", 4, wait_async, &checks_wait))
        .value("notify", method("notify", 3, notify, &checks_notify))
        .into_result()
}

/// Where to wait, for which value, and for how long unless that is for ever.
fn read_wait(
    arguments: &[JsValue],
    check: &JsObject,
    context: &mut Context,
) -> JsResult<(Spot, JsValue, Option<Duration>)> {
    let [array, _, value, timeout] = [0, 1, 2, 3].map(|at| arguments.get_or_undefined(at));
    let value = value.to_primitive(context, boa_engine::value::PreferredType::Number)?;
    // With no time to wait, the engine only checks and compares.
    let check = |index, context: &mut Context| {
        check.call(&JsValue::undefined(), &[array.clone(), index, value.clone(), 0.into()], context)
    };
    let spot = Spot::of(arguments, check, context)?;
    let value = match spot.array.get(spot.index, context)?.is_bigint() {
        true => boa_engine::JsBigInt::from(value.to_big_int64(context)?).into(),
        false => value.to_i32(context)?.into(),
    };
    let millis = timeout.to_number(context)?.clamp(0.0, f64::MAX);
    let span = Duration::try_from_secs_f64(millis / 1000.0).ok();
    Ok((spot, value, span.filter(|span| span.as_secs() <= u32::MAX.into())))
}

fn wait(
    _: &JsValue,
    arguments: &[JsValue],
    check: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (spot, value, span) = read_wait(arguments, check, context)?;
    let Some(ticket) = spot.join(&value, None, context)? else {
        return Ok(js_string!("not-equal").into());
    };
    let state = State::of(context);
    let now = || state.world.driver.now(Reading::Peek);
    let end = span.map_or(Wake::Never, |span| Wake::At(now() + span));
    state.flush()?;
    while ticket.is_waiting() && Wake::At(now()) < end {
        context.check_interrupt()?;
        state.world.scheduler.block(end);
    }
    Ok(ticket.close())
}

/// A wait that does not block. As in Node, it does not keep the loop alive.
struct Pending {
    resolver: Resolver,
    ticket: Cell<Option<Ticket>>,
    handle: Cell<Id>,
    /// The milliseconds to wait, until the timer is started.
    delay: Cell<Option<u32>>,
    timer: Cell<Option<TimerKey>>,
}

impl Pending {
    fn callback(self: &Rc<Self>, context: &Context) -> Callback {
        let this = Rc::clone(self);
        let callback = Callback::native(None, context, move |_, context| {
            let event_loop = &State::of(context).event_loop;
            let ticket = this.ticket.take();
            if let Some(delay) = this.delay.take()
                && ticket.as_ref().is_some_and(Ticket::is_waiting)
            {
                let timer = event_loop.set_timeout(delay, this.callback(context));
                event_loop.set_timer_ref(timer, false);
                this.timer.set(Some(timer));
                this.ticket.set(ticket);
                return Ok(());
            }
            let outcome = ticket.map(|ticket| ticket.close()).unwrap_or_default();
            event_loop.cancel_io(this.handle.get());
            drop(this.timer.take().map(|timer| event_loop.clear_timer(timer)));
            this.resolver.settle(Ok(outcome), context)
        });
        State::of(context).probe.queuing("Atomics.waitAsync", &callback, context);
        callback
    }
}

fn wait_async(
    _: &JsValue,
    arguments: &[JsValue],
    check: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (spot, value, span) = read_wait(arguments, check, context)?;
    let result = |value: JsValue, context: &Context| {
        Members::new(context).value("async", value.is_object()).value("value", value).into_result()
    };
    if !spot.array.get(spot.index, context)?.strict_equals(&value) {
        return result(js_string!("not-equal").into(), context);
    }
    if span == Some(Duration::ZERO) {
        return result(js_string!("timed-out").into(), context);
    }
    let (event_loop, (resolver, promise)) =
        (&State::of(context).event_loop, Resolver::with_promise(context));
    let (ticket, delay, timer) = Default::default();
    let pending = Rc::new(Pending { resolver, ticket, handle: Cell::new(Id(0)), delay, timer });
    let status = Status::new(format!("at index {}", spot.index), "waiting");
    let callback = pending.callback(context).with_status(move || Some(status.clone()));
    let handle = event_loop.open_handle("AtomicsWait", callback);
    event_loop.set_io_ref(handle, false);
    pending.handle.set(handle);
    let Some(ticket) = spot.join(&value, Some(handle), context)? else {
        event_loop.cancel_io(handle);
        return result(js_string!("not-equal").into(), context);
    };
    pending.ticket.set(Some(ticket));
    if let Some(millis) = span.and_then(|span| i32::try_from(span.as_micros().div_ceil(1000)).ok())
    {
        // As in Node, the time counts from the next poll phase.
        pending.delay.set(Some(millis.max(1).cast_unsigned()));
        event_loop.notify(handle, Notice::Message(Box::new(())));
    }
    result(promise, context)
}

fn notify(
    _: &JsValue,
    arguments: &[JsValue],
    check: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let [array, _, count] = [0, 1, 2].map(|at| arguments.get_or_undefined(at));
    let check = |index, context: &mut Context| {
        check.call(&JsValue::undefined(), &[array.clone(), index, 0.into()], context)
    };
    let spot = Spot::of(arguments, check, context)?;
    let most = if count.is_undefined() { usize::MAX } else { count.to_number(context)? as usize };
    let Some(address) = spot.address else { return Ok(0.into()) };
    let (state, waiters) = (State::of(context), Waiters::of(context)?);
    state.flush()?;
    let all = (address, 0)..=(address, u64::MAX);
    let woken: Vec<_> = waiters.lock().waiting.extract_if(all, |_, _| true).take(most).collect();
    for (_, (remote, handle)) in &woken {
        match *handle {
            None => remote.wake(),
            Some(handle) if Arc::ptr_eq(remote, &state.world.driver.remote()) => {
                state.event_loop.set_io_ref(handle, true);
                state.event_loop.notify(handle, Notice::Message(Box::new(())));
            }
            Some(handle) => remote.post(handle, Box::new(())),
        }
    }
    Ok(woken.len().into())
}
