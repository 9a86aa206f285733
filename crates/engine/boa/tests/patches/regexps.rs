use crate::support::assert_matches_node;

#[test]
fn results_match_node() {
    assert_matches_node("regexps");
}

#[test]
fn errors_have_v8s_wording() {
    assert_matches_node("regexp-errors");
}

#[test]
fn case_is_ignored_as_in_node() {
    assert_matches_node("ignored-case");
}

#[test]
fn groups_have_their_names() {
    assert_matches_node("group-names");
}

#[test]
fn surrogates_are_escaped_as_in_node() {
    assert_matches_node("escaped-surrogates");
}
