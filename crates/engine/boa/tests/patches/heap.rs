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
#[cfg_attr(feature = "checked", ignore = "measures memory")]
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
        "Math[block.repeat(200) + i]",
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
#[cfg_attr(feature = "checked", ignore = "measures memory")]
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
    let warm = bytes_after(200);
    let leaked = bytes_after(10_000) - warm;
    assert!(leaked < 10_000, "{leaked} bytes are left");
}

#[test]
#[cfg_attr(feature = "checked", ignore = "measures memory")]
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

#[test]
#[cfg_attr(feature = "checked", ignore = "measures memory")]
fn short_lived_things_leave_nothing() {
    let context = &mut Context::default();
    eval_in(
        context,
        "class Base {}; var map = new WeakMap(), tag = (strings) => strings, big = 'x'",
    );
    for work in [
        "class A extends Base { load = big.repeat(5000) }; A.first = new A()",
        "const model = { load: big.repeat(5000) }; (model.first = Object.create(model)).own = 1",
        "function F() { this.own = 1 }; F.prototype.all = [new F(), big.repeat(5000)]",
        "const key = Symbol(); map.set(key, { key, load: big.repeat(5000) })",
        "const a = Symbol(), b = Symbol(); map.set(a, [b, big.repeat(5000)]).set(b, [a])",
        "eval('tag`a${0}b${1}c${2}d${3}e${4}f${5}g${6}h${7}i${8}j${9}`')",
    ] {
        let mut bytes_after = |count: usize| {
            eval_in(
                context,
                &format!("for (let i = 0; i < {count}; i++) (() => {{ {work} }})(); 0"),
            );
            heap::collect();
            BYTES.get()
        };
        let warm = bytes_after(10);
        // Tables that grew meanwhile keep their room, and caches their dead entries.
        let left = (bytes_after(1000) - warm) / 1000;
        assert!(left < 500, "{work} left {left} bytes each time");
    }
}

#[test]
#[cfg_attr(feature = "checked", ignore = "measures memory")]
fn short_parts_let_their_strings_go() {
    let context = &mut Context::default();
    for part in [
        "text.split(',')[0]",
        "text.split(/,/)[0]",
        "text.slice(0, 40)",
        "text.substring(3, 9)",
        "text.substr(1, 2)",
        "text.charAt(0)",
        "text.at(0)",
        "text[0]",
        "text.trim()",
        "text.trimEnd()",
        "/(.),/.exec(text)[1]",
        "text.match(/é|,/g)[0]",
    ] {
        let before = BYTES.get();
        let cut = format!("const text = i + 'é,' + ' '.repeat(20000); parts.push({part})");
        eval_in(context, &format!("var parts = []; for (let i = 0; i < 50; i++) {{ {cut} }} 0"));
        heap::collect();
        assert!(BYTES.get() - before < 250_000, "{part} kept {} bytes", BYTES.get() - before);
        eval_in(context, "parts = 0");
        heap::collect();
    }
}

#[test]
fn a_symbol_keeps_its_weak_entries_wherever_it_is() {
    let context = &mut Context::default();
    eval_in(
        context,
        "var map = new WeakMap(), entry = (key) => (map.set(key, { key }), key);
         var plain = entry(Symbol()), named = { [entry(Symbol())]: 1 }, set = new Set([entry(Symbol())]);
         var chained = entry(Symbol()), closed = ((key) => () => key)(entry(Symbol()));
         map.get(chained).next = entry(Symbol()), entry(Symbol.iterator);
         var gone = new WeakRef(entry(Symbol())); 0",
    );
    context.clear_kept_objects();
    heap::collect();
    heap::collect();
    let keys = "[plain, Reflect.ownKeys(named)[0], ...set, map.get(chained).next, closed(), Symbol.iterator]";
    let found = eval_in(context, &format!("{keys}.map((key) => map.get(key)?.key === key)"));
    assert_eq!(found, "true,true,true,true,true,true");
    assert_eq!(eval_in(context, "typeof gone.deref()"), "undefined");
}

#[test]
fn registries_call_back_at_a_pace() {
    let calls_with = |garbage: usize| {
        let context = &mut Context::default();
        context.pace_finalization();
        eval_in(
            context,
            "var turn = 0, calls = [], kept = {};
             var registry = new FinalizationRegistry((held) => calls.push(held + '@' + turn));
             registry.register(kept, 'kept'), registry.register({}, 'withdrawn', kept)",
        );
        assert_eq!(eval_in(context, "registry.unregister(kept)"), "true");
        for _ in 0..100 {
            eval_in(context, "if (++turn % 10 == 0) registry.register({}, turn); 0");
            (0..garbage).for_each(|_| heap::collect());
        }
        eval_in(context, "calls")
    };
    let calls = calls_with(0);
    assert!(calls.starts_with("20@26,10@26") && !calls.contains(['k', 'w']), "{calls}");
    assert_eq!(calls, calls_with(1));
}

#[test]
#[cfg_attr(feature = "checked", ignore = "measures memory")]
fn short_lived_arrays_bring_no_collection() {
    let context = &mut Context::default();
    eval_in(context, "var queue = [{}], churn = () => { queue.push([queue, 1]); queue.shift() }");
    heap::collect();
    let before = boa_engine::gc::collections();
    eval_in(context, "for (let i = 0; i < 200000; i++) churn()");
    assert_eq!(boa_engine::gc::collections(), before);
}
