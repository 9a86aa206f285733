//! `Intl.RelativeTimeFormat`, in English.

use boa_gc::{Finalize, Trace};
use fixed_decimal::{Decimal, FloatPrecision};

use super::conventions::phrase;
use super::number::{fill, form};
use super::parts::{LITERAL, Parts};
use super::{choice, record, text, unsupported};
use crate::builtins::intl::NumberFormat;
use crate::builtins::intl::options::coerce_options_to_object;
use crate::builtins::{BuiltInBuilder, BuiltInConstructor, BuiltInObject, IntrinsicObject};
use crate::context::intrinsics::{Intrinsics, StandardConstructor, StandardConstructors};
use crate::object::internal_methods::get_prototype_from_constructor;
use crate::property::Attribute;
use crate::realm::Realm;
use crate::{
    Context, JsArgs, JsData, JsNativeError, JsObject, JsResult, JsString, JsSymbol, JsValue,
    js_string,
};

#[derive(Trace, Finalize, JsData)]
pub(crate) struct RelativeTimeFormat {
    numbers: NumberFormat,
    style: &'static str,
    numeric: &'static str,
}

impl IntrinsicObject for RelativeTimeFormat {
    fn init(realm: &Realm) {
        let tag = js_string!("Intl.RelativeTimeFormat");
        BuiltInBuilder::from_standard_constructor::<Self>(realm)
            .static_method(NumberFormat::supported_locales_of, js_string!("supportedLocalesOf"), 1)
            .method(Self::resolved_options, js_string!("resolvedOptions"), 0)
            .method(Self::format, js_string!("format"), 2)
            .method(Self::format_to_parts, js_string!("formatToParts"), 2)
            .property(JsSymbol::to_string_tag(), tag, Attribute::CONFIGURABLE)
            .build();
    }

    fn get(intrinsics: &Intrinsics) -> JsObject {
        Self::STANDARD_CONSTRUCTOR(intrinsics.constructors()).constructor()
    }
}

impl BuiltInObject for RelativeTimeFormat {
    const NAME: JsString = js_string!("RelativeTimeFormat");
}

impl BuiltInConstructor for RelativeTimeFormat {
    const PROTOTYPE_STORAGE_SLOTS: usize = 4;
    const CONSTRUCTOR_STORAGE_SLOTS: usize = 1;
    const CONSTRUCTOR_ARGUMENTS: usize = 0;
    const STANDARD_CONSTRUCTOR: fn(&StandardConstructors) -> &StandardConstructor =
        |constructors| &constructors.relative_time_format;

    fn constructor(target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        if target.is_undefined() {
            let message = "Constructor Intl.RelativeTimeFormat requires 'new'";
            return Err(JsNativeError::typ().with_message(message).into());
        }
        let prototype =
            get_prototype_from_constructor(target, Self::STANDARD_CONSTRUCTOR, context)?;
        let options = coerce_options_to_object(args.get_or_undefined(1), context)?;
        let for_numbers = JsObject::with_null_proto();
        for name in [js_string!("localeMatcher"), js_string!("numberingSystem")] {
            for_numbers.create_data_property(name.clone(), options.get(name, context)?, context)?;
        }
        let numbers = NumberFormat::new(args.get_or_undefined(0), &for_numbers.into(), context)?;
        let mut option = |name, allowed: &[&'static str]| {
            let chosen = choice(&options, name, allowed, "RelativeTimeFormat", context)?;
            JsResult::Ok(chosen.unwrap_or(allowed[0]))
        };
        let style = option("style", &["long", "short", "narrow"])?;
        let numeric = option("numeric", &["always", "auto"])?;
        Ok(JsObject::new(context.root_shape(), prototype, Self { numbers, style, numeric }).into())
    }
}

impl RelativeTimeFormat {
    fn receiver(this: &JsValue) -> JsResult<JsObject<Self>> {
        let message = "the receiver is not an Intl.RelativeTimeFormat";
        let format = this.as_object().and_then(|object| object.downcast().ok());
        format.ok_or_else(|| JsNativeError::typ().with_message(message).into())
    }

    fn resolved_options(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let format = Self::receiver(this)?;
        let format = format.borrow();
        let Self { numbers, style, numeric } = format.data();
        let entries = [
            ("locale", text(&numbers.locale.to_string())),
            ("style", text(style)),
            ("numeric", text(numeric)),
            ("numberingSystem", text(numbers.numbering_system.as_str())),
        ];
        record(entries.map(|(name, value)| (name, Some(value))), context)
    }

    fn format(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok(Self::partition(this, args, context)?.0.to_text())
    }

    fn format_to_parts(
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let (parts, unit) = Self::partition(this, args, context)?;
        parts.to_array(Some(&unit), context)
    }

    /// Also returns the unit, in the singular.
    fn partition(
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<(Parts, String)> {
        const UNITS: [&str; 8] =
            ["second", "minute", "hour", "day", "week", "month", "quarter", "year"];
        let invalid = |message: String| JsNativeError::range().with_message(message);
        let format = Self::receiver(this)?;
        let count = args.get_or_undefined(0).to_number(context)?;
        let given = args.get_or_undefined(1).to_string(context)?.to_std_string_escaped();
        let size = Decimal::try_from_f64(count.abs(), FloatPrecision::RoundTrip).map_err(|_| {
            invalid(
                "Value need to be finite number for Intl.RelativeTimeFormat.prototype.format()"
                    .into(),
            )
        })?;
        let unit = given.strip_suffix('s').unwrap_or(&given);
        if !UNITS.contains(&unit) {
            return Err(invalid(format!("Invalid unit argument for format() '{given}'")).into());
        }
        let format = format.borrow();
        let Self { numbers, style, numeric } = format.data();
        let tense = if count.is_sign_negative() { "past" } else { "future" };
        // Adding zero drops the sign of a negative zero.
        let words = phrase(&numbers.locale, &format!("{style} {} {unit}", count + 0.0));
        let forms = (words.filter(|_| *numeric == "auto"))
            .or_else(|| phrase(&numbers.locale, &format!("{style} {tense} {unit}")))
            .ok_or_else(|| unsupported("Intl.RelativeTimeFormat", &numbers.locale))?;
        let (number, is_one) = numbers.finite(size);
        Ok((fill(form(forms, is_one), &number, LITERAL, ""), unit.into()))
    }
}
