//! `node:module`, and `process.getBuiltinModule`.

use std::path::{Path, PathBuf};

use boa_engine::{Context, JsArgs, JsResult, JsValue, js_string};
use jsrun_host::bind::file_url::{as_url, path_of};
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::export;
use jsrun_host::modules::builtin;
use jsrun_host::modules::commonjs::{CommonJs, search_paths};
use url::Url;

const EXTRAS: [&str; 12] = [
    "_findPath",
    "_preloadModules",
    "_resolveLookupPaths",
    "constants",
    "enableCompileCache",
    "findPackageJSON",
    "flushCompileCache",
    "getCompileCacheDir",
    "getSourceMapsSupport",
    "globalPaths",
    "setSourceMapsSupport",
    "wrap",
];

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let class = CommonJs::of(context)?.class.clone();
    let name = |id| builtin::id_of(id).map_or_else(|| format!("node:{id}"), str::to_owned);
    let mut names: Vec<_> = builtin::public_ids().map(name).collect();
    names.sort_by_key(|name| (name.starts_with("node:"), name.clone()));
    let names = bind::array(names.into_iter().map(|name| js_string!(name)), context);
    let members = Members::of(&class, context)
        .value("Module", class.clone())
        .value("builtinModules", names)
        .method("createRequire", 1, create_require)
        // As in Node without `--enable-source-maps`. Stacks need none, having been through them.
        .method("findSourceMap", 1, |_, _, _| Ok(JsValue::undefined()))
        .method("isBuiltin", 1, |_, arguments, _| {
            let name = arguments.get_or_undefined(0).as_string().unwrap_or_default();
            Ok(builtin::id_of(&name.to_std_string_lossy()).is_some_and(builtin::is_in_node).into())
        })
        .method("_nodeModulePaths", 1, |_, arguments, context| {
            let folder = errors::expect_string("from", arguments.get_or_undefined(0), context)?;
            let folder =
                jsrun_host::modules::working_directory(context).join(folder.to_std_string_lossy());
            Ok(search_paths(&folder, context).into())
        });
    let members = EXTRAS.into_iter().fold(members, |members, name| {
        members.lazy(name, move |context| export("internal/module/extras", name, context))
    });
    let lacking = [
        "register",
        "registerHooks",
        "runMain",
        "SourceMap",
        "syncBuiltinESMExports",
        "stripTypeScriptTypes",
    ];
    members.unsupported("module", &lacking).into_result()
}

fn create_require(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let text = given.as_string().map(|text| text.to_std_string_lossy());
    let url = match &text {
        Some(text) => Url::parse(text).ok(),
        None => as_url(given, context)?,
    };
    let path = match url {
        Some(url) => path_of(&url, context).ok(),
        None => text.map(PathBuf::from).filter(|path| path.is_absolute()),
    };
    let Some(mut path) = path else {
        let reason = "must be a file URL object, file URL string, or absolute path string";
        return Err(errors::invalid_arg_value("filename", given, reason, context));
    };
    if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        path.push(Path::new("noop.js"));
    }
    let commonjs = CommonJs::of(context)?;
    let module = commonjs.stand_in(&path, &path, context)?;
    Ok(commonjs.require_function(&module, context)?.into())
}

/// `process.getBuiltinModule(id)`.
pub(crate) fn get_builtin_module(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let name = errors::expect_string("id", arguments.get_or_undefined(0), context)?;
    match builtin::id_of(&name.to_std_string_lossy())
        .filter(|id| builtin::public_ids().any(|it| it == *id))
    {
        Some(id) => builtin::require(id, context),
        None => Ok(JsValue::undefined()),
    }
}
