use boa_engine::property::Attribute;

use crate::support::assert_matches_node;

#[test]
fn inline_caches_follow_changes() {
    assert_matches_node("inline-caches");
}

#[test]
fn keys_are_found_as_tables_grow_and_shrink() {
    assert_matches_node("property-tables");
}

#[test]
fn attributes_can_be_cleared() {
    let mut attribute = Attribute::all();
    attribute.set_writable(false);
    assert_eq!(attribute, Attribute::ENUMERABLE | Attribute::CONFIGURABLE);
    attribute.set_enumerable(false);
    assert_eq!(attribute, Attribute::CONFIGURABLE);
    attribute.set_configurable(false);
    assert_eq!(attribute, Attribute::empty());
}
