//! Counts the instructions that an operation takes, by running this executable under Callgrind.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use boa_engine::{Context, heap};

use crate::support::{eval_in, run};

const SIZES: [usize; 2] = [1 << 10, 1 << 15];

/// How many times as much an operation may take on the larger size.
const BOUND: u64 = 2;

/// It does visit every character, and shows that the count can tell.
const CONTROL: &str = "search a whole text";

/// A context that has `scripts/operations.js`, and the names of the operations.
fn operations() -> (Context, Vec<String>) {
    let mut context = Context::default();
    run(&mut context, include_str!("scripts/operations.js")).unwrap();
    let names = eval_in(&mut context, "Object.keys(operations).join('\\n')");
    (context, names.lines().map(String::from).collect())
}

/// Callgrind counts only inside this function, and writes a file at the end of each call.
#[inline(never)]
#[unsafe(no_mangle)]
fn counted_work(context: &mut Context) {
    run(context, "repeat(operation)").unwrap();
}

#[test]
#[ignore = "is run by work_is_linear"]
fn perform_operations() {
    let (mut context, names) = operations();
    for name in names {
        for size in SIZES {
            // The first round pays for any change of storage.
            let prepare =
                format!("var operation = operations['{name}']({size}); repeat(operation)");
            run(&mut context, &prepare).unwrap();
            heap::collect();
            counted_work(&mut context);
        }
    }
}

#[test]
#[ignore = "needs valgrind"]
fn work_is_linear() {
    let counts = Path::new(env!("CARGO_TARGET_TMPDIR")).join("work");
    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind"])
        .args(["--toggle-collect=counted_work", "--dump-after=counted_work"])
        .arg(format!("--callgrind-out-file={}", counts.display()))
        .arg(env::current_exe().unwrap())
        .args(["--ignored", "--exact", "work::perform_operations"])
        .status()
        .expect("valgrind is installed");
    assert!(status.success());

    let mut instructions = (1..).map(|call: u32| -> u64 {
        let path = counts.with_extension(call.to_string());
        let dump = fs::read_to_string(&path).unwrap();
        fs::remove_file(path).unwrap();
        dump.lines().find_map(|line| line.strip_prefix("totals: ")).unwrap().parse().unwrap()
    });
    let mut growing = operations().1;
    growing.retain(|name| {
        let [small, large] = SIZES.map(|_| instructions.next().unwrap());
        println!("{name}: {small} and {large} instructions");
        large > small * BOUND
    });
    assert_eq!(growing, [CONTROL]);
}
