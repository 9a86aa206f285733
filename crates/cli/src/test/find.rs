//! Which files are tests.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::project::{Config, Globs, Project, Projects};
use crate::golden::{Case, Selection, about, is_foreign};
use crate::script::is_script;

pub(super) struct Tests {
    pub scripts: Vec<Case>,
    pub files: Vec<TestFile>,
}

/// A script with no golden file, which may define tests.
pub(super) struct TestFile {
    pub path: PathBuf,
    pub whole: PathBuf,
    pub project: Arc<Project>,
    pub config: Arc<Config>,
    /// Whether its name or its project says that it is a test, even if it defines none.
    pub is_test: bool,
}

impl TestFile {
    /// Whether Mocha would load it with the rest of its project.
    pub fn is_mochas(&self) -> bool {
        self.is_test && self.project.has_only_mocha()
    }
}

/// What `paths` name or hold, sorted. When `recording`, every script is a golden one.
pub(super) fn tests(paths: &[PathBuf], recording: bool) -> io::Result<Tests> {
    let paths = paths.iter().map(|path| expand(path)).collect::<io::Result<Vec<_>>>()?.concat();
    if recording {
        return Ok(Tests { scripts: Case::find(&paths, Selection::RecordedOrNew)?, files: vec![] });
    }
    let (named, rest): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_unrecorded(path));
    let scripts = Case::find(&rest, Selection::Recorded)?;
    let mut finder = Finder { projects: Projects::default(), scripts: &scripts };
    let mut files = named.iter().map(|path| finder.file(path)).collect::<io::Result<Vec<_>>>()?;
    for folder in rest.iter().filter(|path| path.is_dir()) {
        for path in finder.tests_in(folder)? {
            files.push(finder.file(&path)?);
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    Ok(Tests { scripts, files })
}

/// The absolute paths of all the test files that share a file's configuration.
pub(super) fn files_beside(file: &TestFile, root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut finder = Finder { projects: Projects::of(root, &file.project), scripts: &[] };
    let mut paths = finder.tests_in(root)?;
    paths.retain(|path| Arc::ptr_eq(&finder.projects.around(path).config_of(path), &file.config));
    Ok(paths)
}

struct Finder<'a> {
    projects: Projects,
    scripts: &'a [Case],
}

impl Finder<'_> {
    fn file(&mut self, path: &Path) -> io::Result<TestFile> {
        let (whole, is_test) = (path::absolute(path)?, self.is_test(path) || says_test(path));
        let project = self.projects.around(&whole);
        let path = path.strip_prefix(".").unwrap_or(path).to_owned();
        Ok(TestFile { path, config: project.config_of(&whole), whole, project, is_test })
    }

    fn is_test(&mut self, path: &Path) -> bool {
        let whole = path::absolute(path).unwrap_or(path.into());
        let claim = self.projects.around(&whole).claims(&whole);
        claim.unwrap_or_else(|| says_test(path) || has_nodes_name(path, self.scripts))
    }

    /// If a project names only files that its build would make, their sources stand in.
    fn tests_in(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let all = files_in(folder)?.into_iter().filter(|path| is_unrecorded(path));
        let (tests, mut rest): (Vec<_>, Vec<_>) = all.partition(|path| self.is_test(path));
        rest.retain(|path| says_test(path));
        Ok(if tests.is_empty() { rest } else { tests })
    }
}

/// The `test` of `a.test.js`.
fn kind(path: &Path) -> &OsStr {
    Path::new(path.file_stem().unwrap_or_default()).extension().unwrap_or_default()
}

fn says_test(path: &Path) -> bool {
    kind(path) == "test" || kind(path) == "spec"
}

fn is_unrecorded(path: &Path) -> bool {
    // A test in JSX cannot run, and should not go missing in silence.
    (is_script(path) || path.extension().is_some_and(|it| it == "jsx" || it == "tsx"))
        && kind(path) != "d"
        && path.is_file()
        && !path.with_extension("out").exists()
}

/// Whether `node --test` would run it. Among golden scripts, such a file is their fixture.
fn has_nodes_name(path: &Path, scripts: &[Case]) -> bool {
    let path = path.strip_prefix(".").unwrap_or(path);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_named = stem == "test"
        || stem.starts_with("test-")
        || stem.ends_with("-test")
        || stem.ends_with("_test");
    // A project's own folder may be called `test`, or lie in one.
    let is_below = |folder: &&Path| {
        !folder.join("package.json").is_file()
            || folder.ends_with("test") && folder.with_file_name("package.json").is_file()
    };
    let folders = path.ancestors().take_while(is_below).filter(|folder| folder.ends_with("test"));
    let mut golden = scripts.iter().map(|case| case.script());
    match folders.last() {
        Some(home) => !golden.any(|script| script.starts_with(home)),
        None => is_named && !golden.any(|script| script.parent() == path.parent()),
    }
}

fn files_in(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let entries = WalkDir::new(folder).into_iter().filter_entry(|entry| !is_foreign(entry));
    entries.map(|entry| Ok(entry?.into_path())).collect()
}

/// The files that a glob matches. Any other path stands for itself.
fn expand(path: &Path) -> io::Result<Vec<PathBuf>> {
    let is_glob = |path: &Path| path.to_string_lossy().contains(['*', '?', '[', '{']);
    let Some(base) = path.ancestors().find(|base| !is_glob(base)).filter(|_| is_glob(path)) else {
        return Ok(vec![path.into()]);
    };
    if path.exists() {
        return Ok(vec![path.into()]);
    }
    let pattern = path.strip_prefix(base).unwrap_or(path).to_string_lossy().into_owned();
    let (base, globs) = (Path::new(".").join(base), Globs::new(&[pattern])?);
    let matches = |file: &PathBuf| {
        file.strip_prefix(&base).is_ok_and(|rest| globs.matches(rest))
            && (is_unrecorded(file) || file.with_extension("out").is_file())
    };
    let found: Vec<_> = files_in(&base)?.into_iter().filter(matches).collect();
    if found.is_empty() { Err(about(path, "no script matches")) } else { Ok(found) }
}
