//! Randomness that repeats.

use std::cell::RefCell;
use std::io;

use jsrun_world::Entropy;

/// A generator whose every draw follows from its seed.
#[derive(Debug)]
pub struct Seeded(RefCell<fastrand::Rng>);

impl Seeded {
    /// Starts from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(fastrand::Rng::with_seed(seed)))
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
