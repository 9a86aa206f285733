//! Deep equality of maps and sets, whose entries may pair off in any order.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsResult, JsValue};
use jsrun_host::bind;
use jsrun_host::bind::reflect::{self, Entries};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::equal::{Comparison, Equality};

/// An entry of a `Map`, or a member of a `Set` with `undefined` beside it.
type Entry = (JsValue, JsValue);

impl Comparison<'_> {
    /// Entries under the very same key pair off at once. The others must each find a partner.
    pub(super) fn collections(&mut self, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        if !self.sizes(reflect::size(actual), reflect::size(expected)) {
            return Ok(false);
        }
        let (mut wanted, mut offered) = (Vec::new(), Vec::new());
        for (key, value) in entries(expected) {
            let found = reflect::look_up(actual, &key);
            if let Some(found) = &found
                && self.values(found, &value)?
            {
                continue;
            }
            if !key.is_object() && self.equality != Equality::Loose {
                return Ok(false);
            }
            offered.extend(found.map(|found| (key.clone(), found)));
            wanted.push((key, value));
        }
        if wanted.is_empty() {
            return Ok(true);
        }
        offered.extend(
            entries(actual)
                .into_iter()
                .filter(|(key, _)| reflect::look_up(expected, key).is_none()),
        );
        if self.is_transitive() {
            self.pair_lookalikes(&mut wanted, &mut offered)?;
        }
        let mut pairing =
            Pairing { free: (0..offered.len()).collect(), taken: Vec::new(), wanted, offered };
        for entry in 0..pairing.wanted.len() {
            if !self.find_partner(&mut pairing, entry, &mut Vec::new())? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_transitive(&self) -> bool {
        matches!(self.equality, Equality::Strict | Equality::Structural)
    }

    /// Removes the pairs that a fingerprint brings together, which spares most of a quadratic search.
    fn pair_lookalikes(
        &mut self,
        wanted: &mut Vec<Entry>,
        offered: &mut Vec<Entry>,
    ) -> JsResult<()> {
        let mut alike = FxHashMap::<_, VecDeque<_>>::default();
        for entry in offered.drain(..) {
            alike.entry(fingerprint(&entry.0)).or_default().push_back(entry);
        }
        for entry in std::mem::take(wanted) {
            let candidates = alike.entry(fingerprint(&entry.0)).or_default();
            match candidates.front() {
                Some(first) if self.entries(first, &entry)? => _ = candidates.pop_front(),
                _ => wanted.push(entry),
            }
        }
        offered.extend(alike.into_values().flatten());
        Ok(())
    }

    /// Takes a free partner for a wanted entry, or one whose holder can do with another: loose and
    /// partial equality are not transitive, so the first choice may have been wrong.
    fn find_partner(
        &mut self,
        pairing: &mut Pairing,
        wanted: usize,
        tried: &mut Vec<usize>,
    ) -> JsResult<bool> {
        bind::descend(self.context)?;
        // Collections mostly come in the same order or the opposite one.
        for position in (0..pairing.free.len()).take(1).chain((1..pairing.free.len()).rev()) {
            let offered = pairing.free[position];
            if self.entries(&pairing.offered[offered], &pairing.wanted[wanted])? {
                pairing.free.remove(position);
                pairing.taken.push(Couple { offered, wanted });
                return Ok(true);
            }
        }
        if self.is_transitive() {
            return Ok(false);
        }
        for position in 0..pairing.taken.len() {
            let Couple { offered, wanted: holder } = pairing.taken[position];
            if !tried.contains(&position)
                && self.entries(&pairing.offered[offered], &pairing.wanted[wanted])?
            {
                tried.push(position);
                if self.find_partner(pairing, holder, tried)? {
                    pairing.taken[position].wanted = wanted;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn entries(&mut self, actual: &Entry, expected: &Entry) -> JsResult<bool> {
        Ok(self.values(&actual.0, &expected.0)? && self.values(&actual.1, &expected.1)?)
    }
}

/// The search for a distinct actual entry for each expected one.
struct Pairing {
    wanted: Vec<Entry>,
    offered: Vec<Entry>,
    /// The offered entries that have no partner.
    free: VecDeque<usize>,
    taken: Vec<Couple>,
}

#[derive(Clone, Copy)]
struct Couple {
    offered: usize,
    wanted: usize,
}

fn entries(collection: &JsObject) -> Vec<Entry> {
    match reflect::entries(collection, usize::MAX) {
        Entries::Pairs(pairs) => pairs,
        Entries::Values(values) => {
            values.into_iter().map(|value| (value, JsValue::undefined())).collect()
        }
    }
}

/// A hash of the primitives that an object holds, which is most often the same for equal ones.
fn fingerprint(value: &JsValue) -> u64 {
    let Some(object) = value.as_object() else { return 0 };
    let keys = reflect::named_keys(&object).into_iter().chain((0..4).map(PropertyKey::from));
    let hash = |key| {
        let property = object.borrow().properties().get(&key)?;
        let primitive = property.value().filter(|value| !value.is_object())?;
        property.enumerable()?.then(|| FxBuildHasher.hash_one((&key, primitive)))
    };
    keys.filter_map(hash).fold(0, u64::wrapping_add)
}
