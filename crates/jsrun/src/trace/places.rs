//! Lines of the user's code, as a trace names them.

use std::path::{Path, PathBuf};

use boa_engine::StackFrame;
use boa_engine::vm::{CallFrameLocation, SourcePath};
use jsrun_host::{Site, is_builtin};
use rustc_hash::FxHashMap;

use super::Place;

pub(super) struct Places {
    /// The working directory when the trace began.
    base: PathBuf,
    shown: FxHashMap<PathBuf, String>,
    /// The files that no event has named yet, and what to call them.
    pub fresh: Vec<(PathBuf, String)>,
}

impl Places {
    pub fn new() -> Self {
        let base = std::env::current_dir().unwrap_or_default();
        Self { base, shown: FxHashMap::default(), fresh: Vec::new() }
    }

    pub fn of_frame(&mut self, frame: &StackFrame) -> Option<Place> {
        self.at(frame.path()?, frame.line()?)
    }

    /// A site that no line accounts for has none.
    pub fn of_site(&mut self, site: &Site) -> Option<Place> {
        let has_line = site.is_return || !site.frame.is_between_lines();
        let place = self.of_frame(&site.frame).filter(|_| has_line)?;
        let caller = site.outside_packages.as_ref().and_then(|frame| self.of_frame(frame));
        let entry = site.package_entry.as_ref().and_then(|frame| self.of_frame(frame));
        let cause = entry.map(|entry| entry.caused_by(caller.as_ref()));
        Some(place.caused_by(cause.as_ref()))
    }

    /// Whether a frame is neither built in nor a package's.
    pub fn is_own(&self, frame: &StackFrame) -> bool {
        frame.path().is_some_and(|path| !is_builtin(path) && package(self.short(path)).is_none())
    }

    fn short<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.base).unwrap_or(path)
    }

    pub fn of_await(&mut self, location: &CallFrameLocation) -> Option<Place> {
        let SourcePath::Path(path) = &location.path else { return None };
        self.at(path, location.position?.line_number())
    }

    pub fn at(&mut self, path: &Path, line: u32) -> Option<Place> {
        if is_builtin(path) {
            return None;
        }
        let file = self.shown.get(path).cloned().unwrap_or_else(|| {
            let file = self.short(path).display().to_string();
            self.shown.insert(path.to_owned(), file.clone());
            self.fresh.push((path.to_owned(), file.clone()));
            file
        });
        Some(Place { file, line, package: package(self.short(path)), from: None, via: None })
    }
}

/// The name after the last `node_modules` of a path, with any scope.
fn package(path: &Path) -> Option<String> {
    let (_, within) = path
        .to_str()?
        .rsplit_once("node_modules/")
        .filter(|(before, _)| before.is_empty() || before.ends_with('/'))?;
    let parts = if within.starts_with('@') { 2 } else { 1 };
    Some(within.split('/').take(parts).collect::<Vec<_>>().join("/"))
}
