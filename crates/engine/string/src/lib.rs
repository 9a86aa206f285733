//! The strings of [Boa](https://boajs.dev), with jsrun's patches.
//!
//! `build.rs` applies `patches/` to the registry's source, and this file includes the result.
//! The modules declared here are new code that the patches wire in.

// The original code answers to its own lints. Each module below turns ours back on.
#![allow(clippy::all, rustdoc::all)]

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));

#[warn(clippy::all)]
mod handles;
#[warn(clippy::all)]
mod hashing;
#[warn(clippy::all)]
mod index;
