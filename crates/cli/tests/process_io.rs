//! What golden scripts cannot reach: standard input, closed pipes, signals and refused sockets.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

use jsrun::system::Signal;
use jsrun::{Entry, Outcome, Runtime};
use jsrun_os::signals;

const JSRUN: &str = env!("CARGO_BIN_EXE_jsrun");
const CLOCKS: [&[&str]; 2] = [&[], &["--virtual"]];

/// A running script, whose standard input is a pipe that stays open until it has ended.
struct Script {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Script {
    fn start(options: &[&str], code: &str) -> Self {
        Self::spawn(Command::new(JSRUN).args(options).stdin(Stdio::piped()), code)
    }

    fn spawn(command: &mut Command, code: &str) -> Self {
        command.args(["--timeout", "60s", "-e", code]).env_remove("FORCE_COLOR");
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    #[track_caller]
    fn says(&mut self, expected: &str) {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        assert_eq!(line.trim_end(), expected);
    }

    fn types(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn gets(&self, signal: &str) {
        signals::send(self.child.id().cast_signed(), number(signal)).unwrap();
    }

    #[track_caller]
    fn ends(mut self, expected: &str) -> ExitStatus {
        let mut rest = String::new();
        self.output.read_to_string(&mut rest).unwrap();
        assert_eq!(rest, expected);
        self.child.wait().unwrap()
    }
}

fn number(name: &str) -> i32 {
    Signal::ALL.iter().find(|signal| signal.name == name).unwrap().number
}

#[test]
fn a_file_on_stdin_is_read_to_its_end() {
    for clock in CLOCKS {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all("é\r\n".repeat(50_000).as_bytes()).unwrap();
        file.rewind().unwrap();
        let code = "let n = 0; require('readline').createInterface(process.stdin)
            .on('line', (line) => (n += line === 'é')).on('close', () => console.log(n))";
        let script = Script::spawn(Command::new(JSRUN).args(clock).stdin(file), code);
        assert!(script.ends("50000\n").success());
    }
}

#[test]
fn stdin_that_is_let_go_does_not_hold_the_loop() {
    for clock in CLOCKS {
        for method in ["pause", "unref", "destroy"] {
            let code = format!(
                "process.stdin.on('data', (d) => (console.log(`${{d}}`), process.stdin.{method}()));
                console.log('ready')"
            );
            let mut script = Script::start(clock, &code);
            script.says("ready");
            script.types("hi");
            assert!(script.ends("hi\n").success(), "{method} {clock:?}");
        }
    }
}

#[test]
fn stdin_holds_the_loop_again_once_resumed() {
    let code = "const { stdin } = process;
        stdin.once('data', (d) => (console.log(`${d}`), stdin.destroy()));
        setImmediate(() => stdin.pause());
        process.once('beforeExit', () => (console.log('resumed'), stdin.resume()))";
    let mut script = Script::start(&[], code);
    script.says("resumed");
    script.types("late");
    assert!(script.ends("late\n").success());
}

#[test]
fn the_virtual_clock_waits_for_stdin() {
    let code = "setTimeout(() => console.log('timer'), 1000);
        process.stdin.on('data', () => (console.log('data'), process.stdin.pause()));
        setImmediate(() => console.log('ready'))";
    let mut script = Script::start(&["--virtual"], code);
    script.says("ready");
    script.types("x");
    assert!(script.ends("data\ntimer\n").success());
}

#[test]
fn a_script_comes_whole_from_input_that_does_not_block() {
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let mut command = Command::new(JSRUN);
    let child = command.stdin(OwnedFd::from(theirs)).stdout(Stdio::piped()).spawn().unwrap();
    // More than the socket holds, so the script cannot all be there at the first read.
    write!(ours, "{}console.log(1)", " ".repeat(4 << 20)).unwrap();
    drop(ours);
    assert_eq!(child.wait_with_output().unwrap().stdout, b"1\n");
}

#[test]
fn output_survives_a_fatal_signal() {
    for signal in ["SIGTERM", "SIGINT", "SIGHUP", "SIGUSR2", "SIGALRM"] {
        let code = format!(
            "for (let i = 0; i < 500; i++) console.log('x'); process.kill(process.pid, '{signal}'); console.log('after')"
        );
        let status = Script::start(&[], &code).ends(&"x\n".repeat(500));
        assert_eq!(status.signal(), Some(number(signal)));
    }
}

#[test]
fn a_signal_that_the_parent_ignores_is_still_fatal() {
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' INT && exec \"$0\" \"$@\"", JSRUN]);
    let script = Script::spawn(&mut shell, "process.kill(process.pid, 'SIGINT'); console.log(1)");
    assert_eq!(script.ends("").signal(), Some(number("SIGINT")));
}

#[test]
fn files_do_not_run_out_at_the_soft_limit() {
    let code = "for (let i = 0; i < 200; i++) fs.openSync('/dev/null')";
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -S -n 64 && exec \"$0\" \"$@\"", JSRUN]);
    assert!(Script::spawn(&mut limited, code).ends("").success());
}

#[test]
fn a_socket_takes_its_file_along_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let run = |then: &str| {
        let code = format!("net.createServer().listen('socket').unref(); {then}");
        Script::spawn(Command::new(JSRUN).current_dir(&folder), &code).ends("");
        folder.path().join("socket").exists()
    };
    for ending in
        ["", "process.exit()", "throw 1", "process.kill(process.pid)", "process.chdir('/')"]
    {
        assert!(!run(ending), "{ending}");
    }
    assert!(run("fs.unlinkSync('socket'); fs.writeFileSync('socket', 'mine')"));
}

#[test]
fn a_signal_is_caught_only_while_it_has_a_listener() {
    let code = "const never = () => console.log('never');
        process.on('SIGTERM', never).off('SIGTERM', never);
        process.once('SIGTERM', (name) => console.log(name));
        setInterval(() => {}, 1000);
        console.log('ready')";
    let mut script = Script::start(&[], code);
    script.says("ready");
    script.gets("SIGTERM");
    script.says("SIGTERM");
    script.gets("SIGTERM");
    assert_eq!(script.ends("").signal(), Some(number("SIGTERM")));
}

#[test]
fn killing_oneself_loses_no_output() {
    for clock in CLOCKS {
        let code = "for (let i = 0; i < 500; i++) console.log('x'); process.kill(process.pid, 9)";
        assert_eq!(Script::start(clock, code).ends(&"x\n".repeat(500)).signal(), Some(9));
    }
}

#[test]
fn running_out_of_descriptors_is_an_error_event() {
    let code = "const net = require('net'), calls = new Set();
        function failed(error) {
          if (error.code !== 'EMFILE' || calls.add(error.syscall).size < 2) return;
          console.log([...calls].sort().join());
          process.exit();
        }
        const server = net.createServer().on('error', failed).listen(0, '127.0.0.1', () => {
          const { port } = server.address();
          for (let i = 0; i < 64; i++) net.connect(port, '127.0.0.1').on('error', failed);
        })";
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -n 32 && exec \"$0\" \"$@\"", JSRUN]);
    assert!(Script::spawn(&mut limited, code).ends("accept,connect\n").success());
}

const LISTEN: &str = "require('net').createServer().listen(0, '127.0.0.1').unref()";

#[test]
fn sockets_and_signals_need_the_embedders_grant() {
    for attempt in [LISTEN, "process.kill(process.pid, 'SIGWINCH')"] {
        let code = format!(
            "try {{ {attempt} }} catch ({{ code }}) {{ if (code === 'ERR_ACCESS_DENIED') process.exit(7) }}"
        );
        let outcome = Runtime::builder().build().unwrap().run_main(&Entry::Eval(code), None);
        assert_eq!(outcome.unwrap(), Outcome::Exited(7), "{attempt}");
    }
}

#[test]
fn a_dropped_runtime_closes_its_sockets() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("socket");
    let mut runtime = Runtime::builder().allow_network().allow_files().build().unwrap();
    let code = format!("require('net').createServer().listen({path:?}).unref()");
    runtime.run_main(&Entry::Eval(code), None).unwrap();
    assert!(path.exists());
    drop(runtime);
    assert!(!path.exists());
}

#[test]
fn the_network_alone_makes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("socket");
    let mut runtime = Runtime::builder().allow_network().build().unwrap();
    let code = format!(
        "require('net').createServer().listen({path:?}).unref().on('error', (it) => process.exit(it.code === 'EACCES' ? 7 : 8))"
    );
    assert_eq!(runtime.run_main(&Entry::Eval(code), None).unwrap(), Outcome::Exited(7));
    assert!(!path.exists());
}
