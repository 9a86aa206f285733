use crate::support::assert_matches_node;

#[test]
fn results_match_node() {
    assert_matches_node("regexps");
}

#[test]
fn errors_have_v8s_wording() {
    assert_matches_node("regexp-errors");
}
