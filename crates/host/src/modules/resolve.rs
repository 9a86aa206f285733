//! From a specifier to the module that it names.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use boa_engine::{Context, JsError, JsResult, js_string};
use jsrun_world::files::{Kind, Links};
use rustc_hash::FxHashMap;
use url::Url;

use super::builtin;
use super::search::{EXTENSIONS, Places, Required, Search, is_path, shelves};
use crate::bind::file_url::path_of;
use crate::bind::{self, errors};
use crate::state::State;

/// What `require` has found, so that a repeated call touches no file.
#[derive(Default)]
struct Found(RefCell<FxHashMap<(String, Places), PathBuf>>);

/// The folders of `NODE_PATH`.
pub(super) fn global_shelves(context: &Context) -> Vec<PathBuf> {
    let list =
        State::of(context).world.machine.clone().ok().and_then(|it| it.variable("NODE_PATH"));
    let folders = list.iter().flat_map(std::env::split_paths).filter(|folder| folder != "");
    folders.map(|folder| super::working_directory(context).join(folder)).collect()
}

/// What `require(specifier)` means in the file `asker`, if no script has changed where it looks.
pub(super) fn require(
    specifier: &str,
    asker: &Path,
    context: &mut Context,
) -> JsResult<Option<Required>> {
    require_in(specifier, places(specifier, asker, context), context)
}

/// Where that looks.
pub(super) fn places(specifier: &str, asker: &Path, context: &Context) -> Places {
    let folder = super::folder_of(asker);
    let folders = match is_path(specifier) {
        true => vec![folder.to_owned()],
        false => shelves(folder).chain(global_shelves(context)).collect(),
    };
    let extensions = EXTENSIONS.map(String::from).into();
    Places { asker: asker.to_owned(), folders, extensions }
}

/// What `require(specifier)` means, or `None` if there is no such module.
pub(super) fn require_in(
    specifier: &str,
    places: Places,
    context: &mut Context,
) -> JsResult<Option<Required>> {
    if let Some(id) = builtin::id_for(specifier, context) {
        return Ok(Some(Required::Builtin(id.to_owned())));
    }
    let (found, key) =
        (bind::local(context, |_| Ok(Found::default()))?, (specifier.into(), places));
    if let Some(path) = found.0.borrow().get(&key) {
        return Ok(Some(Required::File(path.clone())));
    }
    let required = Search::new("require", specifier, &key.1.asker, context)?.require(&key.1)?;
    if let Some(Required::File(path)) = &required {
        found.0.borrow_mut().insert(key, path.clone());
    }
    Ok(required)
}

/// The URL that `import` of `specifier` means in the module at `base`. A file need not exist.
pub(super) fn import(specifier: &str, base: &Url, context: &mut Context) -> JsResult<Url> {
    let href = if let Some(id) = builtin::id_for(specifier, context) {
        format!("node:{id}")
    } else if is_path(specifier) && !specifier.is_empty() || Url::parse(specifier).is_ok() {
        specifier.to_owned()
    } else {
        let asker = base.to_file_path().map_err(|()| unresolvable(specifier, base, context))?;
        Search::new("import", specifier, &asker, context)?.import()?.into()
    };
    base.join(&href)
        .or_else(|_| Url::parse(&href))
        .map_err(|_| unresolvable(specifier, base, context))
}

fn unresolvable(specifier: &str, base: &Url, context: &mut Context) -> JsError {
    let message = format!(
        "Failed to resolve module specifier \"{specifier}\" from \"{base}\": \
         Invalid relative URL or base scheme is not hierarchical."
    );
    errors::type_error("ERR_UNSUPPORTED_RESOLVE_REQUEST", message, context)
}

/// The real path of the file that an import's URL names.
pub(super) fn existing_file(
    url: &Url,
    specifier: &str,
    importer: &Url,
    context: &mut Context,
) -> JsResult<PathBuf> {
    let path = path_of(url, context)?;
    let files = super::files(&path.to_string_lossy(), context)?;
    let found = files
        .stat(&path, Links::Follow)
        .and_then(|stat| Ok((stat.kind(), files.real_path(&path)?)));
    let (code, problem) = match found {
        Ok((Kind::Directory, _)) => (
            "ERR_UNSUPPORTED_DIR_IMPORT",
            format!("Directory import '{}' is not supported resolving ES modules", path.display()),
        ),
        Ok((_, real_path)) => return Ok(real_path),
        Err(_) => ("ERR_MODULE_NOT_FOUND", format!("Cannot find module '{}'", path.display())),
    };
    let importer = importer.to_file_path().unwrap_or_else(|()| importer.as_str().into());
    let advice = advice_on_ending(specifier, &path, &importer, context).unwrap_or_default();
    let message = format!("{problem} imported from {}{advice}", importer.display());
    let error = errors::error(code, message, context);
    Err(errors::with_property(error, "url", js_string!(url.as_str()), context))
}

/// For a file of a package that `require` would have found at `path`, with more at its end.
fn advice_on_ending(
    specifier: &str,
    path: &Path,
    importer: &Path,
    context: &mut Context,
) -> Option<String> {
    if specifier.starts_with(['.', '/']) {
        return None;
    }
    let found = require(specifier, importer, context).ok()??;
    let Required::File(found) = found else { return None };
    let ending = found.to_str()?.strip_prefix(path.to_str()?)?;
    Some(format!("\nDid you mean to import \"{specifier}{ending}\"?"))
}
