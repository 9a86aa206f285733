//! Randomness that repeats, for a runtime that was given a seed.

use std::cell::RefCell;

use boa_engine::Context;

use crate::bind::{self, Members};

struct Seeded(RefCell<fastrand::Rng>);

/// Makes `Math.random` follow from `seed`.
pub(crate) fn seed(seed: u64, context: &mut Context) {
    context.insert_data(std::rc::Rc::new(Seeded(fastrand::Rng::with_seed(seed).into())));
    let math = context.intrinsics().objects().math();
    Members::of(&math, context).hidden().method("random", 0, |_, _, context| {
        Ok(draw(context, fastrand::Rng::f64).unwrap_or_else(fastrand::f64).into())
    });
}

/// Takes something from the seeded generator, if there is one.
pub(super) fn draw<T>(context: &Context, take: impl FnOnce(&mut fastrand::Rng) -> T) -> Option<T> {
    bind::existing::<Seeded>(context).map(|seeded| take(&mut seeded.0.borrow_mut()))
}
