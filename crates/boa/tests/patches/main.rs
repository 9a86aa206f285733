//! Tests of the patches to Boa, a module for each topic.

mod calls;
mod interpreter;
mod interrupts;
mod promises;
mod properties;
mod property_cache;
mod stack;
mod support;
