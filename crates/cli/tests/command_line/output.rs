//! Output reaches its reader whole, in order and in time, or its loss is reported.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use crate::{Folder, JSRUN, shell};

#[test]
fn head_ends_an_endless_script_quietly() {
    for code in ["for (;;) console.log(1)", "setInterval(() => console.log(1))"] {
        shell(&format!("{{ jsrun -e '{code}'; echo \"exit $?\" >&2; }} | head -n 2"))
            .is(0, "1\n1\n", "exit 0\n");
    }
}

#[test]
fn closed_standard_streams_are_not_an_error() {
    let code = "fs.writeFileSync('kept', 'file'); fs.openSync('kept', 'a'); console.log(1); console.error(2)";
    shell(&format!("jsrun -e \"{code}\" <&- >&- 2>&- && cat kept")).prints("file");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let report = "jsrun: cannot write to standard output: No space left on device[..]\n";
    for code in ["console.log(1)", "console.log(1); process.exit()", "for (;;) console.log(1)"] {
        shell(&format!("jsrun -e '{code}' >/dev/full")).is(1, "", report);
    }
    shell("jsrun -e 'console.error(1); console.log(2)' 2>/dev/full").prints("2\n");
}

#[test]
fn a_slow_reader_loses_nothing_however_the_script_ends() {
    for ending in ["", "process.exit()", "throw 1"] {
        let code =
            format!("for (let i = 0; i < 5000; i++) console.log(String(i).padEnd(99)); {ending}");
        let mut command = Folder::new().command(JSRUN);
        command.current_dir("/").args(["-e", &code]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        // A byte at a time keeps the pipe full.
        let output = BufReader::with_capacity(1, child.stdout.take().unwrap());
        let numbers = output.lines().map(|line| line.unwrap().trim().parse::<u32>().unwrap());
        assert!(numbers.eq(0..5000), "{ending}");
        child.wait().unwrap();
    }
}

#[test]
fn output_is_sent_while_the_script_blocks() {
    let wait = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";
    for blocker in ["for (;;);", "setTimeout(() => {}, 2 ** 30)", wait] {
        let (folder, code) = (Folder::new(), format!("console.log(1); console.log(2); {blocker}"));
        let mut command = folder.command(JSRUN);
        let mut child =
            command.args(["--timeout", "60s", "-e", &code]).stdout(Stdio::piped()).spawn().unwrap();
        let mut start = [0; 4];
        child.stdout.as_mut().unwrap().read_exact(&mut start).unwrap();
        child.kill().unwrap();
        assert_eq!((&start, child.wait().unwrap().code()), (b"1\n2\n", None), "{blocker}");
    }
}

#[test]
fn the_two_streams_keep_their_order() {
    let code = "console.log(1); console.error(2); process.stdout.write('3\\n'); fs.writeSync(2, '4\\n');
        setTimeout(() => { console.log(5); process.stderr.write('6\\n'); fs.writeSync(1, '7\\n') })";
    for sink in ["2>&1", ">both 2>&1; cat both"] {
        shell(&format!("jsrun -e \"{code}\" {sink}")).prints("1\n2\n3\n4\n5\n6\n7\n");
    }
}

#[test]
fn until_waits_for_a_slow_reader() {
    let code = "process.stdout.write(\"x\".repeat(1e6))";
    let reader = |pause| format!("(head -c 1; sleep {pause}; cat) | wc -c");
    // On a busy machine the time may be up before the script has begun.
    let mut runs = [1, 30].into_iter().map(|seconds| {
        shell(&format!("jsrun --until {seconds}s -e '{code}' | {}", reader(seconds + 3)))
    });
    runs.find(|ran| ran.stdout != "0\n").unwrap().prints("1000000\n");
}
