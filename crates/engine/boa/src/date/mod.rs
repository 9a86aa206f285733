//! The local time zone, and dates written in other forms than ISO 8601.

mod parse;
mod zone;

pub(crate) use parse::parse_loosely;
pub(crate) use zone::Zone;
