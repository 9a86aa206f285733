//! Iterating over an array without making its iterator.
//!
//! While `Array.prototype[Symbol.iterator]` and the iterators' `next` are the original ones, no
//! script sees the iterator or its results. The record then holds the array itself and an index,
//! until something turns up that needs the real thing: a hole, a getter, or a `return` method.

use crate::builtins::array::ArrayIterator;
use crate::builtins::iterable::{IteratorHint, IteratorRecord, IteratorResult, LastResult};
use crate::known_names::Known;
use crate::property::PropertyNameKind;
use crate::{Context, JsObject, JsResult, JsValue};

fn iterator_prototype(context: &Context) -> JsObject {
    context.intrinsics().objects().iterator_prototypes().array()
}

impl JsValue {
    /// `GetIterator` for a caller that only steps the record and closes it.
    pub(crate) fn iterate(&self, context: &mut Context) -> JsResult<IteratorRecord> {
        IteratorRecord::over_array(self, context)
            .map_or_else(|| self.get_iterator(IteratorHint::Sync, context), Ok)
    }
}

impl IteratorRecord {
    /// `GetIterator` on an array that iterates in the usual way.
    pub(crate) fn over_array(iterable: &JsValue, context: &Context) -> Option<Self> {
        let array = iterable.as_object().filter(JsObject::is_array)?;
        let values = Known::Iterator.peek(&array, context)?;
        if *values.borrow_object()?
            != context.intrinsics().objects().array_prototype_values().into()
        {
            return None;
        }
        let next = Known::Next.peek(&iterator_prototype(context), context)?;
        if !next.borrow_object()?.is_native(ArrayIterator::next) {
            return None;
        }
        let mut record = Self::new(array, next);
        record.cursor = Some(0);
        Some(record)
    }

    /// Steps a record that has no iterator, unless that takes more than reading a dense element or
    /// the length.
    #[inline]
    pub(crate) fn advance_cursor(&mut self) -> Option<()> {
        let index = self.cursor?;
        let value = if self.done { None } else { self.iterator.dense_element(index) };
        if value.is_some() {
            self.cursor = Some(index + 1);
        } else {
            let length = self.iterator.borrow().properties.storage[0].as_number()?;
            self.done = (self.done || f64::from(index) >= length).then_some(true)?;
        }
        self.last_result = LastResult::Value(value.unwrap_or_default());
        Some(())
    }

    /// Appends all that is left to the array of a literal, if that is a run of dense elements.
    pub(crate) fn spread_into(&self, array: &JsValue, context: &Context) -> Option<()> {
        let (array, from) = (array.borrow_object()?, self.cursor?);
        let (at, count) = (array.full_length()?, self.iterator.full_length()?.checked_sub(from)?);
        array.copy_dense_elements(at.into(), (&self.iterator, from.into()), count.into(), context)
    }

    /// The last result, if it is an object already.
    #[inline]
    pub(crate) fn result_object(&self) -> Option<&JsObject> {
        match &self.last_result {
            LastResult::Object(result) => Some(result.object()),
            LastResult::Value(_) => None,
        }
    }

    /// Takes in a result, if that runs no script.
    #[inline]
    pub(crate) fn take_plain_result(&mut self, result: &JsValue, context: &Context) -> Option<()> {
        self.done = Known::Done.peek(&*result.borrow_object()?, context)?.is_truthy();
        self.last_result = LastResult::Object(IteratorResult::from_value(result.clone()).ok()?);
        Some(())
    }

    /// The value of the last result, if getting it runs no script.
    #[inline]
    pub(crate) fn plain_value(&self, context: &Context) -> Option<JsValue> {
        match &self.last_result {
            LastResult::Value(value) => Some(value.clone()),
            LastResult::Object(result) => Known::Value.peek(result.object(), context),
        }
    }

    /// Whether this has no iterator, and closing that would find no `return` method to call.
    pub(crate) fn closes_unseen(&self, context: &Context) -> bool {
        let method = || Known::Return.peek(&iterator_prototype(context), context);
        self.cursor.is_some() && method().is_some_and(|method| method.is_undefined())
    }

    /// Makes the iterator, if it was left out.
    pub(crate) fn reveal(&mut self, context: &Context) {
        if let Some(index) = self.cursor.take() {
            let mut data = ArrayIterator::new(self.iterator.clone(), PropertyNameKind::Value);
            (data.next_index, data.done) = (index.into(), self.done);
            let prototype = iterator_prototype(context);
            self.iterator = JsObject::new(context.root_shape(), prototype, data).upcast();
        }
    }
}
