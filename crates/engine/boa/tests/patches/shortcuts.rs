//! Each script repeats its cases, because a first run takes none of the shortcuts that need caches.

use crate::support::assert_matches_node;

#[test]
fn arrays_are_searched_and_shortened_as_in_node() {
    assert_matches_node("array-search");
}

#[test]
fn elements_of_any_object_are_as_in_node() {
    assert_matches_node("plain-elements");
}

#[test]
fn properties_are_copied_as_in_node() {
    assert_matches_node("copied-properties");
}

#[test]
fn functions_are_bound_as_in_node() {
    assert_matches_node("bound-functions");
}

#[test]
fn arguments_are_gathered_and_spread_as_in_node() {
    assert_matches_node("gathered-arguments");
}

#[test]
fn native_iterators_step_as_in_node() {
    assert_matches_node("native-iterators");
}

#[test]
fn undefined_may_be_hidden() {
    assert_matches_node("hidden-undefined");
}

#[test]
fn calls_and_constructions_as_steps_do_as_in_node() {
    assert_matches_node("call-steps");
}
