//! The native half of `net`, typed in `net/native.d.ts`. A failure of the system reaches
//! JavaScript as a negative errno, and becomes an error there.

mod connection;
mod handle;
mod server;
mod status;

use std::io;
use std::net::{IpAddr, SocketAddr, SocketAddrV6};
use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsBigInt, JsResult, JsValue, js_string};
use jsrun_host::bind::system::{self, errno};
use jsrun_host::bind::{Members, errors};
use jsrun_host::{Callback, State, Status};
use jsrun_loop::Notice;
use jsrun_world::network::{Address, LookUpError, Network};

pub(crate) use handle::copy_descriptor;
pub(crate) use server::unopened;

pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    let members = Members::new(context).method("open", 3, handle::open).method("lookup", 2, lookup);
    let members = members.method("claim", 1, claim).method("whyUnreachable", 0, why_unreachable);
    Ok(members.method("readIp", 1, read_ip).method("ipVersion", 1, ip_version).finish().into())
}

fn claim(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let host = arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    network(context)?.claim(&host);
    Ok(JsValue::undefined())
}

fn why_unreachable(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let why = network(context)?.why_unreachable().map(|why| format!(" ({why})"));
    Ok(js_string!(why.unwrap_or_default()).into())
}

/// Takes a socket that the process was started with.
pub(crate) fn inherited(descriptor: i32, context: &Context) -> Option<JsValue> {
    Some(unopened(State::of(context).world.parent()?.inherited(descriptor)?, context))
}

/// The network, unless this runtime may open no sockets.
fn network(context: &mut Context) -> JsResult<Rc<dyn Network>> {
    system::granted(|world| &world.network, "open a socket", context)
}

/// A path if there is no port.
fn address(host: &JsValue, port: &JsValue, context: &mut Context) -> JsResult<io::Result<Address>> {
    let host = host.to_string(context)?.to_std_string_lossy();
    Ok(match port.is_undefined() {
        true => Ok(Address::Path(host.into())),
        false => {
            let address = ip_address(&host, port.to_uint16(context)?, &*network(context)?);
            address.map(Address::Ip).ok_or_else(|| io::ErrorKind::InvalidInput.into())
        }
    })
}

/// `host` is in numbers. It may end in a zone, as in `fe80::1%lo`.
fn ip_address(host: &str, port: u16, network: &dyn Network) -> Option<SocketAddr> {
    Some(match (parse_ip(host)?, host.split_once('%')) {
        (IpAddr::V6(ip), Some((_, zone))) => {
            SocketAddrV6::new(ip, port, 0, network.zone_index(zone)?).into()
        }
        (ip, _) => (ip, port).into(),
    })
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

/// An address in its usual spelling, and as a number that an IPv4 address shares with its IPv6 form.
fn read_ip(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    let Some(ip) = parse_ip(&text) else { return Ok(JsValue::undefined()) };
    let number = match ip {
        IpAddr::V4(ip) => ip.to_ipv6_mapped().to_bits(),
        IpAddr::V6(ip) => ip.to_bits(),
    };
    let members = Members::new(context).value("text", js_string!(ip.to_string()));
    members.value("number", JsBigInt::from(number)).into_result()
}

fn describe(address: Option<SocketAddr>, context: &Context) -> JsValue {
    let Some(address) = address else { return JsValue::undefined() };
    let members = Members::new(context)
        .value("address", js_string!(address.ip().to_string()))
        .value("family", js_string!(if address.is_ipv4() { "IPv4" } else { "IPv6" }));
    members.value("port", address.port()).finish().into()
}

fn lookup(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let network = network(context)?;
    let host = arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    let function = errors::expect_function("callback", arguments.get_or_undefined(1), context)?;
    let callback = Callback::native(Some(function.clone()), context, move |notice, context| {
        let Some(Notice::Message(message)) = notice else { return Ok(()) };
        let Ok(found) = message.downcast::<Result<Vec<IpAddr>, LookUpError>>() else {
            return Ok(());
        };
        let status = found.as_ref().as_ref().map_or_else(|&error| error as i32, |_| 0);
        let found = found.iter().flatten().map(|ip| js_string!(ip.to_string()).into());
        let found = JsArray::from_iter(found, context);
        function.call(&JsValue::undefined(), &[status.into(), found.into()], context).map(drop)
    });
    let state = State::of(context);
    let status = Status::new(&host, "resolving");
    let look_up = network.look_up(host);
    let job = Box::new(|| Box::new(look_up()) as _);
    state.probe.queuing("DNS lookup", &callback, context);
    let shown = status.clone();
    let callback = callback.listed_as(Some("GetAddrInfoReqWrap"));
    let callback = callback.with_status(move || Some(shown.clone()));
    let request = state.event_loop.submit("GetAddrInfoReqWrap", job, callback);
    state.probe.status(request, || Some(status));
    Ok(JsValue::undefined())
}
