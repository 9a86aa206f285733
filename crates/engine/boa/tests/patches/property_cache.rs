use crate::support::assert_matches_node;

#[test]
fn accesses_follow_changes_along_the_prototype_chain() {
    assert_matches_node("property-cache");
}

#[test]
fn a_hot_property_is_read_and_written_as_by_a_script() {
    use boa_engine::{Context, HotProperty, js_string};

    use crate::support::{eval_in, run};

    let (context, x) = (&mut Context::default(), HotProperty::new(js_string!("x")));
    eval_in(context, "var log = []; 0");
    for (source, expected) in [
        ("({ x: 1 })", "1 2"),
        ("({ y: 0, x: 3 })", "3 2"),
        ("({})", "undefined 2"),
        ("({ __proto__: { x: 4 } })", "4 2"),
        ("({ get x() { return log.length }, set x(v) { log.push(v) } })", "0 1"),
        ("Object.freeze({ x: 5 })", "5 refused"),
        ("new Proxy({}, { get: () => 6 })", "6 6"),
    ] {
        for _ in 0..2 {
            let object = run(context, &format!("log = []; {source}")).unwrap().as_object().unwrap();
            let before = x.get(&object, context).unwrap().display().to_string();
            let after = x.set(&object, 2, context).and_then(|()| x.get(&object, context));
            let after = after.map_or("refused".into(), |value| value.display().to_string());
            assert_eq!(format!("{before} {after}"), expected, "{source}");
        }
    }
}

#[test]
fn for_in_asks_a_proxy_for_its_prototype() {
    let source = "var keys = []; for (var key in new Proxy({ __proto__: { a: 1 }, b: 1 }, {})) keys.push(key); keys";
    assert_eq!(crate::support::eval_in(&mut boa_engine::Context::default(), source), "b,a");
    let circle = "var o = {}; o.__proto__ = new Proxy(o, {}); try { for (var key in o); } catch (e) { e.name }";
    assert_eq!(crate::support::eval_in(&mut boa_engine::Context::default(), circle), "RangeError");
}

#[test]
fn a_proxy_from_the_builder_shares_no_cache_with_plain_objects() {
    use boa_engine::object::builtins::JsProxy;
    use boa_engine::{Context, JsObject, js_string};

    let context = &mut Context::default();
    let target = JsObject::with_null_proto();
    let proxy = JsProxy::builder(target).get(|_, _, _| Ok(7.into())).build(context).unwrap();
    context.global_object().set(js_string!("proxy"), proxy, true, context).unwrap();
    assert_eq!(crate::support::eval_in(context, "[{}, proxy].map((o) => o.x)"), ",7");
}
