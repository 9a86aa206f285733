use crate::support::assert_matches_node;

#[test]
fn concatenation_keeps_strings_immutable() {
    assert_matches_node("strings");
}

#[test]
fn replacing_refuses_too_long_a_result() {
    assert_matches_node("long-results");
}
