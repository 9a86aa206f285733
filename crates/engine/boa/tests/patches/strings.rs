use boa_engine::{Context, JsString};

use crate::support::{assert_matches_node, run};

#[test]
fn concatenation_keeps_strings_immutable() {
    assert_matches_node("strings");
}

#[test]
fn replacing_refuses_too_long_a_result() {
    assert_matches_node("long-results");
}

#[test]
fn lone_surrogates_are_kept() {
    assert_matches_node("lone-surrogates");
}

#[test]
fn room_is_reused_only_when_nothing_holds_it() {
    assert_matches_node("reused-room");
}

#[test]
fn a_string_equals_only_its_own_text() {
    let wide = |text: &str| JsString::from(&text.encode_utf16().collect::<Vec<_>>()[..]);
    let [narrow, misread] = ["café", "cafÃ©"].map(JsString::from);
    assert!(wide("some text") == "some text" && narrow == "café");
    assert!(wide("some te") != "some text" && wide("some texts") != "some text");
    assert!(misread != "café");
}

#[test]
fn names_in_source_are_narrow() {
    let name = run(&mut Context::default(), "Object.keys(new class { someField })[0]").unwrap();
    assert!(name.as_string().unwrap().as_str().is_latin1());
}
