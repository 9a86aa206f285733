//! The specifiers that tsc and test runners take and Node does not. They serve TypeScript and test
//! files: `./x.js` for `x.ts`, no extension, a folder, and the `paths` and `baseUrl` of a tsconfig.

use std::path::{Path, PathBuf};

use boa_engine::{Context, JsResult, JsValue, js_string};

use super::search::{Places, Required, is_path};
use super::tsconfig::Tsconfig;
use super::{builtin, folder_of, resolve};
use crate::typescript::is_typescript;

const EXTENSIONS: [&str; 8] = [".ts", ".tsx", ".js", ".mts", ".mjs", ".cts", ".cjs", ".json"];

/// Marks a runtime that runs tests, and has the function that applies its aliases.
struct Testing(JsValue);

/// Lets every file of the project use them, as it can under Jest and Vitest. `rename` is a function
/// from a specifier to the one that the runner's configuration puts in its place, if any.
pub fn resolve_as_in_tests(rename: JsValue, context: &mut Context) {
    context.insert_data(Testing(rename));
}

/// Whether the file at `asker` may use them.
pub(super) fn serves(asker: &Path, context: &Context) -> bool {
    let kind = Path::new(asker.file_stem().unwrap_or_default()).extension();
    let is_test =
        kind.is_some_and(|it| it == "test" || it == "spec") || context.has_data::<Testing>();
    (is_test || is_typescript(asker)) && !is_installed(asker)
}

pub(super) fn is_installed(path: &Path) -> bool {
    path.iter().any(|part| part == "node_modules")
}

/// The file that a runner's aliases or `paths` give. It comes before any that Node would find.
pub(super) fn alias(
    specifier: &str,
    asker: &Path,
    context: &mut Context,
) -> JsResult<Option<PathBuf>> {
    if !serves(asker, context) {
        return Ok(None);
    }
    if let Some(rename) = context.get_data::<Testing>().and_then(|it| it.0.as_callable())
        && let Some(name) = rename
            .call(&JsValue::undefined(), &[js_string!(specifier).into()], context)?
            .as_string()
        && let Some(found) = file(&name.to_std_string_lossy(), asker, context)
    {
        return Ok(Some(found));
    }
    if is_path(specifier) || builtin::id_of(specifier).is_some() {
        return Ok(None);
    }
    let targets = Tsconfig::around(folder_of(asker), context)?.aliases(specifier);
    Ok(targets.iter().find_map(|target| file(&target.to_string_lossy(), asker, context)))
}

/// The file for a specifier with which Node finds none.
pub(super) fn fallback(specifier: &str, asker: &Path, context: &mut Context) -> Option<PathBuf> {
    if !serves(asker, context) {
        return None;
    }
    file(specifier, asker, context).or_else(|| {
        let config = Tsconfig::around(folder_of(asker), context).ok()?;
        let base = config.base_url().filter(|_| !is_path(specifier))?;
        file(&base.join(specifier).to_string_lossy(), asker, context)
    })
}

/// What `require` finds in `places`, by these rules too.
pub(super) fn require(
    specifier: &str,
    places: Places,
    context: &mut Context,
) -> JsResult<Option<Required>> {
    let asker = places.asker.clone();
    if let Some(file) = alias(specifier, &asker, context)? {
        return Ok(Some(Required::File(file)));
    }
    let found = resolve::require_in(specifier, places, context)?;
    Ok(found.or_else(|| fallback(specifier, &asker, context).map(Required::File)))
}

fn file(specifier: &str, asker: &Path, context: &mut Context) -> Option<PathBuf> {
    let source = specifier
        .strip_suffix("js")
        .filter(|start| start.ends_with('.') || start.ends_with(".m") || start.ends_with(".c"));
    let start = source.or(specifier.strip_suffix("jsx").filter(|start| start.ends_with('.')));
    let sources = start.map(|start| [format!("{start}ts"), format!("{start}tsx")]);
    [specifier].into_iter().chain(sources.iter().flatten().map(String::as_str)).find_map(|name| {
        let extensions = EXTENSIONS.map(String::from).into();
        let places = Places { extensions, ..resolve::places(name, asker, context) };
        match resolve::require_in(name, places, context) {
            Ok(Some(Required::File(found))) => Some(found),
            _ => None,
        }
    })
}
