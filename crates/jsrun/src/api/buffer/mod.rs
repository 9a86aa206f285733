//! `Buffer` and `node:buffer`.

mod encoding;

pub(crate) use encoding::{Encoding, utf8};
