//! Run, see and test JavaScript timer code.

fn main() {}
