//! A script with its golden files, and how to find them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::Expectation;
use super::expectation::BOM;
use super::files::{about, read, replace};
use crate::script::{SCRIPT_EXTENSIONS, is_script};

/// A script to test.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    script: PathBuf,
}

/// Which scripts of a folder are tests. The others are their fixtures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Those with a `.out` file, at any depth.
    Recorded,
    /// The same, or else, in a folder that has no test yet, the scripts directly in it.
    RecordedOrNew,
}

impl Case {
    /// The cases that `paths` name or hold, sorted.
    pub fn find(paths: &[PathBuf], selection: Selection) -> io::Result<Vec<Self>> {
        let mut cases = BTreeSet::new();
        for path in paths {
            if fs::metadata(path).map_err(|error| about(path, error))?.is_dir() {
                cases.extend(Self::in_folder(path, selection)?);
            } else {
                cases.insert(Self::named(path)?);
            }
        }
        Ok(cases.into_iter().collect())
    }

    /// The script's path.
    pub fn script(&self) -> &Path {
        &self.script
    }

    fn new(script: &Path) -> Self {
        Self { script: script.strip_prefix(".").unwrap_or(script).to_owned() }
    }

    /// A golden file stands for its script, so that `jsrun test name.*` works.
    fn named(path: &Path) -> io::Result<Self> {
        if is_script(path) {
            return Ok(Self::new(path));
        }
        Self::all_named(path)
            .next()
            .ok_or_else(|| about(path, "not a JavaScript or TypeScript file"))
    }

    /// The scripts whose name differs from `path` at most in its extension.
    fn all_named(path: &Path) -> impl Iterator<Item = Self> {
        let scripts = SCRIPT_EXTENSIONS.iter().map(|extension| path.with_extension(extension));
        scripts.filter(|script| script.is_file()).map(|script| Self::new(&script))
    }

    /// The other scripts that have the same golden files.
    pub(super) fn namesakes(&self) -> impl Iterator<Item = Self> {
        Self::all_named(&self.script).filter(move |other| other != self)
    }

    fn in_folder(folder: &Path, selection: Selection) -> io::Result<Vec<Self>> {
        let (mut recorded, mut new) = (Vec::new(), Vec::new());
        for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| !is_foreign(entry)) {
            let entry = entry?;
            if is_script(entry.path()) && entry.path().is_file() {
                let case = Self::new(entry.path());
                if case.out_file().exists() {
                    recorded.push(case);
                } else if entry.depth() == 1 && selection == Selection::RecordedOrNew {
                    new.push(case);
                }
            }
        }
        Ok(if recorded.is_empty() { new } else { recorded })
    }

    pub(super) fn out_file(&self) -> PathBuf {
        self.script.with_extension("out")
    }

    pub(super) fn err_file(&self) -> PathBuf {
        self.script.with_extension("err")
    }

    pub(super) fn expectation(&self) -> io::Result<Option<Expectation>> {
        let path = self.out_file();
        let parse = |text: String| Expectation::parse(&text).map_err(|error| about(&path, error));
        // An empty file is how one marks a script as a test before recording it.
        read(&path)?.filter(|text| !text.trim().is_empty()).map(parse).transpose()
    }

    /// The texts that must appear in standard error.
    pub(super) fn needles(&self) -> io::Result<Vec<String>> {
        let text = read(&self.err_file())?.unwrap_or_default();
        Ok(text.trim_start_matches(BOM).lines().map(|line| line.trim_end().to_owned()).collect())
    }

    pub(super) fn save_expectation(&self, expectation: &Expectation) -> io::Result<()> {
        let path = self.out_file();
        replace(&path, &expectation.to_string()).map_err(|error| about(&path, error))
    }

    pub(super) fn save_needles(&self, needles: &[String]) -> io::Result<()> {
        let path = self.err_file();
        replace(&path, &(needles.join("\n") + "\n")).map_err(|error| about(&path, error))
    }
}

/// Whether a search for tests leaves this out.
pub(crate) fn is_foreign(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    entry.depth() > 0 && (name == "node_modules" || name.as_encoded_bytes().starts_with(b"."))
}
