//! What each runner's configuration means to us.

use std::path::Path;
use std::{env, fs};

use jsrun::{TestGlobals, TestSettings};
use serde_json::Value;

use super::Globs;
use super::scripts::{self, Call};
use super::sources::{CODE, Sources};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::test) enum Runner {
    Node,
    Mocha,
    Jest,
    Vitest,
    Ava,
    /// One whose files run and report by themselves.
    Tape,
}

impl Runner {
    /// The runner of this package or command.
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "mocha" | "ts-mocha" => Self::Mocha,
            "jest" => Self::Jest,
            "vitest" => Self::Vitest,
            "ava" => Self::Ava,
            "tape" => Self::Tape,
            _ => return None,
        })
    }
}

pub(in crate::test) struct Config {
    pub runner: Runner,
    pub settings: TestSettings,
    pub variables: Vec<(String, String)>,
    /// Node's flags for its workers.
    pub flags: Vec<String>,
    /// Whether Mocha too would give each file a process.
    pub is_parallel: bool,
    /// Its test files from the project's root, if it says which they are.
    pub include: Globs,
    pub exclude: Globs,
}

impl Config {
    /// The runner's defaults.
    pub fn new(runner: Runner) -> Self {
        let mut settings = TestSettings::default();
        settings.requires_assertions = true;
        let variables: &[_];
        (settings.globals, variables) = match runner {
            Runner::Node | Runner::Tape => (None, &[][..]),
            Runner::Mocha => (Some(TestGlobals::Mocha), &[][..]),
            Runner::Jest => {
                (Some(TestGlobals::Jest), &[("NODE_ENV", "test"), ("JEST_WORKER_ID", "1")][..])
            }
            Runner::Vitest => {
                (Some(TestGlobals::Vitest), &[("NODE_ENV", "test"), ("VITEST", "true")][..])
            }
            Runner::Ava => (None, &[("NODE_ENV", "test")][..]),
        };
        let unset = variables.iter().filter(|(name, _)| env::var_os(name).is_none());
        let variables = unset.map(|&(name, value)| (name.into(), value.into())).collect();
        let (include, exclude, flags) = Default::default();
        Self { runner, settings, variables, flags, is_parallel: false, include, exclude }
    }

    pub(super) fn read(root: &Path, manifest: &Value, call: &Call) -> Self {
        let mut sources = Sources { root, layers: vec![scripts::options(&call.arguments)] };
        let mut config = Self::new(call.runner);
        config.variables.extend(call.variables.iter().cloned());
        let patterns = match call.runner {
            Runner::Node | Runner::Tape => config.node(&sources),
            Runner::Mocha => config.mocha(&mut sources, manifest),
            Runner::Jest => config.jest(&mut sources, manifest),
            Runner::Vitest => config.vitest(&mut sources),
            Runner::Ava => config.ava(&mut sources, manifest),
        };
        config.settings.root = Some(root.into());
        config.settings.snapshot_format =
            sources.values(&["snapshotFormat"]).next().map(Value::to_string);
        config.flags.extend(sources.flag("expose-gc").map(|_| "--expose-gc".into()));
        for name in ["env-file", "conditions"] {
            config.flags.extend(sources.texts(&[name]).into_iter().map(|it| {
                format!(
                    "--{name}={}",
                    match name {
                        "env-file" => root.join(it).display().to_string(),
                        _ => it,
                    }
                )
            }));
        }
        let (exclude, include): (Vec<_>, Vec<_>) =
            patterns.into_iter().partition(|it| it.starts_with('!'));
        let exclude: Vec<_> =
            exclude.iter().flat_map(|it| [it[1..].into(), format!("{}/**", &it[1..])]).collect();
        [config.include, config.exclude] = [include, exclude].map(|patterns| {
            Globs::new(&patterns)
                .inspect_err(|error| sources.warn(&error.to_string()))
                .unwrap_or_default()
        });
        config
    }

    // Each of these fills in the settings, and gives the globs of its files, with `!` for exceptions.

    fn node(&mut self, sources: &Sources) -> Vec<String> {
        self.settings.setup = sources.modules(&["require"]);
        // Unlike the settings' own set-up files, these may wait at their top level.
        self.flags.extend(sources.modules(&["import"]).iter().map(|it| format!("--import={it}")));
        self.settings.timeout = sources.millis(&["test-timeout"]);
        sources.files("spec", "**/*")
    }

    fn mocha(&mut self, sources: &mut Sources, manifest: &Value) -> Vec<String> {
        sources.add_file(&[".mocharc"], &["cjs", "js", "yaml", "yml", "jsonc", "json"]);
        sources.layers.push(manifest["mocha"].clone());
        let opts = sources.texts(&["opts"]).pop().unwrap_or("test/mocha.opts".into());
        let opts = fs::read_to_string(sources.root.join(opts)).unwrap_or_default();
        sources.layers.push(scripts::options(&shlex::split(&opts).unwrap_or_default()));
        self.settings.setup = sources.modules(&["require", "import", "file"]);
        self.settings.babel = sources.texts(&["require"]).iter().any(|it| it.contains("babel"));
        self.settings.timeout = sources.millis(&["timeout"]);
        self.settings.retries = sources.millis(&["retries"]).unwrap_or_default() as u32;
        self.is_parallel = sources.flag("parallel") == Some(true);
        sources.refuse(&["delay"]);
        sources.refuse_all_but("ui", &["bdd", "tdd"]);

        let extensions = Some(sources.texts(&["extension"]).join(",")).filter(|it| !it.is_empty());
        let extensions = extensions.unwrap_or("js,cjs,mjs".into()).replace('.', "");
        let depth = if sources.flag("recursive") == Some(true) { "**/" } else { "" };
        let within = format!("{depth}*.{{{extensions}}}");
        let mut files = sources.files("spec", &within);
        if files.is_empty() {
            files.extend([format!("test/{within}"), "!**/fixtures".into()]);
        }
        // A set-up file is loaded for every file, and is not one itself.
        [files, sources.exceptions(&["ignore", "exclude", "require", "file"])].concat()
    }

    fn jest(&mut self, sources: &mut Sources, manifest: &Value) -> Vec<String> {
        sources.add_file(&["jest.config"], &[&CODE[..], &["json"]].concat());
        sources.layers.push(manifest["jest"].clone());
        self.settings.setup = sources.modules(&["setupFiles", "setupFilesAfterEnv"]);
        self.settings.timeout = sources.millis(&["testTimeout"]);
        let babel =
            sources.find(&[".babelrc", "babel.config"], &[&CODE[..], &["json", ""]].concat());
        self.settings.babel = babel.is_some() || manifest["babel"].is_object();
        // Without that flag, Jest has only CommonJS. A project that does not call it may count on Node.
        let scripts = manifest["scripts"].to_string();
        self.settings.jest_modules = !scripts.contains("experimental-vm-modules")
            && (manifest["type"] != "module" || scripts.contains("jest"));
        self.call_before_each(sources);
        // The target stands for the whole specifier, however little of it the pattern matches.
        let mapped = sources.pairs("moduleNameMapper").into_iter();
        let root = sources.root.to_string_lossy();
        let rule =
            |(from, to): (_, String)| (format!("^.*?(?:{from}).*"), to.replace("<rootDir>", &root));
        self.settings.aliases = mapped.map(rule).collect();
        sources.refuse(&["globalSetup", "projects"]);
        sources.refuse_all_but("testEnvironment", &["node"]);
        let fakes_all = sources.values(&["fakeTimers"]).any(|it| it["enableGlobally"] == true);
        if fakes_all || sources.texts(&["timers"]).iter().any(|it| it != "real") {
            self.settings.before_each.push("useFakeTimers".into());
        }
        let mut files = sources.texts(&["testMatch"]);
        if files.is_empty() && sources.texts(&["testRegex"]).is_empty() {
            let roots = sources.texts(&["roots"]);
            let roots = if roots.is_empty() { vec![".".into()] } else { roots };
            for root in roots.iter().map(|it| it.trim_end_matches('/')) {
                files.extend(
                    ["__tests__/**", "{*.,}{test,spec}.*"].map(|it| format!("{root}/**/{it}")),
                );
            }
        }
        // These are regular expressions, and nearly always a plain piece of a path.
        let ignored = sources.texts(&["testPathIgnorePatterns", "modulePathIgnorePatterns"]);
        let ignored =
            ignored.iter().map(|it| it.replace('\\', "").trim_matches(['/', '^', '$']).to_owned());
        files.extend(ignored.map(|it| format!("!**/{}", it.trim_start_matches("./"))));
        files
    }

    fn vitest(&mut self, sources: &mut Sources) -> Vec<String> {
        sources.add_file(&["vitest.config", "vite.config"], &CODE);
        let file = sources.layers.split_off(1);
        sources
            .layers
            .extend(file.iter().flat_map(|file| [&file["test"], &file["resolve"]]).cloned());
        self.settings.setup = sources.modules(&["setupFiles"]);
        self.settings.timeout = sources.millis(&["testTimeout"]);
        self.settings.retries = sources.millis(&["retry"]).unwrap_or_default() as u32;
        self.call_before_each(sources);
        self.variables.extend(sources.pairs("env"));
        self.settings.aliases = vite_aliases(sources);
        sources.refuse(&["globalSetup", "projects"]);
        sources.refuse_all_but("environment", &["node"]);
        let mut files = sources.texts(&["include"]);
        if files.is_empty() {
            files.push("**/*.{test,spec}.*".into());
        }
        [files, sources.exceptions(&["exclude"])].concat()
    }

    fn ava(&mut self, sources: &mut Sources, manifest: &Value) -> Vec<String> {
        sources.add_file(&["ava.config"], &CODE);
        sources.layers.push(manifest["ava"].clone());
        self.settings.setup = sources.modules(&["require"]);
        self.settings.timeout = sources.millis(&["timeout"]);
        self.settings.serial = sources.flag("serial").unwrap_or(false);
        self.settings.requires_assertions = sources.flag("failWithoutAssertions").unwrap_or(true);
        self.variables.extend(sources.pairs("environmentVariables"));
        let mut files = [sources.files("spec", "**"), sources.texts(&["files"])].concat();
        if files.iter().all(|pattern| pattern.starts_with('!')) {
            // They are a list, or the keys of a map.
            let mut extensions = sources.texts(&["extensions"]);
            extensions.extend(sources.pairs("extensions").into_iter().map(|(name, _)| name));
            extensions.extend(sources.values(&["typescript"]).map(|_| "ts".into()));
            let extensions = Some(extensions.join(",")).filter(|it| !it.is_empty());
            let extensions = extensions.unwrap_or("js,cjs,mjs".into());
            let usual = ["{,src/,source/}test", "**/test-*", "**/*.{test,spec}"];
            let usual = usual.into_iter().chain(["**/{test,tests,__tests__}/**/*"]);
            files.extend(usual.map(|it| format!("{it}.{{{extensions}}}")));
            files.push("!**/{fixture,fixtures,helper,helpers,__fixtures__,__helpers__}".into());
        }
        files.push("!**/_[!_]*".into());
        files
    }

    fn call_before_each(&mut self, sources: &Sources) {
        let calls = [
            ("clearMocks", "clearAllMocks"),
            ("resetMocks", "resetAllMocks"),
            ("mockReset", "resetAllMocks"),
            ("restoreMocks", "restoreAllMocks"),
            ("unstubEnvs", "unstubAllEnvs"),
            ("unstubGlobals", "unstubAllGlobals"),
        ];
        let wanted = calls.into_iter().filter(|(key, _)| sources.flag(key) == Some(true));
        self.settings.before_each = wanted.map(|(_, call)| call.into()).collect();
    }
}

/// Vite takes a map or a list. A name matches itself and the paths under it.
fn vite_aliases(sources: &Sources) -> Vec<(String, String)> {
    let pattern = |name: &str| {
        let escaped = name
            .chars()
            .map(|c| format!("{}{c}", if c.is_ascii_punctuation() { "\\" } else { "" }));
        format!("^{}(?=/|$)", String::from_iter(escaped))
    };
    let rules = |value: &Value| match value["replacement"].as_str() {
        Some(to) => {
            let from = value["find"]
                .as_str()
                .map(pattern)
                .or(value["find"]["source"].as_str().map(Into::into));
            Vec::from_iter(from.map(|from| (from, to.to_owned())))
        }
        None => {
            let pairs = value.as_object().into_iter().flatten();
            pairs.filter_map(|(from, to)| Some((pattern(from), to.as_str()?.into()))).collect()
        }
    };
    let rules = sources.values(&["alias"]).flat_map(rules);
    rules.map(|(from, to)| (from, sources.within_root(to))).collect()
}
