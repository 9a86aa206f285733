//! Lays out the registry's source of `boa_gc` in `OUT_DIR` with `patches/` applied.

fn main() -> jsrun_patcher::Result<()> {
    jsrun_patcher::Upstream {
        name: "boa_gc",
        version: "0.22.0",
        features: &["arrayvec", "boa_string", "icu", "thin-vec"],
        // What stands before this is the collector that ours replaces.
        first_item: "#[macro_use]\nmod trace;",
        unpacked_variable: "JSRUN_GC_SOURCE",
    }
    .lay_out()
}
