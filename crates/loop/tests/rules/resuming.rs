//! Stopping a run and going on changes no order.

use jsrun_loop::{End, Limit, Time};

use crate::world::*;

/// Queues a few random callbacks, which queue more.
fn sprout(w: &World, seed: u64, depth: u32) {
    const NAMES: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..depth {
        let (seed, throws) = (random.u64(..), random.u8(..8) == 0);
        let callback = does(random.choice(NAMES).unwrap(), move |w| {
            sprout(w, seed, depth - 1);
            w.throwing.set(throws);
        });
        match random.u8(..9) {
            0..3 => _ = w.set_timeout(random.u32(1..4), callback),
            3 => _ = w.set_immediate(callback),
            4 => _ = w.next_tick(callback),
            5 => w.microtask(callback),
            6 => w.job(callback),
            7 => _ = w.defer(callback),
            _ => w.close(callback),
        }
    }
    w.block(f64::from(random.u8(..2)));
}

#[test]
fn stepping_one_callback_at_a_time_keeps_the_order() {
    for seed in 0..300 {
        let [whole, stepped] = [World::new(), World::new()];
        sprout(&whole, seed, 4);
        sprout(&stepped, seed, 4);
        stepped.owe_checkpoint();
        let steps = (0..1000).take_while(|_| {
            stepped.budget.set(1);
            stepped.resume(Limit::None).is_err()
        });
        assert!(steps.count() >= 63);
        assert_eq!(stepped.take_log(), whole.play(), "seed {seed}");
    }
}

#[test]
fn a_time_limit_runs_all_that_is_due_by_then_and_no_more() {
    let w = World::new();
    w.set_timeout(10, does("due", |w| _ = w.set_immediate(says("immediate"))));
    w.set_timeout(11, says("later"));
    assert_eq!(w.resume(Limit::Time(Time::from_millis(10))), Ok(End::Limit));
    assert_eq!(w.take_log(), "due immediate");
    assert_eq!(w.play(), "later");
}

#[test]
fn oversleeping_does_not_carry_a_pass_beyond_the_limit() {
    let w = World::new();
    w.driver.oversleep.set(3);
    w.set_timeout(10, says("due"));
    w.set_timeout(11, says("later"));
    assert_eq!(w.resume(Limit::Time(Time::from_millis(10))), Ok(End::Limit));
    assert_eq!(w.take_log(), "due");
}
