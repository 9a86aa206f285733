//! Which files share a worker. Each has its own, but Mocha loads all of a project's into one process,
//! and suites rely on that: one file sets up a plug-in or a hook for all.

use std::collections::btree_map::{BTreeMap, Entry};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::find::{self, TestFile};

pub(super) struct Batch<'a> {
    /// Those whose tests run. They have one project and one configuration.
    pub files: &'a [TestFile],
    /// What Mocha's face is to load: each absolute path, and whether it is among `files`.
    pub loaded: Vec<(PathBuf, bool)>,
}

/// `apart` gives each file a worker in any case. `with_all` has it load its project's other files.
pub(super) fn batches(
    files: &[TestFile],
    apart: bool,
    with_all: bool,
) -> io::Result<Vec<Batch<'_>>> {
    let share = |a: &TestFile, b: &TestFile| {
        let is_shared = a.is_mochas() && b.is_mochas() && !a.config.is_parallel;
        !apart && is_shared && Arc::ptr_eq(&a.config, &b.config)
    };
    let mut suites = BTreeMap::new();
    let mut batches = Vec::new();
    for files in files.chunk_by(share) {
        let first = &files[0];
        let mut loaded = BTreeMap::new();
        if let Some(root) = first.project.root.as_ref().filter(|_| with_all && first.is_mochas()) {
            let key = Arc::as_ptr(&first.config);
            if let Entry::Vacant(unknown) = suites.entry(key) {
                unknown.insert(find::files_beside(first, root)?);
            }
            loaded.extend(suites[&key].iter().map(|path| (path.clone(), false)));
        }
        loaded.extend(files.iter().filter(|it| it.is_mochas()).map(|it| (it.whole.clone(), true)));
        batches.push(Batch { files, loaded: loaded.into_iter().collect() });
    }
    Ok(batches)
}
