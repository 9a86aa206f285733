//! Blocks of many megabytes, mapped one by one.

use std::alloc::{GlobalAlloc, Layout};
use std::ptr;

/// Smaller blocks come and go often enough that reusing their pages matters more.
const LARGE: usize = 8 << 20;
/// Mappings are aligned at least this well.
const PAGE: usize = 4096;

/// Wraps an allocator that grows a block by copying it, as mimalloc does, so that an array that
/// doubles its way to a million entries touches twice the memory that it needs. Linux can move a
/// mapping for nothing, so there each large block gets its own. Elsewhere this changes nothing.
pub struct MapLargeBlocks<A>(pub A);

fn is_mapped(size: usize, layout: Layout) -> bool {
    cfg!(target_os = "linux") && size >= LARGE && layout.align() <= PAGE
}

fn checked(mapping: *mut libc::c_void) -> *mut u8 {
    if mapping == libc::MAP_FAILED { ptr::null_mut() } else { mapping.cast() }
}

#[cold]
fn map(size: usize) -> *mut u8 {
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: a new anonymous mapping overlaps nothing.
    checked(unsafe { libc::mmap(ptr::null_mut(), size, access, kind, -1, 0) })
}

// SAFETY: a block's layout alone says who made it, and each block goes back to its maker.
unsafe impl<A: GlobalAlloc> GlobalAlloc for MapLargeBlocks<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if is_mapped(layout.size(), layout) {
            map(layout.size())
        } else {
            unsafe { self.0.alloc(layout) }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if is_mapped(layout.size(), layout) {
            map(layout.size())
        } else {
            unsafe { self.0.alloc_zeroed(layout) }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if is_mapped(layout.size(), layout) {
            unsafe { libc::munmap(block.cast(), layout.size()) };
        } else {
            unsafe { self.0.dealloc(block, layout) };
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (is_mapped(layout.size(), layout), is_mapped(size, layout)) {
            (false, false) => unsafe { self.0.realloc(block, layout, size) },
            #[cfg(target_os = "linux")]
            (true, true) => checked(unsafe {
                libc::mremap(block.cast(), layout.size(), size, libc::MREMAP_MAYMOVE)
            }),
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}
