//! Tests of the patches to Boa, a module for each topic.

mod blueprints;
mod built_ins;
mod calls;
mod collections;
mod dates;
mod errors;
mod heap;
mod interpreter;
mod interrupts;
mod introspection;
mod json;
mod language;
mod lazy;
mod locales;
mod modules;
mod promises;
mod properties;
mod property_cache;
mod regexps;
mod shortcuts;
mod sources;
mod stack;
mod strings;
mod support;
mod watch;
mod work;
