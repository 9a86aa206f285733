//! The command replaces only its own output, and a script loses no bytes.

use std::fs;

use crate::Folder;

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_trace_replaces_only_a_trace() {
    let folder = Folder::new().with("a.js", "").with("empty", "");
    for (name, text) in [("notes.txt", "time"), ("a.json", "{}"), ("a.html", "<!doctype html>")] {
        fs::write(folder.path().join(name), text).unwrap();
        folder.run(&["trace", "-o", name, "a.js"]).fails(2, "no trace");
        assert_eq!(read(&folder, name), text);
    }
    for format in ["text", "json", "perfetto", "html", "text"] {
        folder.run(&["trace", "-f", format, "-o", "empty", "a.js"]).prints("");
    }
}

#[test]
fn an_update_keeps_a_log() {
    for log in ["an old log\n", "said\nand more\n"] {
        let folder = Folder::new().with("a.js", "console.error('said')").with("a.err", log);
        for _ in 0..2 {
            folder.shell("jsrun test --update a.js >&2").fails(1, "a.err: ");
            assert_eq!(read(&folder, "a.err"), log);
        }
    }
}

#[test]
fn a_stopped_update_leaves_no_litter() {
    let folder = (0..40).fold(Folder::new(), |all, n| all.with(&format!("{n}.js"), ""));
    let mut command = folder.command(crate::JSRUN);
    let mut child =
        command.args(["test", "-u"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    let mut shell = folder.command("sh");
    let stop = format!("read go && kill {}", child.id());
    let mut stopper =
        shell.args(["-c", &stop]).stdin(std::process::Stdio::piped()).spawn().unwrap();
    let has_litter = || {
        let mut names = fs::read_dir(folder.path()).unwrap().flatten().map(|it| it.file_name());
        names.any(|name| name.to_string_lossy().starts_with(".tmp"))
    };
    // The child is not reaped before the signal is sent, so the number is still its own.
    while !has_litter() && !folder.path().join("9.out").exists() {}
    std::io::Write::write_all(stopper.stdin.as_mut().unwrap(), b"\n").unwrap();
    stopper.wait().unwrap();
    child.wait().unwrap();
    assert!(!has_litter());
}

#[test]
fn a_full_fifo_gives_the_count_that_it_took() {
    let script = "const fd = fs.openSync('pipe', fs.constants.O_RDWR | fs.constants.O_NONBLOCK);
        const taken = fs.writeSync(fd, Buffer.alloc(1 << 22));
        console.log(taken < 1 << 22, taken === fs.readSync(fd, Buffer.alloc(1 << 22)))";
    let folder = Folder::new();
    folder.shell("mkfifo pipe").prints("");
    folder.run(&["-e", script]).prints("true true\n");
}

#[test]
fn a_forced_clone_is_refused_before_it_harms() {
    let folder = Folder::new().with("a", "new").with("b", "old");
    for call in ["fs.copyFileSync('a', 'b', 4)", "fs.cpSync('a', 'b', { mode: 4 })"] {
        folder.run(&["-e", call]).fails(1, "ENOTSUP");
        assert_eq!(read(&folder, "b"), "old");
    }
}
