//! Node's event loop and timer store, with no engine or OS in it.
