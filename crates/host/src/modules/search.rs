//! The search for one specifier through folders and packages, by the rules of Node's manual.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use boa_engine::{Context, JsError, JsResult};
use jsrun_world::files::{FileSystem, Kind, Links};
use url::Url;

use super::mapping::{self, Refusal};
use super::package::Package;
use super::{builtin, folder_of};
use crate::bind::errors;
use crate::bind::file_url::{href_of, path_of};
use crate::bind::paths::joined;
use crate::state::State;

pub(super) const EXTENSIONS: [&str; 3] = [".js", ".json", ".node"];

/// What `require` finds.
pub(super) enum Required {
    /// An id, without `node:`.
    Builtin(String),
    File(PathBuf),
}

/// Where `require` looks.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Places {
    /// The file that asks, whose package may map the specifier.
    pub asker: PathBuf,
    /// Where a path starts, or else the folders that hold packages.
    pub folders: Vec<PathBuf>,
    pub extensions: Vec<String>,
}

pub(super) fn is_path(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("" | "." | ".."))
}

/// The `node_modules` folders that serve `folder`, nearest first.
pub(super) fn shelves(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = folder.ancestors().filter(|folder| !folder.ends_with("node_modules"));
    folders.map(|folder| folder.join("node_modules"))
}

/// A package's name, and the rest of the specifier as `.` or `./subpath`.
fn split(specifier: &str) -> (&str, String) {
    let slash = specifier.match_indices('/').nth(specifier.starts_with('@').into());
    let (name, rest) = specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at));
    (name, format!(".{rest}"))
}

pub(super) struct Search<'a> {
    /// `require` or `import`.
    condition: &'static str,
    specifier: &'a str,
    asker: &'a Path,
    files: Arc<dyn FileSystem>,
    context: &'a mut Context,
}

impl<'a> Search<'a> {
    pub fn new(
        condition: &'static str,
        specifier: &'a str,
        asker: &'a Path,
        context: &'a mut Context,
    ) -> JsResult<Self> {
        Ok(Self { condition, specifier, asker, files: super::files(specifier, context)?, context })
    }

    pub fn require(&mut self, places: &Places) -> JsResult<Option<Required>> {
        let (specifier, extensions) = (self.specifier, &places.extensions);
        let (name, subpath) = split(specifier);
        let is_bare = !is_path(specifier);
        if is_bare && let Some(url) = self.through_own_package(specifier, folder_of(self.asker))? {
            return self.exactly(&url).map(Some);
        }
        let means_folder = matches!(specifier.rsplit('/').next(), Some("" | "." | ".."));
        for folder in &places.folders {
            if is_bare
                && let Some(package) = Package::at(&folder.join(name), &*self.files, self.context)?
                && package.has_exports()
            {
                let url = self.mapped(&package, &subpath)?;
                return self.exactly(&url).map(Some);
            }
            let path = joined(&folder.join(specifier), "".as_ref());
            let file = if means_folder { None } else { self.file(&path, extensions) };
            if let Some(file) =
                file.map_or_else(|| self.main(&path, extensions), |it| Ok(Some(it)))?
            {
                return Ok(Some(Required::File(file)));
            }
        }
        Ok(None)
    }

    /// The URL for a specifier that is neither a path nor a URL. A file need not exist.
    pub fn import(&mut self) -> JsResult<Url> {
        self.package(self.specifier, folder_of(self.asker))
    }

    fn package(&mut self, specifier: &str, from: &Path) -> JsResult<Url> {
        if let Some(id) = builtin::id_of(specifier) {
            return Url::parse(&format!("node:{id}")).map_err(JsError::from_rust);
        }
        if let Some(url) = self.through_own_package(specifier, from)? {
            return Ok(url);
        }
        let (name, subpath) = split(specifier);
        if name.starts_with('#') {
            return Err(self.undefined_import(specifier, ""));
        }
        let lacks_half = name.starts_with('@') && !name.contains('/');
        if lacks_half || name.starts_with('.') || name.contains(['%', '\\']) {
            return Err(self.invalid(specifier, "is not a valid package name"));
        }
        let mut roots = shelves(from).map(|shelf| shelf.join(name));
        let Some(root) = roots.find(|root| self.kind(root) == Some(Kind::Directory)) else {
            return Err(self.no_package(name.as_ref()));
        };
        match Package::at(&root, &*self.files, self.context)? {
            Some(package) if package.has_exports() => self.mapped(&package, &subpath),
            _ if subpath != "." => url_within(&root, &subpath),
            _ => match self.main(&root, &EXTENSIONS.map(String::from))? {
                Some(main) => Url::parse(&href_of(&main)).map_err(JsError::from_rust),
                None => Err(self.no_package(&root.join("index.js"))),
            },
        }
    }

    /// An `#import` of the package around `folder`, or one of its exports under its own name.
    fn through_own_package(&mut self, specifier: &str, folder: &Path) -> JsResult<Option<Url>> {
        let Some(own) = Package::around(folder, &*self.files, self.context)? else {
            return Ok(None);
        };
        let (name, subpath) = split(specifier);
        if !specifier.starts_with('#') {
            let is_own = own.has_exports() && own.name == name;
            is_own.then(|| self.mapped(&own, &subpath)).transpose()
        } else if own.imports.is_null() && self.condition == "require" {
            Ok(None)
        } else if specifier == "#" || specifier.ends_with('/') {
            Err(self.invalid(specifier, "is not a valid internal imports specifier name"))
        } else {
            self.mapped(&own, specifier).map(Some)
        }
    }

    fn mapped(&mut self, package: &Package, name: &str) -> JsResult<Url> {
        let is_import = name.starts_with('#');
        let (field, map) =
            if is_import { ("imports", &package.imports) } else { ("exports", &package.exports) };
        let (config, from) = (package.path.display(), self.imported_from());
        let state = State::of(self.context);
        let given = state.flags.conditions.iter().map(String::as_str);
        let conditions: Vec<_> = given.chain([self.condition]).collect();
        let (code, message) = match mapping::look_up(map, name, &conditions) {
            Ok(target) if target.starts_with("./") => return url_within(package.folder(), &target),
            // An import that named another could go round for ever.
            Ok(target) if target.starts_with('#') => return Err(self.no_package(target.as_ref())),
            Ok(target) => return self.package(&target, package.folder()),
            Err(Refusal::Unlisted | Refusal::Hidden) if is_import => {
                return Err(self.undefined_import(name, &format!(" in package {config}")));
            }
            Err(Refusal::Unlisted | Refusal::Hidden) => {
                let problem = match name {
                    "." => "No \"exports\" main defined".into(),
                    _ => format!("Package subpath '{name}' is not defined by \"exports\""),
                };
                ("ERR_PACKAGE_PATH_NOT_EXPORTED", format!("{problem} in {config}{from}"))
            }
            Err(Refusal::BadTarget { key, target }) => {
                let is_relative = is_import || target.starts_with("./");
                let rule = if is_relative { "" } else { "; targets must start with \"./\"" };
                let what = match &*key {
                    "." => format!("main target \"{target}\" defined"),
                    _ => format!("target \"{target}\" defined for '{key}'"),
                };
                let place = format!("in the package config {config}{from}");
                ("ERR_INVALID_PACKAGE_TARGET", format!("Invalid \"{field}\" {what} {place}{rule}"))
            }
            Err(Refusal::BadMatch { key }) => {
                let reason = format!(
                    "request is not a valid match in pattern \"{key}\" for the \"{field}\" \
                     resolution of {config}"
                );
                return Err(self.invalid(name, &reason));
            }
            Err(Refusal::BadMap(reason)) => (
                "ERR_INVALID_PACKAGE_CONFIG",
                format!("Invalid package config {config}. \"exports\" {reason}"),
            ),
        };
        Err(errors::error(code, message, self.context))
    }

    /// What a package maps a name to gets no extension and no index.
    fn exactly(&mut self, url: &Url) -> JsResult<Required> {
        if url.scheme() == "node" {
            return Ok(Required::Builtin(url.path().into()));
        }
        let path = path_of(url, self.context)?;
        self.file(&path, &[]).map(Required::File).ok_or_else(|| {
            let message = format!("Cannot find module '{}'", path.display());
            errors::error("MODULE_NOT_FOUND", message, self.context)
        })
    }

    /// The file that a folder stands for.
    fn main(&mut self, folder: &Path, extensions: &[String]) -> JsResult<Option<PathBuf>> {
        let package = Package::at(folder, &*self.files, self.context)?;
        let main = package.as_ref().and_then(|it| it.main.as_str()).filter(|it| !it.is_empty());
        let main = main.map(|main| joined(folder, main.as_ref()));
        let index = |folder: &Path| {
            extensions.iter().find_map(|it| self.file(&folder.join(format!("index{it}")), &[]))
        };
        let named =
            main.as_ref().and_then(|main| self.file(main, extensions).or_else(|| index(main)));
        match (named.or_else(|| index(folder)), main) {
            (None, Some(main)) if self.condition == "require" => {
                let message = format!(
                    "Cannot find module '{}'. Please verify that the package.json has a valid \
                     \"main\" entry",
                    main.display()
                );
                Err(errors::error("MODULE_NOT_FOUND", message, self.context))
            }
            (None, Some(main)) => Err(self.no_package(&main)),
            (found, _) => Ok(found),
        }
    }

    /// The real path of the file with this name, or with one of `extensions` after it.
    fn file(&self, path: &Path, extensions: &[String]) -> Option<PathBuf> {
        let endings = [""].into_iter().chain(extensions.iter().map(String::as_str));
        let mut names = endings.map(|ending| {
            let mut name = path.components().as_path().to_owned();
            name.as_mut_os_string().push(ending);
            name
        });
        let found = names.find(|name| self.kind(name).is_some_and(|it| it != Kind::Directory))?;
        self.files.real_path(&found).ok()
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        self.files.stat(path, Links::Follow).ok().map(|stat| stat.kind())
    }

    fn imported_from(&self) -> String {
        let is_named = self.condition == "import" || self.specifier.starts_with('#');
        if is_named { format!(" imported from {}", self.asker.display()) } else { String::new() }
    }

    fn no_package(&mut self, name: &Path) -> JsError {
        let message = format!("Cannot find package '{}'{}", name.display(), self.imported_from());
        let is_import = self.condition == "import";
        let code = if is_import { "ERR_MODULE_NOT_FOUND" } else { "MODULE_NOT_FOUND" };
        errors::error(code, message, self.context)
    }

    fn undefined_import(&mut self, name: &str, place: &str) -> JsError {
        let from = self.imported_from();
        let message = format!("Package import specifier \"{name}\" is not defined{place}{from}");
        errors::type_error("ERR_PACKAGE_IMPORT_NOT_DEFINED", message, self.context)
    }

    fn invalid(&mut self, name: &str, reason: &str) -> JsError {
        let message = format!("Invalid module \"{name}\" {reason}{}", self.imported_from());
        errors::type_error("ERR_INVALID_MODULE_SPECIFIER", message, self.context)
    }
}

fn url_within(folder: &Path, relative: &str) -> JsResult<Url> {
    let base = Url::parse(&href_of(&folder.join("package.json")));
    base.and_then(|base| base.join(relative)).map_err(JsError::from_rust)
}
