//! The virtual-time driver of jsrun's event loop, and the search over its schedules.
