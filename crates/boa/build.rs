//! Lays out Boa's registry source in `OUT_DIR` with `patches/` applied.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Rust files by their path inside Boa's package.
type Tree = BTreeMap<PathBuf, String>;

/// The features of Boa that jsrun is built with. Cargo.toml lists the dependencies they need.
const FEATURES: &[&str] = &[
    "annex-b",
    "experimental",
    "float16",
    "intl",
    "intl_bundled",
    "system-time-zone",
    "temporal",
    "xsum",
];

/// Names a folder made by `scripts/boa unpack`, to build edits that are not yet patches.
const UNPACKED: &str = "JSRUN_BOA_SOURCE";

fn main() -> Result<()> {
    println!("cargo::rustc-check-cfg=cfg(feature, values(any()))");
    for feature in FEATURES {
        println!("cargo::rustc-cfg=feature=\"{feature}\"");
    }
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if env::var("OPT_LEVEL")? != "0" {
        println!("cargo::rustc-cfg=optimised");
    }
    println!("cargo::rerun-if-env-changed={UNPACKED}");
    let mut tree = match env::var(UNPACKED) {
        Ok(folder) => {
            println!("cargo::rerun-if-changed={folder}/src");
            read_tree(Path::new(&folder))?
        }
        Err(_) => {
            println!("cargo::rerun-if-changed=patches");
            patched(read_tree(&registry_source()?)?)?
        }
    };
    let root = tree.get_mut(Path::new("src/lib.rs")).ok_or("Boa has no src/lib.rs")?;
    // `include!` cannot take the inner attributes that come before the first item.
    root.drain(..root.find("extern crate").ok_or("Boa's src/lib.rs has changed shape")?);
    write_tree(&tree, Path::new(&env::var("OUT_DIR")?))
}

fn registry_source() -> Result<PathBuf> {
    let packages = cargo_metadata::MetadataCommand::new().exec()?.packages;
    let boa = packages.iter().find(|package| package.name == "boa_engine");
    let manifest = &boa.ok_or("cargo does not list boa_engine")?.manifest_path;
    Ok(manifest.with_file_name("").into())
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
    for entry in walkdir::WalkDir::new("patches").min_depth(1).sort_by_file_name() {
        let path = entry?.into_path();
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
        let text = tree.get_mut(Path::new(&*path)).ok_or(format!("Boa has no {path}"))?;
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
