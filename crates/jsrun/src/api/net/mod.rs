//! The native half of `net`, typed in `js/internal/sockets.d.ts`. A failure of the system reaches
//! JavaScript as a negative errno, and becomes an error there.

mod connection;
mod handle;
mod server;

use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsResult, JsValue, js_string};
use jsrun_loop::Notice;
use jsrun_os::socket::{self, Address};

use crate::bind::Members;
use crate::bind::errors::{self, errno};
use crate::runtime::{Callback, NetworkUse, State};

pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    let members = Members::new(context).method("open", 3, handle::open).method("lookup", 2, lookup);
    let permit = |_: &JsValue, _: &[JsValue], context: &mut Context| {
        handle::permit(context).map(|()| JsValue::undefined())
    };
    Ok(members.method("permit", 0, permit).method("ipVersion", 1, ip_version).finish().into())
}

/// A path if there is no port.
fn address(host: &JsValue, port: &JsValue, context: &mut Context) -> JsResult<io::Result<Address>> {
    let host = host.to_string(context)?.to_std_string_lossy();
    Ok(match port.is_undefined() {
        true => Ok(Address::Path(host.into())),
        false => ip_address(&host, port.to_uint16(context)?).map(Address::Ip),
    })
}

/// `host` is in numbers, so this asks no name server. It may end in a zone, as in `fe80::1%lo`.
fn ip_address(host: &str, port: u16) -> io::Result<SocketAddr> {
    let address = parse_ip(host).and_then(|_| (host, port).to_socket_addrs().ok()?.next());
    address.ok_or_else(|| io::ErrorKind::InvalidInput.into())
}

fn parse_ip(text: &str) -> Option<IpAddr> {
    let is_zone = |zone: &str| {
        !zone.is_empty() && zone.chars().all(|c| c.is_ascii_alphanumeric() || "-.:".contains(c))
    };
    match text.split_once('%') {
        Some((ip, zone)) => ip.parse().ok().filter(|ip: &IpAddr| ip.is_ipv6() && is_zone(zone)),
        None => text.parse().ok(),
    }
}

fn ip_version(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    Ok(parse_ip(&text).map_or(0, |ip| if ip.is_ipv4() { 4 } else { 6 }).into())
}

fn describe(address: Option<SocketAddr>, context: &Context) -> JsValue {
    let Some(address) = address else { return JsValue::undefined() };
    let members = Members::new(context)
        .value("address", js_string!(address.ip().to_string()))
        .value("family", js_string!(if address.is_ipv4() { "IPv4" } else { "IPv6" }));
    members.value("port", address.port()).finish().into()
}

fn lookup(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    handle::permit(context)?;
    let host = arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    let function = errors::expect_function("callback", arguments.get_or_undefined(1), context)?;
    let callback = Callback::native(Some(function.clone()), context, move |notice, context| {
        let Some(Notice::Message(message)) = notice else { return Ok(()) };
        let found = message.downcast::<Vec<IpAddr>>().unwrap_or_default();
        let found = found.iter().map(|ip| js_string!(ip.to_string()).into());
        let found = JsArray::from_iter(found, context);
        function.call(&JsValue::undefined(), &[found.into()], context).map(drop)
    });
    let state = State::of(context);
    let allowed = state.settings.network.check(NetworkUse::LookUp(&host));
    let resolve = move || allowed.and_then(|()| socket::resolve(&host)).unwrap_or_default();
    let job = Box::new(move || Box::new(resolve()) as _);
    state.probe.queuing("DNS lookup", &callback, context);
    state.event_loop.submit("GetAddrInfoReqWrap", job, callback);
    Ok(JsValue::undefined())
}
