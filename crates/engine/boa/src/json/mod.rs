//! The `JSON` object.

mod error;
mod parse;
mod revive;
mod stringify;

use boa_gc::{Finalize, Trace};

use crate::builtins::{BuiltInBuilder, BuiltInObject, IntrinsicObject};
use crate::context::intrinsics::Intrinsics;
use crate::object::IntegrityLevel;
use crate::property::Attribute;
use crate::realm::Realm;
use crate::string::StaticJsStrings;
use crate::{
    Context, JsArgs, JsData, JsNativeError, JsObject, JsResult, JsString, JsSymbol, JsValue,
    js_string,
};

pub(crate) struct Json;

/// Marks the objects that `JSON.rawJSON` makes.
#[derive(Trace, Finalize, JsData)]
struct RawJson;

impl IntrinsicObject for Json {
    fn init(realm: &Realm) {
        BuiltInBuilder::with_intrinsic::<Self>(realm)
            .static_method(Self::parse, js_string!("parse"), 2)
            .static_method(Self::stringify, js_string!("stringify"), 3)
            .static_method(Self::raw_json, js_string!("rawJSON"), 1)
            .static_method(Self::is_raw_json, js_string!("isRawJSON"), 1)
            .static_property(JsSymbol::to_string_tag(), Self::NAME, Attribute::CONFIGURABLE)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        intrinsics.objects().json()
    }
}

impl BuiltInObject for Json {
    const NAME: JsString = StaticJsStrings::JSON;
}

impl Json {
    pub(crate) fn parse(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let text = args.get_or_undefined(0).to_string(context)?;
        match args.get_or_undefined(1).as_callable() {
            Some(reviver) => revive::parse(&text, &reviver, context),
            None => parse::parse(&text, None, context),
        }
    }

    pub(crate) fn stringify(
        _: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let [value, replacer, space] = [0, 1, 2].map(|index| args.get_or_undefined(index));
        stringify::stringify(value, replacer, space, context)
    }

    fn raw_json(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let text = args.get_or_undefined(0).to_string(context)?;
        let is_padding = |unit: Option<u16>| unit.is_none_or(parse::is_whitespace);
        if is_padding(text.code_unit_at(0))
            || is_padding(text.code_unit_at(text.len() - 1))
            || parse::parse(&text, None, context)?.is_object()
        {
            return Err(JsNativeError::syntax()
                .with_message("Invalid value for JSON.rawJSON")
                .into());
        }
        let raw = JsObject::from_proto_and_data(None, RawJson);
        raw.create_data_property_or_throw(js_string!("rawJSON"), text, context)?;
        raw.set_integrity_level(IntegrityLevel::Frozen, context)?;
        Ok(raw.into())
    }

    fn is_raw_json(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        Ok(args.get_or_undefined(0).as_object().is_some_and(|raw| raw.is::<RawJson>()).into())
    }
}

/// The object with one nameless property, in which a reviver or replacer first finds the value.
fn root_holder(value: &JsValue, context: &mut Context) -> JsResult<JsObject> {
    let holder = JsObject::with_object_proto(context.intrinsics());
    holder.create_data_property_or_throw(js_string!(), value.clone(), context)?;
    Ok(holder)
}
