//! What to tell someone whose command line was read otherwise than they meant.

use std::io;
use std::path::Path;

use clap::CommandFactory;

use crate::args::Args;
use crate::script::{SCRIPT_EXTENSIONS, Script};
use crate::text::printable;

/// How like a command a word must be, from 0 to 1, to be taken for a slip of the hand.
const LIKENESS: f32 = 0.7;

/// The first word and the rest, if that word is no script's name, with or without its extension.
fn stray_word(script: &Script) -> Option<(&str, &[String])> {
    let word = script.file().filter(|word| word.chars().all(char::is_alphabetic))?;
    let is_script = |extension| Path::new(word).with_extension(extension).exists();
    let exists = Path::new(word).exists() || SCRIPT_EXTENSIONS.into_iter().any(is_script);
    (!exists).then(|| (word, &script.file_and_args[1..]))
}

pub fn asks_for_help(script: &Script) -> bool {
    stray_word(script).is_some_and(|(word, _)| word == "help")
}

/// Answers `jsrun help [COMMAND]`.
pub fn print_help(script: &Script) -> io::Result<u8> {
    let mut jsrun = Args::command();
    jsrun.build();
    let command = script.file_and_args.get(1).and_then(|name| jsrun.find_subcommand(name));
    command.cloned().unwrap_or(jsrun).print_long_help().map(|()| 0)
}

/// For a script that could not be found.
pub fn on_missing(script: &Script) -> Option<String> {
    let (word, rest) = stray_word(script)?;
    if word == "run" {
        let rest = if rest.is_empty() { "FILE".into() } else { spell(rest) };
        return Some(format!("There is no command `run`. To run a script: jsrun {rest}"));
    }
    let jsrun = Args::command();
    let commands: Vec<_> = jsrun.get_subcommands().map(clap::Command::get_name).collect();
    let meant = *similar::get_close_matches(word, &commands, 1, LIKENESS).first()?;
    Some(format!("Did you mean `jsrun {}`?", format!("{meant} {}", spell(rest)).trim_end()))
}

/// For a trace whose own options follow the script's name, and so are the script's.
pub fn on_late_option(script: &Script) -> Option<String> {
    let (file, arguments) = script.file().and(script.file_and_args.split_first())?;
    let is_ours = |word: &String| {
        word.split('=').next().is_some_and(|name| ["-o", "--output", "--format"].contains(&name))
    };
    let at = arguments.iter().position(is_ours)?;
    let end = arguments.len().min(at + if arguments[at].contains('=') { 1 } else { 2 });
    let option = &arguments[at..end];
    let meant = [option, std::slice::from_ref(file), &arguments[..at], &arguments[end..]].concat();
    Some(format!(
        "jsrun: {} went to the script, since it follows the script's name. \
         To give it to the trace: jsrun trace {}",
        spell(option),
        spell(&meant)
    ))
}

fn spell(words: &[String]) -> String {
    printable(&shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
}
