//! oxc's passes, in turn.

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::ast::ast::{Program, Statement, TSModuleReference};
use oxc::codegen::{Codegen, CodegenOptions};
use oxc::diagnostics::Diagnostics;
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::{Scoping, SemanticBuilder};
use oxc::span::{GetSpan, SourceType};
use oxc::transformer::{TransformOptions, Transformer};

use super::{Declarations, Fault, Options, Translation, lower};

/// For `import x = require()` in an ES module.
const REQUIRE: &str =
    "const require = process.getBuiltinModule('module').createRequire(import.meta.url);";

pub(super) fn transform(path: &Path, text: &str, options: Options) -> Result<Translation, Fault> {
    let allocator = Allocator::default();
    let kind = SourceType::ts().with_module(options.declarations == Declarations::Kept);
    let parsing = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, text, kind).with_options(parsing).parse();
    first_fault(&parsed.diagnostics)?;
    let mut program = parsed.program;
    // The engine reports the faults that are JavaScript's own, such as a name declared twice.
    let scoping =
        SemanticBuilder::new().with_enum_eval(true).build(&program).semantic.into_scoping();

    let imports_values = program.body.iter().any(
        |it| matches!(it, Statement::ImportDeclaration(import) if import.import_kind.is_value()),
    );
    let requires = program.body.iter().any(is_require);
    let is_mixed =
        requires || program.body.iter().any(|it| matches!(it, Statement::TSExportAssignment(_)));
    let lacks_require = scoping
        .iter_bindings_in(scoping.root_scope_id())
        .all(|symbol| scoping.symbol_name(symbol) != "require");
    if !options.drops_unused_imports {
        drop_unused_names(&mut program, &scoping);
    }
    let transformed = Transformer::new(&allocator, path, &transforms(options))
        .build_with_scoping(scoping, &mut program);
    first_fault(&transformed.diagnostics)?;
    // oxc adds `export {}` to a file that imported or exported only types. Node takes it for CommonJS.
    if !imports_values {
        program.body.retain(|it| !(is_empty_export(it) && it.span().is_empty()));
    }

    let is_lowered = program.body.iter().any(Statement::is_module_declaration)
        && match options.declarations {
            Declarations::Kept => false,
            Declarations::Lowered => true,
            Declarations::LoweredIfMixed => is_mixed,
        };
    if is_lowered {
        lower::to_commonjs(&mut program, &transformed.scoping, &allocator);
    } else if requires && lacks_require && options.declarations == Declarations::Kept {
        let start = lower::statements(REQUIRE, Default::default(), &allocator);
        program.body.splice(0..0, start);
    }
    // Indents would grow with the square of the depth.
    let printing = CodegenOptions {
        indent_width: 0,
        source_map_path: Some(path.into()),
        ..CodegenOptions::default()
    };
    let printed = Codegen::new().with_options(printing).build(&program);
    let map = printed.map.iter().flat_map(|map| map.get_tokens()).collect();
    Ok(Translation { code: printed.code, map })
}

fn transforms(options: Options) -> TransformOptions {
    let mut transforms = TransformOptions::default();
    transforms.assumptions.set_public_class_fields = options.assigns_fields;
    transforms.typescript.remove_class_fields_without_initializer = options.assigns_fields;
    transforms
}

fn first_fault(diagnostics: &Diagnostics) -> Result<(), Fault> {
    let Some(error) = diagnostics.errors().next() else { return Ok(()) };
    let offset = error.labels.first().map_or(0, |label| label.offset() as usize);
    Err(Fault::Syntax { message: error.message.to_string(), offset })
}

fn is_require(statement: &Statement) -> bool {
    matches!(statement, Statement::TSImportEqualsDeclaration(import)
        if import.import_kind.is_value()
            && matches!(import.module_reference, TSModuleReference::ExternalModuleReference(_)))
}

fn is_empty_export(statement: &Statement) -> bool {
    matches!(statement, Statement::ExportNamedDeclaration(export) if export.specifiers.is_empty())
}

/// Takes out of each import the names that are not used as values. oxc keeps an import that has none
/// to begin with, and so its module still runs, as in Node.
fn drop_unused_names(program: &mut Program, scoping: &Scoping) {
    for statement in &mut program.body {
        if let Statement::ImportDeclaration(import) = statement
            && import.import_kind.is_value()
            && let Some(names) = &mut import.specifiers
        {
            names.retain(|name| {
                let symbol = name.local().symbol_id();
                !scoping.symbol_flags(symbol).is_type_import()
                    && scoping.get_resolved_references(symbol).any(|it| !it.is_type())
            });
        }
    }
}
