//! Randomness that repeats.

use std::cell::{LazyCell, RefCell};
use std::io;

use jsrun_world::Entropy;

type Lazy = LazyCell<RefCell<fastrand::Rng>, Box<dyn FnOnce() -> RefCell<fastrand::Rng>>>;

/// A generator whose every draw follows from its seed.
pub struct Seeded(Lazy);

impl Seeded {
    /// Asks for its seed at the first draw.
    pub fn new(seed: impl FnOnce() -> u64 + 'static) -> Self {
        Self(LazyCell::new(Box::new(|| RefCell::new(fastrand::Rng::with_seed(seed())))))
    }

    /// A number from 0 up to 1.
    pub fn fraction(&self) -> f64 {
        self.0.borrow_mut().f64()
    }
}

impl Entropy for Seeded {
    fn fill(&self, bytes: &mut [u8]) -> io::Result<()> {
        self.0.borrow_mut().fill(bytes);
        Ok(())
    }
}
