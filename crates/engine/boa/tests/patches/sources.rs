use std::path::Path;
use std::rc::Rc;

use boa_engine::{Context, Module, Origin, Origins, Source};

use crate::support::{assert_matches_node, run, without_proposals};

/// What opens and what closes one level of each way to nest.
const NESTINGS: &[(&str, &str)] = &[
    ("(", ")"),
    ("[", "]"),
    ("{", "}"),
    ("({a:", "})"),
    ("f(", ")"),
    ("!", ""),
    ("a=", ""),
    ("a=>", ""),
    ("a?a:", ""),
    ("if(a);else ", ""),
    ("`${", "}`"),
    ("(function(){return ", "})"),
    ("(class{m(){", "}})"),
];

/// The links of chains.
const LINKS: &[&str] = &["+a", ".a", "()", "[0]", ",a", "&&a", " in a", "``"];

fn compile(context: &mut Context, code: &str) -> Result<(), String> {
    let module = Module::parse(Source::from_bytes(code), None, context).map(drop);
    let script = run(context, &format!("(function () {{ {code} }})")).map(drop);
    module.and(script).map_err(|error| error.to_string())
}

#[test]
fn functions_keep_their_text_and_errors_read_as_in_node() {
    assert_matches_node("function-text");
}

#[test]
fn nesting_works_to_the_limit_and_is_refused_past_it() {
    let context = &mut Context::default();
    for (open, close) in NESTINGS {
        let nest = |depth| format!("{}a{}", open.repeat(depth), close.repeat(depth));
        assert_eq!(compile(context, &nest(1_000)), Ok(()), "{open}");
        assert!(compile(context, &nest(500_000)).unwrap_err().starts_with("RangeError"), "{open}");
    }
}

#[test]
fn chains_work_to_the_limit_and_are_refused_past_it() {
    let context = &mut Context::default();
    for link in LINKS {
        let chain = |length| format!("a{}", link.repeat(length));
        assert_eq!(compile(context, &chain(5_000)), Ok(()), "{link}");
        assert!(compile(context, &chain(500_000)).unwrap_err().starts_with("RangeError"), "{link}");
    }
}

#[test]
fn long_lists_are_not_chains() {
    let context = &mut Context::default();
    let length = run(context, &format!("var list = [{}]; list.length", "-1,".repeat(250_000)));
    assert_eq!(length.unwrap(), 250_000.into());
}

#[test]
fn misplaced_using_declarations_are_refused() {
    for source in [
        "await using a = null;",
        "async () => { await using a = null, [] = null; }",
        "async () => { switch (0) { default: await using a = null; } }",
    ] {
        let error = crate::support::run(&mut boa_engine::Context::default(), source).unwrap_err();
        assert!(error.to_string().contains("SyntaxError"), "{source}: {error}");
    }
}

#[test]
fn the_grammar_is_nodes() {
    assert_matches_node("grammar");
}

#[test]
fn modules_take_every_form() {
    for source in [
        "let a; export { a }",
        "export default async () => {}",
        "export default async a => a",
        "export default async(1)",
        "import async, { of, using, true as a } from 'a'; export { a as null }",
        "import { async } from 'a'",
        "import source from 'a'; import source from from 'a'",
    ] {
        let module = Module::parse(Source::from_bytes(source), None, &mut Context::default());
        assert!(module.is_ok(), "{source}: {module:?}");
    }
}

#[test]
fn module_syntax_is_told_from_other_errors() {
    for (source, expected) in [
        ("import a from 'a'", true),
        ("1; export {}", true),
        ("() => import.meta", true),
        ("import(", false),
        ("var export", false),
        ("throw new SyntaxError('Cannot use import statement outside a module')", false),
    ] {
        let error = run(&mut Context::default(), source).unwrap_err();
        assert_eq!(error.is_module_syntax(), expected, "{source}");
    }
}

#[test]
fn a_generated_source_shows_the_places_of_its_original() {
    #[derive(Debug)]
    struct TenLinesDown;
    impl Origins for TenLinesDown {
        fn find(&self, line: u32, column: u32) -> Option<Origin<'_>> {
            Some(Origin { path: "first.ts".as_ref(), line: line + 10, column })
        }

        fn text(&self, _: &Path) -> Option<&str> {
            None
        }
    }
    let code = "const { stack } = new Error();
        Error.prepareStackTrace = (_, [site]) => `${site.getFileName()}:${site.getLineNumber()}`;
        `${stack} ${new Error().stack}`";
    let source = Source::from_bytes(code).with_path("made.js".as_ref());
    let value = without_proposals().eval(source.with_origins(Some(Rc::new(TenLinesDown))));
    assert_eq!(value.unwrap().as_string().unwrap(), "Error\n    at first.ts:11:19 made.js:3");
}
