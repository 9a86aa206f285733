use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use boa_engine::{Context, heap};

use crate::support::eval_in;

thread_local! {
    static BYTES: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

/// Counts each thread's bytes.
struct Counting;

fn count(layout: Layout, sign: isize) {
    BYTES.set(BYTES.get() + sign * layout.size() as isize);
    PEAK.set(PEAK.get().max(BYTES.get()));
}

// SAFETY: the system allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout, 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(layout, -1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn garbage_stays_bounded() {
    let context = &mut Context::default();
    eval_in(context, "var block = 'x'.repeat(1000), json = JSON.stringify([block.repeat(200)])");
    for garbage in [
        "block.repeat(200)",
        "block.repeat(200).slice(1) + i + i",
        "new Uint8Array(200000)",
        "new SharedArrayBuffer(200000)",
        "1n << BigInt(1600000 + i)",
        "new Array(5000).fill(0.5)",
        "new Set(block.matchAll(/x/g).take(100))",
        "JSON.parse(json)",
        "JSON.parse(`\"${block.repeat(200)}${i}\"`)",
    ] {
        PEAK.set(BYTES.get());
        let before = BYTES.get();
        // A cycle holds it, or else its count would free it.
        let cycle = format!("const cycle = {{ garbage: {garbage} }}; cycle.self = cycle");
        eval_in(context, &format!("for (let i = 0; i < 400; i++) {{ {cycle} }} 0"));
        let growth = PEAK.get() - before;
        assert!(growth < 8 << 20, "{garbage} took {growth} bytes");
    }
}

#[test]
fn dropped_contexts_leave_nothing() {
    let bytes_after = |contexts: usize| {
        for _ in 0..contexts {
            let script =
                "class A extends Map {}; var kept = new A([[/(a)/.exec('a'.repeat(600))]]);
                          (async () => await new WeakMap([[kept, new Date]]))(); 0";
            eval_in(&mut Context::default(), script);
        }
        heap::collect();
        BYTES.get()
    };
    let warm = bytes_after(10);
    let leaked = bytes_after(10_000) - warm;
    assert!(leaked < 10_000, "{leaked} bytes are left");
}

#[test]
fn garbage_without_cycles_needs_no_collection() {
    let context = &mut Context::default();
    let work =
        "for (let i = 0; i < 1e5; i++) ((x) => () => x)({ a: i, b: i, c: Promise.resolve(i) }); 0";
    eval_in(context, work);
    PEAK.set(BYTES.get());
    let before = BYTES.get();
    eval_in(context, work);
    assert!(PEAK.get() - before < 200_000, "{} bytes", PEAK.get() - before);
}
