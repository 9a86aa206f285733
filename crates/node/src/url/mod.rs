//! The native half of `node:url`. The classes are in JavaScript.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsResult, JsValue, js_string};
use jsrun_host::bind::file_url::{as_url, href_of, path_of};
use jsrun_host::bind::{self, Members, errors, utf8};
use url::{Url, form_urlencoded, quirks};

/// `internal/url/native`.
pub(crate) fn native_module(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context)
        .method("parseUrl", 2, parse_url)
        .method("setPart", 3, set_part)
        .method("parseQuery", 1, parse_query)
        .method("formatQuery", 1, format_query)
        .method("domainToASCII", 1, |_, arguments, context| {
            domain(arguments, quirks::domain_to_ascii, context)
        })
        .method("domainToUnicode", 1, |_, arguments, context| {
            domain(arguments, quirks::domain_to_unicode, context)
        })
        .method("pathToHref", 1, path_to_href)
        .method("fileURLToPath", 1, file_url_to_path)
        .into_result()
}

fn text(arguments: &[JsValue], index: usize, context: &mut Context) -> JsResult<String> {
    Ok(utf8(&arguments.get_or_undefined(index).to_string(context)?))
}

fn strings<'a>(items: impl IntoIterator<Item = &'a str>, context: &mut Context) -> JsValue {
    bind::array(items.into_iter().map(|item| js_string!(item)), context)
}

fn parts(url: &Url, context: &mut Context) -> JsValue {
    use quirks::{hash, host, hostname, password, pathname, port, protocol, search, username};
    let origin = quirks::origin(url);
    let rest = [protocol, username, password, host, hostname, port, pathname, search, hash]
        .map(|part| part(url));
    strings([url.as_str(), &origin].into_iter().chain(rest), context)
}

fn parse_url(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let input = text(arguments, 0, context)?;
    let url = match arguments.get_or_undefined(1).as_string() {
        Some(base) => Url::parse(&utf8(&base)).and_then(|base| base.join(&input)),
        None => Url::parse(&input),
    };
    Ok(url.map(|url| parts(&url, context)).unwrap_or_default())
}

fn set_part(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let url = &mut expect_url(&text(arguments, 0, context)?, context)?;
    let value = &text(arguments, 2, context)?;
    // The standard has a setter ignore a value that does not fit.
    match text(arguments, 1, context)?.as_str() {
        "protocol" => _ = quirks::set_protocol(url, value),
        "username" => _ = quirks::set_username(url, value),
        "password" => _ = quirks::set_password(url, value),
        "host" => _ = quirks::set_host(url, value),
        "hostname" => _ = quirks::set_hostname(url, value),
        "port" => _ = quirks::set_port(url, value),
        "pathname" => quirks::set_pathname(url, value),
        "search" => quirks::set_search(url, value),
        _ => quirks::set_hash(url, value),
    }
    Ok(parts(url, context))
}

fn expect_url(input: &str, context: &mut Context) -> JsResult<Url> {
    Url::parse(input).map_err(|_| {
        let error = errors::type_error("ERR_INVALID_URL", "Invalid URL".into(), context);
        errors::with_property(error, "input", js_string!(input), context)
    })
}

fn parse_query(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let query = text(arguments, 0, context)?;
    let pairs = form_urlencoded::parse(query.as_bytes())
        .map(|(name, value)| strings([&*name, &*value], context));
    Ok(bind::array(pairs.collect::<Vec<_>>(), context))
}

fn format_query(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let pairs = JsArray::from_object(arguments.get_or_undefined(0).to_object(context)?)?;
    let mut query = form_urlencoded::Serializer::new(String::new());
    for index in 0..pairs.length(context)? {
        let pair = pairs.get(index, context)?.to_object(context)?;
        let pair = [pair.get(0, context)?, pair.get(1, context)?];
        query.append_pair(&text(&pair, 0, context)?, &text(&pair, 1, context)?);
    }
    Ok(js_string!(query.finish()).into())
}

fn domain(
    arguments: &[JsValue],
    convert: fn(&str) -> String,
    context: &mut Context,
) -> JsResult<JsValue> {
    errors::require(&["domain"], arguments, context)?;
    Ok(js_string!(convert(&text(arguments, 0, context)?)).into())
}

fn path_to_href(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let path = utf8(&errors::expect_string("path", arguments.get_or_undefined(0), context)?);
    let mut href = href_of(&crate::path::resolved(path.as_ref(), context));
    if path.ends_with('/') && !href.ends_with('/') {
        href.push('/');
    }
    Ok(js_string!(href).into())
}

fn file_url_to_path(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let url = match given.as_string() {
        Some(href) => expect_url(&utf8(&href), context)?,
        None => as_url(given, context)?.ok_or_else(|| {
            errors::invalid_arg_type("path", "of type string or an instance of URL", given, context)
        })?,
    };
    Ok(js_string!(&*path_of(&url, context)?.to_string_lossy()).into())
}
