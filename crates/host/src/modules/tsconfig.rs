//! What `tsconfig.json` files say about running code.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use boa_engine::{Context, JsResult};
use jsrun_world::files::FileSystem;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::search::{Places, Required, is_path};
use super::{folder_of, resolve, source};
use crate::bind::{self, paths::joined};
use crate::state::State;
use crate::typescript::{Decorators, Jsx};

#[derive(Default)]
pub(super) struct Tsconfig {
    /// The folder of the file that extends all the others, if there is such a file.
    root: Option<PathBuf>,
    /// Each of the `compilerOptions`, and the folder of the file that gave it.
    options: FxHashMap<String, (Value, PathBuf)>,
}

/// What is in force in each folder seen.
#[derive(Default)]
struct Scopes(RefCell<FxHashMap<PathBuf, Rc<Tsconfig>>>);

impl Tsconfig {
    /// The nearest one at or above `folder`. Node reads none, so a faulty one is only a warning.
    pub fn around(folder: &Path, context: &mut Context) -> JsResult<Rc<Self>> {
        let scopes = bind::local(context, |_| Ok(Scopes::default()))?;
        if let Some(known) = scopes.0.borrow().get(folder) {
            return Ok(Rc::clone(known));
        }
        let files = State::of(context).world.files.clone();
        let Some(files) = files.ok().filter(|_| !folder.ends_with("node_modules")) else {
            return Ok(Rc::default());
        };
        let path = folder.join("tsconfig.json");
        let config = match (files.real_path(&path), folder.parent()) {
            (Ok(_), _) => {
                let mut config = Self { root: Some(folder.to_owned()), ..Self::default() };
                config.add(&path, &mut Vec::new(), &*files, context)?;
                Rc::new(config)
            }
            (_, Some(parent)) => Self::around(parent, context)?,
            (_, None) => Rc::default(),
        };
        scopes.0.borrow_mut().insert(folder.to_owned(), Rc::clone(&config));
        Ok(config)
    }

    /// Takes the options of a file that nothing in `seen` overrules, and then those of its bases.
    fn add(
        &mut self,
        path: &Path,
        seen: &mut Vec<PathBuf>,
        files: &dyn FileSystem,
        context: &mut Context,
    ) -> JsResult<()> {
        bind::descend(context)?;
        seen.push(path.to_owned());
        let warn = |problem: String, context: &mut Context| {
            let message = format!("{} {problem}", path.display());
            (State::of(context).library.warn)("Warning", &message, context)
        };
        let mut file = match read(path, files) {
            Ok(file) => file,
            Err(reason) => return warn(format!("is ignored: {reason}"), context),
        };
        if let Some(Value::Object(options)) = file.remove("compilerOptions") {
            for (name, value) in options {
                self.options.entry(name).or_insert((value, folder_of(path).to_owned()));
            }
        }
        let bases = match file.remove("extends").unwrap_or_default() {
            Value::Array(bases) => bases,
            base => vec![base],
        };
        for base in bases.iter().rev().filter_map(Value::as_str) {
            match find_base(base, path, context) {
                Some(base) if seen.contains(&base) => {}
                Some(base) => self.add(&base, seen, files, context)?,
                None => warn(format!("extends '{base}', which cannot be found"), context)?,
            }
        }
        Ok(())
    }

    fn flag(&self, name: &str) -> Option<bool> {
        self.options.get(name)?.0.as_bool()
    }

    fn text(&self, name: &str) -> Option<String> {
        self.options.get(name)?.0.as_str().map(String::from)
    }

    fn word(&self, name: &str) -> String {
        self.text(name).unwrap_or_default().to_lowercase()
    }

    /// Whether tsc makes CommonJS of a file whose name and package do not make it an ES module.
    pub fn emits_commonjs(&self) -> bool {
        let module = self.word("module");
        module == "commonjs" || module.starts_with("node")
    }

    pub fn drops_unused_imports(&self) -> bool {
        self.root.is_some() && self.flag("verbatimModuleSyntax") != Some(true)
    }

    pub fn assigns_fields(&self) -> bool {
        let year = self.word("target").strip_prefix("es").and_then(|year| year.parse().ok());
        let is_old = year.is_some_and(|year: u32| year < 2022);
        self.flag("useDefineForClassFields").map_or(is_old, |defines| !defines)
    }

    pub fn decorators(&self) -> Decorators {
        let has_strict_nulls = self.flag("strictNullChecks").or(self.flag("strict")) == Some(true);
        match ["experimentalDecorators", "emitDecoratorMetadata"].map(|name| self.flag(name)) {
            [Some(true), Some(true)] => Decorators::WithMetadata { has_strict_nulls },
            [Some(true), _] => Decorators::Experimental,
            _ => Decorators::Standard,
        }
    }

    pub fn jsx(&self) -> Jsx {
        match self.word("jsx").as_str() {
            "react" => Jsx::Classic {
                factory: self.text("jsxFactory"),
                fragment: self.text("jsxFragmentFactory"),
            },
            _ => Jsx::Automatic { package: self.text("jsxImportSource") },
        }
    }

    pub fn base_url(&self) -> Option<PathBuf> {
        let (path, folder) = self.options.get("baseUrl")?;
        self.place(path.as_str()?, folder)
    }

    /// Where `paths` sends a specifier, in order.
    pub fn aliases(&self, specifier: &str) -> Vec<PathBuf> {
        let Some((Value::Object(paths), folder)) = self.options.get("paths") else {
            return Vec::new();
        };
        let matches = paths.iter().filter_map(|(pattern, targets)| match pattern.split_once('*') {
            None => (pattern == specifier).then_some((usize::MAX, "", targets)),
            Some((start, end)) => {
                Some((start.len(), specifier.strip_prefix(start)?.strip_suffix(end)?, targets))
            }
        });
        let Some((_, star, Value::Array(targets))) = matches.max_by_key(|it| it.0) else {
            return Vec::new();
        };
        let folder = self.base_url().unwrap_or_else(|| folder.clone());
        let place = |target: &Value| self.place(&target.as_str()?.replacen('*', star, 1), &folder);
        targets.iter().filter_map(place).collect()
    }

    fn place(&self, path: &str, folder: &Path) -> Option<PathBuf> {
        Some(match path.strip_prefix("${configDir}") {
            Some(rest) => joined(self.root.as_ref()?, rest.as_ref()),
            None => joined(&folder.join(path), "".as_ref()),
        })
    }
}

/// It is JSON with comments and trailing commas.
fn read(path: &Path, files: &dyn FileSystem) -> Result<Map<String, Value>, String> {
    let mut text = source::read(files, path).map_err(|reason| reason.to_string())?;
    json_strip_comments::strip(&mut text).map_err(|error| error.to_string())?;
    if text.trim().is_empty() {
        return Ok(Map::new());
    }
    serde_json::from_str(&text).map_err(|error| error.to_string())
}

/// The file that `extends` names: a path, a package's file, or a package that has one.
fn find_base(base: &str, asker: &Path, context: &mut Context) -> Option<PathBuf> {
    let inside = (!is_path(base)).then(|| format!("{base}/tsconfig.json"));
    [base].into_iter().chain(inside.as_deref()).find_map(|name| {
        let places =
            Places { extensions: vec![".json".into()], ..resolve::places(name, asker, context) };
        match resolve::require_in(name, places, context) {
            Ok(Some(Required::File(found))) if found.extension()? == "json" => Some(found),
            _ => None,
        }
    })
}
