//! Each rule of `docs/loop-rules.md`, on a scripted host and a manual clock.

mod checkpoints;
mod exceptions;
mod immediates;
mod models;
mod phases;
mod resuming;
mod timers;
mod world;
