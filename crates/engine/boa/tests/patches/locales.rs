use boa_engine::Context;

use crate::support::{assert_matches_node, eval_in, run};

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

#[test]
fn methods_for_ranges_of_dates_can_be_bound_and_say_that_they_are_lacking() {
    for name in ["formatRange", "formatRangeToParts"] {
        let source =
            format!("var format = Intl.DateTimeFormat(); format.{name}.bind(format)(0, 1)");
        let error = run(&mut Context::default(), &source).unwrap_err().to_string();
        assert!(error.contains("formatRange is not supported"), "{error}");
    }
}

#[test]
fn a_long_language_is_passed_over() {
    let source = "[(1.5).toLocaleString('default') === (1.5).toLocaleString(),
        (1.5).toLocaleString(['generic-US', 'de']), Intl.Collator.supportedLocalesOf('default').length].join(' ')";
    assert_eq!(eval_in(&mut Context::default(), source), "true 1,5 0");
    assert!(run(&mut Context::default(), "new Intl.Collator('default-')").is_err());
}
