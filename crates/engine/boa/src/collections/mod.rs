//! Storage for `Map`, `Set` and arrays that stays quick as entries come and go.

pub(crate) mod elements;
pub mod ordered_map;
pub mod ordered_set;
pub(crate) mod sparse;
