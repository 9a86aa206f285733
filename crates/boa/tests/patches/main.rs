//! Tests of the patches to Boa, a module for each topic.

mod calls;
mod collections;
mod heap;
mod interpreter;
mod errors;
mod interpreter;
mod interrupts;
mod json;
mod lazy;
mod introspection;
mod promises;
mod properties;
mod property_cache;
mod regexps;
mod sources;
mod stack;
mod strings;
mod support;
