//! The `jsrun` command.

use jsrun::system::MapLargeBlocks;
use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: MapLargeBlocks<MiMalloc> = MapLargeBlocks(MiMalloc);

fn main() {
    jsrun_cli::main()
}
