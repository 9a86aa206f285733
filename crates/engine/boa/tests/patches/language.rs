use boa_engine::builtins::promise::PromiseState;
use boa_engine::{Context, Module, Source};

use crate::support::{assert_matches_node, eval_in};

#[test]
fn operands_keep_their_order() {
    assert_matches_node("operands");
}

#[test]
fn abrupt_completions_clean_up() {
    assert_matches_node("completions");
}

#[test]
fn scopes_resolve() {
    assert_matches_node("scopes");
}

#[test]
fn a_module_keeps_this_for_nested_arrows() {
    let context = &mut Context::default();
    let source = "export const o = { x: 1, f() { return () => () => this.x; } }; globalThis.x = o.f()()() + 1;";
    Module::parse(Source::from_bytes(source), None, context).unwrap().load_link_evaluate(context);
    context.run_jobs().unwrap();
    assert_eq!(eval_in(context, "x"), "2");
}

#[test]
fn sorting_takes_any_comparator() {
    assert_matches_node("sorting");
}

#[test]
fn resources_are_disposed() {
    assert_matches_node("using");
}

#[test]
fn a_module_disposes_at_its_end() {
    let context = &mut Context::default();
    let source = "globalThis.log = [];
        using a = { [Symbol.dispose]() { log.push('a'); } };
        await using b = { async [Symbol.asyncDispose]() { await 0; log.push('b'); } };
        log.push('body');";
    let module = Module::parse(Source::from_bytes(source), None, context).unwrap();
    let done = module.load_link_evaluate(context);
    context.run_jobs().unwrap();
    assert!(matches!(done.state(), PromiseState::Fulfilled(_)));
    assert_eq!(eval_in(context, "log"), "body,b,a");
}

#[test]
fn symbols_are_held_weakly() {
    let context = &mut Context::default();
    eval_in(
        context,
        "var kept = Symbol('kept'), map = new WeakMap([[kept, 1]]), set = new WeakSet([kept]);
         var alive = new WeakRef(kept), dead = new WeakRef(Symbol());
         for (let i = 0; i < 100; i++) set.add(Symbol());",
    );
    context.clear_kept_objects();
    boa_engine::gc::force_collect();
    let found =
        "[map.get(kept), set.has(kept), alive.deref() === kept, dead.deref() === undefined]";
    assert_eq!(eval_in(context, found), "1,true,true,true");
    assert_eq!(
        eval_in(context, "try { set.add(Symbol.for('a')); } catch (e) { e.name }"),
        "TypeError"
    );
}

#[test]
fn huge_lengths_are_refused() {
    let context = &mut Context::default();
    for call in [
        "a.join()",
        "a.toLocaleString()",
        "a.toSorted()",
        "a.toReversed()",
        "a.with(0, 1)",
        "a.toSpliced(0, 1)",
        "Math.max.apply(0, a)",
        "Reflect.construct(Array, a)",
    ] {
        let source =
            format!("var a = Array(2 ** 32 - 1); try {{ {call} }} catch (error) {{ error.name }}");
        assert_eq!(eval_in(context, &source), "RangeError", "{call}");
    }
}

#[test]
fn spreading_ignores_inherited_setters() {
    let source = "Object.defineProperty(Array.prototype, 0, { set() {} }); Math.min(...[1, 2])";
    assert_eq!(eval_in(&mut Context::default(), source), "1");
}

#[test]
fn async_disposal_survives_a_tampered_promise() {
    for (constructor, outcome) in
        [("{ value: Promise }", "closed"), ("{ get() { throw 'refused'; } }", "refused")]
    {
        let context = &mut Context::default();
        let source = format!(
            "var outcome, disposed = (async function* () {{}})();
             var promise = Promise.resolve();
             Object.defineProperty(promise, 'constructor', {constructor});
             disposed.return = () => promise;
             disposed[Symbol.asyncDispose]().then(() => 'closed', (error) => error).then((value) => outcome = value);"
        );
        eval_in(context, &source);
        assert_eq!(eval_in(context, "outcome"), outcome);
    }
}

#[test]
fn cases_share_a_scope() {
    assert_matches_node("cases");
}

#[test]
fn classes_keep_their_parts() {
    assert_matches_node("class-parts");
}

#[test]
fn a_function_may_be_named_async() {
    assert_matches_node("async-calls");
}

#[test]
fn patterns_take_every_form() {
    assert_matches_node("patterns");
}

#[test]
fn variables_are_dead_until_declared() {
    assert_matches_node("dead-zones");
}

#[test]
fn eval_sees_its_surroundings() {
    assert_matches_node("eval-scopes");
}

#[test]
fn strictness_is_inherited() {
    assert_matches_node("strictness");
}

#[test]
fn block_functions_are_hoisted() {
    assert_matches_node("block-functions");
}

#[test]
fn fields_see_their_class() {
    assert_matches_node("fields");
}

#[test]
fn calls_keep_their_receiver() {
    assert_matches_node("receivers");
}

#[test]
fn a_later_script_declares_for_earlier_code() {
    let context = &mut Context::default();
    eval_in(context, "globalThis.b = 0; var read = () => [a, b], write = () => { a = 3; }, c = b");
    eval_in(context, "const a = 1; let b = 2");
    assert_eq!(eval_in(context, "read()"), "1,2");
    assert_eq!(eval_in(context, "try { write(); } catch (error) { error.name }"), "TypeError");
}
