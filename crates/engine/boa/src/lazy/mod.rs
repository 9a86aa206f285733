//! Things built on first use, so that a context costs only what its scripts touch.

mod intrinsic;
mod property;
mod prototype;

pub(crate) use intrinsic::{BundledIcuData, Lazy, LazyTemplate};
pub(crate) use property::{get_own_property, is_unbuilt, stands_in};
pub(crate) use prototype::unbuilt_prototype;
