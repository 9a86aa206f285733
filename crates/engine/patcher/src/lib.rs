//! Lets a build script compile a registry crate's source with patches applied, so that the
//! repository holds no copy of it.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

/// What a build script returns.
pub type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Rust files by their path inside the package.
type Tree = BTreeMap<PathBuf, String>;

/// A crate of the registry. The package that patches it must also depend on it, so that cargo
/// downloads it.
#[derive(Debug)]
pub struct Upstream<'a> {
    /// Its name in the registry.
    pub name: &'a str,
    /// The exact version that the patches fit.
    pub version: &'a str,
    /// The features to compile it with.
    pub features: &'a [&'a str],
    /// Where its `src/lib.rs` is cut, since `include!` cannot take inner attributes.
    pub first_item: &'a str,
    /// The variable that names a folder made by `scripts/patches unpack`, to build edits that are not
    /// yet patches.
    pub unpacked_variable: &'a str,
}

impl Upstream<'_> {
    /// Writes the source to `OUT_DIR/src`, with the patches that `patches/series` lists applied.
    ///
    /// # Errors
    ///
    /// If cargo cannot find the source, or a patch does not fit it.
    pub fn lay_out(&self) -> Result<()> {
        println!("cargo::rustc-check-cfg=cfg(feature, values(any()))");
        for feature in self.features {
            println!("cargo::rustc-cfg=feature=\"{feature}\"");
        }
        println!("cargo::rerun-if-env-changed={}", self.unpacked_variable);
        let mut tree = match env::var(self.unpacked_variable) {
            Ok(folder) => {
                println!("cargo::rerun-if-changed={folder}/src");
                read_tree(Path::new(&folder))?
            }
            Err(_) => {
                println!("cargo::rerun-if-changed=patches");
                patched(read_tree(&self.registry_source()?)?)?
            }
        };
        let root = tree.get_mut(Path::new("src/lib.rs")).ok_or("the source has no src/lib.rs")?;
        root.drain(..root.find(self.first_item).ok_or("src/lib.rs has changed shape")?);
        write_tree(&tree, Path::new(&env::var("OUT_DIR")?))
    }

    /// Asks cargo about a package that depends on this crate alone. Asking about the running one
    /// would take in its dev-dependencies and its workspace, which a dependent's `cargo fetch` does
    /// not download, and could write a lock file beside a source that is read-only.
    fn registry_source(&self) -> Result<PathBuf> {
        let Self { name, version, .. } = *self;
        let manifest = format!(
            r#"
            package = {{ name = "locator", edition = "2024" }}
            lib.path = "unused.rs"
            dependencies.{name} = {{ version = "={version}", default-features = false }}
            workspace = {{}}
            "#
        );
        let folder = Path::new(&env::var("OUT_DIR")?).join("locator");
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("Cargo.toml"), manifest)?;
        let mut command = cargo_metadata::MetadataCommand::new();
        command.manifest_path(folder.join("Cargo.toml"));

        // A build script is not told of `--offline`, so what is on the disk is tried first.
        let metadata =
            command.clone().other_options(["--offline".into()]).exec().or_else(|_| {
                // The nearest lock file has the checksum, and keeps yanked versions within reach.
                let here = env::current_dir()?;
                if let Some(lock) =
                    here.ancestors().find_map(|up| fs::read(up.join("Cargo.lock")).ok())
                {
                    fs::write(folder.join("Cargo.lock"), lock)?;
                }
                command.exec()
            })?;
        let package = metadata.packages.iter().find(|package| package.name == name);
        let manifest = &package.ok_or(format!("cargo does not list {name}"))?.manifest_path;
        Ok(manifest.with_file_name("").into())
    }
}

fn read_tree(package: &Path) -> Result<Tree> {
    let mut tree = Tree::new();
    for entry in walkdir::WalkDir::new(package.join("src")) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            tree.insert(path.strip_prefix(package)?.into(), fs::read_to_string(&path)?);
        }
    }
    Ok(tree)
}

fn patched(mut tree: Tree) -> Result<Tree> {
    for name in fs::read_to_string("patches/series")?.lines() {
        let path = Path::new("patches").join(name);
        apply(&fs::read_to_string(&path)?, &mut tree)
            .map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(tree)
}

fn apply(patch: &str, tree: &mut Tree) -> Result<()> {
    for change in PatchSet::parse(patch, ParseOptions::gitdiff()) {
        let change = change?;
        let FileOperation::Modify { modified: path, .. } = change.operation().strip_prefix(1)
        else {
            return Err("a patch may only edit files; new code belongs in src/".into());
        };
        let text = tree.get_mut(Path::new(&*path)).ok_or(format!("the source has no {path}"))?;
        let hunks = change.patch().as_text().ok_or("a patch must be text")?;
        *text = diffy::apply(text, hunks).map_err(|error| format!("{path}: {error}"))?;
    }
    Ok(())
}

fn write_tree(tree: &Tree, folder: &Path) -> Result<()> {
    for (path, text) in tree {
        let path = folder.join(path);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, text)?;
    }
    Ok(())
}
