//! Stepping the engine's own iterators with no call of `next`, and no result object.

use crate::builtins::Array;
use crate::builtins::array::ArrayIterator;
use crate::builtins::iterable::{IteratorRecord, LastResult};
use crate::builtins::map::MapIterator;
use crate::builtins::object::for_in_iterator::ForInIterator;
use crate::builtins::set::SetIterator;
use crate::property::PropertyNameKind;
use crate::{Context, JsValue, watch};

impl IteratorRecord {
    /// Gives up unless `next` is the original one, would run no script, and need not be reported.
    #[inline(never)]
    pub(crate) fn advance_natively(&mut self, context: &Context) -> Option<()> {
        if self.is_async || self.done || watch::is_following() || context.vm.interrupt.is_set() {
            return None;
        }
        let (iterator, next) = (&self.iterator, self.next_method().borrow_object()?);
        let value = if next.is_native(MapIterator::next) {
            iterator.downcast_mut::<MapIterator>()?.advance(context)
        } else if next.is_native(SetIterator::next) {
            iterator.downcast_mut::<SetIterator>()?.advance(context)
        } else if next.is_native(ForInIterator::next) {
            iterator.downcast_mut::<ForInIterator>()?.advance()?
        } else if next.is_native(ArrayIterator::next) {
            iterator.downcast_mut::<ArrayIterator>()?.advance(context)?
        } else {
            return None;
        };
        self.done = value.is_none();
        self.last_result = LastResult::Value(value.unwrap_or_default());
        Some(())
    }
}

impl PropertyNameKind {
    /// What an iterator of this kind gives for an entry.
    #[inline]
    pub(crate) fn pick(self, key: JsValue, value: JsValue, context: &Context) -> JsValue {
        match self {
            Self::Key => key,
            Self::Value => value,
            Self::KeyAndValue => Array::create_array_from_list([key, value], context).into(),
        }
    }
}
