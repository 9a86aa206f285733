//! Colours: `inspect.styles` names a colour for each kind of text, `inspect.colors` gives its codes.

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{
    Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string,
};
use jsrun_host::bind::{self, Members, reflect, utf8};

use super::{Shared, regexp};

/// What a piece of output is, as far as colour goes.
#[derive(Clone, Copy)]
pub(super) enum Style {
    Special,
    Number,
    BigInt,
    Boolean,
    Undefined,
    Null,
    String,
    Symbol,
    Date,
    RegExp,
    Module,
    Name,
}

impl Style {
    /// Its key in `inspect.styles`.
    pub(super) fn name(self) -> JsString {
        match self {
            Self::Special => js_string!("special"),
            Self::Number => js_string!("number"),
            Self::BigInt => js_string!("bigint"),
            Self::Boolean => js_string!("boolean"),
            Self::Undefined => js_string!("undefined"),
            Self::Null => js_string!("null"),
            Self::String => js_string!("string"),
            Self::Symbol => js_string!("symbol"),
            Self::Date => js_string!("date"),
            Self::RegExp => js_string!("regexp"),
            Self::Module => js_string!("module"),
            Self::Name => js_string!("name"),
        }
    }
}

const STYLES: [(Style, &str); 9] = [
    (Style::Special, "cyan"),
    (Style::Number, "yellow"),
    (Style::BigInt, "yellow"),
    (Style::Boolean, "yellow"),
    (Style::Undefined, "grey"),
    (Style::Null, "bold"),
    (Style::String, "green"),
    (Style::Symbol, "green"),
    (Style::Date, "magenta"),
];

const REGEXP_SHADES: [&str; 5] = ["green", "red", "yellow", "cyan", "magenta"];

const EFFECTS: [(&str, u8, u8); 10] = [
    ("reset", 0, 0),
    ("bold", 1, 22),
    ("dim", 2, 22),
    ("italic", 3, 23),
    ("underline", 4, 24),
    ("blink", 5, 25),
    ("inverse", 7, 27),
    ("hidden", 8, 28),
    ("strikethrough", 9, 29),
    ("doubleunderline", 21, 24),
];

const HUES: [&str; 8] = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];

const ALIASES: [(&str, &str); 12] = [
    ("grey", "gray"),
    ("blackBright", "gray"),
    ("bgGrey", "bgGray"),
    ("bgBlackBright", "bgGray"),
    ("faint", "dim"),
    ("crossedout", "strikethrough"),
    ("strikeThrough", "strikethrough"),
    ("crossedOut", "strikethrough"),
    ("conceal", "hidden"),
    ("swapColors", "inverse"),
    ("swapcolors", "inverse"),
    ("doubleUnderline", "doubleunderline"),
];

/// Builds `inspect.styles`.
pub(super) fn styles(context: &mut Context) -> JsObject {
    let shades = JsArray::from_iter(REGEXP_SHADES.map(|name| JsString::from(name).into()), context);
    let highlight = bind::function("highlightRegExp", 1, highlight_regexp, context);
    let styles = Members::of(&JsObject::with_null_proto(), context);
    (STYLES.iter().fold(styles, |styles, &(style, colour)| {
        styles.keyed(style.name(), JsString::from(colour))
    }))
    .keyed(Style::RegExp.name(), Members::of(&highlight, context).value("colors", shades).finish())
    .keyed(Style::Module.name(), js_string!("underline"))
    .finish()
}

/// Builds `inspect.colors`.
pub(super) fn colors(context: &mut Context) -> JsObject {
    let hues = |first: u8, off: u8| {
        (first..).zip(HUES).map(move |(on, hue)| {
            let name = match (first >= 90, hue) {
                (false, _) => hue.into(),
                (true, "Black") => "Gray".into(),
                (true, _) => format!("{hue}Bright"),
            };
            let name =
                if off == 49 { format!("bg{name}") } else { name[..1].to_lowercase() + &name[1..] };
            (name, on, off)
        })
    };
    let owned = |(name, on, off): (&str, u8, u8)| (name.to_owned(), on, off);
    let codes = (EFFECTS.map(owned).into_iter())
        .chain(hues(30, 39))
        .chain(hues(40, 49))
        .chain([("framed", 51, 54), ("overlined", 53, 55)].map(owned))
        .chain(hues(90, 39))
        .chain(hues(100, 49));

    let colors = JsObject::with_null_proto();
    for (name, on, off) in codes {
        let pair = JsArray::from_iter([on.into(), off.into()], context);
        Members::of(&colors, context).value(&name, pair);
    }
    for (alias, name) in ALIASES {
        let get = NativeFunction::from_copy_closure(move |this, _, context| {
            this.to_object(context)?.get(JsString::from(name), context)
        });
        let set = NativeFunction::from_copy_closure(move |this, args, context| {
            let codes = args.get_or_undefined(0).clone();
            this.to_object(context)?
                .set(JsString::from(name), codes, true, context)
                .map(JsValue::from)
        });
        let [get, set] = [get, set].map(|half| half.to_js_function(context.realm()));
        let accessor =
            PropertyDescriptor::builder().get(get).set(set).enumerable(false).configurable(true);
        colors.insert_property(JsString::from(alias), accessor);
    }
    colors
}

/// `inspect[table][key]`, which scripts are free to change.
fn look_up(table: JsString, key: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let table = Shared::function(context)?.get(table, context)?.to_object(context)?;
    table.get(key.to_property_key(context)?, context)
}

/// Colours `text` as `inspect.styles[style]` says.
pub(super) fn paint(text: String, style: &JsValue, context: &mut Context) -> JsResult<String> {
    let colour = look_up(js_string!("styles"), style, context)?;
    if colour.is_undefined() {
        return Ok(text);
    }
    match colour.as_callable() {
        Some(painter) => {
            let painted =
                painter.call(&JsValue::undefined(), &[JsString::from(text).into()], context)?;
            Ok(utf8(&painted.to_string(context)?))
        }
        None => in_colour(&text, &colour, context),
    }
}

/// `options.stylize(text, style)` with colours on.
pub(super) fn stylize(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = utf8(&args.get_or_undefined(0).to_string(context)?);
    Ok(JsString::from(paint(text, args.get_or_undefined(1), context)?).into())
}

/// Wraps `text` in the codes of `inspect.colors[name]`, if there is such a colour.
fn in_colour(text: &str, name: &JsValue, context: &mut Context) -> JsResult<String> {
    let Some(pair) = look_up(js_string!("colors"), name, context)?.as_object() else {
        return Ok(text.into());
    };
    let mut code = |at: u32| pair.get(at, context)?.to_string(context).map(|code| utf8(&code));
    Ok(format!("\x1b[{}m{text}\x1b[{}m", code(0)?, code(1)?))
}

fn highlight_regexp(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let literal = utf8(&args.get_or_undefined(0).to_string(context)?);
    let own = look_up(js_string!("styles"), &Style::RegExp.name().into(), context)?;
    let mut shades = Vec::new();
    if let Some(chosen) = own.to_object(context)?.get(js_string!("colors"), context)?.as_object() {
        for position in reflect::enumerable_keys(&chosen, context)? {
            shades.push(chosen.get(position, context)?);
        }
    }
    if shades.is_empty() {
        shades.extend(REGEXP_SHADES.map(|name| JsValue::from(JsString::from(name))));
    }
    let mut out = String::new();
    for (token, shade) in regexp::tokens(&literal) {
        out += &in_colour(token, &shades[shade % shades.len()], context)?;
    }
    Ok(JsString::from(out).into())
}
