//! oxc's passes, in turn.

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::ast::ast::{Program, Statement, TSModuleReference};
use oxc::codegen::{Codegen, CodegenOptions};
use oxc::diagnostics::Diagnostics;
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::{Scoping, SemanticBuilder};
use oxc::span::{GetSpan, SourceType};
use oxc::transformer::{HelperLoaderMode, JsxRuntime, TransformOptions, Transformer};

use super::{
    Declarations, Decorators, Fault, Jsx, Options, Runner, Surface, Translation, decorators,
    is_javascript, lower, runners, surface,
};

/// For `import x = require()` in an ES module.
const REQUIRE: &str =
    "const require = process.getBuiltinModule('module').createRequire(import.meta.url);";

pub(super) fn transform(path: &Path, text: &str, options: &Options) -> Result<Translation, Fault> {
    let allocator = Allocator::default();
    let has_jsx = path.extension().is_some_and(|it| it == "tsx");
    let awaits = options.runner == Some(Runner::Vitest);
    let kind = if awaits && is_javascript(path) { SourceType::mjs() } else { SourceType::ts() };
    let kind =
        kind.with_jsx(has_jsx).with_module(awaits || options.declarations == Declarations::Kept);
    let parsing = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, text, kind).with_options(parsing).parse();
    first_fault(&parsed.diagnostics)?;
    let mut program = parsed.program;
    surface::mark_as_types(&mut program, &options.passed_types);
    let is_module = program.body.iter().any(Statement::is_module_declaration);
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
    let is_decorated = text.contains('@') && decorators::are_used(&program, options.decorators)?;
    let mut transforms = transforms(options);
    // The translation of these may use a name that the text has only as a type, or not at all.
    let adds_uses = has_jsx && transforms.jsx.runtime.is_classic()
        || is_decorated && transforms.decorator.emit_decorator_metadata;
    if !options.drops_unused_imports && adds_uses {
        transforms.typescript.only_remove_type_imports = true;
    } else if !options.drops_unused_imports {
        drop_unused_names(&mut program, &scoping);
    }
    let transformed =
        Transformer::new(&allocator, path, &transforms).build_with_scoping(scoping, &mut program);
    first_fault(&transformed.diagnostics)?;
    if is_decorated {
        decorators::add_helpers(&mut program, &allocator);
    }
    // oxc adds `export {}` to a file that imported or exported only types. Node takes it for CommonJS.
    if !imports_values {
        program.body.retain(|it| !(is_empty_export(it) && it.span().is_empty()));
    }

    let surface = (is_module && !is_mixed).then(|| Surface::of(&program));
    let is_lowered = program.body.iter().any(Statement::is_module_declaration)
        && match options.declarations {
            Declarations::Kept => false,
            Declarations::Lowered => true,
            Declarations::LoweredIfMixed => is_mixed,
        };
    if let Some(runner) = options.runner {
        runners::prepare(&mut program, runner, &allocator);
    }
    if is_lowered || awaits {
        lower::to_commonjs(&mut program, awaits, &transformed.scoping, &allocator);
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
    // The first line is a directive, so no place that matters moves.
    let code = if awaits { runners::AWAITING.join(&printed.code) } else { printed.code };
    Ok(Translation { code, map, surface })
}

fn transforms(options: &Options) -> TransformOptions {
    let mut transforms = TransformOptions::default();
    transforms.assumptions.set_public_class_fields = options.assigns_fields;
    transforms.typescript.remove_class_fields_without_initializer = options.assigns_fields;
    transforms.helper_loader.mode = HelperLoaderMode::External;
    transforms.decorator.legacy = options.decorators != Decorators::Standard;
    if let Decorators::WithMetadata { has_strict_nulls } = options.decorators {
        transforms.decorator.emit_decorator_metadata = true;
        transforms.decorator.strict_null_checks = has_strict_nulls;
    }
    // That pass is Babel's, and tsc has nothing like it.
    transforms.jsx.display_name_plugin = false;
    transforms.jsx.throw_if_namespace = false;
    match options.jsx.clone() {
        Jsx::Automatic { package } => transforms.jsx.import_source = package,
        Jsx::Classic { factory, fragment } => {
            let names = &mut transforms.typescript;
            names.jsx_pragma = factory.clone().map_or(names.jsx_pragma.clone(), Into::into);
            names.jsx_pragma_frag =
                fragment.clone().map_or(names.jsx_pragma_frag.clone(), Into::into);
            transforms.jsx.runtime = JsxRuntime::Classic;
            (transforms.jsx.pragma, transforms.jsx.pragma_frag) = (factory, fragment);
        }
    }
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
