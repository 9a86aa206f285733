//! Links the command so that it starts quickly. It runs the same without any of this.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The functions that every run calls, as patterns that `scripts/start-up-functions` writes.
const START_UP_FUNCTIONS: &str = include_str!("start-up-functions.txt");

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if !variable("TARGET").ends_with("-linux-gnu") {
        return Ok(());
    }
    let out = PathBuf::from(variable("OUT_DIR"));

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

fn linker_script() -> String {
    let rule = |name| format!("*(.text.{name} .text.unlikely.{name} .text.startup.{name})\n");
    let rules: String = START_UP_FUNCTIONS.lines().map(rule).collect();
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
