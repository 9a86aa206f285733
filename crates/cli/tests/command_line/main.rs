//! `jsrun FILE`, as a user calls it from a shell.

mod browser;
mod children;
mod clocks;
mod exploring;
mod fetching;
mod flags;
mod keeping_files;
mod limits;
mod network;
mod network_races;
mod output;
mod released;
mod reports;
mod saved_files;
mod scripts;
mod test_files;
mod testing;
mod threads;
mod tls;
mod typescript;
mod why;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use jsrun_cli::golden::{Exit, Outcome};
use tempfile::TempDir;

const JSRUN: &str = env!("CARGO_BIN_EXE_jsrun");

/// A temporary working directory.
struct Folder(TempDir);

#[derive(Debug, PartialEq)]
struct Ran {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(TempDir::with_prefix("my scripts é ").unwrap())
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).stdin(Stdio::null());
        command
            .env_remove("FORCE_COLOR")
            .env_remove("NO_COLOR")
            .env_remove("NODE_OPTIONS")
            .env("TZ", "UTC");
        command
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command(JSRUN).args(arguments))
    }

    /// Runs a line of shell, in which `jsrun` is the program under test.
    fn shell(&self, line: &str) -> Ran {
        let script = format!("jsrun() {{ \"$0\" \"$@\"; }}\n{line}");
        Ran::of(self.command("sh").args(["-c", &script, JSRUN]))
    }
}

fn run(arguments: &[&str]) -> Ran {
    Folder::new().run(arguments)
}

fn shell(line: &str) -> Ran {
    Folder::new().shell(line)
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// `[..]` in either text matches anything within a line.
    #[track_caller]
    fn is(&self, code: i32, stdout: &str, stderr: &str) {
        let outcome = |text: &str| Outcome { stdout: text.into(), exit: Exit::Code(0) };
        let fits = |pattern, text| outcome(pattern).allows(&outcome(text));
        let all_fit = fits(stdout, &self.stdout) && fits(stderr, &self.stderr);
        assert!(
            self.code == Some(code) && all_fit,
            "{self:#?}\nexpected {code} {stdout:?} {stderr:?}"
        );
    }

    #[track_caller]
    fn prints(&self, stdout: &str) {
        self.is(0, stdout, "");
    }

    #[track_caller]
    fn fails(&self, code: i32, words: &str) {
        assert!(
            self.code == Some(code) && self.stderr.contains(words),
            "{self:#?}\nexpected {code} {words:?}"
        );
    }
}
