//! Links the command so that it starts quickly. It runs the same without any of this.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The functions that every run calls, as `scripts/start-up-functions` lists them.
const START_UP_FUNCTIONS: &str = include_str!("start-up-functions.txt");

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(bare_main)");
    if !variable("TARGET").ends_with("-linux-gnu") {
        return Ok(());
    }
    let out = PathBuf::from(variable("OUT_DIR"));

    // Rust's own start-up reads /proc/self/maps to find the main thread's stack, on which no script
    // runs. That is a twentieth of a short run, and glibc gives `std` the arguments without it.
    println!("cargo::rustc-cfg=bare_main");

    // The loader patches tens of thousands of pointers at every start. Packed, their list takes
    // few pages. The linker and the C library must both know the format.
    let packed = "-Wl,-z,pack-relative-relocs";
    if links_with(&out, &[&format!("-Clink-arg={packed}")])? && probe_runs(&out) {
        println!("cargo::rustc-link-arg-bins={packed}");
    }

    // The unwinder, so that there is no libgcc_s to load.
    let unwinder = "static:-bundle=gcc_eh";
    if links_with(&out, &["-l", unwinder])? {
        println!("cargo::rustc-link-lib={unwinder}");
    }

    // Start-up code in one place, so that it takes few page faults. Not every linker can do this.
    if variable("PROFILE") == "release" {
        let script = out.join("start-up.ld");
        fs::write(&script, linker_script())?;
        let argument = format!("-T{}", script.display());
        if links_with(&out, &[&format!("-Clink-arg={argument}")])? {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    Ok(())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// The hash that ends a name tells one instance of a generic function from the others. It depends on
/// the compiler, so all instances come next.
fn linker_script() -> String {
    let exact = START_UP_FUNCTIONS.lines().map(str::to_owned);
    let any = START_UP_FUNCTIONS
        .lines()
        .filter_map(|name| Some(format!("{}17h*", name.rsplit_once("17h")?.0)));
    let rule = |name| format!("*(.text.{name} .text.unlikely.{name} .text.startup.{name})\n");
    let rules: String = exact.chain(any.collect::<BTreeSet<_>>()).map(rule).collect();
    format!("SECTIONS {{ .text.start_up : {{\n{rules}}} }} INSERT BEFORE .text;\n")
}

/// Whether the toolchain of this build links an empty program with these arguments to rustc.
fn links_with(out: &Path, arguments: &[&str]) -> io::Result<bool> {
    let source = out.join("probe.rs");
    fs::write(&source, "fn main() {}")?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(source).arg("--out-dir").arg(out).args(["--target", &variable("TARGET")]);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f')).args(arguments);
    Ok(rustc.output()?.status.success())
}

/// Whether the program that was last linked runs here.
fn probe_runs(out: &Path) -> bool {
    variable("HOST") == variable("TARGET")
        && Command::new(out.join("probe")).output().is_ok_and(|ran| ran.status.success())
}
