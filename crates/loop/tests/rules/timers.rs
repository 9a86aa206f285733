use std::time::Duration;

use jsrun_loop::{Delay, Limit, Time, Wake};

use crate::world::*;

fn at(millis: u64) -> Wake {
    Wake::At(Time::from_millis(millis))
}

#[test]
fn rule_06_order_uses_whole_milliseconds() {
    let w = World::new();
    w.block(0.9);
    w.set_timeout(5, says("timer"));
    w.set_immediate(says("immediate"));
    w.block(4.2);
    assert_eq!(w.play(), "timer immediate");
}

#[test]
fn an_idle_loop_sleeps_to_the_true_deadline() {
    let w = World::new();
    w.block(0.75);
    w.set_timeout(5, says("timer"));
    w.play();
    assert_eq!(w.driver.wakes.take(), [Wake::At(Duration::from_micros(5750).into())]);
}

#[test]
fn rule_07_each_timer_reads_its_own_start() {
    let w = World::new();
    w.set_timeout(10, says("ten"));
    w.block(8.0);
    w.set_timeout(5, does("five", World::log_time));
    assert_eq!(w.play(), "ten five @13");
}

#[test]
fn rule_08_a_delay_out_of_range_is_one() {
    for millis in [0.0, 0.9, -5.0, f64::NAN, f64::INFINITY, 2_147_483_648.0] {
        assert_eq!(Delay::clamped(millis).whole(), 1, "{millis}");
    }
    assert_eq!(Delay::clamped(2_147_483_647.0).whole(), 2_147_483_647);
}

#[test]
fn rule_09_fractions_share_the_list_of_their_whole_part() {
    let w = World::new();
    w.set_timeout(Delay::clamped(1.9).whole(), says("1.9"));
    w.set_timeout(Delay::clamped(1.1).whole(), says("1.1"));
    assert_eq!(w.expiries(), [(1, 1)]);
    assert_eq!(w.play(), "1.9 1.1");
}

#[test]
fn rule_10_lists_sort_by_expiry_then_age() {
    let w = World::new();
    w.set_timeout(10, says("older"));
    w.block(5.0);
    w.set_timeout(5, says("newer"));
    w.set_timeout(4, says("earlier"));
    assert_eq!(w.play(), "earlier older newer");
}

#[test]
fn rule_10_appending_or_removing_the_head_keeps_the_expiry() {
    let w = World::new();
    let head = w.set_timeout(10, says("cleared"));
    w.block(3.0);
    w.set_timeout(10, says("tail"));
    w.clear_timer(head);
    assert_eq!(w.expiries(), [(10, 10)]);
}

#[test]
fn rule_11_an_earlier_list_advances_the_alarm_and_clearing_leaves_it() {
    let w = World::new();
    w.set_timeout(20, says("kept"));
    w.clear_timer(w.set_timeout(5, says("cleared")));
    w.log_passes();
    assert_eq!(w.play(), "[5] [20] kept");
}

#[test]
fn rule_11_after_a_pass_the_alarm_is_at_least_a_millisecond_past_loop_time() {
    let w = World::new();
    w.set_timeout(
        5,
        does("slow", |w| {
            w.block(10.0);
            w.set_timeout(100, says("reads the clock"));
        }),
    );
    w.set_timeout(6, says("overdue"));
    w.play();
    assert_eq!(w.driver.wakes.take(), [at(5), at(16), at(115)]);
}

#[test]
fn rule_12_a_pass_never_reads_the_clock_again() {
    let w = World::new();
    w.set_timeout(
        5,
        does("slow", |w| {
            w.set_immediate(says("immediate"));
            w.block(10.0);
        }),
    );
    w.set_timeout(6, says("overdue"));
    assert_eq!(w.play(), "slow immediate overdue");
}

#[test]
fn rule_13_a_list_fires_all_its_due_timers_before_the_next_list() {
    let w = World::new();
    w.set_timeout(10, says("at-10"));
    w.set_timeout(12, says("at-12"));
    w.block(5.0);
    w.set_timeout(10, says("at-15"));
    w.block(20.0);
    assert_eq!(w.play(), "at-10 at-15 at-12");
}

#[test]
fn rule_13_a_rekeyed_list_goes_behind_its_equals() {
    let w = World::new();
    w.set_timeout(10, says("first"));
    w.block(5.0);
    w.set_timeout(10, says("rekeyed"));
    w.block(1.0);
    w.set_timeout(9, says("newer"));
    assert_eq!(w.play(), "first newer rekeyed");
    assert_eq!(w.expiries(), []);
}

/// An interval of 10 ms that logs the time, runs `body`, and stops at its third run.
fn interval(w: &World, body: fn(&World, &Later)) {
    let (key, mut runs) = (Later::default(), 0);
    let own = key.clone();
    key.set(w.set_interval(
        10,
        does("run", move |w| {
            w.log_time();
            body(w, &own);
            runs += 1;
            if runs == 3 {
                w.clear_timer(own.get());
            }
        }),
    ));
}

#[test]
fn rule_14_an_interval_counts_from_the_start_of_its_callback() {
    let w = World::new();
    interval(&w, |w, _| w.block(4.0));
    assert_eq!(w.play(), "run @10 run @20 run @30");
}

#[test]
fn rule_14_missed_periods_are_dropped() {
    let w = World::new();
    interval(&w, |_, _| {});
    w.block(35.0);
    assert_eq!(w.play(), "run @35 run @45 run @55");
}

#[test]
fn rule_14_an_interval_goes_on_after_a_throw() {
    let w = World::new();
    interval(&w, |w, _| w.throwing.set(true));
    assert_eq!(w.play(), "run @10 run @20 run @30");
}

#[test]
fn rule_14_an_interval_is_appended_after_its_callback_and_before_its_ticks() {
    let w = World::new();
    w.set_interval(
        10,
        does("interval", |w| {
            w.set_timeout(10, says("own"));
            w.next_tick(does("tick", |w| _ = w.set_timeout(10, says("tick's"))));
        }),
    );
    w.resume(Limit::Time(Time::from_millis(20))).unwrap();
    assert_eq!(w.take_log(), "interval tick own interval tick tick's");
}

#[test]
fn rule_15_refresh_moves_a_timer_to_the_tail_with_a_new_start() {
    let w = World::new();
    let first = w.set_timeout(10, does("first", World::log_time));
    w.set_timeout(10, says("second"));
    w.block(4.0);
    assert!(w.refresh_timer(first));
    assert_eq!(w.play(), "second first @14");
}

#[test]
fn rule_15_refresh_revives_a_firing_timer_but_never_a_cleared_one() {
    let (w, key, mut again) = (World::new(), Later::default(), true);
    let own = key.clone();
    key.set(w.set_timeout(
        10,
        does("run", move |w| {
            w.log_time();
            _ = std::mem::take(&mut again) && w.refresh_timer(own.get());
        }),
    ));
    let cleared = w.set_timeout(10, says("cleared"));
    w.clear_timer(cleared);
    assert!(!w.refresh_timer(cleared));
    assert_eq!(w.play(), "run @10 run @20");
}

#[test]
fn rule_15_refresh_in_an_intervals_own_callback_is_overridden() {
    let w = World::new();
    interval(&w, |w, own| {
        w.block(4.0);
        w.refresh_timer(own.get());
    });
    assert_eq!(w.play(), "run @10 run @20 run @30");
}

#[test]
fn rule_16_only_clearing_a_referenced_timer_drops_its_list() {
    let w = World::new();
    w.clear_timer(w.set_timeout(5, says("referenced")));
    let unreferenced = w.set_timeout(10, says("unreferenced"));
    w.set_timer_ref(unreferenced, false);
    w.clear_timer(unreferenced);
    assert_eq!(w.expiries(), [(10, 10)]);

    w.block(5.0);
    w.set_timeout(7, says("at-12"));
    w.set_timeout(10, says("at-15"));
    w.block(20.0);
    assert_eq!(w.play(), "at-15 at-12");
}

#[test]
fn the_articles_worked_example() {
    let log_with_passes_at = |times: &[u64]| {
        let w = World::new();
        for (name, start, duration) in [("A", 1, 1000), ("B", 11, 500), ("C", 21, 1000)] {
            w.driver().sleep_until(Time::from_millis(start));
            w.set_timeout(duration, ticks(name, "tick"));
        }
        for &time in times {
            w.driver().sleep_until(Time::from_millis(time));
            w.resume(Limit::Iteration).unwrap();
        }
        (w.take_log(), w.expiries())
    };
    assert_eq!(log_with_passes_at(&[600]), ("B tick".into(), vec![(1000, 1001)]));
    assert_eq!(log_with_passes_at(&[600, 1010]), ("B tick A tick".into(), vec![(1000, 1021)]));
    assert_eq!(log_with_passes_at(&[600, 1050]), ("B tick A tick C tick".into(), vec![]));
    assert_eq!(log_with_passes_at(&[2000]), ("B tick A tick C tick".into(), vec![]));
}
