//! Where the parts of a generated source came from. Frames give these places in place of their own.

use std::fmt::Debug;
use std::path::Path;

/// The way back from a source to the files that it was made of, such as a source map. It is asked
/// only when a place is shown.
pub trait Origins: Debug {
    /// Where the code at this line and column was written. Both count from 1, the column in UTF-16
    /// units.
    fn find(&self, line: u32, column: u32) -> Option<Origin<'_>>;

    /// The whole of a file that [`find`](Self::find) has named.
    fn text(&self, path: &Path) -> Option<&str>;
}

/// A place in a file.
#[derive(Debug, Clone, Copy)]
pub struct Origin<'a> {
    /// The file.
    pub path: &'a Path,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}
