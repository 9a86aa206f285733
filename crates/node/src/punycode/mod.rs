//! The encoding of RFC 3492. `index.js` is the module.

use boa_engine::{Context, JsArgs, JsResult, JsValue, js_error, js_string};
use idna::punycode::{decode_to_string, encode_str};
use jsrun_host::bind::{self, Members};

pub(crate) fn native_module(context: &mut Context) -> JsResult<JsValue> {
    let directions = [("encode", encode_str as fn(&str) -> _), ("decode", decode_to_string)];
    let members = directions.into_iter().fold(Members::new(context), |members, (name, convert)| {
        members.closure(name, 1, move |_, arguments, context| {
            let converted =
                convert(&bind::utf8(&arguments.get_or_undefined(0).to_string(context)?));
            Ok(js_string!(converted.ok_or_else(|| js_error!(RangeError: "Invalid input"))?).into())
        })
    });
    members.into_result()
}
