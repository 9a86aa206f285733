//! Keys and certificates, for scripts: reading them, showing them and judging them.

use std::sync::Arc;

use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace, js_string,
};
use jsrun_host::State;
use jsrun_host::bind::{self, Members, errors};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use webpki::KeyUsage;

use super::certificate::{self, Certificate};
use super::{buffers, byte_lists, config, now, trust};
use crate::buffer::ByteView;

/// A private key, with the chain of certificates that vouches for it.
#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Credentials(#[unsafe_ignore_trace] pub Arc<CertifiedKey>);

pub(super) fn add(exports: Members<'_>) -> Members<'_> {
    exports
        .method("readCertificates", 1, |_, arguments, context| {
            let read =
                |pem: &[u8]| CertificateDer::pem_slice_iter(pem).flatten().collect::<Vec<_>>();
            buffers(
                ByteView::read_data("pem", arguments.get_or_undefined(0), read, context)?,
                context,
            )
        })
        .method("systemRoots", 0, |_, _, context| {
            let network = State::of(context).world.network.clone();
            buffers(network.map(|it| it.root_certificates()).unwrap_or_default(), context)
        })
        .method("extraRootsFile", 0, |_, _, context| {
            let machine = State::of(context).world.machine.clone().ok();
            let path = machine.and_then(|machine| machine.variable("NODE_EXTRA_CA_CERTS"));
            Ok(js_string!(path.unwrap_or_default()).into())
        })
        .method("credentials", 2, credentials)
        .method("describe", 1, describe)
        .method("findIssuer", 2, find_issuer)
        .method("verify", 3, verify)
}

fn certificates(list: &JsValue, context: &mut Context) -> JsResult<Vec<CertificateDer<'static>>> {
    Ok(byte_lists(list, context)?.into_iter().map(Into::into).collect())
}

fn credentials(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let chain = certificates(arguments.get_or_undefined(1), context)?;
    let pem = arguments.get_or_undefined(0);
    let key = ByteView::read_data("key", pem, PrivateKeyDer::from_pem_slice, context)?;
    let key = key.map_err(|_| "the key is no private key in PEM form".to_owned()).and_then(|key| {
        config::provider().key_provider.load_private_key(key).map_err(|error| error.to_string())
    });
    let key = key.map_err(|why| errors::error("ERR_OSSL_UNSUPPORTED", why, context))?;
    let Some(leaf) = chain.first() else { return Ok(JsValue::undefined()) };
    let shown = Certificate::parse(leaf).ok().map(|leaf| leaf.key);
    if shown.as_deref() != key.public_key().as_deref() {
        let message = "the key is not that of the certificate".into();
        return Err(errors::error("ERR_OSSL_X509_KEY_VALUES_MISMATCH", message, context));
    }
    let credentials = Credentials(Arc::new(CertifiedKey::new(chain, key)));
    Ok(JsObject::new(context.root_shape(), None, credentials).upcast().into())
}

fn pairs<K: AsRef<str>>(pairs: Vec<(K, String)>, context: &mut Context) -> JsValue {
    let pair = |(key, text): (K, String)| {
        bind::array([js_string!(key.as_ref()), js_string!(text)], context)
    };
    let pairs: Vec<_> = pairs.into_iter().map(pair).collect();
    bind::array(pairs, context)
}

fn describe(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let der = ByteView::expect("certificate", arguments.get_or_undefined(0), context)?.to_vec();
    let Ok(fields) = Certificate::parse(&der) else { return Ok(JsValue::undefined()) };
    let [subject, issuer] = [fields.subject, fields.issuer]
        .map(|name| pairs(certificate::attributes(name).unwrap_or_default(), context));
    let extensions = fields.extensions.unwrap_or_default();
    let alternatives = pairs(extensions.alternative_names, context);
    Members::new(context)
        .value("subject", subject)
        .value("issuer", issuer)
        .value("alternatives", alternatives)
        .value("isAuthority", extensions.is_authority)
        .value("from", *fields.validity.start() as f64)
        .value("to", *fields.validity.end() as f64)
        .value("serial", js_string!(hex::encode_upper(fields.serial)))
        .into_result()
}

fn find_issuer(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let der = ByteView::expect("certificate", arguments.get_or_undefined(0), context)?.to_vec();
    let issuer = Certificate::parse(&der).map(|it| it.issuer.value()).ok();
    let is_issuer = |it: &CertificateDer<'_>| {
        webpki::anchor_from_trusted_cert(it).is_ok_and(|it| Some(&*it.subject) == issuer)
    };
    let at = certificates(arguments.get_or_undefined(1), context)?.iter().position(is_issuer);
    Ok(at.map(JsValue::from).unwrap_or_default())
}

fn verify(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let chain = certificates(arguments.get_or_undefined(0), context)?;
    let trusted = certificates(arguments.get_or_undefined(1), context)?;
    let is_client = arguments.get_or_undefined(2).to_boolean();
    let usage = if is_client { KeyUsage::client_auth() } else { KeyUsage::server_auth() };
    let fault = trust::verify(&chain, &trusted, usage, now(context)).err();
    Ok(fault.map(|fault| fault.to_value(context)).unwrap_or_default())
}
