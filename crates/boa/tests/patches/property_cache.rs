use crate::support::assert_matches_node;

#[test]
fn accesses_follow_changes_along_the_prototype_chain() {
    assert_matches_node("property-cache");
}
