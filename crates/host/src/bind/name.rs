//! The names of properties that built-ins read all the time.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsValue};

/// A property's name. Converting a string to a key would first try to read it as an index.
#[macro_export]
macro_rules! key {
    ($name:literal) => {
        boa_engine::property::PropertyKey::String(boa_engine::js_string!($name))
    };
}

/// A name that remembers where it was last found, for what is read with every chunk or event.
#[macro_export]
macro_rules! hot {
    ($name:literal) => {{
        thread_local! {
            static CACHE: std::mem::ManuallyDrop<boa_engine::HotProperty> =
                std::mem::ManuallyDrop::new(boa_engine::HotProperty::new($crate::bind::key!($name)));
        }
        $crate::bind::Hot {
            read: |object, context| CACHE.with(|cache| cache.get(object, context)),
            write: |object, value, context| CACHE.with(|cache| cache.set(object, value, context)),
            key: || $crate::bind::key!($name),
        }
    }};
}

/// What [`hot`] gives. The cache owns nothing, and holds nothing that one runtime could show another.
#[derive(Clone, Copy)]
pub struct Hot {
    pub read: fn(&JsObject, &mut Context) -> JsResult<JsValue>,
    pub write: fn(&JsObject, JsValue, &mut Context) -> JsResult<()>,
    pub key: fn() -> PropertyKey,
}

impl Hot {
    #[inline(always)]
    pub fn set(
        self,
        object: &JsObject,
        value: impl Into<JsValue>,
        context: &mut Context,
    ) -> JsResult<()> {
        (self.write)(object, value.into(), context)
    }
}

/// A [`key`] or a [`hot`] name.
pub trait Name {
    /// `object[name]`.
    fn get(&self, object: &JsObject, context: &mut Context) -> JsResult<JsValue>;

    fn key(&self) -> PropertyKey;
}

impl Name for PropertyKey {
    #[inline]
    fn get(&self, object: &JsObject, context: &mut Context) -> JsResult<JsValue> {
        object.get_by_key(self, context)
    }

    fn key(&self) -> PropertyKey {
        self.clone()
    }
}

impl Name for Hot {
    #[inline(always)]
    fn get(&self, object: &JsObject, context: &mut Context) -> JsResult<JsValue> {
        (self.read)(object, context)
    }

    fn key(&self) -> PropertyKey {
        (self.key)()
    }
}
