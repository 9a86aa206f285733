//! Turns `import` declarations, which only a module may have, into `await import()`.

use boa_engine::ast::ModuleItem;
use boa_engine::ast::declaration::ImportKind;
use boa_engine::ast::scope::Scope;
use boa_engine::interner::Interner;
use boa_engine::parser::{Parser, Source};

/// What became of a text that starts with the word `import`.
pub(super) enum Import {
    /// The same text, with as many lines, starting with statements in place of the declaration.
    Rewritten(String),
    Unfinished,
    Invalid,
}

pub(super) fn rewrite(text: &str) -> Import {
    // The first string is the specifier. Before it, only names and their punctuation can stand.
    let start = text.find(['\'', '"']).unwrap_or(text.len());
    let clause = &text[..start];
    if !clause.chars().all(|c| c.is_alphanumeric() || c.is_whitespace() || "_${},*".contains(c)) {
        return Import::Invalid;
    }
    let Some(quote) = text[start..].chars().next() else {
        return if clause.contains('{') && !clause.contains('}') {
            Import::Unfinished
        } else {
            Import::Invalid
        };
    };
    let rewritten = text[start + 1..].find(quote).and_then(|length| {
        let (declaration, rest) = text.split_at(start + length + 2);
        let statements = statements(declaration, &declaration[start..])?;
        Some(format!("{statements}{}{rest}", "\n".repeat(clause.matches('\n').count())))
    });
    rewritten.map_or(Import::Invalid, Import::Rewritten)
}

fn statements(declaration: &str, specifier: &str) -> Option<String> {
    let mut interner = Interner::new();
    let mut parser = Parser::new(Source::from_bytes(declaration));
    let module = parser.parse_module(&Scope::new_global(), &mut interner).ok()?;
    let [ModuleItem::ImportDeclaration(import)] = module.items().items() else { return None };

    let name = |symbol| interner.resolve_expect(symbol).to_string();
    let mut patterns = Vec::from_iter(
        import.default().map(|local| format!("{{ default: {} }}", name(local.sym()))),
    );
    match import.kind() {
        ImportKind::DefaultOrUnnamed => {}
        ImportKind::Namespaced { binding } => patterns.push(name(binding.sym())),
        ImportKind::Named { names } => {
            let pairs = names.iter().map(|pair| {
                format!("{}: {},", name(pair.export_name()), name(pair.binding().sym()))
            });
            patterns.push(format!("{{ {} }}", String::from_iter(pairs)));
        }
    }
    if patterns.is_empty() {
        patterns.push("{}".into());
    }
    Some(
        patterns
            .iter()
            .map(|pattern| format!("const {pattern} = await import({specifier});"))
            .collect(),
    )
}
