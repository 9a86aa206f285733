//! Reads and replaces golden files.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// The text of a file, if there is one.
pub(super) fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        // As `>` leaves it in Windows PowerShell.
        Err(error) if error.kind() == ErrorKind::InvalidData => {
            Err(about(path, io::Error::other("it is UTF-16 or another encoding; save it as UTF-8")))
        }
        result => result.map(Some).map_err(|error| about(path, error)),
    }
}

/// Writes beside `path` and renames, so that a reader finds the old text or the new, never half.
pub(super) fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Follow a link rather than replace it.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    jsrun::system::without_stopping(|| {
        // Made as any other file is, since a temporary one would be private.
        let mut file = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(&path), |path| fs::File::create_new(path))?;
        if let Ok(old) = fs::metadata(&path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    })
}

/// An error that names its file.
pub(crate) fn about(path: &Path, problem: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("{}: {problem}", path.display()))
}
