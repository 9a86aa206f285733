use boa_engine::{Context, JsValue, NativeFunction, js_string};

use crate::support::{assert_matches_node, eval_in, run};

#[test]
fn call_and_apply_pass_everything_on() {
    assert_matches_node("forwarded-calls");
}

/// Whether the last call of `probe` in `source` was told that its result is discarded.
fn discards(source: &str) -> bool {
    let context = &mut Context::default();
    let probe = NativeFunction::from_fn_ptr(|_, _, context| {
        let discarded = context.result_is_discarded();
        context.global_object().set(js_string!("told"), discarded, true, context)?;
        Ok(JsValue::undefined())
    });
    context.register_global_builtin_callable(js_string!("probe"), 0, probe).unwrap();
    eval_in(context, &format!("(function () {{ {source} }})().done"));
    eval_in(context, "told").parse().unwrap()
}

#[test]
fn a_native_function_knows_when_its_result_is_discarded() {
    for source in [
        "probe();",
        "globalThis.probe(1, 2);",
        "for (let i = 0; i < 1; probe()) i++;",
        "const f = () => probe(); f();",
        "function f(x) { { let y = () => y; return probe(x); } } const g = () => f(); g();",
        "new Promise((resolve) => probe(resolve));",
    ] {
        assert!(discards(&format!("{source} return 0;")), "{source}");
    }
    for source in [
        "const kept = probe();",
        "String(probe());",
        "[1].map(probe);",
        "[1].map(() => probe());",
        "const f = () => probe(); const kept = f();",
        "const f = async () => probe(); f();",
        "function* f() { return probe(); } f().next();",
        "Object.defineProperty({}, 'x', { get: probe }).x;",
        "class A extends null { constructor() { return probe(); } } try { new A(); } catch {}",
    ] {
        assert!(!discards(&format!("{source} return 0;")), "{source}");
    }
}

#[test]
fn functions_tell_whether_they_may_observe_this() {
    let context = &mut Context::default();
    let mut observes = |source: &str| {
        run(context, &format!("({source})")).unwrap().as_object().unwrap().may_observe_this()
    };
    for source in [
        "() => this",
        "function () { return arguments; }",
        "function () { return function () { return this; }; }",
        "function () { return this; }.bind(1)",
        "Promise.withResolvers().resolve",
    ] {
        assert!(!observes(source), "{source}");
    }
    for source in [
        "function () { return this; }",
        "function (a = this) {}",
        "async function () { return () => async () => this; }",
        "function () { return () => eval('this'); }",
        "function () { return class { [this.name]() {} }; }",
        "{ method() { return super.x; } }.method",
        "Object.prototype.valueOf",
        "new Proxy(() => {}, {})",
    ] {
        assert!(observes(source), "{source}");
    }
}
