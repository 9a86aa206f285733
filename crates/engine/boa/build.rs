//! Lays out Boa's registry source in `OUT_DIR` with `patches/` applied.

/// The features of Boa that jsrun is built with. Cargo.toml lists the dependencies they need.
const FEATURES: &[&str] = &[
    "annex-b",
    "experimental",
    "float16",
    "intl",
    "intl_bundled",
    "system-time-zone",
    "temporal",
    "xsum",
];

fn main() -> jsrun_patcher::Result<()> {
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL")? != "0" {
        println!("cargo::rustc-cfg=optimised");
    }
    jsrun_patcher::Upstream {
        name: "boa_engine",
        version: "0.22.0",
        features: FEATURES,
        first_item: "extern crate",
        unpacked_variable: "JSRUN_BOA_SOURCE",
    }
    .lay_out()
}
