use crate::support::assert_matches_node;

#[test]
fn maps_and_sets_iterate_as_in_node() {
    assert_matches_node("maps-and-sets");
}

#[test]
fn arrays_change_as_in_node() {
    assert_matches_node("array-changes");
}

#[test]
fn dictionaries_keep_their_order() {
    assert_matches_node("dictionaries");
}

#[test]
fn arrays_with_holes_change_as_in_node() {
    assert_matches_node("holes");
}
