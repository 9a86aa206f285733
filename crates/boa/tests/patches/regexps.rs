use crate::support::assert_matches_node;

#[test]
fn results_match_node() {
    assert_matches_node("regexps");
}
