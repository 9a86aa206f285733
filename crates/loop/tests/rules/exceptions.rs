use crate::world::*;

#[test]
fn rule_24_a_handled_exception_keeps_the_loop_for_one_more_iteration() {
    let w = World::new();
    w.set_timeout(
        5,
        does("thrower", |w| {
            w.set_immediate_ref(w.set_immediate(says("unreferenced")), false);
            w.throwing.set(true);
        }),
    );
    assert_eq!(w.play(), "thrower unreferenced");
}

#[test]
fn rule_25_the_next_callback_of_the_batch_precedes_the_throwers_ticks() {
    let queue: [fn(&World, Callback); 2] =
        [|w, callback| _ = w.set_timeout(5, callback), |w, callback| _ = w.set_immediate(callback)];
    for queue in queue {
        let w = World::new();
        queue(&w, throws("thrower", "tick"));
        queue(&w, says("next"));
        assert_eq!(w.play(), "thrower next tick");
    }
    let w = World::new();
    w.job(says("next"));
    w.job(throws("thrower", "tick"));
    assert_eq!(w.play(), "thrower next tick");
}

#[test]
fn rule_25_a_checkpoint_still_separates_lists() {
    let w = World::new();
    w.set_timeout(5, throws("thrower", "tick"));
    w.set_timeout(6, says("next"));
    w.block(10.0);
    assert_eq!(w.play(), "thrower tick next");
}

#[test]
fn rule_25_when_the_last_immediate_throws_the_new_queue_runs_in_the_same_phase() {
    let w = World::new();
    w.set_immediate(does("thrower", |w| {
        w.set_immediate(says("added"));
        w.close(says("close"));
        w.throwing.set(true);
    }));
    assert_eq!(w.play(), "thrower added close");
}

#[test]
fn rule_26_a_throwing_tick_abandons_its_checkpoint() {
    let w = World::new();
    w.set_timeout(
        5,
        does("first", |w| {
            w.microtask(says("microtask"));
            w.next_tick(throws("thrower", "leftover"));
        }),
    );
    w.set_timeout(5, says("second"));
    assert_eq!(w.play(), "first thrower second leftover microtask");
}

#[test]
fn rule_26_a_throwing_microtask_does_not_stop_the_drain() {
    let w = World::new();
    w.microtask(throws("thrower", "tick"));
    w.microtask(says("microtask"));
    assert_eq!(w.play(), "thrower microtask tick");
}

/// The events themselves are the host's: see `js-tests/loop/before-exit-*` and `exit-listener-*`.
#[test]
fn rule_27_a_dead_loop_is_entered_again_with_a_first_pass() {
    let w = World::new();
    w.set_timeout(5, says("first life"));
    assert_eq!(w.play(), "first life");
    w.set_immediate(says("immediate"));
    w.set_timeout(5, says("timer"));
    w.next_tick(says("tick"));
    w.block(5.0);
    assert_eq!(w.play(), "tick timer immediate");
}

#[test]
fn rule_25_an_immediate_precedes_the_ticks_of_an_io_callback_that_threw() {
    let w = World::new();
    w.set_timeout(
        5,
        does("timer", |w| {
            w.job(throws("thrower", "tick"));
            w.set_immediate(says("immediate"));
        }),
    );
    assert_eq!(w.play(), "timer thrower immediate tick");
}
