//! Lays out the registry's source of `boa_parser` in `OUT_DIR` with `patches/` applied.

fn main() -> jsrun_patcher::Result<()> {
    jsrun_patcher::Upstream {
        name: "boa_parser",
        version: "0.22.0",
        features: &["annex-b"],
        first_item: "pub mod error",
        unpacked_variable: "JSRUN_PARSER_SOURCE",
    }
    .lay_out()
}
