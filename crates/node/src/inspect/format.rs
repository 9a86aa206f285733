//! `util.format`: a template with `%` directives, then any further values.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use jsrun_host::bind::reflect::{self, Kind};
use jsrun_host::bind::{push_utf8, utf8};

use super::options::{Compact, Options};
use super::with_options as print;

/// Appends what `console.log(...args)` prints, without the line break.
pub(crate) fn format_into(
    out: &mut String,
    args: &[JsValue],
    options: &Options,
    context: &mut Context,
) -> JsResult<()> {
    let mut rest = args.iter();
    let mut first = true;
    if let [template, _, ..] = args
        && let Some(template) = template.as_string().filter(|template| template.contains(b'%'))
    {
        rest.next();
        first = false;
        fill_template(out, &utf8(&template), &mut rest, options, context)?;
    }
    for value in rest {
        if !std::mem::take(&mut first) {
            out.push(' ');
        }
        match value.as_string() {
            Some(string) => push_utf8(out, &string),
            None => out.push_str(&print(value, options, context)?),
        }
    }
    Ok(())
}

fn fill_template(
    out: &mut String,
    mut template: &str,
    values: &mut std::slice::Iter<JsValue>,
    options: &Options,
    context: &mut Context,
) -> JsResult<()> {
    while let Some((before, after)) = template.split_once('%') {
        out.push_str(before);
        template = after;
        match after.bytes().next() {
            Some(b'%') => out.push('%'),
            Some(letter)
                if b"sdifjoOc".contains(&letter)
                    && let Some(value) = values.next() =>
            {
                out.push_str(&directive(letter, value, options, context)?);
            }
            _ => {
                out.push('%');
                continue;
            }
        }
        template = &after[1..];
    }
    out.push_str(template);
    Ok(())
}

fn directive(
    letter: u8,
    value: &JsValue,
    options: &Options,
    context: &mut Context,
) -> JsResult<String> {
    let colourless = Options { colors: false, stylize: None, ..options.clone() };
    match letter {
        b's' => match (value.as_string(), value.as_object()) {
            (Some(string), _) => Ok(utf8(&string)),
            (_, Some(object)) if object.is_callable() || has_own_conversion(&object, context)? => {
                Ok(utf8(&value.to_string(context)?))
            }
            _ => {
                let (depth, compact) = (Some(0.0), Compact::Levels(3.0));
                print(value, &Options { depth, compact, ..colourless }, context)
            }
        },
        b'd' | b'i' if value.is_bigint() => print(value, &colourless, context),
        b'd' | b'i' | b'f' if value.is_symbol() => Ok("NaN".into()),
        b'd' => print(&value.to_number(context)?.into(), &colourless, context),
        b'i' | b'f' => {
            let built_in = context.intrinsics().objects();
            let parse = if letter == b'i' { built_in.parse_int() } else { built_in.parse_float() };
            let number = parse.call(&JsValue::undefined(), std::slice::from_ref(value), context)?;
            print(&number, &colourless, context)
        }
        b'j' => json(value, context),
        b'o' => print(
            value,
            &Options { show_hidden: true, show_proxy: true, depth: Some(4.0), ..options.clone() },
            context,
        ),
        b'O' => print(value, options, context),
        // `%c` takes a CSS rule, which a terminal has no use for.
        _ => Ok(String::new()),
    }
}

/// Whether a script has said how the object turns into a string.
fn has_own_conversion(object: &JsObject, context: &mut Context) -> JsResult<bool> {
    let object = reflect::behind_proxies(object);
    if Kind::of(&object) == Kind::Proxy {
        return Ok(false);
    }
    let mut keys = Vec::new();
    for key in [PropertyKey::from(js_string!("toString")), JsSymbol::to_primitive().into()] {
        if object.get(key.clone(), context)?.is_callable() {
            keys.push(key);
        }
    }
    for holder in reflect::lineage(&object) {
        for key in &keys {
            if holder.has_own_property(key.clone(), context)? {
                return Ok(holder == object || !reflect::is_built_in_prototype(&holder, context)?);
            }
        }
    }
    Ok(false)
}

fn json(value: &JsValue, context: &mut Context) -> JsResult<String> {
    let stringify = context.intrinsics().objects().json().get(js_string!("stringify"), context)?;
    let stringify = stringify.to_object(context)?;
    match stringify.call(&JsValue::undefined(), std::slice::from_ref(value), context) {
        Ok(json) => json.to_string(context).map(|json: JsString| utf8(&json)),
        Err(error)
            if error.as_native().is_some_and(|error| {
                ["circular", "cyclic"].iter().any(|word| error.message().contains(word))
            }) =>
        {
            Ok("[Circular]".into())
        }
        Err(error) => Err(error),
    }
}
