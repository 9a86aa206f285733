//! The process that a test file gets.

use std::io;
use std::path::Path;

use jsrun::Builder;

use super::search::Searcher;
use crate::explore::Bounds;
use crate::options::Options;
use crate::script::Script;

/// Runs `file`, or searches each of its tests within `bounds`, and prints the records. Its settings
/// come on standard input.
pub(super) fn run(
    file: &Path,
    bounds: Option<&Bounds>,
    options: &Options,
    run_script: impl FnOnce(Builder, &Script) -> u8,
) -> io::Result<u8> {
    let settings = serde_json::from_reader(io::stdin().lock())?;
    let script = Script { file_and_args: vec![file.to_string_lossy().into()], ..Script::default() };
    match bounds {
        Some(bounds) => Searcher::new(file, script.argv(), settings, bounds, options)?.run(),
        None => Ok(run_script(options.builder().tests(settings), &script)),
    }
}
