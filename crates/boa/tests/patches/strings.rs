use crate::support::assert_matches_node;

#[test]
fn concatenation_keeps_strings_immutable() {
    assert_matches_node("strings");
}
