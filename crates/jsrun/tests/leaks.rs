//! Dropped runtimes and ended workers give back their memory and descriptors. It has a process to itself, to count.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering};

struct Counting;

static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size() as isize, Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size() as isize, Ordering::Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Leaves one of everything pending.
const SCRIPT: &str = "
    const timer = setInterval(() => timer, 1000); +timer;
    setImmediate(() => setImmediate(() => process.on('exit', () => console)));
    (async () => { await never(); })(); Promise.reject(1).catch(() => {});";

const WORKER: &str = "() => {
    const code = `require('worker_threads').parentPort.postMessage(+setInterval(Object, 1000))`;
    const worker = new (process.getBuiltinModule('worker_threads').Worker)(code, { eval: true });
    worker.on('message', () => worker.terminate());
}";

const SLACK: isize = 10_000;

/// The live bytes and open descriptors after `work`.
fn after(work: impl FnOnce()) -> (isize, usize) {
    work();
    // What one collection frees may let go of more.
    (0..3).for_each(|_| jsrun::boa_engine::gc::force_collect());
    (LIVE_BYTES.load(Ordering::Relaxed), std::fs::read_dir("/dev/fd").unwrap().count())
}

#[track_caller]
fn leaks_nothing(count: u32, mut round: impl FnMut()) {
    let [before, later] = [100, count].map(|count| after(|| (0..count).for_each(|_| round())));
    assert!(later.0 - before.0 < SLACK, "{} more bytes are live", later.0 - before.0);
    assert_eq!(later.1, before.1);
}

/// One test, because two would count each other's memory.
#[test]
fn runtimes_and_workers_leak_nothing() {
    leaks_nothing(10_000, || {
        let mut runtime = jsrun::Runtime::builder().build().unwrap();
        runtime.register_async("never", |()| std::future::pending::<Result<(), String>>()).unwrap();
        runtime.exec("pending.js", SCRIPT).unwrap();
        runtime.tick().unwrap();
    });
    let parent = || {
        let mut runtime = jsrun::Runtime::builder().allow_threads().build().unwrap();
        let work = runtime.eval(WORKER).unwrap();
        move || {
            runtime.apply::<()>(&work, ()).unwrap();
            runtime.run().unwrap();
        }
    };
    leaks_nothing(1_000, || parent()());
    leaks_nothing(1_000, parent());
}
