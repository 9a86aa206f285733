//! The program's main script.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use boa_engine::{Context, JsResult};
use jsrun_host::State;
use jsrun_host::modules::entry::{run_code, run_file};
use jsrun_host::modules::source;
use jsrun_os::{Disk, StandardInput};

use super::Error;

/// The program's main script.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A CommonJS or ES module file, as in `node FILE`. It needs no grant of files.
    File(PathBuf),
    /// Code, as in `node -e CODE`.
    Eval(String),
    /// Code whose value is printed, as in `node -p CODE`.
    Print(String),
    /// Code that came from standard input, as in `node -`.
    Stdin(String),
}

impl Entry {
    /// Reads standard input to its end, by the rules for a script's file.
    pub fn from_stdin() -> Result<Self, Error> {
        source::read_stream(StandardInput::default())
            .map(Self::Stdin)
            .map_err(|reason| Error::Load(format!("cannot run standard input: {reason}")))
    }

    /// The outer error is a file that cannot be read, and the inner an exception.
    pub(super) fn run(&self, context: &mut Context) -> Result<JsResult<()>, Error> {
        Ok(match self {
            Self::File(given) => {
                let files = State::of(context).world.files.clone().unwrap_or(Arc::new(Disk));
                let path = std::path::absolute(given).map_err(|error| error.to_string());
                path.and_then(|path| run_file(&path, files, context))
                    .map_err(|why| Error::Load(format!("cannot run {}: {why}", given.display())))?
            }
            Self::Eval(code) => run_code("[eval]", code, None, context),
            Self::Print(code) => run_code("[eval]", code, Some(jsrun_node::print_at_exit), context),
            Self::Stdin(code) => run_code("[stdin]", code, None, context),
        })
    }
}

/// Reads a file from the disk by the rules for a script: its size, its encoding and any BOM.
pub fn read_source(path: &Path) -> Result<String, Error> {
    source::read(&Disk, path)
        .map_err(|reason| Error::Load(format!("cannot read {}: {reason}", path.display())))
}
