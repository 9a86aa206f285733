//! Between paths and `file:` URLs.

use std::path::{Path, PathBuf};

use boa_engine::{Context, JsResult, JsValue, js_string};
use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use url::Url;

use super::errors;

const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}')
    .add(b'~');

/// The URL of an absolute path.
pub fn href_of(path: &Path) -> String {
    format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED))
}

pub fn path_of(url: &Url, context: &mut Context) -> JsResult<PathBuf> {
    let (code, message) = if url.scheme() != "file" {
        ("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file".into())
    } else if url.path().to_ascii_lowercase().contains("%2f") {
        ("ERR_INVALID_FILE_URL_PATH", "File URL path must not include encoded / characters".into())
    } else if let Ok(path) = url.to_file_path() {
        return Ok(path);
    } else {
        let host = "File URL host must be \"localhost\" or empty on";
        ("ERR_INVALID_FILE_URL_HOST", format!("{host} {}", jsrun_world::machine::platform()))
    };
    Err(errors::type_error(code, message, context))
}

/// The URL that `value` holds, if it looks like a `URL` object.
pub fn as_url(value: &JsValue, context: &mut Context) -> JsResult<Option<Url>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    let href = object.get(js_string!("href"), context)?.as_string();
    let is_legacy = !object.get(js_string!("path"), context)?.is_undefined();
    Ok(href.filter(|_| !is_legacy).and_then(|href| Url::parse(&href.to_std_string_lossy()).ok()))
}
