//! A runner's options, from its command line, its file and `package.json`.

use std::path::Path;

use serde_json::Value;

use super::files;
use crate::text::{printable, say};

/// Packages that only translate or measure the files, which jsrun has no need of.
const TRANSLATORS: &str = "@babel/register @swc-node/register @swc/register babel-core babel-register
    esbuild-register esbuild-runner esm jiti source-map-support sucrase ts-node tsconfig-paths tsimp tsx";
pub(super) const CODE: [&str; 6] = ["js", "cjs", "mjs", "ts", "cts", "mts"];

/// The places that a runner's options come from, with the one that overrules the rest first.
pub(super) struct Sources<'a> {
    pub root: &'a Path,
    pub layers: Vec<Value>,
}

impl Sources<'_> {
    pub fn warn(&self, problem: &str) {
        say(&printable(&format!("jsrun: {}: {problem}", self.root.display())));
    }

    /// The first file of the project that has one of these names.
    pub fn find(&self, stems: &[&str], extensions: &[&str]) -> Option<String> {
        let names =
            stems.iter().flat_map(|stem| extensions.iter().map(move |it| format!("{stem}.{it}")));
        names
            .map(|name| name.trim_end_matches('.').to_owned())
            .find(|name| self.root.join(name).is_file())
    }

    /// Adds the file that `--config` names, or else the first of these that exists.
    pub fn add_file(&mut self, stems: &[&str], extensions: &[&str]) {
        let Some(name) = self.texts(&["config"]).pop().or_else(|| self.find(stems, extensions))
        else {
            return;
        };
        match files::read(&self.root.join(&name)) {
            Ok(layer) => self.layers.push(layer),
            Err(why) => self.warn(&format!("going on without {name}: {why}")),
        }
    }

    /// Every value of these keys, with lists spread.
    pub fn values<'a>(&'a self, keys: &'a [&str]) -> impl Iterator<Item = &'a Value> {
        let found =
            keys.iter().flat_map(|&key| self.layers.iter().filter_map(move |it| it.get(key)));
        found.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
    }

    pub fn texts(&self, keys: &[&str]) -> Vec<String> {
        self.values(keys).filter_map(Value::as_str).map(|it| it.replace("<rootDir>", ".")).collect()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.values(&[key]).find_map(Value::as_bool)
    }

    /// A number, or text such as `5000` or `5s`.
    pub fn millis(&self, keys: &[&str]) -> Option<f64> {
        let duration = |text| Some(humantime::parse_duration(text).ok()?.as_millis() as f64);
        let from_text = |text| str::parse(text).ok().or_else(|| duration(text));
        self.values(keys).find_map(|value| value.as_f64().or_else(|| from_text(value.as_str()?)))
    }

    pub fn pairs(&self, key: &str) -> Vec<(String, String)> {
        let keys = [key];
        let pairs = self.values(&keys).filter_map(Value::as_object).flatten();
        pairs.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.into()))).collect()
    }

    /// Globs of files, where a folder stands for what is `within` it.
    pub fn files(&self, key: &str, within: &str) -> Vec<String> {
        let glob = |path: String| match self.root.join(&path).is_dir() {
            true => format!("{}/{within}", path.trim_end_matches('/')),
            false => path,
        };
        self.texts(&[key]).into_iter().map(glob).collect()
    }

    /// A path such as `./src` or `/src` that means a place in the project, made absolute.
    pub fn within_root(&self, name: String) -> String {
        let path = self.root.join(name.trim_start_matches('/'));
        let is_within = name.starts_with(['.', '/']) && path.exists();
        if is_within { path.to_string_lossy().into() } else { name }
    }

    pub fn exceptions(&self, keys: &[&str]) -> Vec<String> {
        self.texts(keys).iter().map(|pattern| format!("!{pattern}")).collect()
    }

    /// Modules to load first. Runners take a name for a file of the project before a package.
    pub fn modules(&self, keys: &[&str]) -> Vec<String> {
        let is_translator = |name: &String| {
            TRANSLATORS.split_whitespace().any(|package| Path::new(name).starts_with(package))
        };
        let specifier = |name: String| {
            let path = self.root.join(&name).to_string_lossy().into_owned();
            let mut spellings = CODE.iter().map(|it| format!("{path}.{it}")).chain([path.clone()]);
            spellings.find(|it| Path::new(it).exists()).unwrap_or(name)
        };
        self.texts(keys).into_iter().filter(|name| !is_translator(name)).map(specifier).collect()
    }

    /// Names the options that would change what tests see, and that we do not follow.
    pub fn refuse(&self, keys: &[&str]) {
        let is_set = |value: &Value| !value.is_null() && *value != false;
        for key in keys.iter().filter(|&&key| self.values(&[key]).any(is_set)) {
            self.warn(&format!("going on without the option {key}"));
        }
    }

    pub fn refuse_all_but(&self, key: &str, known: &[&str]) {
        for name in self.texts(&[key]).iter().filter(|name| !known.contains(&name.as_str())) {
            self.warn(&format!("going on without the {key} {name}"));
        }
    }
}
