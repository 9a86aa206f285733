//! Tests of the patches to Boa, a module for each topic.

mod calls;
mod collections;
mod heap;
mod interpreter;
mod errors;
mod interrupts;
mod json;
mod lazy;
mod introspection;
mod sources;
mod promises;
mod properties;
mod property_cache;
mod regexps;
mod stack;
mod strings;
mod support;
