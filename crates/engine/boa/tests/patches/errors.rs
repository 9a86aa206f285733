use std::path::Path;

use boa_engine::{Context, JsValue, NativeFunction, Source, js_string};

use crate::support::{assert_matches_node, eval_in, run};

#[test]
fn stacks_read_as_in_node() {
    assert_matches_node("stacks");
}

#[test]
fn messages_read_as_in_node() {
    assert_matches_node("messages");
}

#[test]
fn any_thrown_value_has_a_site() {
    let error = run(&mut Context::default(), "function f() {\n  throw 1;\n}\nf();").unwrap_err();
    let frames = error.frames();
    assert_eq!(frames[0].to_string(), "f (test.js:2:3)");
    assert_eq!(frames[0].source_line().unwrap(), "  throw 1;");
    assert_eq!(frames[1].to_string(), "test.js:4:1");
}

#[test]
fn a_native_function_finds_its_call_site() {
    let context = &mut Context::default();
    let here = NativeFunction::from_fn_ptr(|_, _, context| {
        Ok(js_string!(context.call_sites().next().unwrap().to_string()).into())
    });
    context.register_global_builtin_callable(js_string!("here"), 0, here).unwrap();
    assert_eq!(eval_in(context, "\nString(here())"), "test.js:2:8");
}

#[test]
fn a_function_knows_its_definition() {
    let function =
        run(&mut Context::default(), "'😀';\n'😀'; const tick = () => {}; tick").unwrap();
    let site = function.as_object().unwrap().definition_site().unwrap();
    assert_eq!(site.to_string(), "tick (test.js:2:19)");
}

#[test]
fn a_compiled_function_keeps_its_lines_and_columns() {
    let context = &mut Context::default();
    for (body, expected) in [("throw a", "m.js:1:1"), ("#!/bin/x\r\n  throw a // end", "m.js:2:3")]
    {
        let body = Source::from_bytes(body).with_path(Path::new("m.js"));
        let function = context.compile_function(body, &["a"]).unwrap();
        let error = function.call(&JsValue::undefined(), &[7.into()], context).unwrap_err();
        assert_eq!(error.as_opaque(), Some(&7.into()));
        assert_eq!(error.frames()[0].to_string(), expected);
    }
}

#[test]
fn syntax_errors_have_a_site() {
    let context = &mut Context::default();
    for (body, message, site) in [
        ("1;\nlet x = ;", "Unexpected token ';'", "m.js:2:9"),
        ("if (a) {\n", "Unexpected end of input", "m.js:2:1"),
        ("a();\n}", "Unexpected token '}'", "m.js:2:1"),
        ("}); (function () {", "Unexpected token '}'", "m.js:1:1"),
        ("\nconst a = 1;", "Identifier 'a' has already been declared", "m.js:2:7"),
        ("import x from 'x';", "Cannot use import statement outside a module", "m.js:1:1"),
    ] {
        let source = Source::from_bytes(body).with_path(Path::new("m.js"));
        let error = context.compile_function(source, &["a"]).unwrap_err();
        assert_eq!(error.as_native().unwrap().message(), message, "{body}");
        assert_eq!(error.syntax_site().unwrap().to_string(), site, "{body}");
    }
}

#[test]
fn more_messages_match_node() {
    assert_matches_node("more-messages");
}

#[test]
fn stacks_survive_proxies_and_getters() {
    assert_matches_node("indirect-stacks");
}

#[test]
fn sloppy_functions_know_their_callers() {
    assert_matches_node("callers");
}
