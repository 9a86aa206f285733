use boa_engine::Context;

use crate::support::{assert_matches_node, eval_in};

#[test]
fn loose_forms_parse_as_in_node() {
    assert_matches_node("date-parsing");
}

/// The expected values are Node's under each `TZ`.
#[test]
fn local_time_follows_the_zone() {
    let context = &mut Context::default();
    let mut check = |zone, source: &str, expected: &str| {
        context.set_time_zone(Some(zone));
        assert_eq!(eval_in(context, source), expected, "{source} in {zone}");
    };
    let utc = |local: &str| format!("new Date({local}).toISOString()");
    check("America/New_York", &utc("2021, 2, 14, 2, 30"), "2021-03-14T07:30:00.000Z");
    check("America/New_York", &utc("2021, 2, 14, 3, 30"), "2021-03-14T07:30:00.000Z");
    check("America/New_York", &utc("2021, 10, 7, 1, 30"), "2021-11-07T05:30:00.000Z");
    check(":Europe/Paris", &utc("'2021-10-31T02:30'"), "2021-10-31T00:30:00.000Z");
    check("Europe/Paris", &utc("'Jul 1 2100'"), "2100-06-30T22:00:00.000Z");
    check("JST-9", "new Date(0).getTimezoneOffset()", "-540");
    check("Nowhere", "new Date(0).getHours()", "0");
    check("Asia/Tokyo", "new Date(0).toLocaleString('en-US')", "1/1/1970, 9:00:00 AM");
    check("Asia/Tokyo", "Intl.DateTimeFormat().resolvedOptions().timeZone", "Asia/Tokyo");
    check("Asia/Tokyo", "Temporal.Now.timeZoneId()", "Asia/Tokyo");
    check("Asia/Tokyo", "Date.parse(new Date(5000))", "5000");
    // The zone's name is in the default locale, so only its presence is certain.
    let shown = "/^(.*) \\(.+\\)$/.exec(new Date(1616893200000))[1]";
    check("Europe/Paris", shown, "Sun Mar 28 2021 03:00:00 GMT+0200");
    check("America/Los_Angeles", shown, "Sat Mar 27 2021 18:00:00 GMT-0700");
}
