//! Intrinsics that the engine builds when it first reaches for them.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Deref;

use boa_gc::{Finalize, GcRefCell, Trace, custom_trace};
use icu_provider::prelude::*;

use crate::context::intrinsics::{StandardConstructor, StandardConstructors};
use crate::object::shape::shared_shape::template::ObjectTemplate;
use crate::realm::Realm;

/// An intrinsic that starts as an empty object on first use, and is then filled in.
///
/// The two steps let intrinsics refer to each other in cycles.
pub(crate) struct Lazy<T> {
    value: OnceCell<T>,
    empty: fn() -> T,
    fill: GcRefCell<Option<Fill>>,
}

#[derive(Clone, Trace, Finalize)]
struct Fill {
    realm: Realm,
    #[unsafe_ignore_trace]
    run: fn(&Realm),
}

impl<T> Lazy<T> {
    pub(crate) fn new(empty: fn() -> T) -> Self {
        Self { value: OnceCell::new(), empty, fill: GcRefCell::new(None) }
    }

    pub(crate) fn ready(value: T) -> Self {
        Self { value: value.into(), ..Self::new(|| unreachable!("the value is already there")) }
    }

    /// Runs `fill` on first use, or now if the object has already been handed out.
    pub(crate) fn defer(&self, realm: &Realm, fill: fn(&Realm)) {
        if self.value.get().is_some() {
            fill(realm);
        } else {
            *self.fill.borrow_mut() = Some(Fill { realm: realm.clone(), run: fill });
        }
    }

    #[cold]
    fn build(&self) -> &T {
        let value = self.value.get_or_init(self.empty);
        let fill = self.fill.borrow_mut().take();
        if let Some(fill) = &fill {
            (fill.run)(&fill.realm);
        }
        value
    }
}

impl<T> Deref for Lazy<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value.get().unwrap_or_else(|| self.build())
    }
}

impl<T: fmt::Debug> fmt::Debug for Lazy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T> Finalize for Lazy<T> {}

// SAFETY: marks every field that holds a handle.
unsafe impl<T: Trace> Trace for Lazy<T> {
    custom_trace!(this, mark, {
        mark(&this.value);
        mark(&this.fill);
    });
}

/// A template that gets its prototype on first use, which leaves the prototype unbuilt until then.
#[derive(Trace, Finalize)]
pub(crate) struct LazyTemplate {
    without_prototype: ObjectTemplate,
    #[unsafe_ignore_trace]
    constructor: Pick,
    realm: OnceCell<Realm>,
    template: OnceCell<ObjectTemplate>,
}

type Pick = fn(&StandardConstructors) -> &StandardConstructor;

impl LazyTemplate {
    pub(crate) fn new(without_prototype: ObjectTemplate, constructor: Pick) -> Self {
        Self { without_prototype, constructor, realm: OnceCell::new(), template: OnceCell::new() }
    }

    /// Names the realm whose constructor gives the prototype.
    pub(crate) fn bind(&self, realm: &Realm) {
        self.realm.get_or_init(|| realm.clone());
    }

    #[cold]
    fn build(&self) -> &ObjectTemplate {
        let realm = self.realm.get().expect("a realm binds its templates as it is created");
        let mut template = self.without_prototype.clone();
        template.set_prototype((self.constructor)(realm.intrinsics().constructors()).prototype());
        self.template.get_or_init(|| template)
    }
}

impl fmt::Debug for LazyTemplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.template.fmt(f)
    }
}

impl Deref for LazyTemplate {
    type Target = ObjectTemplate;

    #[inline]
    fn deref(&self) -> &ObjectTemplate {
        self.template.get().unwrap_or_else(|| self.build())
    }
}

/// The ICU data in the executable, whose tables are opened by the first request.
pub(crate) struct BundledIcuData;

impl DynamicDataProvider<BufferMarker> for BundledIcuData {
    fn load_data(
        &self,
        marker: DataMarkerInfo,
        request: DataRequest<'_>,
    ) -> Result<DataResponse<BufferMarker>, DataError> {
        boa_icu_provider::buffer().load_data(marker, request)
    }
}

impl DynamicDryDataProvider<BufferMarker> for BundledIcuData {
    fn dry_load_data(
        &self,
        marker: DataMarkerInfo,
        request: DataRequest<'_>,
    ) -> Result<DataResponseMetadata, DataError> {
        boa_icu_provider::buffer().dry_load_data(marker, request)
    }
}
