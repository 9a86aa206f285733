//! Counts a string's handles and finds its text, by its kind.
//!
//! Every string starts with its length and kind. In all but a static one, the count comes next.

use std::cell::Cell;
use std::ptr::NonNull;

use crate::r#type::{Latin1, Utf16};
use crate::vtable::sequence::{seq_as_str, seq_free};
use crate::vtable::{JsStringVTable, SliceString};
use crate::{JsStr, JsString, JsStringKind, StaticString};

impl JsString {
    #[inline(always)]
    pub(crate) fn count(&self) -> Option<&Cell<usize>> {
        // SAFETY: see the module's documentation. The layouts are `repr(C)`.
        if self.is_static() { None } else { Some(unsafe { self.ptr.add(1).cast().as_ref() }) }
    }

    /// Like `Rc`, it aborts rather than lose count.
    #[inline(always)]
    pub(crate) fn retain(&self) {
        if let Some(count) = self.count() {
            count.set(count.get().wrapping_add(1));
            if count.get() == 0 {
                std::process::abort();
            }
        }
    }

    /// # Safety
    ///
    /// The handle must not be used or dropped afterwards.
    #[inline(always)]
    pub(crate) unsafe fn release(&mut self) {
        if let Some(count) = self.count() {
            count.set(count.get() - 1);
            if count.get() == 0 {
                // SAFETY: this was the last handle.
                unsafe { free(self.ptr) };
            }
        }
    }

    #[inline(always)]
    pub(crate) fn text(&self) -> JsStr<'_> {
        // SAFETY: the kind names the type.
        match self.kind() {
            JsStringKind::Latin1Sequence => seq_as_str::<Latin1>(self.ptr),
            JsStringKind::Utf16Sequence => seq_as_str::<Utf16>(self.ptr),
            JsStringKind::Slice => unsafe { self.as_inner::<SliceString>() }.inner,
            JsStringKind::Static => unsafe { self.as_inner::<StaticString>() }.str,
        }
    }
}

/// It is `extern "C"` so that it cannot unwind, and callers need no code for that.
#[inline(never)]
unsafe extern "C" fn free(string: NonNull<JsStringVTable>) {
    // SAFETY: the kind names the type, and a slice is made as a `Box`.
    unsafe {
        match string.as_ref().kind {
            JsStringKind::Latin1Sequence => seq_free::<Latin1>(string),
            JsStringKind::Utf16Sequence => seq_free::<Utf16>(string),
            JsStringKind::Slice => drop(Box::from_raw(string.cast::<SliceString>().as_ptr())),
            JsStringKind::Static => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{JsString, StaticJsStrings};

    #[test]
    fn each_kind_is_counted_and_read() {
        let whole = JsString::from("some text");
        let strings = [
            (JsString::from("other text"), "other text", Some(1)),
            (JsString::from("π text"), "π text", Some(1)),
            (whole.slice(2, 7), "me te", Some(1)),
            (StaticJsStrings::LENGTH, "length", None),
        ];
        assert_eq!(whole.refcount(), Some(2));
        for (string, text, count) in strings {
            let copy = string.clone();
            assert_eq!(string.refcount(), count.map(|count| count + 1));
            drop(string);
            assert_eq!((copy.refcount(), &*copy.to_std_string_lossy()), (count, text));
        }
        assert_eq!(whole.refcount(), Some(1));
    }
}
