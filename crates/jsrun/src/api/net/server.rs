//! Listening and accepting.

use std::cell::Cell;

use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace};
use jsrun_os::socket::{Connection, ListenOptions, Listener};

use super::handle::{Handle, News, Role, driver, receiver};
use super::{address, errno};
use crate::runtime::{NetworkUse, State};

/// A connection on its way from the server's handle to one of its own.
#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Accepted(#[unsafe_ignore_trace] pub Cell<Option<Connection>>);

pub(super) fn listen(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let handle = receiver(this, context)?;
    let address = address(arguments.get_or_undefined(0), arguments.get_or_undefined(1), context)?;
    let options = ListenOptions {
        backlog: arguments.get_or_undefined(2).to_i32(context)?,
        ipv6_only: arguments.get_or_undefined(3).to_boolean(),
        reuse_port: arguments.get_or_undefined(4).to_boolean(),
    };
    let bind = |address| {
        State::of(context).settings.network.check(NetworkUse::Bind(&address))?;
        Listener::bind(&address, options)
    };
    let listening = address.and_then(bind).map(|listener| {
        handle.borrow_mut().data_mut().assume(Role::Server(listener), &State::of(context))
    });
    Ok(errno(&listening))
}

/// Accepts one connection a poll, as libuv does.
pub(super) fn accept(
    handle: &JsObject<Handle>,
    state: &State,
    context: &Context,
) -> JsResult<News> {
    let accepted = match handle.borrow_mut().data_mut() {
        Handle { role: Role::Server(listener), id, .. } => {
            let accepted = listener.accept();
            driver(state).rearm(*id).and(accepted)
        }
        _ => Ok(None),
    };
    Ok(accepted.map(|connection| {
        let accepted = Accepted(Cell::new(Some(connection?)));
        Some(JsObject::new(context.root_shape(), None, accepted).upcast().into())
    }))
}
