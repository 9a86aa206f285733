//! The real-time driver of jsrun's event loop, on mio.
