//! `NODE_OPTIONS`.

use std::path::PathBuf;
use std::{env, fs, io, mem};

use clap::Parser;

use super::{Settings, refusal, unknown_flag};

const NAME: &str = "NODE_OPTIONS";

#[derive(Parser)]
#[command(name = NAME, no_binary_name = true, disable_help_flag = true)]
struct Variable {
    #[command(flatten)]
    settings: Settings,
}

/// What it says, in the environment or else in the last of `env_files` that has it.
pub(super) fn settings(env_files: &[PathBuf]) -> io::Result<Settings> {
    let mut in_files = None;
    for path in env_files {
        let unreadable =
            |error| io::Error::other(format!("cannot read {}: {error}", path.display()));
        let content = fs::read(path).map_err(unreadable)?;
        in_files = value_in(&String::from_utf8_lossy(&content))?.or(in_files);
    }
    let text = env::var_os(NAME).map(|it| it.to_string_lossy().into_owned()).or(in_files);
    text.as_deref().map_or_else(|| Ok(Settings::default()), parse)
}

#[cold]
fn parse(text: &str) -> io::Result<Settings> {
    let problem = |error: clap::Error| match unknown_flag(&error) {
        Some(flag) if jsrun::is_flag_of_node(&flag) => refusal(&flag),
        Some(flag) => format!("{flag} is not allowed"),
        None => error.to_string().lines().next().unwrap_or_default().replacen("error: ", "", 1),
    };
    let words = split(text).ok_or("a string has no end".to_owned());
    let variable = words.and_then(|words| Variable::try_parse_from(words).map_err(problem));
    variable
        .map(|it| it.settings)
        .map_err(|problem| io::Error::other(format!("in {NAME}, {problem}")))
}

/// The format's one parser is `util.parseEnv`.
fn value_in(content: &str) -> io::Result<Option<String>> {
    if !content.contains(NAME) {
        return Ok(None);
    }
    let content = serde_json::to_string(content)?;
    let code = format!("process.getBuiltinModule('util').parseEnv({content}).{NAME}");
    jsrun::Runtime::builder().build().and_then(|mut it| it.eval(&code)).map_err(io::Error::other)
}

/// Unlike a shell, Node knows only double quotes, and a backslash only within them.
fn split(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut letters = text.chars().chain([' ']);
    while let Some(letter) = letters.next() {
        match letter {
            '"' => is_quoted = !is_quoted,
            '\\' if is_quoted => word.push(letters.next()?),
            _ if is_quoted || !letter.is_ascii_whitespace() => word.push(letter),
            _ if word.is_empty() => {}
            _ => words.push(mem::take(&mut word)),
        }
    }
    (!is_quoted).then_some(words)
}
