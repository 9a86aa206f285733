use jsrun_loop::Model;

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
