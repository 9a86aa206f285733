//! What a project says of its tests: which runner they are for, where they are, and their settings.

mod config;
mod files;
mod globs;
mod scripts;
mod sources;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

pub(super) use config::Config;
use config::Runner;
pub(super) use globs::Globs;

/// What in a file gives its runner away, for a project that has none or several.
const SIGNS: [(Runner, &[&str]); 4] = [
    (Runner::Node, &["node:test"]),
    (Runner::Vitest, &["vitest", " vi."]),
    (Runner::Ava, &["'ava'", "\"ava\""]),
    (Runner::Jest, &["jest", "beforeAll(", ".toBe", ".toEqual", ".toHave", ".toMatch", ".toThrow"]),
];

#[derive(Default)]
pub(super) struct Project {
    /// The folder of its `package.json`.
    pub root: Option<PathBuf>,
    /// One for each runner that its `test` script calls, or else that it depends on.
    configs: Vec<Arc<Config>>,
    /// Whether its `test` script says which files are tests, so that no others are.
    is_closed: bool,
}

/// The project of each folder seen so far.
#[derive(Default)]
pub(super) struct Projects(HashMap<PathBuf, Arc<Project>>);

impl Projects {
    /// Knows one project already, so that its configuration is not read again.
    pub fn of(root: &Path, project: &Arc<Project>) -> Self {
        Self([(root.into(), Arc::clone(project))].into())
    }

    /// The project that an absolute path is in.
    pub fn around(&mut self, path: &Path) -> Arc<Project> {
        let Some(folder) = path.parent() else { return Arc::default() };
        if let Some(known) = self.0.get(folder) {
            return known.clone();
        }
        let project = Project::at(folder).map_or_else(|| self.around(folder), Arc::new);
        self.0.insert(folder.into(), project.clone());
        project
    }
}

impl Project {
    /// A `package.json` that only sets a folder's `type`, or that names no runner in a folder of
    /// some larger project, leaves its files to the project around it.
    fn at(root: &Path) -> Option<Self> {
        let manifest: Value =
            serde_json::from_slice(&fs::read(root.join("package.json")).ok()?).ok()?;
        let mut calls = scripts::calls(&manifest["scripts"]);
        let is_scripted = !calls.is_empty();
        if !is_scripted {
            let lists = ["devDependencies", "dependencies"].map(|list| &manifest[list]);
            let names = lists.into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
            calls.extend(names.filter_map(|name| Runner::named(name)).map(scripts::Call::plain));
        }
        let configs: Vec<_> =
            calls.iter().map(|call| Arc::new(Config::read(root, &manifest, call))).collect();
        let is_own = !configs.is_empty() || manifest["scripts"]["test"].is_string();
        let is_closed = is_scripted && configs.iter().all(|config| !config.include.is_empty());
        is_own.then(|| Self { root: Some(root.into()), configs, is_closed })
    }

    pub fn has_only_mocha(&self) -> bool {
        !self.configs.is_empty() && self.configs.iter().all(|it| it.runner == Runner::Mocha)
    }

    /// Whether the file at an absolute path is a test, unless that is left to its name.
    pub fn claims(&self, path: &Path) -> Option<bool> {
        let path = self.root.as_ref().and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path);
        let includes = |it: &Arc<Config>| it.include.matches(path) && !it.exclude.matches(path);
        if self.configs.iter().any(includes) {
            return Some(true);
        }
        (self.is_closed || self.configs.iter().any(|it| it.exclude.matches(path))).then_some(false)
    }

    /// The configuration of the runner that a file is for.
    pub fn config_of(&self, path: &Path) -> Arc<Config> {
        let relative = self.root.as_ref().and_then(|root| path.strip_prefix(root).ok());
        let runner = match &self.configs[..] {
            [first, rest @ ..] if rest.iter().all(|it| it.runner == first.runner) => first.runner,
            _ => {
                let source = fs::read_to_string(path).unwrap_or_default();
                let shown = SIGNS.iter().find(|it| it.1.iter().any(|sign| source.contains(sign)));
                shown.map_or(Runner::Mocha, |it| it.0)
            }
        };
        let its = || self.configs.iter().filter(|config| config.runner == runner);
        let including = its().find(|config| config.include.matches(relative.unwrap_or(path)));
        including.or(its().next()).cloned().unwrap_or_else(|| Arc::new(Config::new(runner)))
    }
}
