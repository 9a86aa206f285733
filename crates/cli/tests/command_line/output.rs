//! Output reaches its reader whole, in order and in time, or its loss is reported.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use crate::{Folder, JSRUN, Ran, shell};

/// Runs `code` with a standard output that nobody reads any more.
fn on_closed_pipe(code: &str) -> Ran {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Ran::of(Folder::new().command(JSRUN).args(["-e", code]).stdout(writer))
}

#[test]
fn head_ends_an_endless_printer() {
    let printers = [
        "for (;;) console.log(1)",
        "for (;;) process.stdout.write(`1\\n`)",
        "for (;;) fs.writeSync(1, `1\\n`)",
        "setInterval(() => console.log(1))",
        "(async () => { for (;;) await console.log(1) })()",
        "for (;;) console.log(1), Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1e3)",
    ];
    for code in printers {
        let code = format!("process.on(`exit`, (code) => console.error(`exit`, code)); {code}");
        let ran = shell(&format!("jsrun --virtual -e '{code}' | head -n 2"));
        let is_told = ran.stderr.starts_with("exit 1\n") && ran.stderr.contains("EPIPE");
        assert!(ran.stdout == "1\n1\n" && is_told, "{code} {ran:?}");
    }
}

/// As recorded from Node 26.
#[test]
fn a_closed_pipe_is_an_error_event() {
    let code = "const { stdout } = process, say = console.error;
        for (const name of ['error', 'close']) stdout.on(name, (error) => say(name, error?.message, stdout.writable));
        for (const delay of [1, 2]) setTimeout(() => {
          say(stdout.write('a', (error) => say('a', error.code)), stdout.write('b', (error) => say('b', error.code)), stdout.writable);
        }, delay);
        process.exitCode = 3";
    let round =
        "false false false\na EPIPE\nb EPIPE\nerror write EPIPE true\nclose undefined true\n";
    on_closed_pipe(code).is(3, "", &round.repeat(2));
    on_closed_pipe("process.stdout.write('a'); process.exitCode = 3")
        .fails(1, "Error: write EPIPE");
    on_closed_pipe("fs.writeSync(1, 'a')").fails(1, "Error: EPIPE: broken pipe, write");
}

/// As recorded from Node 26.
#[test]
fn the_console_makes_light_of_the_first_failure_only() {
    let burst = "for (let i = 0; i < 1000; i++) console.log(i); process.exitCode = 3";
    on_closed_pipe(&format!("{burst}; process.on('exit', () => console.error('end'))"))
        .is(3, "", "end\n");
    on_closed_pipe(&format!("{burst}; setTimeout(console.log)")).fails(1, "Error: write EPIPE");
}

#[test]
fn gathered_output_that_is_lost_is_an_error_too() {
    let code = "for (let i = 0; i < 1000; i++) process.stdout.write(`1`.padEnd(9))";
    shell(&format!("ulimit -f 8; jsrun -e '{code}' >small"))
        .fails(1, "EFBIG: file too large, write");
}

#[test]
fn standard_output_is_the_file_that_it_is_sent_to() {
    let code = "const it = fs.fstatSync(1); console.log(it.isFile(), it.isFIFO())";
    shell(&format!("jsrun -e '{code}' >out; jsrun -e '{code}' | cat out -"))
        .prints("true false\nfalse true\n");
}

#[test]
fn output_is_out_before_a_file_is_touched() {
    let code = "for (let i = 0; i < 999; i++) console.log(1); fs.copyFileSync(`out`, `seen`)";
    shell(&format!("jsrun -e '{code}' >out; cmp out seen")).prints("");
}

#[test]
fn closed_standard_streams_are_not_an_error() {
    let code = "fs.writeFileSync('kept', 'file'); fs.openSync('kept', 'a'); console.log(1); console.error(2)";
    shell(&format!("jsrun -e \"{code}\" <&- >&- 2>&- && cat kept")).prints("file");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let report = "Error: ENOSPC: no space left on device, write";
    shell("jsrun -e 'process.stdout.write(`1`)' >/dev/full").fails(1, report);
    shell("jsrun -e 'process.stdout.on(`error`, (it) => console.error(it.code)); console.log(1)' >/dev/full")
        .is(0, "", "ENOSPC\n");
    shell("jsrun -e 'process.stderr.write(`1`)' 2>/dev/full").is(1, "", "");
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
