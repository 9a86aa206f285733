use boa_engine::{Context, Module, Source};

use crate::support::{assert_matches_node, eval_in, run};

#[test]
fn overflow_is_a_range_error_on_any_thread() {
    for kib in [512, 4096] {
        let thread = std::thread::Builder::new().stack_size(kib * 1024);
        thread.spawn(|| assert_matches_node("stack-overflow")).unwrap().join().unwrap();
    }
}

#[test]
fn caught_exceptions_leak_no_slots() {
    let context = &mut Context::default();
    context.runtime_limits_mut().set_stack_size_limit(200);
    let catcher = "function fail(a, b) { throw 1; }
        var caught = 0;
        for (let i = 0; i < 1000; i++) try { fail(1, 2); } catch (one) { caught += one; }
        caught";
    assert_eq!(eval_in(context, catcher), "1000");
    for _ in 0..1000 {
        assert_eq!(run(context, "fail(1, 2)").unwrap_err().as_opaque(), Some(&1.into()));
    }
}

#[test]
fn linking_leaks_no_slots() {
    let context = &mut Context::default();
    context.runtime_limits_mut().set_stack_size_limit(200);
    for _ in 0..200 {
        let source = Source::from_bytes("const a = 1; export { a }");
        let module = Module::parse(source, None, context).unwrap();
        module.load(context);
        module.link(context).unwrap();
    }
    assert_eq!(eval_in(context, "(() => 1)()"), "1");
}
