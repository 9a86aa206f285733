//! Lays out the registry's source of `boa_string` in `OUT_DIR` with `patches/` applied.

fn main() -> jsrun_patcher::Result<()> {
    jsrun_patcher::Upstream {
        name: "boa_string",
        version: "0.22.0",
        features: &[],
        first_item: "mod builder",
        unpacked_variable: "JSRUN_STRING_SOURCE",
    }
    .lay_out()
}
