//! The engine's loader: from an `import` to a module.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use boa_engine::module::{ModuleLoader, ModuleRequest, Referrer};
use boa_engine::{
    Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, Module, js_string,
};
use url::Url;

use super::compile::{self, Compiled};
use super::registry::Registry;
use super::{facade, folder_of, loose, path_value, resolve};
use crate::bind::file_url::{href_of, path_of};
use crate::bind::{self, Members, errors};
use crate::state::Guest;

pub struct Loader;

impl ModuleLoader for Loader {
    async fn load_imported_module(
        self: Rc<Self>,
        referrer: Referrer,
        request: ModuleRequest,
        context: &RefCell<&mut Context>,
    ) -> JsResult<Module> {
        import(&referrer, &request, &mut context.borrow_mut())
    }

    fn init_import_meta(self: Rc<Self>, meta: &JsObject, module: &Module, context: &mut Context) {
        let Some(registry) = bind::existing::<Registry>(context) else { return };
        let href = js_string!(registry.href(module).unwrap_or_default());
        let mut members = Members::of(meta, context);
        if let Some(path) = module.path().filter(|path| path.is_absolute()) {
            members = members
                .value("dirname", path_value(folder_of(path)))
                .value("filename", path_value(path));
        }
        members
            .value("main", registry.main.borrow().as_ref() == Some(module))
            .value("resolve", bind::closure("resolve", href.clone(), meta_resolve, context))
            .value("url", href);
    }
}

fn meta_resolve(
    _: &JsValue,
    arguments: &[JsValue],
    base: &JsString,
    context: &mut Context,
) -> JsResult<JsValue> {
    let specifier = arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    let base = parse_url(&base.to_std_string_lossy())?;
    Ok(js_string!(resolve::import(&specifier, &base, context)?.as_str()).into())
}

fn parse_url(href: &str) -> JsResult<Url> {
    Url::parse(href).map_err(JsError::from_rust)
}

fn import(referrer: &Referrer, request: &ModuleRequest, context: &mut Context) -> JsResult<Module> {
    if Guest::is_running(context) {
        let message = "A dynamic import callback was not specified.".into();
        return Err(errors::type_error("ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING", message, context));
    }
    let registry = Registry::of(context)?;
    let importer = if let Referrer::Module(module) = referrer { Some(module) } else { None };
    let base = importer.and_then(|module| registry.href(module)).unwrap_or_else(|| {
        let path = referrer.path().unwrap_or(Path::new("[eval]"));
        href_of(&super::working_directory(context).join(path))
    });
    let base = parse_url(&base)?;
    let specifier = request.specifier().to_std_string_lossy();
    let asker = base.to_file_path().ok().filter(|asker| loose::serves(asker, context));
    let (href, origin) = match &asker {
        Some(asker) => find_loosely(&specifier, asker, &base, context)?,
        None => find(&specifier, &base, context)?,
    };
    if asker.is_none() || !request.attributes().is_empty() {
        check_attributes(request, &href, &origin, context)?;
    }
    // The engine insists on the same answer each time, even if the files have changed.
    if let Some(module) = importer.and_then(|importer| registry.target(importer, &specifier)) {
        return Ok(module);
    }
    // Reading some exports of a built-in loads more built-ins, so only those wanted are read.
    let module = if let (Origin::Builtin(id), Some(importer)) = (&origin, importer)
        && let Some(names) = registry.imports(importer, context).names_from(&specifier)
    {
        facade::of_builtin(id, |name| names.iter().any(|wanted| name == wanted), context)?
    } else {
        registry.get(&href).map_or_else(|| create(&href, &origin, &registry, context), Ok)?
    };
    if let Some(importer) = importer {
        registry.set_target(importer, specifier, &module);
    }
    Ok(module)
}

/// Where a module's content is.
pub(super) enum Origin {
    Builtin(String),
    Script(PathBuf),
    Json(PathBuf),
    InlineScript(String),
    InlineJson(String),
}

fn find(specifier: &str, base: &Url, context: &mut Context) -> JsResult<(String, Origin)> {
    locate(&resolve::import(specifier, base, context)?, specifier, base, context)
}

pub(super) fn find_loosely(
    specifier: &str,
    asker: &Path,
    base: &Url,
    context: &mut Context,
) -> JsResult<(String, Origin)> {
    if let Some(file) = loose::alias(specifier, asker, context)? {
        return find(&href_of(&file), base, context);
    }
    find(specifier, base, context).or_else(|error| {
        // A package may map the specifier to the compiled name of a source.
        let meant = resolve::import(specifier, base, context).ok();
        let meant = meant.and_then(|url| url.to_file_path().ok());
        let meant = meant.as_deref().and_then(Path::to_str).unwrap_or(specifier);
        find(&href_of(&loose::fallback(meant, asker, context).ok_or(error)?), base, context)
    })
}

/// A URL's one spelling in the registry, and what it leads to.
fn locate(
    url: &Url,
    specifier: &str,
    base: &Url,
    context: &mut Context,
) -> JsResult<(String, Origin)> {
    let origin = match url.scheme() {
        "node" => Origin::Builtin(url.path().to_owned()),
        "data" => inline(url, context)?,
        "file" => {
            let path = match Registry::of(context)?.get(url.as_str()) {
                Some(_) => path_of(url, context)?,
                None => resolve::existing_file(url, specifier, base, context)?,
            };
            let href = href_of(&path) + &url[url::Position::AfterPath..];
            return match path.extension().map(|extension| extension.to_string_lossy()).as_deref() {
                None | Some("js" | "mjs" | "cjs" | "ts" | "mts" | "cts" | "tsx") => {
                    Ok((href, Origin::Script(path)))
                }
                Some("json") => Ok((href, Origin::Json(path))),
                Some(other) => {
                    let message =
                        format!("Unknown file extension \".{other}\" for {}", path.display());
                    Err(errors::type_error("ERR_UNKNOWN_FILE_EXTENSION", message, context))
                }
            };
        }
        scheme => {
            let message = format!(
                "Only URLs with a scheme in: file, data, and node are supported by the default ESM \
                 loader. Received protocol '{scheme}:'"
            );
            return Err(errors::error("ERR_UNSUPPORTED_ESM_URL_SCHEME", message, context));
        }
    };
    Ok((url.to_string(), origin))
}

fn inline(url: &Url, context: &mut Context) -> JsResult<Origin> {
    let content = &url[url::Position::BeforePath..url::Position::AfterQuery];
    let (header, body) = content.split_once(',').unwrap_or((content, ""));
    let mut text = percent_encoding::percent_decode_str(body).decode_utf8_lossy().into_owned();
    if header.ends_with(";base64") {
        text = String::from_utf8_lossy(&bind::base64::decode(text.into_bytes())).into_owned();
    }
    match header.split(';').next().unwrap_or_default() {
        "text/javascript" | "application/javascript" => Ok(Origin::InlineScript(text)),
        "application/json" => Ok(Origin::InlineJson(text)),
        other => {
            let message = format!("Unknown module format: {other} for URL {url}");
            Err(errors::range_error("ERR_UNKNOWN_MODULE_FORMAT", message, context))
        }
    }
}

fn check_attributes(
    request: &ModuleRequest,
    href: &str,
    origin: &Origin,
    context: &mut Context,
) -> JsResult<()> {
    let attributes = request.attributes();
    let is_json = matches!(origin, Origin::Json(_) | Origin::InlineJson(_));
    let (code, message) =
        match attributes.iter().find(|it| it.key() != "type" || it.value() != "json") {
            Some(unknown) => {
                let (key, value) = (unknown.key().display_lossy(), unknown.value().display_lossy());
                let message = format!(
                    "Import attribute \"{key}\" with value \"{value}\" is not supported in {href}"
                );
                ("ERR_IMPORT_ATTRIBUTE_UNSUPPORTED", message)
            }
            None if is_json != attributes.is_empty() => return Ok(()),
            None if is_json => (
                "ERR_IMPORT_ATTRIBUTE_MISSING",
                format!("Module \"{href}\" needs an import attribute of \"type: json\""),
            ),
            None => (
                "ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE",
                format!("Module \"{href}\" is not of type \"json\""),
            ),
        };
    Err(errors::type_error(code, message, context))
}

fn create(
    href: &str,
    origin: &Origin,
    registry: &Registry,
    context: &mut Context,
) -> JsResult<Module> {
    let as_source = |module| {
        registry.add_source(href, &module);
        Ok(module)
    };
    let module = match origin {
        Origin::Builtin(id) => facade::of_builtin(id, |_| true, context)?,
        Origin::Json(path) => facade::of_json(path, context)?,
        Origin::InlineJson(text) => {
            Module::from_value_as_default(compile::json(href.as_ref(), text, context)?, context)
        }
        Origin::InlineScript(source) => {
            let source = compile::remember(href.as_ref(), source, context);
            return as_source(compile::module(href.as_ref(), source, context)?);
        }
        Origin::Script(path) => {
            let source = compile::read(path, context)?;
            match compile::file(path, &source, context)? {
                Compiled::Module(module) => return as_source(module),
                Compiled::CommonJs(body) => {
                    facade::of_commonjs(href, path, &source, body, context)?
                }
            }
        }
    };
    registry.add(href, &module);
    Ok(module)
}
