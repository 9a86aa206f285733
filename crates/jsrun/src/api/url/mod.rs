//! The native half of `node:url`.

mod file;

pub(crate) use file::{as_url, href_of, path_of};
