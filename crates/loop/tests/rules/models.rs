use jsrun_loop::{Model, Priority};

use crate::world::*;

#[test]
fn node_10_has_checkpoints_only_between_lists_and_batches() {
    let w = World::of(Model::Node10);
    for _ in 0..2 {
        w.set_timeout(5, ticks("five", "tick"));
        w.set_timeout(6, ticks("six", "tick"));
        w.set_immediate(ticks("immediate", "tick"));
    }
    w.block(10.0);
    assert_eq!(w.play(), "five five tick tick six six tick tick immediate immediate tick tick");
}

#[test]
fn a_browser_fires_by_deadline_then_creation() {
    let w = World::of(Model::Browser);
    w.set_timeout(10, says("at-10"));
    w.set_timeout(15, says("older-at-15"));
    w.set_timeout(12, says("at-12"));
    w.block(5.0);
    w.set_timeout(10, says("newer-at-15"));
    w.set_timeout(0, says("at-5"));
    w.block(20.0);
    assert_eq!(w.play(), "at-5 at-10 at-12 older-at-15 newer-at-15");
}

#[test]
fn in_a_browser_a_throw_changes_no_order() {
    let w = World::of(Model::Browser);
    w.set_timeout(0, throws("thrower", "tick"));
    w.set_timeout(0, says("next"));
    assert_eq!(w.play(), "thrower tick next");
}

#[test]
fn in_a_browser_a_late_timer_queues_behind_the_tasks_posted_meanwhile() {
    let w = World::of(Model::Browser);
    w.set_timeout(1, says("late"));
    w.block(5.0);
    w.set_timeout(0, says("zero"));
    w.post_task(Priority::Visible, 0, says("posted"));
    assert_eq!(w.play(), "zero posted late");
}

#[test]
fn tasks_run_by_priority_and_keep_their_age_when_that_changes() {
    let w = World::of(Model::Browser);
    w.post_task(Priority::Idle, 0, says("idle"));
    let raised = w.post_task(Priority::Background, 0, says("raised"));
    w.set_timeout(0, says("timer"));
    let cancelled = w.post_task(Priority::Blocking, 0, says("never"));
    w.post_task(Priority::Blocking, 2, says("delayed"));
    w.set_priority(raised, Priority::Visible);
    w.clear_timer(cancelled);
    w.block(2.0);
    assert_eq!(w.play(), "delayed raised timer idle");
}

#[test]
fn a_frame_runs_whole_and_after_a_pause_goes_first() {
    let w = World::of(Model::Browser);
    w.request_frame(says("first"));
    w.set_timeout(16, says("timer"));
    w.block(30.0);
    w.post_task(Priority::Blocking, 0, says("urgent"));
    w.request_frame(says("second"));
    assert_eq!(w.play(), "first second urgent timer");

    w.request_frame(says("third"));
    w.set_timeout(0, says("timer"));
    w.block(30.0);
    assert_eq!(w.play(), "timer third");
    assert_eq!(w.frames_begun(), 2);
}
