//! Keeps `boa_gc` from collecting before the engine wants to.
//!
//! Its threshold has no setting, but rises to 1.43 times whatever survives one of its own
//! collections and never falls. One large cell that survives such a collection therefore raises it
//! for good. The cell is never written, so it takes address space and no memory.
//!
//! That holds only if the compiler does not copy the cell on its way to the heap. Builds that are
//! unoptimised or incremental do, so they go without ballast and collect more often.

use std::cell::Cell;
use std::hint::black_box;
use std::mem::MaybeUninit;

use boa_gc::{Finalize, Gc, Trace, empty_trace};

use super::MIB;

thread_local! {
    /// The size of the largest ballast so far.
    static LARGEST: Cell<usize> = const { Cell::new(0) };
    /// Whether this build copies ballast, once that is known.
    static COPIES: Cell<Option<bool>> = const { Cell::new(None) };
}

struct Ballast<const BYTES: usize>(#[allow(dead_code)] MaybeUninit<[u8; BYTES]>);

impl<const BYTES: usize> Finalize for Ballast<BYTES> {}

// SAFETY: there are no handles to mark.
unsafe impl<const BYTES: usize> Trace for Ballast<BYTES> {
    empty_trace!();
}

/// Collects, in such a way that `boa_gc` then waits for at least `bytes` of cells.
pub(super) fn collect_leaving_room(bytes: usize) {
    // Until the next collection the ballast itself takes up 70% of the threshold.
    let wanted = bytes.saturating_mul(3);
    let collected = match wanted / MIB {
        0..16 => collect_with::<{ 16 * MIB }>(),
        16..64 => collect_with::<{ 64 * MIB }>(),
        64..256 => collect_with::<{ 256 * MIB }>(),
        _ => collect_with::<{ 1024 * MIB }>(),
    };
    if !collected {
        boa_gc::force_collect();
    }
}

/// Collects with a ballast of this size, unless it is needless or cannot be had.
fn collect_with<const BYTES: usize>() -> bool {
    // A failed `Gc::new` would abort, so first see whether there is address space.
    if BYTES <= LARGEST.get()
        || copies_ballast()
        || black_box(&mut Vec::<u8>::new()).try_reserve_exact(BYTES).is_err()
    {
        return false;
    }
    LARGEST.set(BYTES);
    let _ballast = load::<BYTES>();
    // The ballast has passed the threshold, so this allocation collects.
    drop(Gc::new(()));
    true
}

/// A copy would be made from the stack, so the size of `load`'s frame tells.
fn copies_ballast() -> bool {
    const PROBE: usize = 16 << 10;
    let copies = COPIES.get().unwrap_or_else(|| {
        let stack = stacker::remaining_stack().zip(load::<PROBE>().1);
        stack.is_none_or(|(outside, inside)| outside.saturating_sub(inside) >= PROBE)
    });
    COPIES.set(Some(copies));
    copies
}

/// Allocates a ballast, and tells how much stack is left in the frame that does so.
#[inline(never)]
fn load<const BYTES: usize>() -> (Gc<Ballast<BYTES>>, Option<usize>) {
    (Gc::new(Ballast(MaybeUninit::uninit())), stacker::remaining_stack())
}
