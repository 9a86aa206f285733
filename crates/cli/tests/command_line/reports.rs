//! What jsrun says when a script or a call is wrong.

use crate::{Folder, run, shell};

#[test]
fn an_uncaught_error_shows_its_line_and_stack() {
    let code = "console.log('before');\nsetTimeout(function late() {\n  null.x;\n});";
    let ran = Folder::new().with("a.js", code).run(&["a.js"]);
    assert_eq!(ran.stdout, "before\n");
    ran.fails(
        1,
        "a.js:3\n  null.x;\n       ^\n\nTypeError: Cannot read properties of null (reading 'x')\n",
    );
    ran.fails(1, "a.js:3:8)\n");
}

#[test]
fn a_rejection_and_a_thrown_value_are_shown() {
    run(&["-e", "Promise.reject(new RangeError('no'))"]).fails(1, "RangeError: no\n");
    run(&["-e", "throw { code: 5 }"]).fails(1, "{ code: 5 }\n");
}

#[test]
fn a_syntax_error_shows_its_line_and_nothing_runs() {
    for name in ["a.js", "a.cjs", "a.mjs"] {
        let ran = Folder::new().with(name, "console.log(1);\nlet x = ;\n").run(&[name]);
        ran.is(
            1,
            "",
            &format!("[..]{name}:2\nlet x = ;\n        ^\n\nSyntaxError: Unexpected token ';'\n"),
        );
    }
}

#[test]
fn a_missing_file_gets_one_line() {
    run(&["absent.js"]).is(1, "", "jsrun: cannot run absent.js: there is no such file\n");
}

#[test]
fn a_wrong_option_is_a_usage_error() {
    run(&["--nonsense"]).fails(2, "--nonsense");
    run(&["--timeout", "5", "-e", ""]).fails(2, "expected a duration with its unit");
    run(&["--now", "01/02/2030", "-e", ""]).fails(2, "expected a date such as");
    run(&["--max-memory", "512", "-e", ""]).fails(2, "expected a size");
}

#[test]
fn an_absent_api_is_undefined_and_named_when_used() {
    for name in ["WebSocket", "WebAssembly", "process.binding"] {
        run(&["-p", &format!("typeof {name}")]).prints("undefined\n");
        run(&["-e", &format!("{name}()")]).fails(1, &format!("jsrun does not support {name}."));
    }
    run(&["-e", "new globalThis.URLPattern()"]).fails(1, "jsrun does not support URLPattern.");
    run(&["-e", "process.setuid(0)"]).fails(1, "jsrun does not support process.setuid.");
    assert!(!run(&["-e", "fletch()"]).stderr.contains("support"));
}

#[test]
fn an_absent_module_throws_when_it_is_used() {
    for (code, name) in [
        ("import { takeCoverage } from 'v8'; takeCoverage()", "v8.takeCoverage"),
        ("new (class extends cluster.Worker {})()", "cluster.Worker"),
        ("v8.promiseHooks.onInit(() => {})", "v8.promiseHooks.onInit"),
        ("require('_stream_wrap')", "the module node:_stream_wrap"),
    ] {
        run(&["-e", code]).fails(1, &format!("jsrun does not support {name}."));
    }
}

#[test]
fn colour_is_for_terminals_unless_forced() {
    shell("jsrun -p 1").prints("1\n");
    shell("export FORCE_COLOR=1; jsrun -p 1").prints("\x1b[33m1\x1b[39m\n");
}

#[test]
fn no_color_turns_colour_off_on_a_terminal() {
    use std::io::Read;

    let shown = |arguments: &[&str], no_color: Option<&str>| {
        let pty = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
        let mut command = portable_pty::CommandBuilder::new(crate::JSRUN);
        command.args(arguments);
        command.env_clear();
        command.env("TERM", "xterm-256color");
        no_color.inspect(|value| command.env("NO_COLOR", value));
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut text = String::new();
        pty.master.try_clone_reader().unwrap().read_to_string(&mut text).unwrap();
        child.wait().unwrap();
        text
    };
    for arguments in [&["-p", "[1]"][..], &["-e", "throw [1]"], &["--help"]] {
        assert!(shown(arguments, None).contains('\x1b'), "{arguments:?}");
        assert!(!shown(arguments, Some("1")).contains('\x1b'), "{arguments:?}");
    }
}

#[test]
fn a_failed_load_shows_only_the_frames_of_scripts() {
    for name in ["./absent", "./wrong.js", "./throws.mjs", "node:absent"] {
        let folder = Folder::new().with("wrong.js", "let x = ;").with("throws.mjs", "null.x");
        let ran = folder.with("a.js", format!("require('{name}')")).run(&["a.js"]);
        ran.fails(1, "a.js:1:1)");
        assert!(!ran.stderr.contains("(<anonymous>)"), "{}", ran.stderr);
    }
}

#[test]
fn mixing_up_the_two_kinds_of_module_gets_advice() {
    let run = |kind: &str, code| {
        let package = format!(r#"{{ "type": "{kind}" }}"#);
        Folder::new().with("package.json", package).with("a.js", code).run(&["a.js"])
    };
    run("module", "require('fs')").fails(1, "package.json' contains \"type\": \"module\"");
    run("commonjs", "import 'fs'").fails(1, "Make sure to set \"type\": \"module\"");
    run("", "require('fs'); await 1").fails(1, "both 'require' and top-level await");
}

#[test]
fn an_unsettled_await_is_quoted_from_its_own_module() {
    let folder = Folder::new().with("a.mjs", "import './b.mjs'");
    let folder = folder.with("b.mjs", "await 0;\nconst b = await new Promise(() => {});");
    let quoted = "b.mjs:2\nconst b = await new Promise(() => {});\n          ^\n";
    folder.run(&["a.mjs"]).fails(13, quoted);
}
