//! Lays out the registry's source of `boa_ast` in `OUT_DIR` with `patches/` applied.

fn main() -> jsrun_patcher::Result<()> {
    jsrun_patcher::Upstream {
        name: "boa_ast",
        version: "0.22.0",
        features: &["annex-b"],
        first_item: "mod module_item_list",
        unpacked_variable: "JSRUN_AST_SOURCE",
    }
    .lay_out()
}
