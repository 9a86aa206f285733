use boa_engine::{Context, JsValue, Module, NativeFunction, Source, js_string};

use crate::support::{eval_in, run};

/// A context in which `stop()` sets the flag, and returns as if nothing had happened.
fn stoppable() -> Context {
    let mut context = Context::default();
    let stop = NativeFunction::from_fn_ptr(|_, _, context| {
        context.interrupt_handle().interrupt();
        Ok(JsValue::undefined())
    });
    context.register_global_builtin_callable(js_string!("stop"), 0, stop).unwrap();
    eval_in(&mut context, "var seen = ''; function spin() { stop(); while (true) {} }");
    context
}

#[test]
fn nothing_catches_or_loses_an_interrupt() {
    let context = &mut stoppable();
    for source in [
        "stop(); for (;;);",
        "stop(); do continue; while (true);",
        "try { spin(); } catch { seen += 'catch'; } finally { seen += 'finally'; }",
        "[1].forEach(spin)",
        "new Promise(spin)",
        "Promise.resolve().then(spin)",
        "Promise.resolve({ then: spin })",
        "Promise.resolve({ get then() { spin(); } })",
        "Promise.all({ [Symbol.iterator]: spin })",
        "(async () => spin())()",
        "(async () => { await 0; spin(); })()",
        "(async () => { stop(); await 0; seen += 'resumed'; })()",
        "(async () => ({ get then() { spin(); } }))()",
        "(async () => { for await (const x of [1]) spin(); })()",
        "(function* () { spin(); })().next()",
        "(async function* () { spin(); })().next()",
        "(async function* () { await 0; spin(); })().next()",
        "(async function* () { yield { get then() { spin(); } }; })().next()",
        "Array.fromAsync([1], spin)",
        "Array.from({ [Symbol.iterator]: () => ({ next: () => ({}), return: spin }) }, () => x)",
        "stop(); Array.prototype.includes.call({ length: 2 ** 53 }, 1)",
        "eval('spin()')",
    ] {
        assert!(run(context, source).is_err_and(|error| error.is_interrupt()), "{source}");
        assert!(run(context, "1").unwrap_err().is_interrupt(), "{source}");
        context.interrupt_handle().clear();
        assert_eq!(eval_in(context, "[seen].map((text) => text)"), "", "{source}");
    }
}

#[test]
fn modules_pass_it_on() {
    for source in ["spin()", "spin(); await 0", "await 0; spin()"] {
        let context = &mut stoppable();
        let module = Module::parse(Source::from_bytes(source), None, context).unwrap();
        module.load_link_evaluate(context);
        assert!(context.run_jobs().unwrap_err().is_interrupt(), "{source}");
    }
}

#[test]
fn another_thread_can_interrupt() {
    let context = &mut Context::default();
    let handle = context.interrupt_handle();
    std::thread::spawn(move || handle.interrupt());
    assert!(run(context, "while (true) {}").unwrap_err().is_interrupt());
}

#[test]
fn the_first_place_is_kept() {
    let context = &mut stoppable();
    run(context, "function busy() {\n  stop();\n  while (true) {}\n}\nbusy();").unwrap_err();
    run(context, "spin()").unwrap_err();
    let frames = context.interrupted_at();
    assert_eq!(frames[0].function_name(), "busy");
    assert_eq!(frames.iter().map(|frame| frame.line().unwrap()).collect::<Vec<_>>(), [3, 5]);
    context.forget_interrupt();
    assert!(context.interrupted_at().is_empty());
}

#[test]
fn a_loop_with_no_test_has_a_place() {
    let context = &mut stoppable();
    run(context, "for (;;) break;\nstop();\n\nfor (;;);").unwrap_err();
    assert_eq!(context.interrupted_at()[0].line(), Some(4));
}

#[test]
fn long_built_ins_stop() {
    let context = &mut stoppable();
    eval_in(context, "var bytes = new Uint8Array(9), endless = { length: 2 ** 53 };");
    for source in [
        "Intl.getCanonicalLocales(endless)",
        "new Intl.ListFormat().format([].values.call(endless).map(String))",
        "bytes.fill(1)",
        "bytes.indexOf(1)",
        "bytes.join()",
        "Uint8Array.from({ length: 9 })",
        "'aa'.replaceAll('a', 'b')",
        "'aa'.lastIndexOf('b')",
        "'a'.match(Object.assign(/a/g, { exec: Array.bind(0, 'a', 'b') }))",
        "var loop = {}; loop.__proto__ = new Proxy(loop, {}); loop instanceof Array",
    ] {
        let result = run(context, &format!("stop(); {source}"));
        assert!(result.is_err_and(|error| error.is_interrupt()), "{source}");
        context.interrupt_handle().clear();
    }
}

#[test]
fn a_runaway_regular_expression_stops() {
    let context = &mut Context::default();
    eval_in(context, "var text = 'a'.repeat(99) + 'b', seen = '';");
    for source in [
        "/(a+)+$/.test(text)",
        "/(a+)+$/y.exec(text)",
        "/(a+)+$/u.exec(text + '😀')",
        "text.match(/(a+)+$/g)",
        "text.matchAll(/(a+)+$/g).next()",
        "text.search(/(a+)+$/)",
        "text.replace(/(a+)+$/, '')",
        "text.replaceAll(/(a+)+$/g, '')",
        "text.split(/(a+)+$/)",
    ] {
        let handle = context.interrupt_handle();
        let stopper = std::thread::spawn(move || {
            // The result is the same if the match has not begun by then.
            std::thread::sleep(std::time::Duration::from_millis(20));
            handle.interrupt();
        });
        let result = run(context, &format!("try {{ {source} }} finally {{ seen += 'finally' }}"));
        assert!(result.is_err_and(|error| error.is_interrupt()), "{source}");
        stopper.join().unwrap();
        context.interrupt_handle().clear();
        assert_eq!(eval_in(context, "seen + /a+b/.test(text)"), "true");
    }
}

#[test]
fn loops_and_recursion_pause_as_their_work_mounts() {
    use boa_engine::watch;

    thread_local!(static PAUSES: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });
    let context = &mut Context::default();
    for source in
        ["for (let i = 0; i < 2e5; i++);", "(function f(n) { n && f(n - 1) + f(n - 1) })(17)"]
    {
        let before = watch::work();
        watch::pause_every(Some(10_000), || PAUSES.set(PAUSES.get() + 1));
        eval_in(context, source);
        watch::pause_every(None, || {});
        let (work, pauses) = (watch::work() - before, PAUSES.take());
        assert!(work >= 200_000 && (work / 11_100..=work / 10_000).contains(&pauses), "{source}");
    }
}
