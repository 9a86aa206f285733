use jsrun_loop::{Event, Time, Wake};

use crate::world::*;

fn log_phases(w: &World) {
    w.log_events(|event| match event {
        Event::Phase(phase) => Some(format!("{phase:?}")),
        _ => None,
    });
}

#[test]
fn rule_01_a_checkpoint_follows_the_entry_script() {
    let w = World::new();
    w.set_immediate(says("immediate"));
    w.microtask(says("promise"));
    w.next_tick(says("tick"));
    assert_eq!(w.play(), "tick promise immediate");
}

#[test]
fn rule_01_a_module_runs_in_a_microtask_so_its_promises_come_first() {
    let w = World::new();
    w.microtask(does("module", |w| {
        w.next_tick(says("tick"));
        w.microtask(says("promise"));
    }));
    assert_eq!(w.play(), "module promise tick");
}

#[test]
fn rule_02_nothing_runs_if_nothing_is_alive() {
    let w = World::new();
    w.set_timer_ref(w.set_timeout(1, says("due")), false);
    w.block(5.0);
    log_phases(&w);
    assert_eq!(w.play(), "");
}

#[test]
fn rule_02_a_whole_iteration_follows_the_first_pass_even_if_nothing_is_alive() {
    let w = World::new();
    w.set_timeout(1, says("timer"));
    w.set_immediate_ref(w.set_immediate(says("unreferenced")), false);
    log_phases(&w);
    assert_eq!(w.play(), "Timers timer Pending Prepare Poll Check unreferenced Close Timers");
}

#[test]
fn rule_03_phases_run_in_order() {
    let w = World::new();
    w.set_timeout(2, says("timer"));
    w.close(does("close", |w| w.block(2.0)));
    w.set_immediate(says("immediate"));
    w.job(does("io", |w| _ = w.defer(says("again"))));
    w.defer(says("deferred"));
    log_phases(&w);
    assert_eq!(
        w.play(),
        "Timers Pending deferred Prepare Poll io Pending again Check immediate Close close Timers timer"
    );
}

#[test]
fn rule_03_deferred_callbacks_get_eight_rounds_after_the_poll() {
    fn chain(left: u32) -> Callback {
        does("d", move |w| _ = (left > 1).then(|| w.defer(chain(left - 1))))
    }
    let w = World::new();
    w.defer(chain(10));
    w.set_immediate(says("immediate"));
    assert_eq!(w.play(), "d d d d d d d d d immediate d");
}

#[test]
fn rule_03_the_handle_closed_last_is_called_back_first() {
    let w = World::new();
    w.close(says("first"));
    w.close(does("second", |w| w.close(says("third"))));
    assert_eq!(w.play(), "second first third");
}

#[test]
fn rule_04_the_poll_blocks_only_when_nothing_else_is_queued() {
    let queue: [fn(&World); 3] = [
        |w| _ = w.set_immediate(says("work")),
        |w| _ = w.defer(does("defers", |w| _ = w.defer(says("work")))),
        |w| w.close(says("work")),
    ];
    for queue in queue {
        let w = World::new();
        w.set_timeout(10, says("timer"));
        queue(&w);
        w.play();
        assert_eq!(w.driver.wakes.take(), [Wake::Now, Wake::At(Time::from_millis(10))]);
    }
}

#[test]
fn rule_04_an_unreferenced_timer_still_ends_the_wait() {
    let w = World::new();
    w.set_timeout(10, says("referenced"));
    w.set_timer_ref(w.set_timeout(4, does("unreferenced", World::log_time)), false);
    assert_eq!(w.play(), "unreferenced @4 referenced");
}

#[test]
fn rule_05_finished_jobs_come_as_one_batch_in_order_of_completion() {
    let w = World::new();
    w.job(says("slow"));
    w.job(does("fast", |w| {
        w.job(says("later"));
        w.set_immediate(says("immediate"));
    }));
    assert_eq!(w.play(), "fast slow immediate later");
}

#[test]
fn the_entry_scripts_shortest_timers_precede_its_immediates() {
    let w = World::new();
    w.set_immediate(says("immediate"));
    w.set_timeout(2, says("two"));
    w.set_timeout(1, says("one"));
    assert_eq!(w.play(), "one immediate two");
}
