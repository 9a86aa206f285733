//! The runners that `npm test` would call, and their command lines.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::config::Runner;

/// Programs whose arguments name other scripts.
const LAUNCHERS: [&str; 7] = ["npm", "yarn", "pnpm", "bun", "run-s", "run-p", "npm-run-all"];
/// The options whose value may come as the next word, by their short and long names.
const VALUED: [(&str, &str); 24] = [
    ("-r", "require"),
    ("", "import"),
    ("", "loader"),
    ("", "file"),
    ("-t", "timeout"),
    ("", "test-timeout"),
    ("", "retries"),
    ("-c", "config"),
    ("", "opts"),
    ("", "ignore"),
    ("", "exclude"),
    ("", "extension"),
    ("-R", "reporter"),
    ("", "test-reporter"),
    ("-u", "ui"),
    ("-s", "slow"),
    ("-g", "grep"),
    ("-j", "jobs"),
    ("", "globals"),
    ("", "spec"),
    ("", "env-file"),
    ("-C", "conditions"),
    ("", "test-reporter-destination"),
    ("", "test-concurrency"),
];

pub(super) struct Call {
    pub runner: Runner,
    pub arguments: Vec<String>,
    /// What is assigned before the command, as in `TZ=UTC mocha`.
    pub variables: Vec<(String, String)>,
}

impl Call {
    pub fn plain(runner: Runner) -> Self {
        Self { runner, arguments: Vec::new(), variables: Vec::new() }
    }
}

/// Follows the `test` script through those that it runs.
pub(super) fn calls(scripts: &Value) -> Vec<Call> {
    let (mut calls, mut seen, mut waiting) = (Vec::new(), BTreeSet::new(), vec!["test".to_owned()]);
    while let Some(name) = waiting.pop() {
        let line = scripts[&name].as_str().filter(|_| seen.insert(name));
        let words =
            line.and_then(|line| shlex::split(&line.replace(';', " ; "))).unwrap_or_default();
        for command in words.split(|word| matches!(word.as_str(), "&&" | "||" | "|" | ";" | ">")) {
            match call(command) {
                Some(call) => calls.push(call),
                None if command.iter().any(|word| LAUNCHERS.contains(&word.as_str())) => {
                    waiting.extend_from_slice(command);
                }
                None => {}
            }
        }
    }
    calls
}

fn call(words: &[String]) -> Option<Call> {
    let (at, runner) = words.iter().enumerate().find_map(|(at, word)| {
        let program = word.rsplit('/').next()?.trim_start_matches('_').trim_end_matches(".js");
        let is_node = matches!(program, "node" | "tsx") && words.iter().any(|it| it == "--test");
        Some((at, Runner::named(program).or(is_node.then_some(Runner::Node))?))
    })?;
    let assigned = words[..at].iter().filter_map(|word| word.split_once('='));
    // Node's flags are for the runner's own process.
    let assigned = assigned.filter(|(name, _)| !name.starts_with('-') && *name != "NODE_OPTIONS");
    let variables = assigned.map(|(name, value)| (name.into(), value.into())).collect();
    Some(Call { runner, arguments: words[at + 1..].to_vec(), variables })
}

/// A command line in the form of Mocha's configuration: a list for each option, and paths as `spec`.
pub(super) fn options(arguments: &[String]) -> Value {
    let (mut options, mut words) = (Map::new(), arguments.iter());
    while let Some(word) = words.next() {
        let long = word.strip_prefix("--");
        let valued = VALUED.iter().find(|it| it.0 == word || Some(it.1) == long);
        let (name, value): (_, Value) = match (valued, long.map(|it| it.split_once('=').ok_or(it)))
        {
            (Some((_, name)), _) => (*name, words.next().cloned().into()),
            (_, Some(Ok((name, value)))) => (name, value.into()),
            (_, Some(Err(name))) => (name, true.into()),
            _ if word.starts_with('-') => continue,
            _ => ("spec", word.clone().into()),
        };
        if let Value::Array(list) = options.entry(name).or_insert(Value::Array(Vec::new())) {
            list.push(value);
        }
    }
    options.into()
}
