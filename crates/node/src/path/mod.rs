//! `node:path`.

use std::path::{Path, PathBuf};

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::paths::{Parts, Style};
use jsrun_host::bind::{Members, errors, utf8};

type Function = fn(Style, &[JsValue], &mut Context) -> JsResult<JsValue>;

const FUNCTIONS: &[(&str, usize, Function)] = &[
    ("resolve", 0, resolve),
    ("normalize", 1, |style, arguments, context| {
        Ok(string(&style.normalize(&path(arguments, context)?)))
    }),
    ("isAbsolute", 1, |style, arguments, context| {
        Ok(style.is_absolute(&path(arguments, context)?).into())
    }),
    ("join", 0, |style, arguments, context| {
        let parts = arguments.iter().map(|part| text("path", part, context));
        Ok(string(&style.join(&parts.collect::<JsResult<Vec<_>>>()?)))
    }),
    ("relative", 2, relative),
    ("toNamespacedPath", 1, to_namespaced_path),
    ("dirname", 1, |style, arguments, context| {
        Ok(string(style.dirname(&path(arguments, context)?)))
    }),
    ("basename", 2, basename),
    ("extname", 1, |style, arguments, context| {
        Ok(string(style.extname(&path(arguments, context)?)))
    }),
    ("format", 1, format),
    ("parse", 1, parse),
    ("matchesGlob", 2, |style, arguments, context| {
        let [path, pattern] = [0, 1].map(|at| arguments.get_or_undefined(at).clone());
        let arguments = [path, pattern, (style == Style::Windows).into()];
        crate::call_export("internal/path/glob", "matches", &arguments, context)
    }),
];

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let styles = [(Style::Posix, ":"), (Style::Windows, ";")];
    let [posix, windows] = styles.map(|(style, delimiter)| {
        let mut members = Members::new(context);
        for &(name, length, body) in FUNCTIONS {
            members = members.closure(name, length, move |_, arguments, context| {
                body(style, arguments, context)
            });
        }
        members
            .value("sep", string(style.separator()))
            .value("delimiter", string(delimiter))
            .finish()
    });
    for object in [&posix, &windows] {
        Members::of(object, context).value("win32", windows.clone()).value("posix", posix.clone());
    }
    Ok(posix.into())
}

/// `path.resolve(path)`.
pub(crate) fn resolved(path: &Path, context: &Context) -> PathBuf {
    resolve_one(Style::Posix, path.to_string_lossy().into_owned(), context).into()
}

fn string(text: &str) -> JsValue {
    js_string!(text).into()
}

fn text(name: &str, value: &JsValue, context: &mut Context) -> JsResult<String> {
    Ok(utf8(&errors::expect_string(name, value, context)?))
}

fn path(arguments: &[JsValue], context: &mut Context) -> JsResult<String> {
    text("path", arguments.get_or_undefined(0), context)
}

fn working_directory(context: &Context) -> String {
    jsrun_host::modules::working_directory(context).to_string_lossy().into_owned()
}

fn resolve_one(style: Style, path: String, context: &Context) -> String {
    style.resolve(&[path], || working_directory(context))
}

fn resolve(style: Style, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let part = |(index, part): (usize, &JsValue)| match part.as_string() {
        Some(part) => Ok(utf8(&part)),
        None => text(&format!("paths[{index}]"), part, context),
    };
    let parts = arguments.iter().enumerate().map(part).collect::<JsResult<Vec<_>>>()?;
    Ok(string(&style.resolve(&parts, || working_directory(context))))
}

fn relative(style: Style, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let from = resolve_one(style, text("from", arguments.get_or_undefined(0), context)?, context);
    let to = resolve_one(style, text("to", arguments.get_or_undefined(1), context)?, context);
    Ok(string(&style.relative(&from, &to)))
}

fn to_namespaced_path(
    style: Style,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let Some(path) = given.as_string().filter(|path| style == Style::Windows && !path.is_empty())
    else {
        return Ok(given.clone());
    };
    let path = resolve_one(style, utf8(&path), context);
    Ok(string(&match path.as_bytes() {
        [b'\\', b'\\', b'?' | b'.', ..] => path,
        [b'\\', b'\\', ..] => format!(r"\\?\UNC{}", &path[1..]),
        [_, b':', b'\\', ..] => format!(r"\\?\{path}"),
        _ => path,
    }))
}

fn basename(style: Style, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let suffix = arguments.get(1).filter(|suffix| !suffix.is_undefined());
    let suffix =
        suffix.map(|suffix| text("suffix", suffix, context)).transpose()?.unwrap_or_default();
    let path = path(arguments, context)?;
    let base = style.basename(&path);
    let stem = base.strip_suffix(&suffix).filter(|rest| !rest.is_empty() || path == suffix);
    Ok(string(stem.unwrap_or(base)))
}

fn parse(style: Style, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let path = path(arguments, context)?;
    let Parts { root, dir, base, ext, name } = style.parse(&path);
    let fields = [("root", root), ("dir", dir), ("base", base), ("ext", ext), ("name", name)];
    let members = Members::new(context);
    fields.into_iter().fold(members, |all, (key, text)| all.value(key, string(text))).into_result()
}

fn format(style: Style, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let parts = given.as_object().filter(|parts: &JsObject| !parts.is_callable());
    let parts = parts
        .ok_or_else(|| errors::invalid_arg_type("pathObject", "of type object", given, context))?;
    let mut field = |name: &str| -> JsResult<String> {
        let value = parts.get(js_string!(name), context)?;
        Ok(if value.to_boolean() { utf8(&value.to_string(context)?) } else { String::new() })
    };
    let (root, dir, mut base, ext) = (field("root")?, field("dir")?, field("base")?, field("ext")?);
    if base.is_empty() {
        base =
            field("name")? + if ext.is_empty() || ext.starts_with('.') { "" } else { "." } + &ext;
    }
    Ok(string(&if dir.is_empty() || dir == root {
        root + &base
    } else {
        dir + style.separator() + &base
    }))
}
