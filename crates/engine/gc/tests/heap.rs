//! The heap, as the engine uses it.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use boa_gc::{Ephemeron, Finalize, Gc, GcRefCell, Trace, WeakGc, WeakMap, force_collect};

/// How many times smaller the long tests are, since Miri is slow.
const SHRINK: usize = if cfg!(miri) { 500 } else { 1 };

/// Counts itself for as long as it lives.
struct Token(Rc<Cell<usize>>);

impl Drop for Token {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

#[derive(Trace, Finalize)]
struct Node {
    id: usize,
    edges: GcRefCell<Vec<Gc<Node>>>,
    #[unsafe_ignore_trace]
    _token: Token,
}

#[derive(Default)]
struct Nodes(Rc<Cell<usize>>);

impl Nodes {
    fn make(&self, id: usize, edges: Vec<Gc<Node>>) -> Gc<Node> {
        self.0.set(self.0.get() + 1);
        Gc::new(Node { id, edges: GcRefCell::new(edges), _token: Token(self.0.clone()) })
    }

    fn cycle(&self) -> Gc<Node> {
        let node = self.make(0, vec![]);
        node.edges.borrow_mut().push(node.clone());
        node
    }

    fn alive(&self) -> usize {
        self.0.get()
    }
}

#[test]
fn a_cell_goes_with_its_last_handle() {
    let nodes = Nodes::default();
    let parent = nodes.make(0, vec![nodes.make(1, vec![])]);
    let again = parent.clone();
    drop(parent);
    assert_eq!(nodes.alive(), 2);
    drop(again);
    assert_eq!(nodes.alive(), 0);
}

#[test]
fn a_long_chain_goes_without_recursion() {
    let nodes = Nodes::default();
    drop((0..500_000 / SHRINK).fold(nodes.make(0, vec![]), |next, id| nodes.make(id, vec![next])));
    assert_eq!(nodes.alive(), 0);
}

#[test]
fn cycles_do_not_pile_up() {
    let nodes = Nodes::default();
    let most = (0..500_000 / SHRINK).map(|_| (nodes.cycle(), nodes.alive()).1).max();
    assert!(most < Some(100_000), "{most:?}");
}

#[test]
fn charges_bring_collections_though_slots_are_free() {
    let nodes = Nodes::default();
    drop((0..1000).map(|id| nodes.make(id, vec![])).collect::<Vec<_>>());
    for _ in 0..1000 {
        nodes.cycle();
        boa_gc::charge(1 << 20);
        assert!(nodes.alive() < 10);
    }
}

#[test]
fn what_is_being_written_keeps_its_contents() {
    let nodes = Nodes::default();
    let parent = nodes.make(0, vec![nodes.cycle()]);
    let writing = parent.edges.borrow_mut();
    force_collect();
    assert_eq!((nodes.alive(), writing[0].edges.borrow().len()), (2, 1));
}

#[test]
fn a_value_does_not_keep_its_own_key() {
    let nodes = Nodes::default();
    let key = nodes.make(0, vec![]);
    let entry = Ephemeron::new(&key, nodes.make(1, vec![key.clone()]));
    force_collect();
    assert_eq!(entry.value().map(|value| value.id), Some(1));
    drop(key);
    force_collect();
    assert_eq!((entry.has_value(), nodes.alive()), (false, 0));
}

#[test]
fn a_finalizer_may_keep_what_a_dead_entry_held() {
    thread_local!(static KEPT: RefCell<Vec<Gc<Node>>> = RefCell::default());

    #[derive(Trace)]
    struct Keeper(Gc<Node>);

    impl Finalize for Keeper {
        fn finalize(&self) {
            KEPT.with_borrow_mut(|kept| kept.push(self.0.clone()));
        }
    }

    let (nodes, mut map) = (Nodes::default(), WeakMap::new());
    let key = nodes.cycle();
    map.insert(&key, Keeper(nodes.make(7, vec![key.clone()])));
    drop((key, nodes.cycle()));
    force_collect();
    assert_eq!(nodes.alive(), 2);
    let kept = KEPT.take();
    assert_eq!((kept[0].id, kept[0].edges.borrow()[0].edges.borrow().len()), (7, 1));
    drop(kept);
    force_collect();
    assert_eq!(nodes.alive(), 0);
}

#[test]
fn a_cell_may_hold_itself_weakly() {
    #[derive(Trace, Finalize)]
    struct Own(WeakGc<Own>);

    let own = Gc::new_cyclic(|weak| Own(weak.clone()));
    let weak = own.0.clone();
    force_collect();
    assert!(weak.upgrade().is_some_and(|again| Gc::ptr_eq(&again, &own)));
    drop(own);
    force_collect();
    assert!(!weak.is_upgradable());
}

#[test]
fn tracing_a_cell_makes_no_default_value() {
    #[derive(Trace, Finalize)]
    struct Part(Gc<u8>);

    impl Default for Part {
        fn default() -> Self {
            unreachable!("the collector ran a constructor")
        }
    }

    let cell = Gc::new(Cell::new(Part(Gc::new(7))));
    force_collect();
    assert_eq!(*cell.replace(Part(Gc::new(8))).0, 7);
}

#[test]
#[cfg(feature = "checked")]
#[should_panic(expected = "a handle has outlived its cell")]
fn a_checked_heap_notices_a_stale_handle() {
    let raw = Gc::into_raw(Gc::new(7_u64));
    // SAFETY: none. The second handle is the fault to be noticed, and the slot stays allocated.
    let (first, stale) = unsafe { (Gc::from_raw(raw), Gc::from_raw(raw)) };
    let stale = std::mem::ManuallyDrop::new(stale);
    drop(first);
    let others: Vec<_> = (0..100_u64).map(Gc::new).collect();
    assert!(boa_gc::collections() > 10);
    assert_ne!(**stale, *others[0]);
}

#[test]
fn a_borrowed_entry_outlasts_its_key() {
    let nodes = Nodes::default();
    let entry = Ephemeron::new(&nodes.make(0, vec![]), nodes.make(1, vec![]));
    let value = entry.value();
    force_collect();
    assert_eq!((value.map(|value| value.id), nodes.alive()), (Some(1), 2));
}

#[test]
fn a_chain_of_weak_entries_lives_and_dies_with_its_first_key() {
    let (nodes, mut map) = (Nodes::default(), WeakMap::new());
    let first = (1..100_000 / SHRINK).fold(nodes.make(0, vec![]), |value, id| {
        let key = nodes.make(id, vec![]);
        map.insert(&key, value);
        key
    });
    force_collect();
    assert_eq!(nodes.alive(), 100_000 / SHRINK);
    drop(first);
    force_collect();
    assert_eq!(nodes.alive(), 0);
}

#[test]
#[cfg_attr(any(miri, feature = "checked"), ignore = "needs many slots, used again")]
fn scattered_slots_are_brought_back_into_order() {
    let make = || (0..20_000_u64).map(Gc::new).collect::<Vec<_>>();
    let address = |cell: &Gc<u64>| std::ptr::from_ref::<u64>(cell).addr();
    let mut cells = make();
    let kept = Gc::new(7_u64);
    cells.sort_by_key(|cell| cell.reverse_bits());
    drop(cells);
    (0..300_000_u64).for_each(|number| drop(Gc::new(number)));

    let cells = make();
    let neighbours =
        cells.windows(2).filter(|two| address(&two[0]).abs_diff(address(&two[1])) < 64);
    assert!(neighbours.count() > 19_000);
    assert!(cells.iter().map(|cell| **cell).eq(0..20_000) && *kept == 7);
}

#[test]
fn large_cells_are_returned() {
    for _ in 0..10_000 / SHRINK {
        assert_eq!(Gc::new([7_u8; 8000])[7999], 7);
    }
    assert!(boa_gc::in_use() < 8 << 20);
}

#[test]
fn a_thread_takes_its_cycles_with_it() {
    #[derive(Trace, Finalize)]
    struct Holder(GcRefCell<Option<Gc<Holder>>>, #[unsafe_ignore_trace] Arc<()>);

    let shared = Arc::new(());
    let held = shared.clone();
    let thread = std::thread::spawn(move || {
        let holder = Gc::new(Holder(GcRefCell::new(None), held));
        *holder.0.borrow_mut() = Some(holder.clone());
        assert_eq!(Arc::strong_count(&holder.1), 2);
    });
    thread.join().unwrap();
    assert_eq!(Arc::strong_count(&shared), 1);
}

#[test]
fn exactly_the_reachable_cells_survive() {
    for seed in 0..50_u64.div_ceil(SHRINK as u64) {
        let (mut random, nodes) = (fastrand::Rng::with_seed(seed), Nodes::default());
        let (mut roots, mut map) = (vec![nodes.make(0, vec![])], WeakMap::new());
        let mut watched = Vec::new();
        for id in 1..1500 {
            let (a, b) = (random.usize(..roots.len()), random.usize(..roots.len()));
            match random.u8(..10) {
                0..3 => roots.push(nodes.make(id, vec![])),
                3..5 => roots[a].edges.borrow_mut().push(roots[b].clone()),
                5 => drop(roots[a].edges.borrow_mut().pop()),
                6 => map.insert(&roots[a], roots[b].clone()),
                7 => watched.push((roots[a].id, WeakGc::new(&roots[a]))),
                _ if roots.len() > 1 => drop(roots.swap_remove(a)),
                _ => {}
            }
            if id % 100 == 0 {
                compare_with_a_search(&nodes, &roots, &map, &watched);
            }
        }
    }
}

fn compare_with_a_search(
    nodes: &Nodes,
    roots: &[Gc<Node>],
    map: &WeakMap<Node, Gc<Node>>,
    watched: &[(usize, WeakGc<Node>)],
) {
    let (mut reached, mut pending) = (HashSet::new(), roots.to_vec());
    while let Some(node) = pending.pop() {
        if reached.insert(node.id) {
            pending.extend(node.edges.borrow().iter().cloned());
            pending.extend(map.get(&node).map(|value| value.clone()));
        }
    }
    force_collect();
    assert_eq!(nodes.alive(), reached.len());
    for (id, weak) in watched {
        assert_eq!(weak.upgrade().map(|node| node.id), reached.get(id).copied());
    }
}
