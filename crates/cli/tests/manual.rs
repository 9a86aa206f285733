//! Runs each `console` block of the README, the manual and the Rust examples' headers.
//!
//! A line that starts with `$ ` is a shell command, run at the repository's root. One that starts
//! with the REPL's prompt is typed into that command. The rest is what they must print, on standard
//! output and error together, and `[..]` in it matches any text within a line.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use jsrun_cli::golden::{Exit, Outcome};
use libtest_mimic::{Arguments, Failed, Trial};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const PROMPTS: [&str; 2] = ["> ", "paused> "];
/// `cargo test` has built the examples, and holds the lock that a second cargo would wait for.
const PRELUDE: &str = r#"exec 2>&1
cargo() {
  case "$*" in
    'run '*'--example '*) for name; do :; done; "$EXAMPLES/$name" ;;
    *) echo 'only examples can be run here; show other cargo commands in an sh block' ;;
  esac
}
"#;

fn main() {
    let root = Path::new(ROOT);
    let examples = list(&root.join("crates")).flat_map(|package| list(&package.join("examples")));
    let mut trials = Vec::new();
    for page in list(root).chain(list(&root.join("docs"))).chain(examples) {
        let text = match page.extension().and_then(|extension| extension.to_str()) {
            Some("md") => fs::read_to_string(&page).unwrap(),
            Some("rs") => {
                fs::read_to_string(&page).unwrap().replace("//! ", "").replace("//!\n", "\n")
            }
            _ => continue,
        };
        for (start, _) in text.match_indices("```console\n") {
            let line = text[..start].lines().count() + 1;
            let block = text[start..].split_once('\n').unwrap().1;
            let block = block.split_once("```").expect("the block has an end").0.to_owned();
            // Naming one test target keeps cargo from building the examples.
            let lacks_examples = block.contains("--example ") && !has_examples();
            let name = format!("{}:{line}", page.strip_prefix(root).unwrap().display());
            trials.push(Trial::test(name, move || check(&block)).with_ignored_flag(lacks_examples));
        }
    }
    assert!(!trials.is_empty());
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn list(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
}

fn programs() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_jsrun")).parent().unwrap()
}

fn has_examples() -> bool {
    list(&programs().join("examples")).next().is_some()
}

fn check(block: &str) -> Result<(), Failed> {
    let (mut script, mut expected) = (PRELUDE.to_owned(), String::new());
    for part in format!("\n{}", block.trim_end()).split("\n$ ").skip(1) {
        let mut lines = part.split('\n');
        let (command, mut typed) = (lines.next().unwrap(), String::new());
        for line in lines {
            match PROMPTS.iter().find_map(|prompt| line.strip_prefix(prompt)) {
                Some(input) => writeln!(typed, "{input}")?,
                None => writeln!(expected, "{line}")?,
            }
        }
        match typed.as_str() {
            "" => writeln!(script, "{command}")?,
            _ => writeln!(script, "{command} -i <<'TYPED'\n{typed}TYPED")?,
        }
    }
    let path = format!("{}:{}", programs().display(), env::var("PATH")?);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).current_dir(ROOT).stdin(Stdio::null());
    shell.env("PATH", path).env("EXAMPLES", programs().join("examples"));
    let printed = shell.env("TZ", "UTC").env_remove("FORCE_COLOR").output()?.stdout;
    let [expected, printed] = [expected, String::from_utf8(printed)?]
        .map(|stdout| Outcome { stdout, exit: Exit::Code(0) });
    if block.starts_with("$ ") && expected.allows(&printed) {
        return Ok(());
    }
    Err(format!("the page shows:\n{block}\nbut the output is:\n{}", printed.stdout).into())
}
