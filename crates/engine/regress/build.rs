//! Lays out the registry's source of regress in `OUT_DIR` with `patches/` applied.

fn main() -> jsrun_patcher::Result<()> {
    jsrun_patcher::Upstream {
        name: "regress",
        version: "0.12.0",
        features: &["std", "utf16"],
        first_item: "pub use crate::api",
        unpacked_variable: "JSRUN_REGRESS_SOURCE",
    }
    .lay_out()
}
