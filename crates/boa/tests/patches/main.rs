//! Tests of the patches to Boa, a module for each topic.

mod interrupts;
mod properties;
mod stack;
mod support;
