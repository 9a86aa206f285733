use boa_engine::Context;

use crate::support::{assert_matches_node, run};

#[test]
fn numbers_match_node() {
    assert_matches_node("locale-numbers");
}

#[test]
fn dates_match_node() {
    assert_matches_node("locale-dates");
}

#[test]
fn relative_times_match_node() {
    assert_matches_node("relative-times");
}

#[test]
fn what_is_unsupported_is_named() {
    for (source, name) in [
        ("(1).toLocaleString('sw', { style: 'percent' })", "style 'percent'"),
        ("(1).toLocaleString('de', { style: 'unit', unit: 'day' })", "unit 'day'"),
        ("new Date().toLocaleString('en', { dayPeriod: 'long' })", "dayPeriod"),
        ("new Intl.RelativeTimeFormat('fr').format(1, 'day')", "Intl.RelativeTimeFormat"),
    ] {
        let error = run(&mut Context::default(), source).unwrap_err().to_string();
        assert!(error.contains(&format!("{name} is not supported for the locale")), "{error}");
    }
}
