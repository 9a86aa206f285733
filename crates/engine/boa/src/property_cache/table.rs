//! The cache behind all sites.

use std::cell::{Cell, RefCell};
use std::mem::MaybeUninit;

use rustc_hash::FxHashMap;

use super::search::search;
use super::{Access, Action, Entry, Epoch, PLAIN_DATA, Route, ShapeId};
use crate::object::shape::Shape;
use crate::object::shape::shared_shape::{Succession, TransitionKey};
use crate::property::PropertyKey;
use crate::{JsObject, JsString, JsSymbol, JsValue};

/// A short script uses few rows, and so touches few pages.
const FIRST_ROWS: usize = 512;
const ROWS: usize = 8192;
/// After so many misses for each row, all rows are forgotten and more are used.
const MISSES_PER_ROW: usize = 2;
/// A longer name is data rather than a field, and would hold much memory.
const MAX_NAME: usize = 256;
/// How many shapes are kept alive for the rows before the epoch ends.
const MAX_SHAPES: usize = 4096;

/// A key and a kind of access. Equal strings may differ in it, which only costs a miss.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Question(u64);

impl Question {
    const NONE: Self = Self(0);

    #[inline(always)]
    fn of_string(name: &JsString, access: Access) -> Self {
        Self((crate::text::address(name) as u64) << 3 | (access as u64) << 1)
    }

    #[inline(always)]
    fn of_symbol(symbol: &JsSymbol, access: Access) -> Self {
        Self(symbol.hash() << 3 | (access as u64) << 1 | 1)
    }

    #[inline(always)]
    fn of(key: &PropertyKey, access: Access) -> Option<Self> {
        match key {
            PropertyKey::String(name) => Some(Self::of_string(name, access)),
            PropertyKey::Symbol(symbol) => Some(Self::of_symbol(symbol, access)),
            PropertyKey::Index(_) => None,
        }
    }

    #[inline(always)]
    fn hash(self, shape: ShapeId) -> usize {
        let mixed = (self.0 ^ shape.0 << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (u64::BITS - ROWS.ilog2())) as usize
    }
}

/// Recent entries by shape, name and kind of access. A newcomer evicts whatever is in its row.
#[derive(Debug)]
pub(crate) struct Table {
    /// One less than the number of rows in use.
    mask: Cell<usize>,
    /// Set in the rows that are in use.
    questions: Box<[Cell<MaybeUninit<Question>>; ROWS]>,
    /// Set wherever there is a question.
    entries: Box<[Cell<MaybeUninit<Entry>>; ROWS]>,
    /// Each row's key, held so that no other name can take its address.
    keys: RefCell<Vec<Option<PropertyKey>>>,
    misses: Cell<usize>,
    /// The shapes that this epoch's `Action::Add`s lead to.
    next_shapes: RefCell<FxHashMap<ShapeId, Succession>>,
}

impl Default for Table {
    fn default() -> Self {
        let table = Self {
            mask: Cell::default(),
            // SAFETY: questions and entries may be uninitialised.
            questions: unsafe { Box::new_uninit().assume_init() },
            entries: unsafe { Box::new_uninit().assume_init() },
            keys: Vec::with_capacity(ROWS).into(),
            misses: Cell::default(),
            next_shapes: RefCell::default(),
        };
        table.start_afresh(FIRST_ROWS);
        table
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        Epoch::end();
    }
}

impl Table {
    /// Finds the way to a property, unless the access needs the object's internal methods.
    #[inline(always)]
    pub(crate) fn route<'a>(
        &self,
        object: &'a JsObject,
        key: &PropertyKey,
        access: Access,
    ) -> Option<Route<'a>> {
        Some(Route { object, action: self.entry(object, key, access)?.action })
    }

    /// Like [`Table::route`], if this very string was a key before, and so is no index.
    #[inline(always)]
    pub(crate) fn known_route<'a>(
        &self,
        object: &'a JsObject,
        key: &JsValue,
        access: Access,
    ) -> Option<Route<'a>> {
        let question = match key.borrow_string() {
            Some(name) => Question::of_string(&name, access),
            None => Question::of_symbol(&*key.borrow_symbol()?, access),
        };
        Some(Route { object, action: self.recall(object.borrow().shape().id(), question)?.action })
    }

    #[inline(always)]
    pub(super) fn entry(
        &self,
        object: &JsObject,
        key: &PropertyKey,
        access: Access,
    ) -> Option<Entry> {
        let question = Question::of(key, access)?;
        let shape = object.borrow().shape().id();
        self.recall(shape, question).or_else(|| self.learn(object, key, access, question))
    }

    #[inline(always)]
    fn recall(&self, shape: ShapeId, question: Question) -> Option<Entry> {
        // SAFETY: the entry is copied at once.
        unsafe { self.row(shape, question) }.filter(|entry| entry.holds_for(shape)).copied()
    }

    /// The entry that may answer the question.
    ///
    /// # Safety
    ///
    /// It must not be used once the table has learnt more.
    #[inline(always)]
    unsafe fn row(&self, shape: ShapeId, question: Question) -> Option<&Entry> {
        let row = question.hash(shape) & self.mask.get();
        // SAFETY: the row is in use, and has an entry if it has a question.
        unsafe {
            (self.questions[row].get().assume_init() == question)
                .then(|| (*self.entries[row].as_ptr()).assume_init_ref())
        }
    }

    fn start_afresh(&self, rows: usize) {
        self.questions[..rows].iter().for_each(|it| it.set(MaybeUninit::new(Question::NONE)));
        self.keys.borrow_mut().resize(rows, None);
        self.mask.set(rows - 1);
    }

    /// The entry that may hold for reading this property.
    ///
    /// # Safety
    ///
    /// As for [`Table::row`].
    #[inline(always)]
    pub(super) unsafe fn known_entry(&self, shape: ShapeId, key: &PropertyKey) -> Option<&Entry> {
        // SAFETY: see above.
        unsafe { self.row(shape, Question::of(key, Access::Get)?) }
    }

    /// As [`Entry::address`], if the table knows.
    #[inline(always)]
    pub(super) fn known_address(
        &self,
        object: &JsObject,
        key: &PropertyKey,
    ) -> Option<*const JsValue> {
        // SAFETY: finding the address changes nothing.
        unsafe {
            let object = super::route::glance(object)?;
            self.known_entry(object.shape().id(), key)?.address(object)
        }
    }

    #[cold]
    #[inline(never)]
    fn learn(
        &self,
        object: &JsObject,
        key: &PropertyKey,
        access: Access,
        question: Question,
    ) -> Option<Entry> {
        let shape = object.borrow().shape().clone();
        let id = shape.id();
        let action = match search(object, key, access)? {
            Action::Missing if access != Access::Get => self.addition(&shape, key),
            action => action,
        };
        let entry = Entry { shape: id, epoch: Epoch::current(), action };
        // An insertion changes the object's own shape, so that question is not asked again.
        let is_long = matches!(key, PropertyKey::String(name) if name.len() > MAX_NAME);
        if is_long || matches!(action, Action::Insert) {
            return Some(entry);
        }
        let rows = self.mask.get() + 1;
        self.misses.update(|misses| misses + 1);
        if rows < ROWS && self.misses.get() == rows * MISSES_PER_ROW {
            self.start_afresh(rows * 4);
        }
        let row = question.hash(id) & self.mask.get();
        self.keys.borrow_mut()[row] = Some(key.clone());
        self.entries[row].set(MaybeUninit::new(entry));
        self.questions[row].set(MaybeUninit::new(question));
        Some(entry)
    }

    fn addition(&self, shape: &Shape, key: &PropertyKey) -> Action {
        let Some(previous) = shape.as_shared() else { return Action::Insert };
        let transition = TransitionKey { property_key: key.clone(), attributes: PLAIN_DATA };
        let next = shape.insert_property_transition(transition);
        let Some(next) = next.as_shared() else { return Action::Insert };
        let mut kept = self.next_shapes.borrow_mut();
        if kept.len() == kept.capacity() {
            kept.retain(|_, succession| succession.is_alive());
            // Room for as many again keeps these sweeps rare.
            let alive = kept.len();
            kept.reserve(alive);
        }
        if kept.len() == MAX_SHAPES {
            kept.clear();
            Epoch::end();
        }
        kept.entry(next.id()).or_insert_with(|| previous.succeeded_by(next));
        Action::Add(next.as_raw())
    }
}
