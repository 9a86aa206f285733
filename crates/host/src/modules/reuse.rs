//! Compiled code that outlives a runtime, for one program that runs many times on a thread.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use boa_engine::interner::Interner;
use boa_engine::{Context, FunctionBlueprint, JsObject, JsResult, Module, ModuleBlueprint};
use rustc_hash::FxHashMap;

use super::origins::source;
use super::scan::imports::Imports;

/// The latest text of each file, and what was made of it.
type Shelf<T> = RefCell<FxHashMap<PathBuf, (Box<str>, Rc<T>)>>;

#[derive(Default, Clone)]
pub struct CodeCache(Rc<Shelves>);

#[derive(Default)]
struct Shelves {
    functions: Shelf<FunctionBlueprint>,
    modules: Shelf<ModuleBlueprint>,
    imports: Shelf<Imports>,
    /// The names that the modules refer to, while no runtime has them.
    interner: RefCell<Interner>,
}

impl CodeCache {
    /// Lets a runtime that has compiled nothing yet use the cache, until [`Self::take_back`].
    pub fn lend(&self, context: &mut Context) {
        context.insert_data(self.clone());
        std::mem::swap(context.interner_mut(), &mut self.0.interner.borrow_mut());
    }

    /// The runtime must run nothing after this.
    pub fn take_back(&self, context: &mut Context) {
        std::mem::swap(context.interner_mut(), &mut self.0.interner.borrow_mut());
    }

    fn of(context: &Context) -> Option<Self> {
        context.get_data().filter(|_| context.can_share_code()).cloned()
    }
}

/// Compiles a function. A file's function must always have the same `parameters`.
pub(super) fn function(
    path: &Path,
    text: &str,
    parameters: &[&str],
    context: &mut Context,
) -> JsResult<JsObject> {
    let function = match CodeCache::of(context) {
        Some(cache) => {
            let make = || FunctionBlueprint::new(source(path, text, context), parameters, context);
            find(&cache.0.functions, path, text, make)?.build(context)
        }
        None => context.compile_function(source(path, text, context), parameters),
    };
    function.map(Into::into)
}

pub(super) fn module(path: &Path, text: &str, context: &mut Context) -> JsResult<Module> {
    match CodeCache::of(context) {
        Some(cache) => {
            let make = || ModuleBlueprint::new(source(path, text, context), context);
            Ok(find(&cache.0.modules, path, text, make)?.build(context))
        }
        None => Module::parse(source(path, text, context), None, context),
    }
}

pub(super) fn imports(path: &Path, text: &str, context: &Context) -> Rc<Imports> {
    let scan = || Imports::scan(text);
    match CodeCache::of(context) {
        Some(cache) => find(&cache.0.imports, path, text, || Ok(scan())).unwrap_or_default(),
        None => Rc::new(scan()),
    }
}

fn find<T>(
    shelf: &Shelf<T>,
    path: &Path,
    text: &str,
    make: impl FnOnce() -> JsResult<T>,
) -> JsResult<Rc<T>> {
    if let Some((_, known)) = shelf.borrow().get(path).filter(|known| *known.0 == *text) {
        return Ok(Rc::clone(known));
    }
    let made = Rc::new(make()?);
    shelf.borrow_mut().insert(path.into(), (text.into(), Rc::clone(&made)));
    Ok(made)
}
