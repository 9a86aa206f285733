//! The flags that jsrun shares with Node, on the command line and in `NODE_OPTIONS`.

mod environment;
mod watch;

use std::cell::LazyCell;
use std::io;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Args, Command, FromArgMatches, ValueEnum};

use crate::text::say;
pub use watch::Watch;

/// Each switches on what jsrun always does, or sizes V8 or OpenSSL's list of hashes.
const IDLE: [&str; 18] = [
    "experimental-detect-module",
    "experimental-fetch",
    "experimental-json-modules",
    "experimental-modules",
    "experimental-require-module",
    "experimental-strip-types",
    "experimental-transform-types",
    "experimental-vm-modules",
    "max-old-space-size",
    "max-old-space-size-percentage",
    "max-semi-space-size",
    "max_old_space_size",
    "max_semi_space_size",
    "openssl-legacy-provider",
    "stack-size",
    "use-openssl-ca",
    "use-system-ca",
    "v8-pool-size",
];

/// These only teach Node TypeScript or source maps, through hooks that jsrun lacks.
const NEEDLESS_MODULES: [&str; 7] = [
    "source-map-support/register",
    "ts-node/esm",
    "ts-node/register",
    "ts-node/register/transpile-only",
    "tsx",
    "tsx/cjs",
    "tsx/esm",
];

/// The flags whose value is the script. Node counts them among its own too.
const CODE: [&str; 5] = ["-e", "--eval", "-p", "--print", "-pe"];

/// Those that `NODE_OPTIONS` may hold too.
#[derive(clap::Args, Clone, Default)]
pub struct Settings {
    /// Requires this module before the script
    #[arg(global = true, short, long, value_name = "MODULE")]
    require: Vec<String>,
    /// Imports this module before the script
    #[arg(global = true, long, value_name = "MODULE")]
    import: Vec<String>,
    /// Adds a condition for the exports of packages
    #[arg(global = true, short = 'C', long, value_name = "NAME")]
    conditions: Vec<String>,
    /// How to read CODE or standard input
    #[arg(global = true, long, value_enum, value_name = "TYPE", overrides_with = "input_type")]
    input_type: Option<InputType>,
    /// Prints no warnings
    // Node lets a value follow, and many write `--no-warnings=ExperimentalWarning`.
    #[arg(global = true, long, num_args = 0..=1, require_equals = true, default_missing_value = "")]
    #[arg(value_name = "IGNORED", overrides_with = "no_warnings")]
    no_warnings: Option<String>,
    #[arg(global = true, long, hide = true)]
    disable_warning: Vec<String>,
    #[arg(global = true, long, hide = true, overrides_with = "trace_warnings")]
    trace_warnings: bool,
    #[arg(global = true, long, hide = true, overrides_with = "no_deprecation")]
    no_deprecation: bool,
    #[arg(global = true, long, hide = true, overrides_with = "throw_deprecation")]
    throw_deprecation: bool,
    #[arg(global = true, long, hide = true, overrides_with = "trace_deprecation")]
    trace_deprecation: bool,
    #[arg(global = true, long, hide = true, overrides_with = "expose_gc", alias = "expose_gc")]
    expose_gc: bool,
    #[arg(global = true, long, hide = true, overrides_with = "stack_trace_limit")]
    stack_trace_limit: Option<u32>,
    #[arg(global = true, long, hide = true, overrides_with = "unhandled_rejections")]
    #[arg(value_name = "MODE", value_parser = ["throw", "strict"])]
    unhandled_rejections: Option<String>,
    #[arg(global = true, long, hide = true, overrides_with = "dns_result_order")]
    #[arg(value_name = "ORDER", value_parser = ["verbatim", "ipv4first", "ipv6first"])]
    dns_result_order: Option<String>,
    #[arg(global = true, long = "enable-source-maps", hide = true, aliases = IDLE)]
    #[arg(num_args = 0..=1, require_equals = true)]
    idle: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum InputType {
    Commonjs,
    Module,
    CommonjsTypescript,
    ModuleTypescript,
}

/// All of them.
#[derive(clap::Args, Clone, Default)]
pub struct NodeFlags {
    #[command(flatten)]
    given: Settings,
    /// Sets the variables in this file, unless the environment has them
    #[arg(global = true, long, value_name = "FILE")]
    env_file: Vec<PathBuf>,
    #[arg(global = true, long, hide = true)]
    env_file_if_exists: Vec<PathBuf>,
    /// Only checks the script's syntax
    #[arg(global = true, short, long)]
    check: bool,
    /// From `NODE_OPTIONS`.
    #[arg(skip)]
    inherited: Settings,
    /// As they were typed: each with its value, if that is a word of its own.
    #[arg(skip)]
    words: Vec<Vec<String>>,
}

impl NodeFlags {
    /// Adds what clap does not see. `words` are the arguments before the script's own.
    pub fn complete(&mut self, words: &[String]) -> io::Result<()> {
        self.words = pick(words).into_iter().map(<[String]>::to_vec).collect();
        for path in std::mem::take(&mut self.env_file_if_exists) {
            match path.exists() {
                true => self.env_file.push(path),
                false => say(&format!("{} not found. Continuing without it.", path.display())),
            }
        }
        self.inherited = environment::settings(&self.env_file)?;
        Ok(())
    }

    pub fn for_runtime(&self) -> jsrun::Flags {
        let mut flags = jsrun::Flags::default();
        self.inherited.apply(&mut flags);
        self.given.apply(&mut flags);
        flags.env_files.clone_from(&self.env_file);
        flags.exec_argv = self.words.concat();
        flags.check = self.check;
        flags.on_load = watch::reporter();
        flags.parse = Some(for_worker);
        flags
    }

    /// The arguments that give these flags to another jsrun, which may have another working directory.
    pub fn for_child(&self) -> Vec<String> {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or(path.into());
        let mut words = Vec::new();
        for flag in self.words.iter().map(|words| words.join("=")) {
            let (name, value) = flag.split_once('=').unwrap_or((&flag, ""));
            let is_module = matches!(name, "-r" | "--require" | "--import");
            if is_module && (value.starts_with("./") || value.starts_with("../")) {
                words.push(format!("{name}={}", absolute(value.as_ref()).display()));
            } else if !name.starts_with("--env-file") && !CODE.contains(&name) {
                words.push(flag);
            }
        }
        let files = self.env_file.iter().map(|it| format!("--env-file={}", absolute(it).display()));
        words.into_iter().chain(files).collect()
    }
}

impl Settings {
    fn apply(&self, flags: &mut jsrun::Flags) {
        let is_needed = |name: &&String| !NEEDLESS_MODULES.contains(&name.as_str());
        flags.require.extend(self.require.iter().filter(is_needed).cloned());
        flags.import.extend(self.import.iter().filter(is_needed).cloned());
        flags.conditions.extend_from_slice(&self.conditions);
        flags.disable_warning.extend_from_slice(&self.disable_warning);
        flags.no_warnings |= self.no_warnings.is_some();
        flags.trace_warnings |= self.trace_warnings;
        flags.no_deprecation |= self.no_deprecation;
        flags.throw_deprecation |= self.throw_deprecation;
        flags.trace_deprecation |= self.trace_deprecation;
        flags.expose_gc |= self.expose_gc;
        flags.stack_trace_limit = self.stack_trace_limit.or(flags.stack_trace_limit);
        flags.dns_result_order = self.dns_result_order.clone().or(flags.dns_result_order.take());
        if let Some(mode) = &self.unhandled_rejections {
            flags.strict_rejections = mode == "strict";
        }
        flags.input_type = match self.input_type {
            Some(InputType::Commonjs) => Some(jsrun::InputType::CommonJs),
            Some(InputType::Module) => Some(jsrun::InputType::Module),
            Some(InputType::CommonjsTypescript) => Some(jsrun::InputType::CommonJsTypeScript),
            Some(InputType::ModuleTypescript) => Some(jsrun::InputType::ModuleTypeScript),
            None => flags.input_type,
        };
    }
}

/// The flags of a worker's `execArgv`, or a list of the words that are none.
fn for_worker(words: &[String]) -> Result<jsrun::Flags, String> {
    let picked = pick(words);
    let is_picked = |word: &&String| picked.iter().any(|flag| flag.contains(word));
    let unknown = words.iter().filter(|word| word.starts_with('-')).filter(|word| !is_picked(word));
    let unknown = Vec::from_iter(unknown.cloned());
    if !unknown.is_empty() {
        return Err(unknown.join(", "));
    }
    let is_code = |flag: &[String]| flag[0].split('=').next().is_some_and(|it| CODE.contains(&it));
    let known = picked.iter().copied().filter(|flag| !is_code(flag)).flatten();
    let matches =
        NodeFlags::augment_args(Command::new("").no_binary_name(true)).try_get_matches_from(known);
    let flags = matches.and_then(|it| NodeFlags::from_arg_matches(&it));
    flags.map(|flags| flags.for_runtime()).map_err(|_| words.join(", "))
}

/// The words that are Node's flags, among jsrun's own.
fn pick(mut words: &[String]) -> Vec<&[String]> {
    let mut picked = Vec::new();
    let known = LazyCell::new(|| NodeFlags::augment_args(Command::new("")));
    while let Some(word) = words.first() {
        let name = word.split('=').next().unwrap_or(word);
        let flag = known.get_arguments().find(|flag| match name.strip_prefix("--") {
            Some(long) => {
                flag.get_long() == Some(long)
                    || flag.get_all_aliases().is_some_and(|it| it.contains(&long))
            }
            None => flag.get_short().is_some_and(|short| name.starts_with(&format!("-{short}"))),
        });
        let needs_value =
            |flag: &Arg| flag.get_action().takes_values() && !flag.is_require_equals_set();
        let is_whole = name != word || !name.starts_with("--") && name.len() > 2 && name != "-pe";
        let has_next = !is_whole && (CODE.contains(&name) || flag.is_some_and(needs_value));
        let (own, rest) = words.split_at(words.len().min(1 + usize::from(has_next)));
        picked.extend((flag.is_some() || CODE.contains(&name)).then_some(own));
        words = rest;
    }
    picked
}

/// The name of the flag that clap does not know, if that is what went wrong.
pub fn unknown_flag(error: &clap::Error) -> Option<String> {
    let flag = error
        .get(ContextKind::InvalidArg)
        .filter(|_| error.kind() == ErrorKind::UnknownArgument)?;
    flag.to_string().split('=').next().map(String::from)
}

pub fn refusal(flag: &str) -> String {
    format!("Node's flag {flag} is not supported. See docs/flags.md")
}
