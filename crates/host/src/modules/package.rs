//! What `package.json` files say.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use boa_engine::{Context, JsResult};
use jsrun_world::files::FileSystem;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::source::{self, Unreadable};
use crate::bind::{self, errors};

/// A field that is absent is null.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub(super) struct Package {
    /// Of the `package.json`.
    #[serde(skip)]
    pub path: PathBuf,
    pub name: Value,
    pub r#type: Value,
    pub main: Value,
    pub exports: Value,
    pub imports: Value,
}

/// The package that each folder seen belongs to.
#[derive(Default)]
struct Scopes(RefCell<FxHashMap<PathBuf, Option<Rc<Package>>>>);

impl Package {
    /// The package whose root is `folder`.
    pub fn at(
        folder: &Path,
        files: &dyn FileSystem,
        context: &mut Context,
    ) -> JsResult<Option<Rc<Self>>> {
        let scopes = bind::local(context, |_| Ok(Scopes::default()))?;
        let path = folder.join("package.json");
        let known = scopes.0.borrow().get(folder).cloned().flatten();
        if let Some(known) = known.filter(|known| known.path == path) {
            return Ok(Some(known));
        }
        let package = match source::read(files, &path) {
            Err(Unreadable::Io(_)) => return Ok(None),
            Err(reason) => Err(reason.to_string()),
            Ok(text) => serde_json::from_str::<Self>(&text).map_err(|error| error.to_string()),
        };
        let package = package.map_err(|reason| {
            let message = format!("Invalid package config {}: {reason}", path.display());
            errors::error("ERR_INVALID_PACKAGE_CONFIG", message, context)
        })?;
        let package = Some(Rc::new(Self { path, ..package }));
        scopes.0.borrow_mut().insert(folder.to_owned(), package.clone());
        Ok(package)
    }

    /// The nearest package at or above `folder`.
    pub fn around(
        folder: &Path,
        files: &dyn FileSystem,
        context: &mut Context,
    ) -> JsResult<Option<Rc<Self>>> {
        let scopes = bind::local(context, |_| Ok(Scopes::default()))?;
        let mut package = None;
        for folder in folder.ancestors().take_while(|folder| !folder.ends_with("node_modules")) {
            if let Some(known) = scopes.0.borrow().get(folder) {
                package.clone_from(known);
                break;
            }
            package = Self::at(folder, files, context)?;
            if package.is_some() {
                break;
            }
        }
        scopes.0.borrow_mut().insert(folder.to_owned(), package.clone());
        Ok(package)
    }

    pub fn folder(&self) -> &Path {
        super::folder_of(&self.path)
    }

    pub fn has_exports(&self) -> bool {
        self.exports.is_string() || self.exports.is_array() || self.exports.is_object()
    }
}
