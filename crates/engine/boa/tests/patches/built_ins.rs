use boa_engine::Context;

use crate::support::{assert_matches_node, eval_in};

#[test]
fn bytes_convert_to_and_from_text() {
    assert_matches_node("byte-text");
}

#[test]
fn proposals_can_be_left_out() {
    let present =
        "[Promise.allKeyed, Math.sumPrecise, Iterator.prototype.includes, Array.fromAsync,
        !Object.hasOwn(Error(), 'stack'), Error().stack].map(Boolean)";
    assert_eq!(eval_in(&mut Context::default(), present), "true,true,true,true,true,true");
    let context = &mut crate::support::without_proposals();
    assert_eq!(eval_in(context, present), "false,false,false,true,false,true");
}

#[test]
fn numbers_round_as_in_node() {
    assert_matches_node("number-digits");
}

#[test]
fn odd_receivers_work_as_in_node() {
    assert_matches_node("odd-receivers");
}

#[test]
fn math_has_the_digits_of_node() {
    assert_matches_node("math");
}
