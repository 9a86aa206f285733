//! What a readable stream holds until it is read.

use std::cell::Cell;
use std::collections::VecDeque;

use boa_engine::{Context, Finalize, JsResult, JsString, JsValue, Trace};
use boa_gc::GcRefCell;

use crate::buffer::{self, ByteView};

/// An object, or the unread part of a string or a Buffer.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Chunk {
    whole: JsValue,
    /// Where the part lies, unless it is all of `whole`.
    start: Option<usize>,
    /// In objects, characters or bytes.
    pub size: usize,
}

impl Chunk {
    #[inline]
    pub fn new(value: JsValue, size: usize) -> Self {
        Self { whole: value, start: None, size }
    }

    pub fn text(text: JsString) -> Self {
        let size = text.len();
        Self::new(text.into(), size)
    }

    pub fn is_text(&self) -> bool {
        self.whole.is_string()
    }

    /// Gives up its first `size` characters or bytes.
    fn split_off_front(&mut self, size: usize) -> Self {
        let start = self.start.unwrap_or(0);
        (self.start, self.size) = (Some(start + size), self.size - size);
        Self { whole: self.whole.clone(), start: Some(start), size }
    }

    fn bytes(&self, context: &mut Context) -> JsResult<ByteView> {
        let start = self.start.unwrap_or(0);
        Ok(ByteView::expect_uint8("chunk", &self.whole, context)?.part(start, start + self.size))
    }

    #[inline]
    pub fn into_value(self, context: &mut Context) -> JsResult<JsValue> {
        let Some(start) = self.start else { return Ok(self.whole) };
        Ok(match self.whole.as_string() {
            Some(text) => text.slice(start, start + self.size).into(),
            None => buffer::over(&self.bytes(context)?, context)?.into(),
        })
    }
}

#[derive(Default, Trace, Finalize)]
pub(super) struct Chunks {
    queue: GcRefCell<VecDeque<Chunk>>,
    /// The sum of their sizes.
    length: Cell<usize>,
}

impl Chunks {
    #[inline]
    pub fn length(&self) -> usize {
        self.length.get()
    }

    pub fn first_size(&self) -> usize {
        self.queue.borrow().front().map_or(0, |chunk| chunk.size)
    }

    #[inline]
    pub fn push_back(&self, chunk: Chunk) {
        self.length.update(|length| length + chunk.size);
        self.queue.borrow_mut().push_back(chunk);
    }

    pub fn push_front(&self, chunk: Chunk) {
        self.length.update(|length| length + chunk.size);
        self.queue.borrow_mut().push_front(chunk);
    }

    /// Removes the first chunk, or as much of it as `most` allows.
    #[inline]
    fn pop_front(&self, most: usize) -> Option<Chunk> {
        let mut queue = self.queue.borrow_mut();
        let first = queue.front_mut()?;
        let chunk =
            if first.size > most { first.split_off_front(most) } else { queue.pop_front()? };
        self.length.update(|length| length - chunk.size);
        Some(chunk)
    }

    /// Removes up to `size` from the front, as one value.
    #[inline]
    pub fn take(&self, size: usize, context: &mut Context) -> JsResult<Option<JsValue>> {
        match self.pop_front(size) {
            Some(first) if first.size < size => self.join(first, size, context).map(Some),
            first => first.map(|first| first.into_value(context)).transpose(),
        }
    }

    fn join(&self, first: Chunk, size: usize, context: &mut Context) -> JsResult<JsValue> {
        let mut left = size - first.size;
        let mut parts = vec![first];
        while left > 0
            && let Some(part) = self.pop_front(left)
        {
            left -= part.size;
            parts.push(part);
        }
        if parts.iter().any(Chunk::is_text) {
            let texts = parts.into_iter().map(|part| part.into_value(context)?.to_string(context));
            return buffer::join_text(&texts.collect::<JsResult<Vec<_>>>()?, context)
                .map(Into::into);
        }
        let views = parts.iter().map(|part| part.bytes(context)).collect::<JsResult<Vec<_>>>()?;
        buffer::join(&views, size - left, context)
    }

    pub fn values(&self, context: &mut Context) -> JsResult<Vec<JsValue>> {
        let chunks = self.queue.borrow().clone();
        chunks.into_iter().map(|chunk| chunk.into_value(context)).collect()
    }

    pub fn clear(&self) {
        self.queue.borrow_mut().clear();
        self.length.set(0);
    }
}
