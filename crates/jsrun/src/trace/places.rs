//! Lines of the user's code, as a trace names them.

use std::path::{Path, PathBuf};

use boa_engine::StackFrame;
use boa_engine::vm::{CallFrameLocation, SourcePath};
use jsrun_host::is_builtin;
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

    pub fn of_await(&mut self, location: &CallFrameLocation) -> Option<Place> {
        let SourcePath::Path(path) = &location.path else { return None };
        self.at(path, location.position?.line_number())
    }

    pub fn at(&mut self, path: &Path, line: u32) -> Option<Place> {
        if is_builtin(path) {
            return None;
        }
        let file = self.shown.get(path).cloned().unwrap_or_else(|| {
            let file = path.strip_prefix(&self.base).unwrap_or(path).display().to_string();
            self.shown.insert(path.to_owned(), file.clone());
            self.fresh.push((path.to_owned(), file.clone()));
            file
        });
        Some(Place { file, line })
    }
}
