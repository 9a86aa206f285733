use boa_engine::{Context, FunctionSyntax, JsObject, Module, RemainingEntries, Source};

use crate::support::run;

fn object(context: &mut Context, source: &str) -> JsObject {
    run(context, &format!("({source})")).unwrap().as_object().unwrap()
}

#[test]
fn proxies_show_their_parts() {
    let context = &mut Context::default();
    let parts = object(context, "new Proxy(Math, JSON)").proxy_parts();
    assert_eq!(parts, Some((object(context, "Math"), object(context, "JSON"))));
}

#[test]
fn functions_show_their_syntax() {
    let context = &mut Context::default();
    for (source, syntax) in [
        ("() => {}", Some(FunctionSyntax::Plain)),
        ("class {}", Some(FunctionSyntax::Class)),
        ("async () => {}", Some(FunctionSyntax::Async)),
        ("function* () {}", Some(FunctionSyntax::Generator)),
        ("async function* () {}", Some(FunctionSyntax::AsyncGenerator)),
        ("Map", None),
    ] {
        assert_eq!(object(context, source).function_syntax(), syntax, "{source}");
    }
    assert!(object(context, "(function () { return arguments; })()").is_arguments());
}

#[test]
fn modules_show_top_level_await() {
    let context = &mut Context::default();
    for (source, expected) in
        [("await 0", true), ("for await (const a of []);", true), ("async () => await 0", false)]
    {
        let module = Module::parse(Source::from_bytes(source), None, context).unwrap();
        assert_eq!(module.has_top_level_await(), expected, "{source}");
    }
}

#[test]
fn iterators_show_what_is_left() {
    let context = &mut Context::default();
    let keys = object(context, "(keys = new Map([[1, 2], [3, 4]]).keys()).next(), keys");
    for _ in 0..2 {
        let left = keys.remaining_entries();
        assert!(matches!(left, Some(RemainingEntries::Values(left)) if left == [3.into()]));
    }
    let left = object(context, "new Set([5]).entries()").remaining_entries();
    assert!(matches!(left, Some(RemainingEntries::Pairs(left)) if left == [(5.into(), 5.into())]));
}

#[test]
fn views_and_patterns_show_what_a_copy_needs() {
    let context = &mut Context::default();
    let buffer = "new ArrayBuffer(8, { maxByteLength: 16 })";
    for class in ["Uint8Array", "DataView"] {
        assert!(object(context, &format!("new {class}({buffer})")).tracks_length());
        assert!(!object(context, &format!("new {class}({buffer}, 0, 8)")).tracks_length());
    }
    let parts = object(context, "/a+/gi").regexp_parts().unwrap();
    assert_eq!(parts.map(|part| part.to_std_string_lossy()), ["a+", "gi"]);
}

#[test]
fn a_layout_copies_a_plain_object() {
    let context = &mut Context::default();
    let mut entries = Vec::new();
    assert!(object(context, "{ get a() {} }").plain_entries(&mut entries).is_none());
    object(context, "{ b: 1, a: 'x' }").plain_entries(&mut entries).unwrap();
    let copy = boa_engine::Layout::new(entries.iter().map(|it| it.0.clone()), context).create();
    for (index, (_, value)) in entries.into_iter().enumerate() {
        boa_engine::Layout::fill(&copy, index, value);
    }
    let text = object(context, "JSON.stringify").call(&0.into(), &[copy.into()], context).unwrap();
    assert_eq!(text.as_string().unwrap(), r#"{"b":1,"a":"x"}"#);
}
