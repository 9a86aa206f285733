//! Finds the types that a TypeScript module passes on with no `type` before them, as tsc allows.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use boa_engine::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use super::search::Required;
use super::{compile, loose, resolve, translate};
use crate::bind;
use crate::typescript::{Link, Surface, Translation, is_typescript};

/// Each file that was looked into, as far as it is TypeScript that can be translated.
#[derive(Default)]
struct Seen(RefCell<FxHashMap<PathBuf, Option<Arc<Translation>>>>);

/// Those of the module at `path`, in order.
pub(super) fn of(path: &Path, surface: &Surface, context: &mut Context) -> Vec<String> {
    let links = surface.names.iter().filter_map(|(name, link)| Some((name, link.clone()?)));
    let types = links.filter(|(_, link)| !may_be_value(path, link.clone(), context));
    let mut names: Vec<_> = types.map(|(name, _)| name.clone()).collect();
    names.sort();
    names
}

/// Follows a name to where it is declared. A module that cannot be looked into may have any.
fn may_be_value(asker: &Path, link: Link, context: &mut Context) -> bool {
    let (mut waiting, mut followed) = (vec![(asker.to_owned(), link)], FxHashSet::default());
    while let Some((asker, Link { specifier, name })) = waiting.pop() {
        let Some((path, translation)) = look_into(&specifier, &asker, context) else { return true };
        let Some(surface) = &translation.surface else { return true };
        if !followed.insert((path.clone(), name.clone())) {
            continue;
        }
        match surface.names.get(&name) {
            Some(None) => return true,
            Some(Some(link)) => waiting.push((path, link.clone())),
            None => {
                waiting.extend(surface.stars.iter().map(|star| {
                    (path.clone(), Link { specifier: star.clone(), name: name.clone() })
                }))
            }
        }
    }
    false
}

fn look_into(
    specifier: &str,
    asker: &Path,
    context: &mut Context,
) -> Option<(PathBuf, Arc<Translation>)> {
    let places = resolve::places(specifier, asker, context);
    let Required::File(path) = loose::require(specifier, places, context).ok()?? else {
        return None;
    };
    let seen = bind::local(context, |_| Ok(Seen::default())).ok()?;
    let known = seen.0.borrow().get(&path).cloned();
    let translation = known.unwrap_or_else(|| {
        let translation = is_typescript(&path).then(|| translated(&path, context)).flatten();
        seen.0.borrow_mut().insert(path.clone(), translation.clone());
        translation
    });
    Some((path, translation?))
}

fn translated(path: &Path, context: &mut Context) -> Option<Arc<Translation>> {
    let (format, source) = (compile::stated_format(path, context), compile::read(path, context));
    let options = translate::options(format.ok()?, path, context).ok()?;
    crate::typescript::translate(path, &source.ok()?, &options).ok()
}
