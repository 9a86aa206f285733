use jsrun_loop::Id;

use crate::world::*;

#[test]
fn rule_21_immediates_added_in_the_check_phase_wait_an_iteration() {
    let w = World::new();
    w.set_immediate(does("a", |w| {
        w.set_immediate(says("added"));
        w.close(says("close"));
    }));
    w.set_immediate(says("b"));
    assert_eq!(w.play(), "a b close added");
}

#[test]
fn rule_21_cleared_immediates_are_skipped_and_each_is_uncounted_before_it_runs() {
    let w = World::new();
    let first = w.set_immediate(does("a", |w| assert!(w.clear_immediate(Id(2)).is_some())));
    assert_eq!((first, w.set_immediate(says("cleared"))), (Id(1), Id(2)));
    w.set_immediate(does("last", |w| assert!(!w.is_alive())));
    assert_eq!(w.play(), "a last");
}

#[test]
fn rule_22_what_keeps_the_loop_alive() {
    let is_alive_after = |queue: fn(&World)| {
        let w = World::new();
        queue(&w);
        w.is_alive()
    };
    assert!(is_alive_after(|w| _ = w.set_timeout(1, says(""))));
    assert!(is_alive_after(|w| _ = w.set_immediate(says(""))));
    assert!(is_alive_after(|w| _ = w.open_handle("handle", says(""))));
    assert!(is_alive_after(|w| w.job(says(""))));
    assert!(is_alive_after(|w| _ = w.defer(says(""))));
    assert!(is_alive_after(|w| w.close(says(""))));
    assert!(!is_alive_after(|w| w.set_io_ref(w.open_handle("handle", says("")), false)));
    assert!(!is_alive_after(|w| w.set_handle_active(w.open_handle("handle", says("")), false)));
    assert!(!is_alive_after(|w| w.microtask(says(""))));
}

#[test]
fn rule_23_ref_and_unref_are_idempotent_and_ignore_the_dead() {
    let w = World::new();
    let (timer, immediate) = (w.set_timeout(5, says("timer")), w.set_immediate(says("immediate")));
    for referenced in [true, false, false, true, true] {
        w.set_timer_ref(timer, referenced);
        w.set_immediate_ref(immediate, referenced);
        assert_eq!(w.is_alive(), referenced);
    }
    assert_eq!(w.play(), "immediate timer");
    w.set_timer_ref(timer, true);
    w.set_immediate_ref(immediate, true);
    assert!(!w.is_alive());
}

#[test]
fn rule_23_a_timeout_counts_until_its_callback_returns() {
    let w = World::new();
    w.set_timeout(
        5,
        does("timer", |w| {
            assert_eq!(w.referenced_timers(), 1);
            w.next_tick(does("tick", |w| assert_eq!(w.referenced_timers(), 0)));
        }),
    );
    assert_eq!(w.play(), "timer tick");
}

#[test]
fn rule_23_unreferenced_work_runs_when_the_loop_happens_to_reach_it() {
    let w = World::new();
    w.set_immediate_ref(w.set_immediate(does("immediate", World::log_time)), false);
    w.set_timeout(10, says("timer"));
    w.set_timer_ref(w.set_timeout(11, says("too late")), false);
    assert_eq!(w.play(), "immediate @10 timer");
}
