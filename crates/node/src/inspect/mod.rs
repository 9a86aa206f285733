//! `util.inspect` and `util.format`: any value as text, the way Node shows it.
//!
//! A [`printer`] walks the value. For each object it takes an [`outline`] (title, brackets, which
//! [`contents`] and [`properties`]), prints the entries, and has [`layout`] break the lines.

mod contents;
mod error;
mod format;
mod identity;
mod layout;
mod options;
mod outline;
mod printer;
mod properties;
mod regexp;
mod style;
pub(crate) mod text;

use std::cell::OnceCell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use jsrun_host::bind::{self, Members, errors};

pub(crate) use format::format_into;
pub(crate) use options::Options;
use printer::Printer;

/// `util.inspect(value)`.
pub(crate) fn to_string(value: &JsValue, context: &mut Context) -> JsResult<String> {
    with_options(value, &Options::current(context)?, context)
}

/// `util.inspect.custom`.
pub(crate) fn custom_key(context: &mut Context) -> JsResult<JsSymbol> {
    Ok(Shared::of(context)?.custom_key.clone())
}

/// `util.inspect(value, options)`.
pub(crate) fn with_options(
    value: &JsValue,
    options: &Options,
    context: &mut Context,
) -> JsResult<String> {
    Printer::new(options, context).value(value)
}

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let inspect = Shared::function(context)?;
    Members::new(context)
        .value("inspect", inspect)
        .method("format", 0, |_, arguments, context| {
            formatted(arguments, &Options::current(context)?, context)
        })
        .method("formatWithOptions", 1, |_, arguments, context| {
            let given = expect_options("inspectOptions", arguments.get_or_undefined(0), context)?;
            let mut options = Options::current(context)?;
            options.read(&given, context)?;
            formatted(&arguments[1..], &options, context)
        })
        .into_result()
}

/// What scripts can see and change. Until they look, the defaults are read without JavaScript.
struct Shared {
    custom_key: JsSymbol,
    function: OnceCell<JsObject>,
    defaults: OnceCell<JsObject>,
    /// `options.stylize` with and without colours.
    stylizers: OnceCell<[JsObject; 2]>,
}

impl Shared {
    fn of(context: &mut Context) -> JsResult<std::rc::Rc<Self>> {
        bind::local(context, |context| {
            let custom_key = bind::registered_symbol("nodejs.util.inspect.custom", context)?;
            let (function, defaults, stylizers) = Default::default();
            Ok(Self { custom_key, function, defaults, stylizers })
        })
    }

    /// `util.inspect` itself.
    fn function(context: &mut Context) -> JsResult<JsObject> {
        let shared = Self::of(context)?;
        let build = || {
            let (colors, styles) = (style::colors(context), style::styles(context));
            Members::of(&bind::function("inspect", 2, inspect, context), context)
                .value("custom", shared.custom_key.clone())
                .value("colors", colors)
                .value("styles", styles)
                .hidden()
                .accessor(
                    "defaultOptions",
                    |_, _, context| Ok(Self::defaults(context)?.into()),
                    Some(set_defaults),
                )
                .finish()
        };
        Ok(shared.function.get_or_init(build).clone())
    }

    /// `util.inspect.defaultOptions`.
    fn defaults(context: &mut Context) -> JsResult<JsObject> {
        let shared = Self::of(context)?;
        let build = || Options::default().write(Members::new(context)).finish();
        Ok(shared.defaults.get_or_init(build).clone())
    }

    fn defaults_if_exposed(context: &Context) -> Option<JsObject> {
        bind::existing::<Self>(context)?.defaults.get().cloned()
    }
}

fn inspect(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut options = Options::current(context)?;
    // The old form is `inspect(value, showHidden, depth, colors)`.
    for (position, name) in [(2, js_string!("depth")), (3, js_string!("colors"))] {
        if let Some(value) = arguments.get(position).filter(|value| !value.is_undefined()) {
            options.set(&name, value.clone(), context)?;
        }
    }
    let second = arguments.get_or_undefined(1);
    options.show_hidden = second.as_boolean().unwrap_or(options.show_hidden);
    if let Some(given) = second.as_object() {
        options.read(&given, context)?;
    }
    Ok(JsString::from(with_options(arguments.get_or_undefined(0), &options, context)?).into())
}

fn formatted(arguments: &[JsValue], options: &Options, context: &mut Context) -> JsResult<JsValue> {
    let mut out = String::new();
    format_into(&mut out, arguments, options, context)?;
    Ok(JsString::from(out).into())
}

fn set_defaults(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let changes = expect_options("options", arguments.get_or_undefined(0), context)?;
    let defaults = Shared::defaults(context)?;
    defaults.copy_data_properties::<JsString>(&changes.into(), Vec::new(), context)?;
    Ok(JsValue::undefined())
}

fn expect_options(name: &str, value: &JsValue, context: &mut Context) -> JsResult<JsObject> {
    value
        .as_object()
        .ok_or_else(|| errors::invalid_arg_type(name, "of type object", value, context))
}

/// The second argument of a custom inspect function.
fn options_for_custom(options: &Options, context: &mut Context) -> JsResult<JsObject> {
    let shared = Shared::of(context)?;
    let [colourful, colourless] = shared.stylizers.get_or_init(|| {
        let unchanged: bind::Native = |_, arguments, _| Ok(arguments.get_or_undefined(0).clone());
        [
            bind::function("stylizeWithColor", 2, style::stylize, context),
            bind::function("stylizeNoColor", 1, unchanged, context),
        ]
    });
    let stylize =
        if options.colors { colourful } else { options.stylize.as_deref().unwrap_or(colourless) };
    Ok(options.write(Members::new(context).value("stylize", stylize.clone())).finish())
}
