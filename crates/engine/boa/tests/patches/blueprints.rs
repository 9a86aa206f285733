//! Code that is compiled once for several contexts.

use boa_engine::{Context, FunctionBlueprint, JsValue, ModuleBlueprint, Source};

use crate::support::eval_in;

#[test]
fn contexts_share_code_and_no_state() {
    let body = "const tag = (parts) => parts, parts = (() => tag`a`)();
        globalThis.seen = (globalThis.seen ?? '') + (parts instanceof Array && parts !== globalThis.last);
        globalThis.last = parts;";
    let module = format!("function hoisted() {{ {body} }} export default hoisted();");
    let mut last = Context::default();
    let function = FunctionBlueprint::new(Source::from_bytes(body), &[], &mut last).unwrap();
    let module = ModuleBlueprint::new(Source::from_bytes(&module), &mut last).unwrap();
    // The context before is either alive or gone, and each has the code built twice.
    for is_last_kept in [false, false, true, false, false] {
        let mut context = Context::default();
        std::mem::swap(context.interner_mut(), last.interner_mut());
        let _kept = is_last_kept.then_some(last);
        for _ in 0..2 {
            let built = function.build(&mut context).unwrap();
            built.call(&JsValue::null(), &[], &mut context).unwrap();
            module.build(&mut context).load_link_evaluate(&mut context);
            context.run_jobs().unwrap();
        }
        assert_eq!(eval_in(&mut context, "seen"), "true".repeat(4));
        last = context;
    }
    assert!(last.can_share_code());
    eval_in(&mut last, "let global = 1");
    assert!(!last.can_share_code());
}
