//! The REPL on a real pseudo-terminal, judged by what its screen shows.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use jsrun::system::Signal;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use tempfile::TempDir;

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const CTRL_U: &str = "\x15";
const UP: &str = "\x1b[A";
const LEFT: &str = "\x1b[D";
const PATIENCE: Duration = Duration::from_secs(30);

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
}

impl Terminal {
    /// Starts jsrun with `home` as its home and working directory, and waits for its prompt.
    fn open(home: &Path, args: &[&str]) -> Self {
        let (rows, cols) = (200, 100);
        let pair =
            native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_jsrun"));
        command.env_clear();
        command.env("TERM", "xterm-256color");
        command.env("HOME", home);
        command.cwd(home);
        command.args(args);
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                sender.send(buffer[..length].to_vec()).ok();
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        let emulator = vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0);
        let mut terminal = Self { master: pair.master, child, keyboard, output, emulator };
        terminal.shows("commands.\n>");
        terminal
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn text(&self) -> String {
        let contents = self.emulator.screen().contents();
        Vec::from_iter(contents.trim_end().lines().map(str::trim_end)).join("\n")
    }

    /// Waits until the screen ends in `ending`.
    #[track_caller]
    fn shows(&mut self, ending: &str) -> &mut Self {
        self.until(ending, |text| text.ends_with(ending))
    }

    #[track_caller]
    fn until(&mut self, wanted: &str, is_there: impl Fn(&str) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !is_there(&self.text()) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) if Instant::now() < deadline => self.emulator.process(&bytes),
                _ => panic!("waited for {wanted:?}, but the screen shows:\n{}", self.text()),
            }
        }
        self
    }

    /// Waits for the exit, checks that the terminal is as it was, and gives the exit code.
    fn ends(&mut self) -> u32 {
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.emulator.process(&bytes);
        }
        let flags = format!("{:?}", self.master.get_termios().unwrap().local_flags);
        assert!(flags.contains("ICANON") && flags.contains("ISIG"), "{flags}");
        assert!(!self.emulator.screen().bracketed_paste());
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().ok();
    }
}

fn open() -> (Terminal, TempDir) {
    let home = TempDir::new().unwrap();
    (Terminal::open(home.path(), &[]), home)
}

/// Has `code` run in a timer once the test calls [`go`], so that it strikes while the prompt shows.
fn on_cue(terminal: &mut Terminal, code: &str) {
    terminal
        .press("cue = (f) => setTimeout(() => fs.existsSync('go') ? f() : cue(f), 5); 0\r")
        .shows("\n0\n>");
    terminal.press(&format!("cue(() => {{ {code} }}); 1\r")).shows("\n1\n>");
}

fn go(home: &TempDir) {
    fs::write(home.path().join("go"), "").unwrap();
}

#[test]
fn output_appears_above_a_half_typed_line() {
    let (mut terminal, home) = open();
    on_cue(&mut terminal, "console.log('out'); console.error('err')");
    terminal.press(&format!("['外',\r'half']{LEFT}{LEFT}")).shows("> ['外',\n    'half']");
    go(&home);
    terminal.shows("\n1\nout\nerr\n> ['外',\n    'half']");
    terminal.press(" typed\r").shows("[ '外', 'half typed' ]\n>");
}

#[test]
fn no_output_is_lost_or_reordered_around_enter() {
    let (mut terminal, _home) = open();
    terminal.press("n = 0; t = setInterval(() => n < 100 && console.log('line', ++n)); 0\r");
    terminal.until("its result", |text| text.contains("\n0\n"));
    for count in 1..=20 {
        terminal.until("a prompt", |text| text.ends_with('>')).press(&format!("'a' + {count}\r"));
        terminal.until("the result", |text| text.contains(&format!("'a{count}'")));
    }
    terminal.until("the last line", |text| text.contains("line 100\n"));
    let text = terminal.text();
    let numbers = text.lines().filter_map(|line| line.strip_prefix("line ")?.parse::<u32>().ok());
    assert_eq!(Vec::from_iter(numbers), Vec::from_iter(1..=100), "{text}");
}

#[test]
fn ctrl_c_stops_anything_and_keeps_variables() {
    let (mut terminal, _home) = open();
    terminal.press("let kept = 41\r").shows("undefined\n>");
    for (start, message) in [
        ("(function spin() { say(); while (true); })()", "Interrupted in spin (REPL"),
        ("(function f() { process.nextTick(f) })(); process.nextTick(say)", "Interrupted"),
        ("(function f() { Promise.resolve().then(f) })(); queueMicrotask(say)", "Interrupted"),
        (
            "const kept = await new Promise(() => { setTimeout(say, 1); setTimeout(Date, 1e6) })",
            "Interrupted",
        ),
        ("await null; say(); for (;;);", "Interrupted"),
    ] {
        terminal.press("function say() { console.log('running') }\r").shows("}\nundefined\n>");
        terminal.press(&format!("{start}\r")).shows("\nrunning").press(CTRL_C).shows("\n>");
        let text = terminal.text();
        assert!(text.lines().nth_back(1).unwrap().contains(message), "{text}");
        terminal.press("kept + 1\r").shows("\n42\n>");
    }
}

#[test]
fn ctrl_c_at_the_prompt_drops_the_line_and_frees_a_stuck_interval() {
    let (mut terminal, home) = open();
    on_cue(&mut terminal, "setInterval(() => { console.log('stuck'); for (;;); }, 1)");
    terminal.press("dropped").shows("> dropped").press(CTRL_C).shows("> dropped\n>");
    go(&home);
    terminal.shows("stuck\n>").press(CTRL_C);
    terminal
        .until("the report", |text| text.contains("cleared its interval") && text.ends_with('>'));
    terminal.press(".timers\r").until("no timers", |text| text.contains("no timers"));
}

#[test]
fn every_way_out_restores_the_terminal() {
    for keys in [CTRL_D, ".exit\r"] {
        let (mut terminal, home) = open();
        on_cue(&mut terminal, "console.log('stuck'); for (;;);");
        go(&home);
        assert_eq!(terminal.shows("stuck\n>").press(keys).ends(), 0);
    }
    let (mut terminal, home) = open();
    on_cue(&mut terminal, "console.log('last words'); process.exit(3)");
    terminal.press("typing").shows("> typing");
    go(&home);
    assert_eq!(terminal.ends(), 3);
    terminal.shows("\n1\nlast words");
}

#[test]
fn history_outlives_the_run() {
    let (mut terminal, home) = open();
    terminal.press("function f() {\rreturn 6 * 7\r}\r").shows("undefined\n>").press(CTRL_D).ends();
    let mut terminal = Terminal::open(home.path(), &[]);
    terminal.press(UP).shows("> function f() {\n    return 6 * 7\n  }");
    terminal.press("\r").shows("undefined\n>").press("f()\r").shows("42\n>");
}

#[test]
fn unfinished_input_is_indented_except_inside_text() {
    let (mut terminal, _home) = open();
    terminal.press("String([{\rtoString() {\rreturn `a\rb`\r}\r}])\r");
    terminal.shows("> String([{\n    toString() {\n      return `a\nb`\n    }\n  }])\n'a\\nb'\n>");
}

#[test]
fn completion_runs_none_of_the_users_code() {
    let (mut terminal, _home) = open();
    terminal.press(
        "let calls = 0, things = { inner: { value: 1 }, get trap() { calls++; return {} } }\r",
    );
    terminal
        .shows("undefined\n>")
        .press("things.proxy = new Proxy({}, { ownKeys: () => [++calls] }); 0\r");
    terminal.shows("\n0\n>").press("thin\t.inn\t?.val\t + 'a'.toUpperC\t()\r").shows("'1A'\n>");
    terminal.press("process.nextT\t").shows("> process.nextTick").press(CTRL_U);
    terminal.press(".clear\t").shows("> .clear-timers").press(CTRL_U);
    terminal
        .press(&format!("things.trap.toS\t{CTRL_U}things.proxy.\t{CTRL_U}[calls]\r"))
        .shows("[ 0 ]\n>");
}

#[test]
fn a_paste_may_mix_code_and_commands() {
    let home = TempDir::new().unwrap();
    let mut terminal = Terminal::open(home.path(), &["--virtual"]);
    let paste = ".pause\rPromise.resolve()\r\t.then(function job() {}); `a\r b`\r.step";
    terminal.press(&format!("\x1b[200~{paste}\x1b[201~\r"));
    terminal.shows("'a\\n b'\n0 ms · poll phase · microtask queue · job\npaused>");
}

#[test]
fn input_and_results_are_coloured() {
    let (mut terminal, _home) = open();
    terminal.press("typeof 1\r").shows("'number'\n>");
    let colour = |row, column| terminal.emulator.screen().cell(row, column).unwrap().fgcolor();
    assert_eq!([colour(1, 2), colour(1, 9), colour(2, 0)], [5, 3, 2].map(vt100::Color::Idx));
}

#[test]
fn a_fatal_signal_leaves_the_terminal_as_it_was() {
    let is_cooked = |terminal: &Terminal| {
        format!("{:?}", terminal.master.get_termios().unwrap().local_flags).contains("ICANON")
    };
    let home = TempDir::new().unwrap();
    let ask = "process.stdin.setRawMode(true).resume(); console.log('commands.\\n>')";
    for (arguments, signal) in [
        (&[][..], Signal::TERMINATE),
        (&["-e", ask], Signal::TERMINATE),
        (&["-e", ask], Signal::INTERRUPT),
    ] {
        let mut terminal = Terminal::open(home.path(), arguments);
        assert!(!is_cooked(&terminal));
        let process = terminal.child.process_id().unwrap().cast_signed();
        jsrun_os::signals::send(process, signal.number).unwrap();
        assert!(terminal.child.wait().unwrap().signal().is_some());
        terminal.output.iter().for_each(|bytes| terminal.emulator.process(&bytes));
        assert!(is_cooked(&terminal) && !terminal.emulator.screen().bracketed_paste());
    }
}

#[test]
fn ctrl_c_outlasts_a_listener_that_a_timer_added() {
    let (mut terminal, home) = open();
    on_cue(&mut terminal, "process.on('SIGINT', cue); console.log('listening')");
    go(&home);
    terminal.shows("listening\n>").press("void process.off('SIGINT', cue)\r").shows("undefined\n>");
    terminal.press("console.log('spinning'); while (true) {}\r").shows("\nspinning");
    terminal.press(CTRL_C).shows("\n>").press("6 * 7\r").shows("\n42\n>");
}

#[test]
fn ctrl_c_ends_a_chain_of_immediates_and_the_wait_of_a_step() {
    let (mut terminal, _home) = open();
    terminal.press("void setImmediate(function again() { setImmediate(again) })\r");
    terminal.shows("\nundefined\n>").press(CTRL_C);
    terminal.until("the chain to end", |text| {
        text.contains("cleared 1 immediate") && text.ends_with('>')
    });
    terminal.press("setTimeout(() => {}, 3.6e6)\r").shows("after 3600000 ms\n>");
    terminal.press(".step\r").shows("for the next timer; Ctrl-C stops waiting");
    terminal.press(CTRL_C).shows("Interrupted\npaused>");
}

#[test]
fn timers_fit_a_narrow_terminal() {
    let (mut terminal, _home) = open();
    terminal
        .press("[6e6, 7e6].forEach((ms) => setTimeout(() => console.log('a long line'), ms))\r");
    terminal.shows("\nundefined\n>");
    terminal.master.resize(PtySize { rows: 200, cols: 36, ..PtySize::default() }).unwrap();
    terminal
        .press(".timers\r")
        .until("the tree", |text| text.contains("#2") && text.ends_with('>'));
    let text = terminal.text();
    let tree = text.rsplit_once("2 timers").unwrap().1;
    assert!(tree.lines().all(|row| row.chars().count() <= 36), "{tree}");
}

#[test]
fn explore_does_not_wait_for_a_script_to_be_typed() {
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_jsrun"));
    command.args(["explore", "--timeout=20s"]);
    let mut child = pair.slave.spawn_command(command).unwrap();
    let mut said = [0; 29];
    pair.master.try_clone_reader().unwrap().read_exact(&mut said).unwrap();
    assert_eq!(&said, b"jsrun: explore needs a script");
    assert_eq!(child.wait().unwrap().exit_code(), 2);
}
