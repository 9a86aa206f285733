//! The `jsrun` command.

#![cfg_attr(bare_main, no_main)]

use jsrun::system::MapLargeBlocks;
use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: MapLargeBlocks<MiMalloc> = MapLargeBlocks(MiMalloc);

// SAFETY: with `no_main`, nothing else has this name.
#[cfg(bare_main)]
#[unsafe(no_mangle)]
extern "C" fn main() -> std::ffi::c_int {
    jsrun_cli::main()
}

#[cfg(not(bare_main))]
fn main() {
    jsrun_cli::main()
}
