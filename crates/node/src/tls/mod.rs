//! The native half of `node:tls`, typed in `tls/native.d.ts`.

mod certificate;
mod config;
mod credentials;
mod fault;
mod session;
mod trust;

use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace, js_string,
};
use jsrun_host::State;
use jsrun_host::bind::{self, Members, errors, utf8};
use rustls::version::{TLS12, TLS13};

use crate::buffer::{self, ByteView};
use config::{KeyProof, Settings};
use credentials::Credentials;
use session::{News, Session};

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
struct Held(#[unsafe_ignore_trace] Session);

pub(crate) fn native_module(context: &mut Context) -> JsResult<JsValue> {
    credentials::add(Members::new(context))
        .method("connect", 2, connect)
        .method("listen", 0, |_, _, context| Ok(hold(Session::server(), context)))
        .method("accept", 2, |_, arguments, context| {
            let (held, settings) =
                (held(arguments, context)?, settings(arguments.get_or_undefined(1), context)?);
            let news = held.borrow_mut().data_mut().0.accept(settings);
            report(news, &held.borrow().data().0, context)
        })
        .method("receive", 2, |_, arguments, context| {
            let held = held(arguments, context)?;
            let receive = |bytes: &[u8]| held.borrow_mut().data_mut().0.receive(bytes);
            let news =
                ByteView::read_data("chunk", arguments.get_or_undefined(1), receive, context)?;
            report(news, &held.borrow().data().0, context)
        })
        .method("seal", 2, |_, arguments, context| {
            let held = held(arguments, context)?;
            let seal = |plain: Option<&[u8]>| held.borrow_mut().data_mut().0.seal(plain);
            let plain = ByteView::of(arguments.get_or_undefined(1), context);
            let records = plain.map_or_else(|| seal(None), |plain| plain.read(|it| seal(Some(it))));
            buffer::from_bytes(&records, context)
        })
        .method("agreement", 1, agreement)
        .method("discard", 1, |_, arguments, context| {
            held(arguments, context)?.borrow_mut().data_mut().0 = Session::default();
            Ok(JsValue::undefined())
        })
        .into_result()
}

fn hold(session: Session, context: &Context) -> JsValue {
    JsObject::new(context.root_shape(), None, Held(session)).upcast().into()
}

fn held(arguments: &[JsValue], context: &mut Context) -> JsResult<JsObject<Held>> {
    let held = arguments.get_or_undefined(0).as_object().and_then(|it| it.downcast().ok());
    held.ok_or_else(|| errors::invalid_this("TLS session", context))
}

/// Seconds since the Unix epoch, on the script's clock.
fn now(context: &Context) -> u64 {
    (State::of(context).event_loop.date() / 1000).try_into().unwrap_or_default()
}

fn byte_lists(list: &JsValue, context: &mut Context) -> JsResult<Vec<Vec<u8>>> {
    let mut all = Vec::new();
    bind::for_each(list, context, |item, context| {
        ByteView::read_data("item", &item, |bytes| all.push(bytes.to_vec()), context)
    })?;
    Ok(all)
}

fn buffers(all: impl IntoIterator<Item: AsRef<[u8]>>, context: &mut Context) -> JsResult<JsValue> {
    let all = all.into_iter().map(|bytes| buffer::from_bytes(bytes.as_ref(), context));
    Ok(bind::array(all.collect::<JsResult<Vec<_>>>()?, context))
}

fn settings(given: &JsValue, context: &mut Context) -> JsResult<Settings> {
    let given = given.to_object(context)?;
    let mut protocols = byte_lists(&given.get(js_string!("protocols"), context)?, context)?;
    // No other length can be sent.
    protocols.retain(|name| (1..=255).contains(&name.len()));
    let credentials = given.get(js_string!("credentials"), context)?.as_object();
    let mut flag = |name: &str| given.get(js_string!(name), context).map(|it| it.to_boolean());
    let versions = [flag("allows13")?.then_some(&TLS13), flag("allows12")?.then_some(&TLS12)];
    Ok(Settings {
        credentials: credentials.and_then(|it| Some(it.downcast_ref::<Credentials>()?.0.clone())),
        versions: versions.into_iter().flatten().collect(),
        protocols,
        peer: KeyProof { is_requested: flag("requestCert")?, is_required: flag("requireCert")? },
        now: now(context),
    })
}

fn connect(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let name = utf8(&arguments.get_or_undefined(1).to_string(context)?);
    match Session::client(settings(arguments.get_or_undefined(0), context)?, name) {
        Ok(session) => Ok(hold(session, context)),
        Err(error) => {
            Err(errors::error("ERR_SSL_NO_PROTOCOLS_AVAILABLE", error.to_string(), context))
        }
    }
}

fn report(news: News, session: &Session, context: &mut Context) -> JsResult<JsValue> {
    let mut bytes = |bytes: &[u8]| match bytes.is_empty() {
        true => Ok(JsValue::undefined()),
        false => buffer::from_bytes(bytes, context),
    };
    let (outgoing, plain) = (bytes(&news.outgoing)?, bytes(&news.plain)?);
    let hello = session.greeting().map(|greeting| {
        let hello = greeting.client_hello();
        let protocols = buffers(hello.alpn().into_iter().flatten(), context)?;
        let name = js_string!(hello.server_name().unwrap_or_default());
        Members::new(context).value("servername", name).value("protocols", protocols).into_result()
    });
    Members::new(context)
        .value("outgoing", outgoing)
        .value("plain", plain)
        .value("hello", hello.transpose()?.unwrap_or_default())
        .value("isAgreed", session.connection().is_some_and(|it| !it.is_handshaking()))
        .value("ended", news.ended)
        .value("fault", news.fault.map(|fault| fault.to_value(context)).unwrap_or_default())
        .into_result()
}

fn agreement(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let held = held(arguments, context)?;
    let held = held.borrow();
    let Some(connection) = held.data().0.connection() else { return Ok(JsValue::undefined()) };
    let chain = buffers(connection.peer_certificates().unwrap_or_default(), context)?;
    let suite = connection.negotiated_cipher_suite().and_then(|it| it.suite().as_str());
    let protocol = String::from_utf8_lossy(connection.alpn_protocol().unwrap_or_default());
    Members::new(context)
        .value("chain", chain)
        .value("suite", js_string!(suite.unwrap_or_default()))
        .value("protocol", js_string!(&*protocol))
        .into_result()
}
