use crate::support::assert_matches_node;

#[test]
fn concatenation_keeps_strings_immutable() {
    assert_matches_node("strings");
}

#[test]
fn replacing_refuses_too_long_a_result() {
    assert_matches_node("long-results");
}

#[test]
fn lone_surrogates_are_kept() {
    assert_matches_node("lone-surrogates");
}

#[test]
fn room_is_reused_only_when_nothing_holds_it() {
    assert_matches_node("reused-room");
}
