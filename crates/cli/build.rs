//! Links the command at a fixed address, as Node's own builds are. Otherwise the loader would
//! patch some 36,000 pointers, on pages that it must first copy, at every start.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
