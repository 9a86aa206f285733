//! The command that repeats a run, ready to paste into a shell.

use jsrun::Schedule;

use crate::options::Options;
use crate::script::{Script, is_command};
use crate::text::quoted;

pub(super) fn command(schedule: &Schedule, script: &Script, options: &Options) -> String {
    let mut words = options.for_child();
    if let Some(code) = script.code() {
        words.extend([if script.eval.is_some() { "-e" } else { "-p" }, code].map(String::from));
    }
    // jsrun would take these for an option or a command of its own.
    let is_ambiguous = |first: &String| first.starts_with('-') && first != "-" || is_command(first);
    if script.file_and_args.first().is_some_and(is_ambiguous) {
        words.push("--".into());
    }
    let words = words.iter().chain(&script.file_and_args);
    words.fold(format!("jsrun --replay={schedule}"), |line, word| line + " " + &quoted(word))
}
