//! What only jsrun does with child processes. `js-tests/children` has what Node does too.

use crate::{Folder, run, shell};

#[test]
fn a_child_takes_no_virtual_time_and_an_unreferenced_one_holds_no_clock() {
    let code = "const start = Date.now();
        child_process.execSync('sleep 0.02');
        child_process.exec('sleep 0.02', () => {
          console.log(Date.now() - start);
          const idle = child_process.spawn('cat');
          [idle, idle.stdout, idle.stderr].forEach((it) => it.unref());
          setTimeout(() => console.log(Date.now() - start), 3_600_000);
        })";
    assert_eq!(run(&["--virtual", "--timeout=1m", "-e", code]).stdout, "0\n3600000\n");
}

#[test]
fn nothing_simulated_reaches_a_child() {
    let code = "for (const id of [process.pid, process.ppid]) {
          console.log(child_process.spawnSync(`kill -0 ${id}`, { shell: true }).status > 0);
        }
        const server = net.createServer().listen(80, () => {
          try { child_process.spawn('true', { stdio: [server] }) } catch ({ code }) { console.log(code) }
          server.close();
        })";
    assert_eq!(run(&["--virtual", "-e", code]).stdout, "true\ntrue\nERR_VIRTUAL_CLOCK\n");
}

#[test]
fn explore_refuses_a_child_before_it_starts() {
    let folder = Folder::new();
    for start in ["exec", "execSync"] {
        let ran = folder.run(&["explore", "-e", &format!("child_process.{start}('touch made')")]);
        assert!(ran.stderr.contains("starts a child process"), "{ran:#?}");
        assert!(!folder.path().join("made").exists());
    }
}

#[test]
fn a_child_inherits_no_ignored_signal_and_no_stray_descriptor() {
    let code = r#"for (const line of ["kill -HUP $$", "kill -PIPE $$", "kill -XFSZ $$", ": <&7"]) {
          const { signal, status } = child_process.spawnSync(`ulimit -c 0; ${line}`, { shell: true });
          console.log(signal ?? status > 0);
        }"#;
    let ran = shell(&format!("trap '' HUP; jsrun -e '{code}' 7</dev/null"));
    assert_eq!(ran.stdout, "SIGHUP\nSIGPIPE\nSIGXFSZ\ntrue\n", "{ran:#?}");
}

#[test]
fn children_leave_no_descriptor_open() {
    let code = "const open = () => fs.readdirSync('/dev/fd').length;
        const round = async () => {
          child_process.spawnSync('true');
          child_process.spawnSync('no-such-program');
          await new Promise((done) => child_process.spawn('no-such-program').on('error', Object).on('close', done));
          await events.once(child_process.exec('true'), 'close');
        };
        round().then(async () => {
          const before = open();
          for (let i = 0; i < 20; i++) await round();
          console.log(open() - before);
        })";
    assert_eq!(run(&["-e", code]).stdout, "0\n");
}

#[test]
fn a_time_limit_ends_a_blocking_call() {
    let ran = run(&["--timeout=300ms", "-e", "child_process.execFileSync('sleep', ['100'])"]);
    assert_eq!(ran.code, Some(124));
    assert!(ran.stderr.contains("while running [eval]:1"), "{ran:#?}");
}

#[test]
fn a_trace_names_a_child_and_its_end() {
    let ran = run(&["trace", "--format=json", "-e", "child_process.exec('exit 3')"]);
    assert!(ran.stdout.contains(r#""api":"child process""#), "{ran:#?}");
    assert!(ran.stdout.contains(r#""address":"exit 3","state":"exited with code 3""#), "{ran:#?}");
}

#[test]
fn a_failure_to_start_is_told_however_many_descriptors_are_given() {
    let code = "child_process.spawnSync('no-such-program', { stdio: Array(40).fill('ignore').fill(1, 9) }).error.code";
    assert_eq!(run(&["-p", code]).stdout, "ENOENT\n");
}
