//! Remembers where named properties were found, so that the next access skips the search.
//!
//! An [`Entry`] holds for objects of one shape. Shapes are known by a [`ShapeId`] that is never
//! reused, and a unique shape takes a new one whenever it changes. What an entry learnt from the
//! prototype chain also holds only within one [`Epoch`]: each prototype that was searched is
//! watched, and a change to a watched object's layout ends the epoch.
//!
//! Each property instruction keeps its last entry in a [`Site`]. Behind the sites, and behind
//! `JsObject::get` and `set`, stands one [`Table`] keyed by shape and name, which serves sites that
//! see many shapes. Entries own nothing, so the collector never visits them.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::ptr::{NonNull, fn_addr_eq};

use boa_gc::GcBox;

use crate::builtins::function::arguments::MappedArguments;
use crate::builtins::typed_array::TypedArray;
use crate::object::internal_methods::{InternalMethodPropertyContext, ORDINARY_INTERNAL_METHODS};
use crate::object::shape::shared_shape::{RawSharedShape, TransitionKey};
use crate::object::shape::slot::{Slot, SlotAttributes};
use crate::object::shape::{Shape, SharedShape};
use crate::object::{ErasedObject, ErasedVTableObject};
use crate::property::{PropertyDescriptor, PropertyKey};
use crate::string::StaticJsStrings;
use crate::{Context, JsObject, JsResult, JsString, JsValue, heap, lazy};

thread_local! {
    // Like the heap that the shapes live in, these belong to the thread.
    static LAST_SHAPE_ID: Cell<u64> = const { Cell::new(0) };
    static EPOCH: Cell<Epoch> = const { Cell::new(Epoch(0)) };
}

/// Names one layout of properties together with a prototype.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ShapeId(u64);

impl Default for ShapeId {
    /// An id that nothing else has.
    fn default() -> Self {
        LAST_SHAPE_ID.set(LAST_SHAPE_ID.get() + 1);
        Self(LAST_SHAPE_ID.get())
    }
}

/// A stretch of time in which no watched prototype changed its layout.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Epoch(u64);

impl Epoch {
    #[inline(always)]
    fn current() -> Self {
        EPOCH.get()
    }

    /// Voids every entry that depends on a prototype.
    pub(crate) fn end() {
        EPOCH.set(Self(Self::current().0 + 1));
    }
}

/// The internal method that an access stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// `[[Get]]`.
    Get,
    /// `[[Set]]`, with the object itself as the receiver.
    Set,
    /// `CreateDataProperty`.
    Define,
}

pub(crate) const PLAIN_DATA: SlotAttributes =
    SlotAttributes::WRITABLE.union(SlotAttributes::ENUMERABLE).union(SlotAttributes::CONFIGURABLE);

/// A prototype that a valid entry points at. The chain that led to it keeps it alive.
#[derive(Debug, Clone, Copy)]
struct Holder(NonNull<GcBox<ErasedVTableObject>>);

impl Holder {
    fn new(object: &JsObject) -> Self {
        // SAFETY: the bitwise copy is forgotten by `into_raw`, so no count changes.
        Self(unsafe { std::ptr::read(object) }.into_raw())
    }

    #[inline(always)]
    fn load(self, index: u32) -> JsValue {
        // SAFETY: only a `Route` calls this, whose object still has the holder on its chain.
        let holder = ManuallyDrop::new(unsafe { JsObject::from_raw(self.0) });
        // SAFETY: the holder's layout has not changed since the index was found.
        unsafe { glance(&holder).properties.storage.get_unchecked(index as usize) }.clone()
    }
}

/// Borrows an object without marking it as borrowed, which leaves less for the hot paths to do.
///
/// # Safety
///
/// Nothing may change the object while the reference is in use.
#[inline(always)]
unsafe fn glance(object: &JsObject) -> &ErasedObject {
    // SAFETY: the borrow shows that nobody is changing it now, and the caller vouches for later.
    unsafe { &*std::ptr::from_ref(&*object.borrow()) }
}

/// What an access comes down to. Indices count into an object's storage; an accessor's is that of
/// the getter or of the setter, whichever the access needs.
#[derive(Debug, Clone, Copy)]
enum Action {
    Own(u32),
    OwnAccessor(u32),
    Inherited(u32, Holder),
    InheritedAccessor(u32, Holder),
    Missing,
    /// Appends the property and moves on to this shape, which the table keeps alive.
    Add(RawSharedShape),
    /// Adds the property to an object with a shape of its own.
    Insert,
}

impl Action {
    #[inline(always)]
    fn read(self, object: &ErasedObject) -> Found {
        let storage = &object.properties.storage;
        match self {
            Self::Own(index) => Found::Value(storage[index as usize].clone()),
            Self::Inherited(index, holder) => Found::Value(holder.load(index)),
            Self::OwnAccessor(index) => Found::Getter(storage[index as usize].clone()),
            Self::InheritedAccessor(index, holder) => Found::Getter(holder.load(index)),
            Self::Missing | Self::Add(_) | Self::Insert => Found::Nothing,
        }
    }
}

#[derive(Debug, Clone, Copy)]
struct Entry {
    shape: ShapeId,
    epoch: Epoch,
    action: Action,
}

impl Entry {
    const VACANT: Self = Self { shape: ShapeId(0), epoch: Epoch(0), action: Action::Missing };

    #[inline(always)]
    fn holds_for(&self, shape: ShapeId) -> bool {
        self.shape == shape
            && (matches!(self.action, Action::Own(_)) || self.epoch == Epoch::current())
    }
}

/// The way to one property of one object. It must be taken before any script runs.
pub(crate) struct Route<'a> {
    object: &'a JsObject,
    action: Action,
}

/// What a read finds at the end of its route.
pub(crate) enum Found {
    Value(JsValue),
    Getter(JsValue),
    Nothing,
}

/// What is left of a write at the end of its route.
pub(crate) enum Stored {
    Done,
    /// This setter has yet to be called with this value.
    Setter(JsValue, JsValue),
    Refused,
}

impl Route<'_> {
    /// Whether it leads to a data property of the object itself.
    pub(crate) fn is_own(&self) -> bool {
        matches!(self.action, Action::Own(_))
    }

    /// Follows a route found for [`Access::Get`].
    #[inline(always)]
    pub(crate) fn read(self) -> Found {
        self.action.read(&self.object.borrow())
    }

    /// Follows a route found for [`Access::Set`] or [`Access::Define`].
    #[inline(always)]
    pub(crate) fn write(self, key: &PropertyKey, value: JsValue) -> Stored {
        let mut object = self.object.borrow_mut();
        match self.action {
            Action::Own(index) => object.properties.storage[index as usize] = value,
            Action::OwnAccessor(index) => {
                return Stored::Setter(object.properties.storage[index as usize].clone(), value);
            }
            Action::InheritedAccessor(index, holder) => {
                return Stored::Setter(holder.load(index), value);
            }
            Action::Add(next) if object.extensible => {
                // SAFETY: the table ends the epoch before it lets go of the shape.
                object.properties.shape = unsafe { SharedShape::clone_from_raw(next) }.into();
                object.properties.storage.push(value);
                heap::charge(heap::VALUE);
            }
            Action::Insert if object.extensible => insert(&mut object, key, value),
            _ => return Stored::Refused,
        }
        Stored::Done
    }
}

fn insert(object: &mut ErasedObject, key: &PropertyKey, value: JsValue) {
    let plain = PropertyDescriptor::builder().writable(true).enumerable(true).configurable(true);
    object.properties.insert(key, plain.value(value).build());
}

impl Found {
    /// The property's value, unless that takes a getter.
    #[inline(always)]
    pub(crate) fn data(self) -> Option<JsValue> {
        match self {
            Self::Value(value) => Some(value),
            Self::Nothing => Some(JsValue::undefined()),
            Self::Getter(_) => None,
        }
    }

    /// The property's value, from its getter if it has one.
    #[inline]
    pub(crate) fn value(self, receiver: &JsValue, context: &mut Context) -> JsResult<JsValue> {
        match self {
            Self::Value(value) => Ok(value),
            Self::Getter(getter) if getter.is_object() => getter.call(receiver, &[], context),
            Self::Getter(_) | Self::Nothing => Ok(JsValue::undefined()),
        }
    }
}

impl Stored {
    /// Calls the setter if there is one, and tells whether the write succeeded.
    #[inline]
    pub(crate) fn finish(self, receiver: &JsObject, context: &mut Context) -> JsResult<bool> {
        match self {
            Self::Done => Ok(true),
            Self::Setter(setter, value) if setter.is_object() => {
                setter.call(&receiver.clone().into(), &[value], context).map(|_| true)
            }
            Self::Setter(..) | Self::Refused => Ok(false),
        }
    }
}

/// A place in the code that accesses one name, always in the same way.
#[derive(Debug, Clone)]
pub(crate) struct Site {
    pub(crate) key: PropertyKey,
    last: Cell<Entry>,
}

impl Site {
    pub(crate) fn new(key: PropertyKey) -> Self {
        Self { key, last: Cell::new(Entry::VACANT) }
    }

    /// Like [`Table::route`], but first tries what worked here last time.
    #[inline(always)]
    pub(crate) fn route<'a>(
        &self,
        object: &'a JsObject,
        access: Access,
        table: &Table,
    ) -> Option<Route<'a>> {
        let shape = object.borrow().shape().id();
        if !self.last.get().holds_for(shape) {
            self.refill(object, access, table)?;
        }
        Some(Route { object, action: self.last.get().action })
    }

    /// Reads the property, unless that takes a getter or the object's internal methods.
    #[inline(always)]
    pub(crate) fn data(&self, object: &JsObject, table: &Table) -> Option<JsValue> {
        // SAFETY: it is only used to read one value.
        let (data, last) = (unsafe { glance(object) }, self.last.get());
        if last.shape == data.shape().id() {
            match last.action {
                Action::Own(index) => {
                    // SAFETY: objects of one shape have the same number of values.
                    let value = unsafe { data.properties.storage.get_unchecked(index as usize) };
                    return Some(value.clone());
                }
                Action::Inherited(index, holder) if last.epoch == Epoch::current() => {
                    return Some(holder.load(index));
                }
                _ => {}
            }
        }
        self.other_data(object, table)
    }

    /// Whether the last read found a property.
    pub(crate) fn was_present(&self) -> bool {
        !matches!(self.last.get().action, Action::Missing)
    }

    #[inline(never)]
    fn other_data(&self, object: &JsObject, table: &Table) -> Option<JsValue> {
        self.route(object, Access::Get, table)?.read().data()
    }

    /// Writes a data property, unless that fails or takes a setter or the internal methods.
    #[inline(always)]
    pub(crate) fn store(
        &self,
        object: &JsObject,
        value: &JsValue,
        access: Access,
        table: &Table,
    ) -> Option<()> {
        let (last, mut data) = (self.last.get(), object.borrow_mut());
        if let Action::Own(index) = last.action
            && last.shape == data.shape().id()
        {
            data.properties.storage[index as usize] = value.clone();
            return Some(());
        }
        drop(data);
        self.other_store(object, value, access, table)
    }

    #[inline(never)]
    fn other_store(
        &self,
        object: &JsObject,
        value: &JsValue,
        access: Access,
        table: &Table,
    ) -> Option<()> {
        let stored = self.route(object, access, table)?.write(&self.key, value.clone());
        matches!(stored, Stored::Done).then_some(())
    }

    #[inline(never)]
    fn refill(&self, object: &JsObject, access: Access, table: &Table) -> Option<()> {
        self.last.set(table.entry(object, &self.key, access)?);
        Some(())
    }
}

#[derive(Debug)]
struct Row {
    /// Held so that no other name can take its address.
    key: PropertyKey,
    access: Access,
    entry: Entry,
}

/// Recent entries by shape, name and kind of access. A newcomer evicts whatever is in its row.
#[derive(Debug)]
pub(crate) struct Table {
    rows: RefCell<Box<[Option<Row>; Self::ROWS]>>,
    /// The shapes that this epoch's `Action::Add`s lead to.
    next_shapes: RefCell<Vec<SharedShape>>,
}

impl Default for Table {
    fn default() -> Self {
        let rows = Box::new([const { None }; Self::ROWS]);
        Self { rows: RefCell::new(rows), next_shapes: RefCell::default() }
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        Epoch::end();
    }
}

impl Table {
    const ROWS: usize = 1024;
    const MAX_NEXT_SHAPES: usize = 4096;

    /// Finds the way to a property, unless the access needs the object's internal methods.
    #[inline]
    pub(crate) fn route<'a>(
        &self,
        object: &'a JsObject,
        key: &PropertyKey,
        access: Access,
    ) -> Option<Route<'a>> {
        Some(Route { object, action: self.entry(object, key, access)?.action })
    }

    #[inline]
    fn entry(&self, object: &JsObject, key: &PropertyKey, access: Access) -> Option<Entry> {
        let name = identity(key)?;
        let shape = object.borrow().shape().id();
        let mixed = (name ^ (shape.0 << 2 | access as u64)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let index = (mixed >> (u64::BITS - Self::ROWS.ilog2())) as usize;
        if let Some(row) = &self.rows.borrow()[index]
            && row.entry.holds_for(shape)
            && row.access == access
            && identity(&row.key) == Some(name)
        {
            return Some(row.entry);
        }
        let action = self.search(object, key, access)?;
        let entry = Entry { shape, epoch: Epoch::current(), action };
        self.rows.borrow_mut()[index] = Some(Row { key: key.clone(), access, entry });
        Some(entry)
    }

    #[inline(never)]
    fn search(&self, object: &JsObject, key: &PropertyKey, access: Access) -> Option<Action> {
        if !is_ordinary_for(object, key) {
            return None;
        }
        let shape = object.borrow().shape().clone();
        if let Some(slot) = shape.lookup(key) {
            if lazy::is_unbuilt(object, slot) {
                return None;
            }
            return own_action(slot, key, access);
        }
        let mut next = if access == Access::Define { None } else { shape.prototype() };
        while let Some(prototype) = next {
            if !is_ordinary_for(&prototype, key) {
                return None;
            }
            let layout = watch(&prototype)?;
            let Some(slot) = layout.lookup(key) else {
                next = layout.prototype();
                continue;
            };
            if lazy::is_unbuilt(&prototype, slot) {
                return None;
            } else if slot.attributes.is_accessor_descriptor() {
                let index = accessor_index(slot, access)?;
                return Some(Action::InheritedAccessor(index, Holder::new(&prototype)));
            } else if access == Access::Get {
                return Some(Action::Inherited(slot.index, Holder::new(&prototype)));
            } else if !slot.attributes.contains(SlotAttributes::WRITABLE) {
                return None;
            }
            break;
        }
        Some(if access == Access::Get { Action::Missing } else { self.addition(&shape, key) })
    }

    fn addition(&self, shape: &Shape, key: &PropertyKey) -> Action {
        if shape.is_unique() {
            return Action::Insert;
        }
        let transition = TransitionKey { property_key: key.clone(), attributes: PLAIN_DATA };
        let next = shape.insert_property_transition(transition);
        let Some(next) = next.as_shared() else { return Action::Insert };
        let mut kept = self.next_shapes.borrow_mut();
        if kept.len() == Self::MAX_NEXT_SHAPES {
            kept.clear();
            Epoch::end();
        }
        kept.push(next.clone());
        Action::Add(next.as_raw())
    }
}

/// A number that no other live key has. Equal strings may differ in it, which only costs a miss.
#[inline(always)]
fn identity(key: &PropertyKey) -> Option<u64> {
    match key {
        // SAFETY: the bitwise copy is forgotten by `into_raw`, so no count changes.
        PropertyKey::String(name) => {
            Some(unsafe { std::ptr::read(name) }.into_raw().addr().get() as u64)
        }
        PropertyKey::Symbol(symbol) => Some(symbol.hash() << 16 | 1),
        PropertyKey::Index(_) => None,
    }
}

fn own_action(slot: Slot, key: &PropertyKey, access: Access) -> Option<Action> {
    if slot.attributes.is_accessor_descriptor() {
        return accessor_index(slot, access).map(Action::OwnAccessor);
    }
    let direct = match access {
        Access::Get => true,
        Access::Define => slot.attributes == PLAIN_DATA,
        Access::Set => {
            let may_be_array_length = !slot.attributes.contains(SlotAttributes::CONFIGURABLE)
                && matches!(key, PropertyKey::String(name) if *name == StaticJsStrings::LENGTH);
            slot.attributes.contains(SlotAttributes::WRITABLE) && !may_be_array_length
        }
    };
    direct.then_some(Action::Own(slot.index))
}

fn accessor_index(slot: Slot, access: Access) -> Option<u32> {
    match access {
        Access::Get => slot.attributes.has_get().then_some(slot.index),
        Access::Set => slot.attributes.has_set().then_some(slot.index + 1),
        Access::Define => None,
    }
}

/// Whether every object with this object's shape treats `key` as an ordinary object does.
///
/// Objects that are exotic for any name at all, such as proxies, must never share a shape.
fn is_ordinary_for(object: &JsObject, key: &PropertyKey) -> bool {
    let shared = object.borrow().shape().is_shared();
    if object.is::<TypedArray>() || shared {
        let numeric = |name: &JsString| {
            matches!(name.code_unit_at(0).map(u8::try_from), Some(Ok(b'-' | b'0'..=b'9')))
                || *name == "NaN"
                || *name == "Infinity"
        };
        if matches!(key, PropertyKey::String(name) if numeric(name)) {
            return false;
        }
    }
    let (methods, ordinary) = (object.vtable(), &ORDINARY_INTERNAL_METHODS);
    (fn_addr_eq(methods.__get_own_property__, ordinary.__get_own_property__)
        && fn_addr_eq(methods.__get__, ordinary.__get__))
        || object.is::<JsString>()
        || object.is::<TypedArray>()
        || object.is::<MappedArguments>()
}

/// Makes the next change to a prototype's layout end the epoch, and returns its shape.
fn watch(prototype: &JsObject) -> Option<Shape> {
    let mut shape = prototype.try_borrow().ok()?.shape().clone();
    if let Some(shared) = shape.as_shared() {
        shape = shared.to_unique().into();
        prototype.try_borrow_mut().ok()?.properties.shape = shape.clone();
    }
    shape.as_unique()?.watch();
    Some(shape)
}

impl JsObject {
    /// `[[Get]]` through the cache.
    pub(crate) fn cached_get(
        &self,
        key: &PropertyKey,
        receiver: &JsValue,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        if let PropertyKey::Index(index) = key {
            if let Some(value) = self.dense_element(index.get()) {
                return Ok(value);
            }
        } else if let Some(route) = context.vm.property_cache.route(self, key, Access::Get) {
            return route.read().value(receiver, context);
        }
        self.__get__(key, receiver.clone(), &mut InternalMethodPropertyContext::new(context))
    }

    /// `[[Set]]` through the cache, with this object as the receiver.
    pub(crate) fn cached_set(
        &self,
        key: &PropertyKey,
        value: JsValue,
        context: &mut Context,
    ) -> JsResult<bool> {
        if let PropertyKey::Index(index) = key {
            if self.store_dense_element(index.get(), &value, Access::Set, context).is_some() {
                return Ok(true);
            }
        } else if let Some(route) = context.vm.property_cache.route(self, key, Access::Set) {
            return route.write(key, value).finish(self, context);
        }
        let context = &mut InternalMethodPropertyContext::new(context);
        self.__set__(key.clone(), value, self.clone().into(), context)
    }
}
