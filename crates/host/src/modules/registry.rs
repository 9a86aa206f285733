//! Every module that `import` has reached, so that each is loaded once.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use boa_engine::{Context, JsResult, JsString, Module};
use rustc_hash::FxHashMap;

use super::reuse;
use super::scan::imports::Imports;
use crate::bind;
use crate::bind::file_url::href_of;
use crate::state::State;

#[derive(Default)]
pub(super) struct Registry {
    by_url: RefCell<FxHashMap<String, Module>>,
    sources: RefCell<FxHashMap<Module, SourceModule>>,
    pub main: RefCell<Option<Module>>,
    /// The CommonJS files that are running because they were imported, outermost first.
    pub running_facades: RefCell<Vec<JsString>>,
}

/// A module that is written as an ES module.
#[derive(Default)]
struct SourceModule {
    href: String,
    /// Scanned when first needed.
    imports: Option<Rc<Imports>>,
    /// What each specifier in it has led to.
    targets: FxHashMap<String, Module>,
}

impl Registry {
    pub fn of(context: &mut Context) -> JsResult<Rc<Self>> {
        bind::local(context, |_| Ok(Self::default()))
    }

    pub fn get(&self, href: &str) -> Option<Module> {
        self.by_url.borrow().get(href).cloned()
    }

    /// The ES module at `path`, if it has been compiled.
    pub fn source_at(&self, path: &Path) -> Option<Module> {
        self.get(&href_of(path)).filter(|module| self.href(module).is_some())
    }

    pub fn add(&self, href: &str, module: &Module) {
        self.by_url.borrow_mut().insert(href.to_owned(), module.clone());
    }

    pub fn add_source(&self, href: &str, module: &Module) {
        self.add(href, module);
        href.clone_into(&mut self.sources.borrow_mut().entry(module.clone()).or_default().href);
    }

    /// The URL of a module that is written as an ES module.
    pub fn href(&self, module: &Module) -> Option<String> {
        Some(self.sources.borrow().get(module)?.href.clone())
    }

    pub fn imports(&self, module: &Module, context: &Context) -> Rc<Imports> {
        let scan = || {
            let path = module.path()?;
            let text = State::of(context).sources.borrow().get(path).cloned()?;
            Some(reuse::imports(path, &text, context))
        };
        let mut sources = self.sources.borrow_mut();
        sources
            .get_mut(module)
            .map(|source| source.imports.get_or_insert_with(|| scan().unwrap_or_default()).clone())
            .unwrap_or_default()
    }

    /// For a module whose code is not the text of its file.
    pub fn set_imports(&self, module: &Module, imports: Rc<Imports>) {
        self.sources.borrow_mut().entry(module.clone()).or_default().imports = Some(imports);
    }

    pub fn target(&self, module: &Module, specifier: &str) -> Option<Module> {
        self.sources.borrow().get(module)?.targets.get(specifier).cloned()
    }

    pub fn set_target(&self, module: &Module, specifier: String, target: &Module) {
        if let Some(source) = self.sources.borrow_mut().get_mut(module) {
            source.targets.insert(specifier, target.clone());
        }
    }
}
