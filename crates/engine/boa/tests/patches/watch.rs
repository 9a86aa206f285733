//! What the engine says that code reads and writes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::watch::{self, Call, Use, Watcher};
use boa_engine::{Context, JsValue, Tracker};

use crate::support::{eval_in, run};

#[derive(Default)]
struct Log {
    uses: RefCell<Vec<(u64, Use)>>,
    is_anything: Cell<bool>,
}

impl Watcher for Log {
    fn touch(&self, place: u64, how: Use) {
        self.uses.borrow_mut().push((place, how));
    }

    fn touch_anything(&self) {
        self.is_anything.set(true);
    }

    fn call(&self, _: &Call<'_>, _: &Context) {}
}

fn conflict(one: &str, other: &str) -> bool {
    let mut context = Context::default();
    let source = format!(
        "(() => {{
            let x = 0, y = 0, resolve;
            const object = {{ a: 1, b: 2 }}, heir = {{ __proto__: object }}, list = [];
            const bytes = new Uint8Array(1), promise = new Promise((done) => resolve = done);
            const box = new class {{ #p; #q; p() {{ this.#p = 1 }} q() {{ return this.#q }} }};
            return [async () => {{ {one} }}, async () => {{ {other} }}];
        }})()"
    );
    let (pair, log) = (run(&mut context, &source).unwrap(), Rc::new(Log::default()));
    watch::set_watcher(Some(log.clone()));
    let [first, second] = [0, 1].map(|index| {
        let function = pair.as_object().unwrap().get(index, &mut context).unwrap();
        watch::follow(1000);
        function.as_object().unwrap().call(&JsValue::null(), &[], &mut context).unwrap();
        log.uses.take()
    });
    watch::set_watcher(None);
    let clashes = |&(place, how): &(u64, Use)| {
        second.iter().any(|other| other.0 == place && (other.1 != how || how == Use::Write))
    };
    log.is_anything.get() || first.iter().any(clashes)
}

#[test]
fn code_that_shares_state_conflicts() {
    for (one, other) in [
        ("x++", "return x"),
        ("object.a = 2", "heir.a"),
        ("object.c = 2", "'c' in object"),
        ("object.c = 2", "for (const key in heir);"),
        ("object.a = 2", "({ ...object })"),
        ("delete object.a", "object['a']"),
        ("list[3] = 1", "list.length"),
        ("list.length = 0", "list[0]"),
        ("list[0] = 1", "for (const item of list);"),
        ("list[0] = 1", "(() => {}).apply(null, list)"),
        ("box.p()", "box.p()"),
        ("globalThis.made = 1", "typeof made"),
        ("resolve()", "await promise"),
        ("bytes[0] = 1", ""),
        ("for (let i = 0; i < 1000; i++);", ""),
    ] {
        assert!(conflict(one, other), "{one} and {other}");
    }
}

#[test]
fn code_that_shares_none_does_not() {
    for (one, other) in [
        ("x++", "y++"),
        ("object.a = x", "object.b = x"),
        ("list[0] = 1", "list[1] = 1"),
        ("box.p()", "box.q()"),
        ("const own = { a: [1] }; own.a[0]++", "const own = { a: [1] }; own.a[0]++"),
    ] {
        assert!(!conflict(one, other), "{one} and {other}");
    }
}

#[test]
fn work_counts_loops_and_calls() {
    let mut context = Context::default();
    let before = watch::work();
    eval_in(&mut context, "for (let i = 0, f = () => {}; i < 50000; i++) f(); 0");
    assert!((100_000..200_000).contains(&(watch::work() - before)));
}

#[test]
fn a_tracker_sees_the_stack_move() {
    thread_local!(static SEEN: RefCell<Vec<String>> = RefCell::default());
    fn note(context: &Context, ending: &str) {
        let names = context.levels_above(2).map(|level| level.frame.function_name());
        let names: Vec<_> = names.map(|name| name.to_std_string_lossy()).collect();
        SEEN.with_borrow_mut(|seen| seen.push(names.join(" < ") + ending));
    }
    let context = &mut Context::default();
    context.track_stack(Tracker {
        moved: Some(|height, context| {
            if height % 2 == 0 {
                note(context, "");
            }
        }),
        suspends: Some(|_, context| note(context, " waits")),
    });
    eval_in(
        context,
        "function inner() { throw 1; }
         function outer() { try { [1].map(inner); } catch {} }
         async function later() { await 0; }
         outer(); later(); 0",
    );
    let mut seen = SEEN.take();
    seen.dedup();
    assert_eq!(seen[..5], ["", "outer", "inner < map < outer", "outer", ""]);
    assert_eq!(seen[5..8], ["later", "later waits", ""]);
}
