//! Inserts and removes the elements of plain arrays in bulk, for `shift`, `unshift` and `splice`.
//!
//! Moving a short array costs less than a second kind of storage would. A long one that changes
//! near its front becomes a ring buffer, so that using it as a queue takes constant time.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;

use thin_vec::ThinVec;

use crate::dense_arrays::{inherits_no_elements, plain_length};
use crate::object::IndexedProperties;
use crate::string::StaticJsStrings;
use crate::{Context, JsObject, JsValue, heap};

/// The most elements worth moving rather than changing to a ring buffer.
const MOST_MOVED: usize = 128;

impl IndexedProperties {
    /// The number of elements, if they run from index 0 with no holes and no special attributes.
    #[inline]
    pub(crate) fn dense_len(&self) -> Option<usize> {
        match self {
            Self::DenseI32(elements) => Some(elements.len()),
            Self::DenseF64(elements) => Some(elements.len()),
            Self::DenseElement(elements) => Some(elements.len()),
            Self::Ring(elements) => Some(elements.len()),
            Self::SparseElement(_) | Self::SparseProperty(_) => None,
        }
    }

    /// An estimate of the bytes that the elements take.
    #[inline]
    pub(crate) fn weight(&self) -> usize {
        match self {
            Self::SparseElement(map) => map.len() * heap::VALUE * 2,
            Self::SparseProperty(map) => map.len() * heap::ENTRY,
            _ => self.dense_len().unwrap_or(0) * heap::VALUE,
        }
    }

    /// Whether there are no elements, in the storage that objects start with.
    #[inline(always)]
    pub(crate) fn is_untouched(&self) -> bool {
        matches!(self, Self::DenseI32(elements) if elements.capacity() == 0)
    }

    /// `push_dense`, with its usual cases in line.
    #[inline(always)]
    pub(crate) fn append(&mut self, value: &JsValue) {
        match self {
            Self::DenseElement(elements) => elements.push(value.clone()),
            Self::DenseI32(elements) if let Some(integer) = value.as_integer32() => {
                elements.push(integer)
            }
            Self::DenseI32(none) if none.is_empty() && !value.is_number() => {
                let mut elements = ThinVec::with_capacity(4);
                elements.push(value.clone());
                *self = Self::DenseElement(elements);
            }
            _ => {
                self.push_dense(value);
                return;
            }
        }
        heap::charge(heap::VALUE);
    }

    /// Drops the dense elements from `length` on.
    pub(crate) fn truncate_dense(&mut self, length: usize) -> Option<()> {
        let old_length = self.dense_len()?;
        // An array that is emptied gives its memory back.
        if length == 0 && old_length > MOST_MOVED {
            *self = Self::default();
        } else if length < old_length {
            self.splice(length..old_length, &[]);
        }
        Some(())
    }

    /// Appends a range of dense elements, if both keep theirs in the same way or this has none.
    pub(crate) fn extend_dense(&mut self, source: &Self, range: Range<usize>) -> Option<()> {
        heap::charge(range.len() * heap::VALUE);
        let is_empty = self.dense_len() == Some(0);
        match (&mut *self, source) {
            (Self::DenseI32(own), Self::DenseI32(source)) => own.extend_from_slice(&source[range]),
            (Self::DenseElement(own), Self::DenseElement(source)) => {
                own.extend_from_slice(&source[range])
            }
            (_, Self::DenseF64(source)) if is_empty => *self = Self::DenseF64(source[range].into()),
            (_, Self::DenseElement(source)) if is_empty => {
                *self = Self::DenseElement(source[range].into())
            }
            _ => return None,
        }
        Some(())
    }

    /// Changes a ring buffer back to the storage that the rarer operations know.
    pub(crate) fn straighten(&mut self) {
        if let Self::Ring(ring) = self {
            *self = Self::DenseElement(mem::take(&mut **ring).into_iter().collect());
        }
    }

    /// Replaces `range` of dense elements with `items`.
    fn splice(&mut self, range: Range<usize>, items: &[JsValue]) {
        let moved = self.dense_len().unwrap_or(0) - range.end;
        if moved > MOST_MOVED && range.start < moved / 8 && !matches!(self, Self::Ring(_)) {
            *self = Self::Ring(Box::new(self.take_values().into_iter().collect()));
        }
        match self {
            Self::DenseI32(elements) if items.iter().all(|item| item.as_i32().is_some()) => {
                elements.splice(range, items.iter().filter_map(JsValue::as_i32));
            }
            Self::DenseF64(elements) if items.iter().all(JsValue::is_number) => {
                elements.splice(range, items.iter().filter_map(JsValue::as_number));
            }
            Self::Ring(ring) => splice_ring(ring, range, items),
            _ => {
                let mut values = self.take_values();
                values.splice(range, items.iter().cloned());
                *self = Self::DenseElement(values);
            }
        }
    }

    fn take_values(&mut self) -> ThinVec<JsValue> {
        match self {
            Self::DenseI32(elements) => elements.iter().copied().map(JsValue::from).collect(),
            Self::DenseF64(elements) => elements.iter().copied().map(JsValue::from).collect(),
            Self::DenseElement(elements) => mem::take(elements),
            _ => unreachable!("only a vector changes its kind of storage"),
        }
    }
}

fn splice_ring(ring: &mut VecDeque<JsValue>, range: Range<usize>, items: &[JsValue]) {
    let start = range.start;
    ring.drain(range);
    if let [item] = items {
        ring.insert(start, item.clone());
    } else if !items.is_empty() {
        ring.rotate_left(start);
        ring.extend(items.iter().cloned());
        ring.rotate_right(start + items.len());
    }
    if ring.len() < ring.capacity() / 8 {
        ring.shrink_to(MOST_MOVED.max(ring.len() * 2));
    }
}

/// Goes back to dense storage if the holes of an array of length `len` have all been filled.
fn densify(array: &JsObject, len: u64) {
    let mut borrowed = array.borrow_mut();
    let elements = &mut borrowed.properties_mut().indexed_properties;
    if let IndexedProperties::SparseElement(map) = elements
        && array.is_array()
        && map.len() as u64 == len
        && let Some(values) = (0..len as u32).map(|index| map.get(&index).cloned()).collect()
    {
        *elements = IndexedProperties::DenseElement(values);
    }
}

/// `Array.prototype.shift` in its usual cases.
#[inline]
pub(crate) fn shift_dense(array: &JsObject, context: &Context) -> Option<JsValue> {
    let is_short = |length| (1..=MOST_MOVED).contains(&length);
    array.remove_dense_element(context, |elements| match elements {
        IndexedProperties::DenseI32(few) if is_short(few.len()) => Some(few.remove(0).into()),
        IndexedProperties::DenseElement(few) if is_short(few.len()) => Some(few.remove(0)),
        IndexedProperties::Ring(ring) if ring.len() > ring.capacity() / 8 => ring.pop_front(),
        _ => None,
    })
}

/// Removes and returns the first element, on the same terms as [`splice`].
pub(crate) fn shift(array: &JsObject, len: u64, context: &Context) -> Option<JsValue> {
    densify(array, len);
    if !is_plain(array, len, context) {
        return None;
    }
    let first = array.borrow().properties.get(&0.into());
    let first = first.and_then(|element| element.value().cloned()).unwrap_or_default();
    splice(array, len, 0..1, &[], context).then_some(first)
}

/// Replaces `range` of an array of length `len` with `items`, and updates its length. Does nothing
/// and returns false if a script could tell that from moving the elements one by one.
pub(crate) fn splice(
    array: &JsObject,
    len: u64,
    range: Range<u64>,
    items: &[JsValue],
    context: &Context,
) -> bool {
    let new_len = len - (range.end - range.start) + items.len() as u64;
    densify(array, len);
    if !is_plain(array, len, context) || new_len >= u64::from(u32::MAX) {
        return false;
    }
    if (new_len > len || has_holes(array, len)) && inherits_elements(array, context) {
        return false;
    }
    heap::charge(items.len() * heap::VALUE);
    let mut array = array.borrow_mut();
    let properties = array.properties_mut();
    let elements = &mut properties.indexed_properties;
    match (elements.dense_len(), elements) {
        // Holes may follow the dense elements.
        (Some(stored), elements) if range.start as usize <= stored => {
            elements.splice(range.start as usize..stored.min(range.end as usize), items);
        }
        // Nearer the back, it is less work to move what follows one by one.
        (_, IndexedProperties::SparseElement(elements)) if range.start <= len - range.end => {
            elements.splice(range.start as u32..range.end as u32, items);
        }
        _ => return false,
    }
    properties.storage[0] = new_len.into();
    true
}

fn has_holes(array: &JsObject, len: u64) -> bool {
    array.borrow().properties.indexed_properties.dense_len() != Some(len as usize)
}

/// Whether `object` is an array of length `len` that may grow and shrink.
fn is_plain(object: &JsObject, len: u64, context: &Context) -> bool {
    let borrowed = object.borrow();
    let properties = borrowed.properties();
    let writable_length = || {
        let length = properties.get(&StaticJsStrings::LENGTH.into())?;
        Some(length.value().filter(|_| length.expect_writable())?.as_number()? as usize)
    };
    object.is_array()
        && borrowed.extensible
        && plain_length(&borrowed, context).or_else(writable_length) == Some(len as usize)
}

/// Whether a prototype might intercept the write of a new element.
fn inherits_elements(array: &JsObject, context: &Context) -> bool {
    let prototype = context.intrinsics().constructors().array().prototype();
    !array.borrow().shape().has_prototype(&prototype) || !inherits_no_elements(context)
}
