use jsrun_loop::Event;

use crate::world::*;

#[test]
fn rule_17_all_ticks_then_all_microtasks_until_both_are_empty() {
    let w = World::new();
    w.microtask(does("m1", |w| {
        w.next_tick(says("t3"));
        w.microtask(says("m2"));
    }));
    w.next_tick(ticks("t1", "t2"));
    w.reject(ticks("rejection", "t4"));
    assert_eq!(w.play(), "t1 t2 m1 m2 t3 rejection t4");
}

#[test]
fn rule_18_a_checkpoint_follows_every_callback() {
    let w = World::new();
    for _ in 0..2 {
        w.set_timeout(5, ticks("five", "tick"));
        w.set_timeout(6, ticks("six", "tick"));
        w.defer(ticks("deferred", "tick"));
        w.job(ticks("io", "tick"));
        w.set_immediate(ticks("immediate", "tick"));
        w.close(ticks("close", "tick"));
    }
    w.block(10.0);
    let twice = ["five", "six", "deferred", "io", "immediate", "close"]
        .map(|name| format!("{name} tick {name} tick"));
    assert_eq!(w.play(), twice.join(" "));
}

#[test]
fn rule_19_a_tick_can_clear_the_next_timer_but_not_postpone_it() {
    let with_tick = |change: fn(&World, &Later)| {
        let (w, next) = (World::new(), Later::default());
        let target = next.clone();
        w.set_timeout(
            10,
            does("first", move |w| {
                let target = target.clone();
                w.next_tick(does("tick", move |w| change(w, &target)));
            }),
        );
        next.set(w.set_timeout(10, does("next", World::log_time)));
        w.play()
    };
    assert_eq!(with_tick(|w, next| _ = w.clear_timer(next.get())), "first tick");
    assert_eq!(with_tick(|w, next| _ = w.refresh_timer(next.get())), "first tick next @10");
}

#[test]
fn rule_19_a_list_is_rekeyed_or_dropped_before_the_next_checkpoint() {
    let w = World::new();
    w.set_timeout(10, ticks("first", "tick"));
    w.block(5.0);
    w.set_timeout(10, ticks("second", "tick"));
    w.log_events(|event| match event {
        Event::ListRekeyed { .. } => Some("rekeyed".into()),
        Event::ListDropped { .. } => Some("dropped".into()),
        _ => None,
    });
    assert_eq!(w.play(), "first rekeyed tick second dropped tick");
}

#[test]
fn rule_20_rejections_are_reported_together_with_no_checkpoint_between() {
    let w = World::new();
    w.reject(ticks("first", "tick"));
    w.reject(says("second"));
    w.set_immediate(says("immediate"));
    assert_eq!(w.play(), "first second tick immediate");
}

#[test]
fn rule_18_the_first_poll_ends_with_three_checkpoints() {
    let w = World::new();
    for name in ["entry", "1", "2", "3", "later"] {
        w.next_tick(does(name, |w| w.throwing.set(true)));
    }
    w.set_immediate(says("immediate"));
    w.job(does("io", |w| w.throwing.set(true)));
    assert_eq!(w.play(), "entry io 1 2 3 immediate later");
}
