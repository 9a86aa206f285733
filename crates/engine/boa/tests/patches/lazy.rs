use boa_engine::property::Attribute;
use boa_engine::{Context, Source, js_string};

use crate::support::eval_in;

/// A context whose global `object` has a lazy property between two others, built by `source`.
fn with_lazy_property(source: &'static str) -> Context {
    let mut context = Context::default();
    eval_in(&mut context, "var builds = 0, object = { before: 1 }");
    let object = context.eval(Source::from_bytes("object")).unwrap().as_object().unwrap();
    let build = move |context: &mut Context| context.eval(Source::from_bytes(source));
    object.define_lazy(js_string!("lazy"), Attribute::all(), build, &context);
    eval_in(&mut context, "object.after = 2");
    context
}

#[test]
fn a_property_is_built_once_on_first_read() {
    let context = &mut with_lazy_property("++builds * 10");
    assert_eq!(eval_in(context, "Reflect.ownKeys(object) + builds"), "before,lazy,after0");
    let reads = "[1, 2, 3].map(() => Object.create(object).lazy + object.lazy) + ' ' + builds";
    assert_eq!(eval_in(context, reads), "20,20,20 1");
}

#[test]
fn a_property_has_the_descriptor_of_plain_data() {
    let context = &mut with_lazy_property("7");
    assert_eq!(
        eval_in(context, "JSON.stringify(Object.getOwnPropertyDescriptor(object, 'lazy'))"),
        r#"{"value":7,"writable":true,"enumerable":true,"configurable":true}"#
    );
}

#[test]
fn a_failed_build_is_tried_again() {
    let context = &mut with_lazy_property("if (!builds++) throw 'no'; `was ${object.lazy}`");
    let reads = "[1, 2, 3].map(() => { try { return object.lazy } catch (e) { return e } })";
    assert_eq!(eval_in(context, reads), "no,was undefined,was undefined");
}

#[test]
fn intrinsics_look_the_same_in_any_order() {
    let describe_after = |first: &str| {
        let script = "
            const ids = new Map(), lines = [];
            const id = (v) => Object(v) !== v ? String(v) : ids.get(v) ?? ids.set(v, ids.size).get(v);
            id(globalThis);
            for (const object of ids.keys()) {
                lines.push(id(Object.getPrototypeOf(object)));
                for (const key of Reflect.ownKeys(object)) {
                    const descriptor = Object.getOwnPropertyDescriptor(object, key);
                    lines.push(String(key), Object.values(descriptor).map(id));
                }
            }
            lines.join()";
        eval_in(&mut Context::default(), &format!("{first}; {script}"))
    };
    let expected = describe_after("");
    assert!(expected.contains("getUTCFullYear") && expected.contains("resolvedOptions"));
    for first in [
        "(function () { arguments })()",
        "(function* () {})().next()",
        "(async function* () {})",
        "Uint8Array; parseInt; Intl",
        "new Set().values().map(String)",
        "try { null.x } catch {}",
    ] {
        assert!(describe_after(first) == expected, "after {first}");
    }
}

#[test]
fn prototypes_are_built_unseen() {
    crate::support::assert_matches_node("function-prototypes");
}
