//! What a module exports once its own types are gone. A name that it takes from another module may still
//! be a type, which only that module can tell.

use oxc::ast::ast::{
    Declaration, ImportDeclarationSpecifier as Imported, ImportOrExportKind, Program, Statement,
};
use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub(crate) struct Surface {
    /// Each name, and where it is from unless it is the module's own.
    pub names: FxHashMap<String, Option<Link>>,
    /// The specifiers of `export *`.
    pub stars: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub specifier: String,
    pub name: String,
}

impl Surface {
    pub(super) fn of(program: &Program) -> Self {
        let link =
            |specifier: &str, name: &str| Link { specifier: specifier.into(), name: name.into() };
        let mut imported = FxHashMap::default();
        for statement in &program.body {
            let Statement::ImportDeclaration(import) = statement else { continue };
            for it in import.specifiers.iter().flatten() {
                let name = match it {
                    Imported::ImportSpecifier(it) => it.imported.name().as_str(),
                    Imported::ImportDefaultSpecifier(_) => "default",
                    Imported::ImportNamespaceSpecifier(_) => continue,
                };
                imported.insert(it.local().name.as_str(), link(&import.source.value, name));
            }
        }
        let (mut names, mut stars) = (FxHashMap::default(), Vec::new());
        let mut add = |name: &str, link| _ = names.insert(name.to_owned(), link);
        for statement in &program.body {
            match statement {
                Statement::ExportFromDeclaration(export) => {
                    for it in &export.specifiers {
                        add(
                            &it.exported.name(),
                            Some(link(&export.source.value, &it.local.name())),
                        );
                    }
                }
                Statement::ExportNamedDeclaration(export) => {
                    for it in &export.specifiers {
                        add(&it.exported.name(), imported.get(it.local.name().as_str()).cloned());
                    }
                }
                Statement::ExportAllDeclaration(all) => match &all.exported {
                    Some(name) => add(&name.name(), None),
                    None => stars.push(all.source.value.to_string()),
                },
                Statement::ExportDeclaration(export) => {
                    declared(&export.declaration).into_iter().for_each(|name| add(name, None));
                }
                Statement::ExportDefaultDeclaration(_) => add("default", None),
                _ => {}
            }
        }
        Self { names, stars }
    }
}

pub(super) fn declared<'a>(declaration: &Declaration<'a>) -> Vec<&'a str> {
    let names = match declaration {
        Declaration::VariableDeclaration(it) => {
            it.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect()
        }
        other => Vec::from_iter(other.id()),
    };
    names.into_iter().map(|it| it.name.as_str()).collect()
}

/// As if each of these exports had `type` before it. `names` is sorted.
pub(super) fn mark_as_types(program: &mut Program, names: &[String]) {
    for statement in &mut program.body {
        let specifiers = match statement {
            Statement::ExportFromDeclaration(export) => &mut export.specifiers,
            Statement::ExportNamedDeclaration(export) => &mut export.specifiers,
            _ => continue,
        };
        for it in specifiers {
            if names.binary_search(&it.exported.name().to_string()).is_ok() {
                it.export_kind = ImportOrExportKind::Type;
            }
        }
    }
}
