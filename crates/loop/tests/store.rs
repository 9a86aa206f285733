//! The timer store against a naive model of Node's rules, on seeded random operations.

use std::rc::Rc;

use jsrun_loop::{Id, Pass, Time, TimerKey, TimerStore, Turn};

struct List {
    duration: u32,
    expiry: u64,
    order: u64,
    /// Id and start, oldest first.
    timers: Vec<(u64, u64)>,
}

#[derive(Default)]
struct Naive {
    lists: Vec<List>,
    last_order: u64,
}

impl Naive {
    fn insert(&mut self, id: u64, start: u64, duration: u32) {
        if self.lists.iter().all(|list| list.duration != duration) {
            self.last_order += 1;
            let expiry = start + u64::from(duration);
            self.lists.push(List { duration, expiry, order: self.last_order, timers: Vec::new() });
        }
        self.lists
            .iter_mut()
            .find(|list| list.duration == duration)
            .unwrap()
            .timers
            .push((id, start));
    }

    /// Gives the position of the list that held the timer.
    fn remove(&mut self, id: u64) -> Option<usize> {
        let position =
            self.lists.iter().position(|list| list.timers.iter().any(|timer| timer.0 == id))?;
        self.lists[position].timers.retain(|timer| timer.0 != id);
        Some(position)
    }

    fn cancel(&mut self, id: u64) -> Option<u64> {
        let position = self.remove(id)?;
        if self.lists[position].timers.is_empty() {
            self.lists.remove(position);
        }
        Some(id)
    }

    fn pass(&mut self, now: u64) -> Vec<u64> {
        let mut fired = Vec::new();
        loop {
            self.lists.sort_by_key(|list| (list.expiry, list.order));
            let Some(list) = self.lists.first_mut().filter(|list| list.expiry <= now) else {
                return fired;
            };
            let duration = u64::from(list.duration);
            fired.extend(
                list.timers.extract_if(.., |timer| now - timer.1 >= duration).map(|timer| timer.0),
            );
            match list.timers.first() {
                Some(&(_, start)) => {
                    self.last_order += 1;
                    (list.expiry, list.order) = ((start + duration).max(now + 1), self.last_order);
                }
                None => drop(self.lists.remove(0)),
            }
        }
    }
}

fn pass<T>(store: &mut TimerStore<T>, now: u64) -> Vec<T> {
    let (mut pass, mut fired) = (Pass::at(now), Vec::new());
    loop {
        match store.advance(&mut pass) {
            Turn::Due(key) => fired.extend(store.remove(key)),
            Turn::PassEnds => return fired,
            Turn::ListBegins | Turn::ListEnds => {}
        }
    }
}

fn assert_same(store: &TimerStore<u64>, naive: &mut Naive) {
    let heap: Vec<_> = store.lists().map(|list| (list.expiry, list.order, list.duration)).collect();
    assert!((1..heap.len()).all(|child| heap[(child - 1) / 2] < heap[child]), "{heap:?}");

    let mut lists = heap;
    lists.sort();
    naive.lists.sort_by_key(|list| (list.expiry, list.order));
    let expected: Vec<_> =
        naive.lists.iter().map(|list| (list.expiry, list.order, list.duration)).collect();
    assert_eq!(lists, expected);
    for list in &naive.lists {
        let timers: Vec<_> =
            store.timers(list.duration).map(|(info, &id)| (id, info.start.millis())).collect();
        assert_eq!(timers, list.timers);
    }
}

#[test]
fn the_store_agrees_with_the_naive_model() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut store, mut naive) = (TimerStore::default(), Naive::default());
        let longest = random.choice([3, 20, 200, 30_000]).unwrap();
        // Rare passes let new and dropped lists gather, and the store puts off its work on those.
        let (pace, pass_rarity) = (longest / 200 + 1, random.choice([1, 30]).unwrap());
        let (mut now, mut keys) = (0, Vec::<TimerKey>::new());
        for id in 0..400 {
            now += random.u64(..3) / 2 * u64::from(pace);
            let (start, duration) = (Time::from_millis(now), random.u32(1..=longest));
            // Keys of timers that are gone stay in play: they must find nothing, even in a reused slot.
            match (random.u8(..10), random.choice(&keys).copied()) {
                (0, Some(key)) => {
                    assert_eq!(store.remove(key).is_some(), naive.remove(key.id().0).is_some())
                }
                (1 | 2, Some(key)) => assert_eq!(store.cancel(key), naive.cancel(key.id().0)),
                (3, Some(key)) => {
                    store.restart(key, start, duration);
                    naive.remove(key.id().0).inspect(|_| naive.insert(key.id().0, now, duration));
                }
                (4, _) if random.u8(..pass_rarity) == 0 => {
                    assert_eq!(pass(&mut store, now), naive.pass(now), "seed {seed}")
                }
                _ => {
                    keys.push(store.insert(Id(id), start, duration, id));
                    naive.insert(id, now, duration);
                }
            }
            assert_same(&store, &mut naive);
        }
    }
}

#[test]
fn lists_fire_in_order_after_most_are_cancelled() {
    for seed in 0..50 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut store, mut naive) = (TimerStore::default(), Naive::default());
        let spacing = random.choice([1, 1000, 1_000_000]).unwrap();
        let (mut now, mut ids, mut keys) = (0, 0.., Vec::new());
        for _ in 0..8 {
            for id in ids.by_ref().take(random.usize(..300)) {
                let duration = random.u32(1..1000) * spacing;
                keys.push(store.insert(Id(id), Time::from_millis(now), duration, id));
                naive.insert(id, now, duration);
            }
            random.shuffle(&mut keys);
            for key in keys.drain(random.usize(..=keys.len())..) {
                assert_eq!(store.cancel(key), naive.cancel(key.id().0));
            }
            now += u64::from(random.u32(..200) * spacing);
            assert_eq!(pass(&mut store, now), naive.pass(now), "seed {seed}");
            assert_same(&store, &mut naive);
            assert_eq!(store.earliest(), store.lists().next());
        }
    }
}

#[test]
fn a_cancelled_timer_lets_go_of_its_value_at_once() {
    let (mut store, value) = (TimerStore::default(), Rc::new(()));
    let keys = [1, 2, 3].map(|id| store.insert(Id(id), Time::default(), 10, Rc::clone(&value)));
    store.cancel(keys[1]);
    assert_eq!(Rc::strong_count(&value), 3);
}
