//! The limit on the process's memory.

use std::sync::OnceLock;

use jsrun::MemoryLimit;

use crate::ending::report_error;

static MEMORY_LIMIT: OnceLock<MemoryLimit> = OnceLock::new();

/// The process's one limit on memory.
pub fn memory_limit(bytes: Option<u64>) -> MemoryLimit {
    MEMORY_LIMIT.get_or_init(|| MemoryLimit::unwatched(bytes)).clone()
}

/// Enforces that limit, once there is one.
pub fn watch_memory() -> ! {
    MEMORY_LIMIT.wait().watch(|limit| {
        let error = jsrun::Error::MemoryLimit { limit, frames: Vec::new() };
        std::process::exit(report_error(&error).into());
    })
}
