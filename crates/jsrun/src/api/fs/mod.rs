//! `node:fs`.

mod failure;

pub(crate) use failure::{granted, system_error};
