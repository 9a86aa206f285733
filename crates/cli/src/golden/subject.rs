//! Which outputs does a script give?

use std::ffi::OsString;
use std::io;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{Outcome, child};

/// One way in which a script ran.
#[derive(Clone, Debug)]
pub struct Output {
    /// What its `.out` file describes.
    pub outcome: Outcome,
    /// What its `.err` file describes.
    pub stderr: String,
}

/// A program that runs scripts: jsrun, or a reference such as Node.
#[derive(Clone, Debug)]
pub struct Subject {
    program: PathBuf,
    options: Vec<OsString>,
}

impl Subject {
    /// `program` will get `options`, then the name of a script.
    pub fn new(
        program: impl Into<PathBuf>,
        options: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        Self { program: program.into(), options: options.into_iter().map(Into::into).collect() }
    }

    /// Reads a program's path, or a command line such as `deno run -A`.
    pub(super) fn parse(line: &str) -> Result<Self, String> {
        let words = if Path::new(line).is_file() { None } else { shlex::split(line) };
        let words = words.unwrap_or_else(|| vec![line.to_owned()]);
        let (program, options) = words.split_first().ok_or("name a program, such as `node`")?;
        if !program.contains(path::is_separator) {
            return Ok(Self::new(program, options));
        }
        // Scripts run in other folders.
        Ok(Self::new(path::absolute(program).map_err(|error| error.to_string())?, options))
    }

    /// The outputs that `script` is seen to give, each within `limit`.
    pub(super) fn outputs(&self, script: &Path, limit: Duration) -> io::Result<Vec<Output>> {
        let output = child::run(&mut self.command(script), limit).map_err(|error| {
            io::Error::new(error.kind(), format!("running {}: {error}", self.program.display()))
        })?;
        Ok(vec![output])
    }

    fn command(&self, script: &Path) -> Command {
        let mut command = Command::new(&self.program);
        // With "./", a script named like an option is still a script.
        command
            .args(&self.options)
            .arg(Path::new(".").join(script.file_name().unwrap_or_default()));
        if let Some(folder) = script.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            command.current_dir(folder);
        }
        command.envs([("TZ", "UTC"), ("LANG", "en_US.UTF-8"), ("NO_COLOR", "1")]);
        command.env_remove("FORCE_COLOR").env_remove("LC_ALL");
        command
    }
}
