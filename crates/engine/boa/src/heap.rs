//! What the engine tells the collector about memory that lies outside its cells.
//!
//! Whatever takes such memory calls [`charge`], which brings the next collection nearer, and
//! whatever survives a collection reports its [`Weight`] as it is marked.

use boa_gc::{Finalize, Trace, Tracer};
pub use boa_gc::{charge, credit, force_collect as collect, in_use};

/// Bytes for a value in an array or an object, with a share for the small string it may be.
pub(crate) const VALUE: usize = 16;
/// Bytes for an entry in a hash table.
pub(crate) const ENTRY: usize = 80;

/// Bytes that count as surviving whenever the cell that holds this is marked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Weight(u32);

impl Weight {
    #[inline]
    pub(crate) fn of(bytes: usize) -> Self {
        Self(u32::try_from(bytes).unwrap_or(u32::MAX))
    }

    /// The weight of something new, which this charges.
    #[inline]
    pub(crate) fn charge(bytes: usize) -> Self {
        charge(bytes);
        Self::of(bytes)
    }
}

impl Finalize for Weight {}

// SAFETY: there are no handles to mark.
unsafe impl Trace for Weight {
    #[inline]
    unsafe fn trace(&self, tracer: &mut Tracer) {
        tracer.weigh(self.0 as usize);
    }
}
