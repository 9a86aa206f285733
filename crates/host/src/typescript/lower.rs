//! Turns `import` and `export` into CommonJS, for projects that tsc compiles so. oxc has no such pass.
//!
//! An imported name becomes a read of its module's exports, and an exported one a getter, so both stay
//! live. Each `require` stays where its import was. For vitest, each is an `await` of its module runner.

use oxc::allocator::{Allocator, ArenaVec};
use oxc::ast::ast::{
    Declaration, ExportDefaultDeclarationKind as DefaultExport, Expression, IdentifierReference,
    ImportDeclarationSpecifier as Imported, ModuleExportName, Program, Statement,
};
use oxc::ast_visit::VisitMut;
use oxc::parser::Parser;
use oxc::semantic::{Scoping, SymbolId};
use oxc::span::{GetSpan, SourceType, Span};
use oxc::syntax::identifier::is_identifier_name;
use rustc_hash::FxHashMap;

struct Lowering<'a, 's> {
    allocator: &'a Allocator,
    scoping: &'s Scoping,
    awaits: bool,
    /// The variable that has the exports.
    exports: &'static str,
    /// The expression that each imported name stands for.
    imported: FxHashMap<SymbolId, &'a str>,
    /// The names that are exported, and the expression that each gives.
    exported: Vec<(String, String)>,
    /// The exports that are made before anything runs.
    hoisted: String,
    modules: usize,
    body: ArenaVec<'a, Statement<'a>>,
}

pub(super) fn to_commonjs<'a>(
    program: &mut Program<'a>,
    awaits: bool,
    scoping: &Scoping,
    allocator: &'a Allocator,
) {
    let mut lowering = Lowering {
        allocator,
        scoping,
        awaits,
        exports: if awaits { "__exports" } else { "exports" },
        imported: FxHashMap::default(),
        exported: Vec::new(),
        hoisted: String::new(),
        modules: 0,
        body: ArenaVec::new_in(&allocator),
    };
    program.body.drain(..).for_each(|statement| lowering.add(statement));
    let mark = "Object.defineProperty(exports, '__esModule', { value: true });";
    let mut start = String::from(if awaits { "" } else { mark });
    for (name, value) in &lowering.exported {
        let symbol = scoping.get_root_binding(value.as_str().into());
        let value = symbol.and_then(|it| lowering.imported.get(&it).copied()).unwrap_or(value);
        start += &lowering.export(&quoted(name), value);
    }
    program.body = statements(&(start + &lowering.hoisted), Span::default(), allocator);
    program.body.append(&mut lowering.body);
    lowering.visit_program(program);
    program.directives.extend(parse("'use strict'", Span::default(), allocator).directives);
}

/// Code of our own, which positions show at `span`.
pub(super) fn statements<'a>(
    code: &str,
    span: Span,
    allocator: &'a Allocator,
) -> ArenaVec<'a, Statement<'a>> {
    parse(code, span, allocator).body
}

pub(super) fn expression<'a>(code: &str, span: Span, allocator: &'a Allocator) -> Expression<'a> {
    match statements(code, span, allocator).pop() {
        Some(Statement::ExpressionStatement(it)) => it.unbox().expression,
        _ => unreachable!("our own code is an expression"),
    }
}

fn parse<'a>(code: &str, span: Span, allocator: &'a Allocator) -> Program<'a> {
    struct Placing(Span);
    impl VisitMut<'_> for Placing {
        fn visit_span(&mut self, span: &mut Span) {
            *span = self.0;
        }
    }
    let mut program =
        Parser::new(allocator, allocator.alloc_str(code), SourceType::mjs()).parse().program;
    Placing(span).visit_program(&mut program);
    program
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl<'a> Lowering<'a, '_> {
    fn export(&self, key: &str, value: &str) -> String {
        format!(
            "Object.defineProperty({}, {key}, \
             {{ enumerable: true, configurable: true, get: () => {value} }});",
            self.exports
        )
    }

    /// Reads an export. The parentheses keep a call from having the module as its `this`.
    fn member(&self, module: &str, name: &str) -> String {
        match name {
            "default" if !self.awaits => {
                format!("({module}?.__esModule ? {module}.default : {module})")
            }
            _ if is_identifier_name(name) => format!("(0, {module}.{name})"),
            _ => format!("(0, {module}[{}])", quoted(name)),
        }
    }

    fn add(&mut self, statement: Statement<'a>) {
        let (span, exports) = (statement.span(), self.exports);
        match statement {
            Statement::ImportDeclaration(import) => {
                let module = self.require(&import.source.value, span);
                for name in import.specifiers.iter().flatten() {
                    let value = match name {
                        Imported::ImportSpecifier(it) => self.member(&module, &it.imported.name()),
                        Imported::ImportDefaultSpecifier(_) => self.member(&module, "default"),
                        Imported::ImportNamespaceSpecifier(_) => module.clone(),
                    };
                    self.imported
                        .insert(name.local().symbol_id(), self.allocator.alloc_str(&value));
                }
            }
            Statement::ExportFromDeclaration(export) => {
                let module = self.require(&export.source.value, span);
                for it in &export.specifiers {
                    self.export_as(&it.exported, self.member(&module, &it.local.name()));
                }
            }
            Statement::ExportAllDeclaration(all) => {
                let module = self.require(&all.source.value, span);
                if let Some(name) = &all.exported {
                    return self.export_as(name, module);
                }
                let each = self.export("key", &format!("{module}[key]"));
                let code = format!(
                    "Object.keys({module}).forEach((key) => {{ \
                     if (key !== 'default' && !Object.hasOwn({exports}, key)) {each} }});"
                );
                self.write(&code, span);
            }
            Statement::ExportNamedDeclaration(export) => {
                for it in &export.specifiers {
                    self.export_as(&it.exported, it.local.name().to_string());
                }
            }
            Statement::ExportDeclaration(export) => self.declare(export.unbox().declaration),
            Statement::ExportDefaultDeclaration(export) => {
                self.export_default(export.unbox().declaration, span);
            }
            other => self.body.push(other),
        }
    }

    fn write(&mut self, code: &str, span: Span) {
        self.body.append(&mut statements(code, span, self.allocator));
    }

    /// Gives the variable that holds the module, which is named after it for messages.
    fn require(&mut self, specifier: &str, span: Span) -> String {
        self.modules += 1;
        let file = specifier.rsplit('/').next().unwrap_or_default();
        let stem = file.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let variable = format!("_{stem}${}", self.modules);
        let load = if self.awaits { "await __import" } else { "require" };
        self.write(&format!("var {variable} = {load}({});", quoted(specifier)), span);
        variable
    }

    fn export_as(&mut self, name: &ModuleExportName, value: String) {
        self.exported.push((name.name().to_string(), value));
    }

    fn declare(&mut self, declaration: Declaration<'a>) {
        for name in super::surface::declared(&declaration) {
            match declaration {
                // A plain property, which tests can replace with a spy.
                Declaration::FunctionDeclaration(_) => {
                    self.hoisted += &format!("{}.{name} = {name};", self.exports);
                }
                _ => self.exported.push((name.into(), name.into())),
            }
        }
        self.body.push(declaration.into());
    }

    fn export_default(&mut self, value: DefaultExport<'a>, span: Span) {
        let value = match value {
            DefaultExport::FunctionDeclaration(it)
                if let Some(name) = it.id.as_ref().map(|id| id.name) =>
            {
                self.hoisted += &format!("{}.default = {name};", self.exports);
                return self.body.push(Statement::FunctionDeclaration(it));
            }
            DefaultExport::ClassDeclaration(it)
                if let Some(name) = it.id.as_ref().map(|id| id.name) =>
            {
                self.exported.push(("default".into(), name.into()));
                return self.body.push(Statement::ClassDeclaration(it));
            }
            DefaultExport::FunctionDeclaration(it) => Expression::FunctionExpression(it),
            DefaultExport::ClassDeclaration(it) => Expression::ClassExpression(it),
            DefaultExport::TSInterfaceDeclaration(_) => return,
            expression => expression.into_expression(),
        };
        self.write(&format!("{}.default = null;", self.exports), span);
        if let Some(Statement::ExpressionStatement(last)) = self.body.last_mut()
            && let Expression::AssignmentExpression(assignment) = &mut last.expression
        {
            assignment.right = value;
        }
    }
}

impl<'a> VisitMut<'a> for Lowering<'a, '_> {
    /// The printer writes a name as it is, so a name can stand for a whole expression.
    fn visit_identifier_reference(&mut self, name: &mut IdentifierReference<'a>) {
        let symbol =
            name.reference_id.get().and_then(|it| self.scoping.get_reference(it).symbol_id());
        if let Some(&value) = symbol.and_then(|it| self.imported.get(&it)) {
            name.name = value.into();
        }
    }
}
