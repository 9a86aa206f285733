use boa_engine::Context;

use crate::support::{assert_matches_node, eval_in};

#[test]
fn operators_agree_on_every_kind_of_value() {
    assert_matches_node("operators");
}

#[test]
fn variables_resolve_in_every_kind_of_scope() {
    assert_matches_node("variables");
}

#[test]
fn arrays_notice_what_makes_them_special() {
    assert_matches_node("arrays");
}

#[test]
fn objects_are_filled_as_specified() {
    assert_matches_node("object-literals");
}

#[test]
fn random_programs_do_as_in_node() {
    assert_matches_node("random-programs");
}

#[test]
fn shortcuts_notice_unusual_objects() {
    assert_matches_node("shortcuts");
}

#[test]
fn long_runs_of_steps_take_no_native_stack() {
    let run = || {
        let body = "n = o.p = n + 1 | 0;".repeat(5000);
        let script = format!(
            "(function (n, o) {{ for (let i = 0; i < 100; i++) {{ {body} }} return n }})(0, {{}})"
        );
        eval_in(&mut Context::default(), &script)
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), "500000");
}

#[test]
fn a_function_may_have_more_registers_than_are_tracked() {
    let names: Vec<_> = (0..300).map(|n| format!("v{n}")).collect();
    let declarations: String = names.iter().map(|name| format!("let {name} = [n++];")).collect();
    let script =
        format!("(n => {{ {declarations} return Math.max({}) + v200[0] }})(0)", names.join(","));
    assert_eq!(eval_in(&mut Context::default(), &script), "499");
}
