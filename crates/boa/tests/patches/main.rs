//! Tests of the patches to Boa, a module for each topic.

mod interrupts;
mod stack;
mod support;
