use crate::support::assert_matches_node;

#[test]
fn inline_caches_follow_changes() {
    assert_matches_node("inline-caches");
}
