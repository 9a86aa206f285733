use crate::support::assert_matches_node;

#[test]
fn operators_agree_on_every_kind_of_value() {
    assert_matches_node("operators");
}

#[test]
fn variables_resolve_in_every_kind_of_scope() {
    assert_matches_node("variables");
}

#[test]
fn arrays_notice_what_makes_them_special() {
    assert_matches_node("arrays");
}

#[test]
fn objects_are_filled_as_specified() {
    assert_matches_node("object-literals");
}
