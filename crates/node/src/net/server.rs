//! Listening and accepting.

use std::cell::Cell;

use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace};
use jsrun_host::State;
use jsrun_world::network::{Connection, ListenOptions};

use super::handle::{Handle, News, Role, receiver};
use super::{address, errno};

/// A connection on its way from the server's handle to one of its own.
#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Accepted(#[unsafe_ignore_trace] pub Cell<Option<Box<dyn Connection>>>);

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
    let (network, state) = (super::network(context)?, State::of(context));
    state.flush()?;
    let listening = address.and_then(|address| network.listen(&address, options));
    let listening = listening
        .map(|listener| handle.borrow_mut().data_mut().assume(Role::Server(listener), &state));
    Ok(errno(&listening))
}

/// Accepts one connection a poll, as libuv does.
pub(super) fn accept(handle: &JsObject<Handle>, context: &Context) -> News {
    let mut object = handle.borrow_mut();
    let Role::Server(listener) = &mut object.data_mut().role else { return Ok(None) };
    let accepted = listener.accept();
    listener.rearm()?;
    Ok(accepted?.map(|connection| unopened(connection, context)))
}

/// A connection for a handle to adopt.
pub(crate) fn unopened(connection: Box<dyn Connection>, context: &Context) -> JsValue {
    JsObject::new(context.root_shape(), None, Accepted(Cell::new(Some(connection)))).upcast().into()
}
