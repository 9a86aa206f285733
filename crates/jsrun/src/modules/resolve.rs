//! From a specifier to the module that it names.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use boa_engine::{Context, JsError, JsResult, js_string};
use jsrun_fs::{FileSystem, Kind, Links};
use oxc_resolver::{FileMetadata, ResolveError, ResolveOptions, ResolverGeneric};
use url::Url;

use super::source::{self, Unreadable};
use super::{builtin, compile};
use crate::api::url::{href_of, path_of};
use crate::bind::{self, errors};

/// What `require` finds.
pub(super) enum Required {
    /// An id, without `node:`.
    Builtin(String),
    File(PathBuf),
}

/// Which of Node's two sets of rules applies.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rules {
    Require,
    Import,
}

/// One resolver for each set of rules, with a shared cache. A one-file script never builds them.
struct Resolvers {
    require: ResolverGeneric<ResolverFiles>,
    import: ResolverGeneric<ResolverFiles>,
}

impl Resolvers {
    fn new(files: Arc<dyn FileSystem>, reads_environment: bool) -> Self {
        let options = |condition| {
            let options = ResolveOptions::default().with_builtin_modules(true);
            options.with_condition_names(&["node", "module-sync", condition])
        };
        let require = options("require").with_node_path(reads_environment);
        let require = ResolverGeneric::new_with_file_system(ResolverFiles(files), require);
        let import =
            ResolveOptions { fully_specified: true, node_path: false, ..options("import") };
        Self { import: require.clone_with_options(import), require }
    }
}

fn search(
    rules: Rules,
    specifier: &str,
    folder: &Path,
    context: &mut Context,
) -> JsResult<Result<Required, ResolveError>> {
    let files = super::files(specifier, context)?;
    // No file has such a name, and the search is quadratic in the length of one.
    if specifier.len() > jsrun_os::posix::PATH_MAX as usize {
        return Ok(Err(ResolveError::NotFound(specifier.into())));
    }
    let environment = crate::runtime::State::of(context).settings.environment;
    let resolvers = bind::local(context, |_| Ok(Resolvers::new(files, environment)))?;
    let resolver = if rules == Rules::Require { &resolvers.require } else { &resolvers.import };
    let found = resolver.resolve(folder, specifier).or_else(|_| {
        // The script may have written the file since the cache saw that it was missing.
        resolver.clear_cache();
        resolver.resolve(folder, specifier)
    });
    Ok(match found {
        Ok(found) => Ok(Required::File(found.into_path_buf())),
        Err(ResolveError::Builtin { resolved, .. }) => {
            Ok(Required::Builtin(resolved.trim_start_matches("node:").to_owned()))
        }
        Err(error) => Err(error),
    })
}

/// What `require(specifier)` means in `folder`, or `None` if there is no such module.
pub(super) fn require(
    specifier: &str,
    folder: &Path,
    context: &mut Context,
) -> JsResult<Option<Required>> {
    if let Some(id) = builtin::id_of(specifier) {
        return Ok(Some(Required::Builtin(id.to_owned())));
    }
    let means_folder = matches!(specifier.rsplit('/').next(), Some("." | ".."));
    let specifier = [specifier, if means_folder { "/" } else { "" }].concat();
    match search(Rules::Require, &specifier, folder, context)? {
        Ok(found) => Ok(Some(found)),
        Err(error) => package_error(&error, "", context).map_or(Ok(None), Err),
    }
}

/// The URL that `import` of `specifier` means in the module at `base`. A file need not exist.
pub(super) fn import(specifier: &str, base: &Url, context: &mut Context) -> JsResult<Url> {
    let is_path = ["/", "./", "../"].iter().any(|start| specifier.starts_with(start));
    let href = if let Some(id) = builtin::id_of(specifier) {
        format!("node:{id}")
    } else if is_path || [".", ".."].contains(&specifier) || Url::parse(specifier).is_ok() {
        specifier.to_owned()
    } else {
        package(specifier, base, context)?
    };
    base.join(&href)
        .or_else(|_| Url::parse(&href))
        .map_err(|_| unresolvable(specifier, base, context))
}

fn package(specifier: &str, base: &Url, context: &mut Context) -> JsResult<String> {
    let importer = base.to_file_path().map_err(|()| unresolvable(specifier, base, context))?;
    let folder = super::folder_of(&importer);
    let error = match search(Rules::Import, specifier, folder, context)? {
        Ok(Required::Builtin(id)) => return Ok(format!("node:{id}")),
        Ok(Required::File(path)) => return Ok(href_of(&path)),
        Err(error) => error,
    };
    let from = format!(" imported from {}", importer.display());
    if let Some(error) = package_error(&error, &from, context) {
        return Err(error);
    }
    if specifier.starts_with('#') {
        let message = format!("Package import specifier \"{specifier}\" is not defined{from}");
        return Err(errors::type_error("ERR_PACKAGE_IMPORT_NOT_DEFINED", message, context));
    }
    // If the package is there, the file that it lacks is the better thing to report.
    let name = specifier.split('/').take(if specifier.starts_with('@') { 2 } else { 1 });
    let name = name.collect::<Vec<_>>().join("/");
    let files = super::files(specifier, context)?;
    let mut shelves = folder.ancestors().map(|folder| folder.join("node_modules"));
    match shelves.find(|shelf| files.stat(&shelf.join(&name), Links::Follow).is_ok()) {
        Some(shelf) if name != specifier => Ok(href_of(&shelf.join(specifier))),
        _ => {
            let message = format!("Cannot find package '{name}'{from}");
            Err(errors::error("ERR_MODULE_NOT_FOUND", message, context))
        }
    }
}

fn unresolvable(specifier: &str, base: &Url, context: &mut Context) -> JsError {
    let message = format!(
        "Failed to resolve module specifier \"{specifier}\" from \"{base}\": \
         Invalid relative URL or base scheme is not hierarchical."
    );
    errors::type_error("ERR_UNSUPPORTED_RESOLVE_REQUEST", message, context)
}

/// The real path of the file that an import's URL names.
pub(super) fn existing_file(
    url: &Url,
    specifier: &str,
    importer: &Url,
    context: &mut Context,
) -> JsResult<PathBuf> {
    let path = path_of(url, context)?;
    let files = super::files(&path.to_string_lossy(), context)?;
    let found = files
        .stat(&path, Links::Follow)
        .and_then(|stat| Ok((stat.kind(), files.real_path(&path)?)));
    let (code, problem) = match found {
        Ok((Kind::Directory, _)) => (
            "ERR_UNSUPPORTED_DIR_IMPORT",
            format!("Directory import '{}' is not supported resolving ES modules", path.display()),
        ),
        Ok((_, real_path)) => return Ok(real_path),
        Err(_) => ("ERR_MODULE_NOT_FOUND", format!("Cannot find module '{}'", path.display())),
    };
    let importer = importer.to_file_path().unwrap_or_else(|()| importer.as_str().into());
    let advice = advice_on_ending(specifier, &path, &importer, context).unwrap_or_default();
    let message = format!("{problem} imported from {}{advice}", importer.display());
    let error = errors::error(code, message, context);
    Err(errors::with_property(error, "url", js_string!(url.as_str()), context))
}

/// For a file of a package that `require` would have found at `path`, with more at its end.
fn advice_on_ending(
    specifier: &str,
    path: &Path,
    importer: &Path,
    context: &mut Context,
) -> Option<String> {
    if specifier.starts_with(['.', '/']) {
        return None;
    }
    let found = require(specifier, super::folder_of(importer), context).ok()??;
    let Required::File(found) = found else { return None };
    let ending = found.to_str()?.strip_prefix(path.to_str()?)?;
    Some(format!("\nDid you mean to import \"{specifier}{ending}\"?"))
}

/// The error for a package that is there but refuses, or is broken.
fn package_error(error: &ResolveError, from: &str, context: &mut Context) -> Option<JsError> {
    let (code, message) = match error {
        ResolveError::PackagePathNotExported { subpath, package_json_path, .. } => {
            let problem = match subpath.as_str() {
                "." => "No \"exports\" main defined".into(),
                _ => format!("Package subpath '{subpath}' is not defined by \"exports\""),
            };
            let message = format!("{problem} in {}{from}", package_json_path.display());
            ("ERR_PACKAGE_PATH_NOT_EXPORTED", message)
        }
        ResolveError::PackageImportNotDefined(specifier, package) => {
            let message = format!(
                "Package import specifier \"{specifier}\" is not defined in package {}{from}",
                package.display()
            );
            return Some(errors::type_error("ERR_PACKAGE_IMPORT_NOT_DEFINED", message, context));
        }
        ResolveError::Json(error) => {
            let unreadable =
                source::read(&*super::files("package.json", context).ok()?, &error.path).err();
            let reason = unreadable.map_or(error.message.clone(), |reason| reason.to_string());
            return Some(compile::invalid_package(&error.path, &reason, context));
        }
        ResolveError::InvalidPackageTarget(..) => {
            ("ERR_INVALID_PACKAGE_TARGET", format!("{error}{from}; targets must start with \"./\""))
        }
        ResolveError::InvalidModuleSpecifier(..) => {
            ("ERR_INVALID_MODULE_SPECIFIER", format!("{error}{from}"))
        }
        ResolveError::InvalidPackageConfig(_)
        | ResolveError::InvalidPackageConfigDefault(_)
        | ResolveError::InvalidPackageConfigDirectory(_) => {
            ("ERR_INVALID_PACKAGE_CONFIG", error.to_string())
        }
        _ => return None,
    };
    Some(errors::error(code, message, context))
}

/// The runtime's files as the resolver wants them.
struct ResolverFiles(Arc<dyn FileSystem>);

impl ResolverFiles {
    fn describe(&self, path: &Path, links: Links) -> io::Result<FileMetadata> {
        let kind = self.0.stat(path, links)?.kind();
        Ok(FileMetadata::new(kind == Kind::File, kind == Kind::Directory, kind == Kind::Symlink))
    }
}

impl oxc_resolver::FileSystem for ResolverFiles {
    fn new() -> Self {
        Self(Arc::new(jsrun_os::Disk))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match source::read(&*self.0, path) {
            Ok(text) => Ok(text.into_bytes()),
            Err(Unreadable::Io(error)) => Err(error),
            // The resolver takes a failed read for an absent file, but reports what is not JSON.
            Err(_) => Ok(vec![0]),
        }
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        source::read(&*self.0, path).map_err(io::Error::other)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.describe(path, Links::Follow)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.describe(path, Links::Keep)
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        Ok(self.0.read_link(path)?)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.real_path(path)
    }
}
