//! The `jsrun` command.

#[cfg(target_os = "linux")]
mod allocator;

#[cfg(target_os = "linux")]
use allocator::Allocator;
#[cfg(not(target_os = "linux"))]
use mimalloc::MiMalloc as Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> std::process::ExitCode {
    jsrun_cli::main()
}
