//! The text form of a schedule, on seeded random input.

use fastrand::Rng;
use jsrun_sim::Schedule;

#[test]
fn any_text_is_a_schedule_or_an_error_and_schedules_print_as_they_parse() {
    let pieces = "v1|,j5|,|t|s|q|f|p|e|0|7|+|=|-|99999999999|é| |,s3+2|,p1=4|,q0+1|,f2+9|,e0=1";
    let pieces = Vec::from_iter(pieces.split('|'));
    let (mut random, mut parsed) = (Rng::with_seed(1), 0);
    for _ in 0..50_000 {
        let start = if random.bool() { "v1,j5" } else { "" };
        let text = (0..random.usize(..6))
            .fold(start.to_owned(), |text, _| text + random.choice(&pieces).unwrap());
        match text.parse::<Schedule>() {
            Ok(schedule) => {
                assert_eq!(schedule.deviations.len() + 1, text.matches(',').count(), "{text}");
                assert_eq!(schedule.to_string().parse(), Ok(schedule));
                parsed += 1;
            }
            Err(error) => assert!(error.to_string().contains("schedule")),
        }
    }
    assert!(parsed > 1000);
}
