//! A server's side of one connection: it emits the requests, and has their responses go out in
//! order. `session.js` deals with all that is not an ordinary request.

use std::cell::Cell;
use std::collections::VecDeque;
use std::slice;

use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsValue, Trace, js_string};
use boa_gc::GcRefCell;
use jsrun_host::bind::{self, Members, Name, call_method, hot, key};

use super::framing::{Extent, Head, Start};
use super::outgoing::Outgoing;
use super::wire::{self, Wire};
use super::{is, now};
use crate::events::emit_on;

/// A connection is not read while so many of its requests are unanswered.
const PIPELINE_DEPTH: usize = 128;

#[derive(Trace, Finalize)]
pub(super) struct Session {
    /// The class of its responses, and their options.
    kind: JsObject,
    options: JsValue,
    unique_names: Option<JsObject>,
    /// Those not yet sent. The first has the socket.
    responses: GcRefCell<VecDeque<Outgoing>>,
    /// When the request that is not all here began, and until the first is in, when the connection did.
    begun_at: Cell<Option<f64>>,
    opened_at: Cell<Option<f64>>,
    /// Whether the socket's timeout is the one between requests.
    is_lingering: Cell<bool>,
}

fn number(object: &JsObject, name: impl Name, context: &mut Context) -> JsResult<f64> {
    let number = name.get(object, context)?.to_number(context)?;
    Ok(if number.is_nan() { 0.0 } else { number })
}

impl Session {
    pub fn new(settings: &JsObject, context: &mut Context) -> JsResult<Self> {
        Ok(Self {
            kind: hot!("ServerResponse").get(settings, context)?.to_object(context)?,
            options: hot!("responseOptions").get(settings, context)?,
            unique_names: hot!("uniqueHeaders").get(settings, context)?.as_object(),
            responses: GcRefCell::default(),
            begun_at: Cell::default(),
            opened_at: Cell::new(Some(now(context))),
            is_lingering: Cell::default(),
        })
    }

    /// A request that arrives whole costs no reading of the clock.
    pub fn after_read(&self, wire: &Wire, context: &Context) {
        if self.begun_at.get().is_none() && wire.is_mid_message() {
            self.begun_at.set(Some(now(context)));
        }
    }

    pub fn lift_deadline(&self) {
        self.begun_at.set(None);
        self.opened_at.set(None);
    }

    pub fn on_head(
        &self,
        wire: &Wire,
        request: &JsObject,
        head: &Head,
        context: &mut Context,
    ) -> JsResult<()> {
        let (server, given) = (&wire.owner, JsValue::from(request.clone()));
        if self.is_lingering.replace(false) {
            let timeout = Some(hot!("timeout").get(server, context)?).filter(JsValue::to_boolean);
            call_method(&wire.socket, hot!("setTimeout"), &[timeout.unwrap_or(0.into())], context)?;
        }
        if head.upgrades {
            let upgrades = matches!(head.start, Start::Request { method: "CONNECT", .. })
                || call_method(
                    server,
                    key!("shouldUpgradeCallback"),
                    slice::from_ref(&given),
                    context,
                )?
                .to_boolean();
            hot!("upgrade").set(request, upgrades, context)?;
            if upgrades {
                return Ok(());
            }
        }

        let message = self.kind.construct(&[given.clone(), self.options.clone()], None, context)?;
        let pair = [given, message.into()];
        let response = Outgoing::expect(&pair[1], context)?;
        *response.carrier.borrow_mut() = Some(wire.object.clone());
        response.unique_names.borrow_mut().clone_from(&self.unique_names);
        hot!("shouldKeepAlive").set(&response.message, head.persists, context)?;
        let patience = number(server, hot!("keepAliveTimeout"), context)?;
        let quota = number(server, hot!("maxRequestsPerSocket"), context)? as u64;
        response.keep_alive.set((patience != 0.0).then_some(((patience / 1000.0) as u64, quota)));
        call_method(&wire.object, hot!("announce"), &pair, context)?;
        if head.extent == Extent::Length(0) && is(server, hot!("optimizeEmptyRequests"), context)? {
            call_method(&wire.object, key!("skipBody"), &pair, context)?;
        }
        self.enqueue(wire, response, context)?;

        let has = |name| head.fields.iter().any(|field| field.is(name));
        let (has_host, expects) = (has("host"), has("expect"));
        if head.minor_version > 0 && (!has_host || expects || quota > 0) {
            let arguments = [&pair[..], &[has_host.into(), expects.into()]].concat();
            if call_method(&wire.object, key!("intercept"), &arguments, context)?.to_boolean() {
                return Ok(());
            }
        }
        emit_on(server, hot!("request"), &pair, context)
    }

    fn enqueue(&self, wire: &Wire, response: Outgoing, context: &mut Context) -> JsResult<()> {
        self.responses.borrow_mut().push_back(response.clone());
        let depth = self.responses.borrow().len();
        if depth == 1 {
            return give_turn(wire, &response.message, context);
        }
        if depth >= PIPELINE_DEPTH || is(&wire.socket, hot!("writableNeedDrain"), context)? {
            wire.is_held.set(true);
            wire.regulate(context)?;
        }
        Ok(())
    }

    fn on_sent(&self, wire: &Wire, response: &Outgoing, context: &mut Context) -> JsResult<()> {
        let (socket, message) = (&wire.socket, &response.message);
        if self.responses.borrow_mut().pop_front_if(|first| first.message == *message).is_none() {
            return Ok(());
        }
        call_method(&wire.object, hot!("conclude"), &[message.clone().into()], context)?;
        let request = hot!("req").get(message, context)?.to_object(context)?;
        if !is(&request, hot!("readableFlowing"), context)?
            && !is(&request, hot!("readableDidRead"), context)?
        {
            wire::discard(&request, context)?;
        }
        call_method(message, hot!("detachSocket"), &[socket.clone().into()], context)?;
        wire.show(&[], context)?;
        response.soon(context, Outgoing::close);
        if self.responses.borrow().len() <= 1 && wire.is_held.replace(false) {
            wire.regulate(context)?;
        }
        let next = self.responses.borrow().front().map(|next| next.message.clone());
        if response.is_last.get() {
            let can_destroy = is(socket, key!("destroySoon"), context)?;
            let method = if can_destroy { key!("destroySoon") } else { key!("end") };
            call_method(socket, method, &[], context).map(drop)
        } else if let Some(next) = next {
            give_turn(wire, &next, context)
        } else {
            self.linger(wire, context)
        }
    }

    /// Waits a while for another request.
    fn linger(&self, wire: &Wire, context: &mut Context) -> JsResult<()> {
        let patience = number(&wire.owner, hot!("keepAliveTimeout"), context)?;
        if patience != 0.0
            && !wire.is_stopped.get()
            && is(&wire.socket, hot!("setTimeout"), context)?
        {
            // The margin lets a client that heeds the hint give up first.
            let margin = number(&wire.owner, hot!("keepAliveTimeoutBuffer"), context)?;
            call_method(&wire.socket, hot!("setTimeout"), &[(patience + margin).into()], context)?;
            self.is_lingering.set(true);
        }
        Ok(())
    }
}

fn give_turn(wire: &Wire, response: &JsObject, context: &mut Context) -> JsResult<()> {
    let request = hot!("req").get(response, context)?.to_object(context)?;
    let (method, url) =
        (hot!("method").get(&request, context)?, hot!("url").get(&request, context)?);
    wire.show(&[method, url, js_string!("being answered").into()], context)?;
    call_method(response, hot!("assignSocket"), &[wire.socket.clone().into()], context).map(drop)
}

/// What `act` finds in the session of `this`, which a client does not have.
fn with<T: Default>(this: &JsValue, context: &mut Context, act: fn(&Session) -> T) -> JsResult<T> {
    Ok(Wire::expect(this, context)?.session.as_ref().map(act).unwrap_or_default())
}

fn messages(responses: VecDeque<Outgoing>, context: &mut Context) -> JsResult<JsValue> {
    Ok(bind::array(responses.into_iter().map(|it| it.message), context))
}

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    members
        .method("onSent", 1, |this, arguments, context| {
            let wire = Wire::expect(this, context)?;
            let response = Outgoing::expect(arguments.get_or_undefined(0), context)?;
            let sent = wire.session.as_ref().map(|it| it.on_sent(&wire, &response, context));
            sent.unwrap_or(Ok(())).map(Into::into)
        })
        .getter("responses", |this, context| {
            messages(with(this, context, |it| it.responses.borrow().clone())?, context)
        })
        .method("takeResponses", 0, |this, _, context| {
            messages(
                with(this, context, |it| std::mem::take(&mut *it.responses.borrow_mut()))?,
                context,
            )
        })
        .getter("waitsSince", |this, context| {
            let since = with(this, context, |it| it.begun_at.get().or(it.opened_at.get()))?;
            Ok(since.map_or(JsValue::null(), Into::into))
        })
        .method("liftDeadline", 0, |this, _, context| {
            with(this, context, Session::lift_deadline).map(Into::into)
        })
}
