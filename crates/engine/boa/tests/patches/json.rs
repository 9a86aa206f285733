use crate::support::assert_matches_node;

#[test]
fn values_match_node() {
    assert_matches_node("json-values");
}

#[test]
fn errors_have_v8s_wording() {
    assert_matches_node("json-errors");
}
