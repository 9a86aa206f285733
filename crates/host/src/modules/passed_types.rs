//! Finds the types that a TypeScript module passes on with no `type` before them, as tsc allows.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use super::search::Required;
use super::{compile, loose, resolve, translate};
use crate::bind;
use crate::typescript::{self, Link, Surface, Translation, is_typescript};

/// A module that has a name, and where it takes that from.
type Holder = (Rc<Path>, Option<Link>);

/// All that a module exports, also through `export *`.
#[derive(Default)]
struct Reach {
    names: FxHashMap<String, Vec<Holder>>,
    /// Whether it leads to a module that cannot be looked into, and so may have any name.
    is_open: bool,
}

#[derive(Default)]
struct Seen(RefCell<FxHashMap<PathBuf, Rc<Reach>>>);

/// Those of the module at `path`, in order.
pub(super) fn of(path: &Path, surface: &Surface, context: &mut Context) -> Vec<String> {
    let links = surface.names.iter().filter_map(|(name, link)| Some((name, link.clone()?)));
    let types = links.filter(|(_, link)| !may_be_value(path.into(), link.clone(), context));
    let mut names: Vec<_> = types.map(|(name, _)| name.clone()).collect();
    names.sort();
    names
}

/// Follows a name to where it is declared.
fn may_be_value(asker: Rc<Path>, link: Link, context: &mut Context) -> bool {
    let (mut waiting, mut followed) = (vec![(asker, Some(link))], FxHashSet::default());
    while let Some((asker, link)) = waiting.pop() {
        let Some(Link { specifier, name }) = link else { return true };
        let Some(path) = find(&specifier, &asker, context) else { return true };
        let Some(reach) =
            reach(&path, context).filter(|it| !it.is_open || it.names.contains_key(&name))
        else {
            return true;
        };
        let holders = reach.names.get(&name);
        if followed.insert((path, name)) {
            waiting.extend(holders.into_iter().flatten().cloned());
        }
    }
    false
}

fn reach(start: &Path, context: &mut Context) -> Option<Rc<Reach>> {
    let seen = bind::local(context, |_| Ok(Seen::default())).ok()?;
    if let Some(known) = seen.0.borrow().get(start) {
        return Some(Rc::clone(known));
    }
    let (mut reach, mut entered) = (Reach::default(), FxHashSet::default());
    let mut waiting = vec![Some(start.to_owned())];
    while let Some(path) = waiting.pop() {
        if !entered.insert(path.clone()) {
            continue;
        }
        let translation = path.as_ref().and_then(|path| translated(path, context));
        let surface = translation.as_ref().and_then(|it| it.surface.as_ref());
        let Some((path, surface)) = path.map(Rc::<Path>::from).zip(surface) else {
            reach.is_open = true;
            continue;
        };
        for (name, link) in &surface.names {
            reach.names.entry(name.clone()).or_default().push((Rc::clone(&path), link.clone()));
        }
        waiting.extend(surface.stars.iter().map(|star| find(star, &path, context)));
    }
    let reach = Rc::new(reach);
    seen.0.borrow_mut().insert(start.to_owned(), Rc::clone(&reach));
    Some(reach)
}

/// The file that a specifier means, if it is TypeScript.
fn find(specifier: &str, asker: &Path, context: &mut Context) -> Option<PathBuf> {
    let places = resolve::places(specifier, asker, context);
    match loose::require(specifier, places, context).ok()?? {
        Required::File(path) if is_typescript(&path) => Some(path),
        _ => None,
    }
}

fn translated(path: &Path, context: &mut Context) -> Option<Arc<Translation>> {
    let (format, source) = (compile::stated_format(path, context), compile::read(path, context));
    let options = translate::options(format.ok()?, path, context).ok()?;
    typescript::translate(path, &source.ok()?, &options).ok()
}
