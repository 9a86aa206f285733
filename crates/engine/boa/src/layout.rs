//! Shapes for the objects that a host makes: one for many with the same keys, or one apiece.

use crate::builtins::OrdinaryObject;
use crate::object::shape::shared_shape::template::ObjectTemplate;
use crate::property::{Attribute, PropertyKey};
use crate::{Context, JsObject, JsString, JsValue};

/// The keys of a kind of plain object.
#[derive(Debug, Clone)]
pub struct Layout {
    template: ObjectTemplate,
    size: usize,
}

impl Layout {
    /// An object with more keys than this is better off as a dictionary.
    pub const MOST_KEYS: usize = 128;

    /// No two keys may be equal, and none may be an index.
    pub fn new(keys: impl IntoIterator<Item = JsString>, context: &Context) -> Self {
        let mut template = context.intrinsics().templates().ordinary_object().clone();
        let mut size = 0;
        for key in keys {
            template.property(PropertyKey::String(key), Attribute::all());
            size += 1;
        }
        Self { template, size }
    }

    /// How many keys it has.
    #[must_use]
    pub fn size(&self) -> usize {
        self.size
    }

    /// An object that has `undefined` under each key.
    #[must_use]
    pub fn create(&self) -> JsObject {
        self.template.create(OrdinaryObject, vec![JsValue::undefined(); self.size])
    }

    /// Sets the value under the key at `index`, in an object from [`create`](Self::create) that no
    /// script has seen.
    #[inline]
    pub fn fill(object: &JsObject, index: usize, value: JsValue) {
        object.borrow_mut().properties_mut().storage[index] = value;
    }
}

impl JsObject {
    /// For an object that is being filled, and is one of a kind once it has many properties. Then it
    /// gets a shape of its own, and no new one for each further property.
    pub fn expect_no_twin(&self) {
        const MANY: usize = 12;
        let properties = &mut self.borrow_mut().properties;
        if properties.shape.is_shared() && properties.storage.len() >= MANY {
            properties.shape = properties.shape.to_new_unique();
        }
    }
}
