//! Where the script and its arguments come from.

use crate::{Folder, run, shell};

const SHOW_ARGUMENTS: &str = "console.log(process.argv.slice(2).join('|'))";

#[test]
fn code_can_be_an_argument() {
    run(&["-e", "console.log(1); 2"]).prints("1\n");
    run(&["-p", "({ a: [1] })"]).prints("{ a: [ 1 ] }\n");
    run(&["-p", "-1"]).prints("-1\n");
    run(&["-e", "console.log(await import('node:path').then((path) => path.sep))"]).prints("/\n");
}

#[test]
fn code_can_come_from_standard_input() {
    shell("echo 'console.log(__filename)' | jsrun").prints("[stdin]\n");
    shell(&format!("echo \"{SHOW_ARGUMENTS}\" | jsrun - a b")).prints("a|b\n");
    shell("jsrun </dev/null").prints("");
}

#[test]
fn everything_after_the_script_is_the_scripts() {
    let folder = Folder::new().with("show.js", SHOW_ARGUMENTS);
    for own in [&["test"][..], &["--help"], &["explore", "--virtual", "-e"], &["--", "", "é ü"]] {
        folder.run(&[&["--virtual", "show.js"], own].concat()).prints(&(own.join("|") + "\n"));
    }
    folder.shell("jsrun show.js \"$(printf 'caf\\351')\"").prints("caf\u{FFFD}\n");
}

#[test]
fn a_commands_name_after_code_needs_two_dashes() {
    run(&["-p", "process.argv[1]", "test"]).fails(2, "put -- before");
    run(&["-p", "process.argv[1]", "--", "test"]).prints("test\n");
}

#[test]
fn the_extension_and_a_folders_index_may_be_left_out() {
    let folder =
        Folder::new().with("a.js", "console.log('a')").with("b/index.js", "console.log('b')");
    folder.shell("jsrun a; jsrun b").prints("a\nb\n");
}

#[test]
fn the_version_credits_the_engine() {
    let number = format!("jsrun {}\n", env!("CARGO_PKG_VERSION"));
    run(&["-v"]).prints(&number);
    assert!(run(&["--version"]).stdout.starts_with(&number));
    let licenses = run(&["--licenses"]).stdout;
    assert!(licenses.contains("Boa") && licenses.contains("Permission is hereby granted"));
}

#[test]
fn every_example_in_the_help_is_a_valid_call() {
    let help = run(&["--help"]).stdout;
    let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  jsrun")).collect();
    assert!(examples.len() > 3, "{help}");
    for example in examples {
        let folder =
            Folder::new().with("app.js", "setTimeout(() => {})").with("app.out", "exit: 0\n");
        let ran = folder.shell(example);
        assert_eq!(ran.code, Some(0), "{example} {ran:#?}");
    }
}

#[test]
fn shells_can_complete_the_command() {
    for shell in ["bash", "zsh", "fish"] {
        let script = run(&["completions", shell]).stdout;
        assert!(script.contains("virtual") && script.contains("against"), "{shell}: {script}");
    }
}

#[test]
fn the_repl_gives_its_script_the_same_arguments() {
    let folder = Folder::new().with("a.js", "console.log(process.argv.slice(1).join())");
    folder.run(&["-i", "a.js", "x"]).prints("/[..]/a.js,x\nundefined\n");
    folder.run(&["-i", "absent.js"]).fails(1, "cannot read absent.js");
}

#[test]
fn a_trace_replaces_no_script() {
    let folder = Folder::new().with("app.js", "console.log(1)");
    folder.run(&["trace", "-o", "app.js", "app"]).fails(2, "would replace a script");
    folder.run(&["app"]).prints("1\n");
}

#[test]
fn node_path_may_be_relative() {
    let folder = crate::Folder::new().with("lib/a.js", "console.log('found')");
    folder.shell("NODE_PATH=:none:lib jsrun -e 'require(\"a\")'").prints("found\n");
}

#[test]
fn a_slip_on_the_command_line_is_answered_with_what_was_meant() {
    let folder = Folder::new().with("app.js", "console.log(process.argv.slice(2))");
    for (line, advice) in [
        ("run app.js", "To run a script: jsrun app.js\n"),
        ("tarce app.js", "Did you mean `jsrun trace app.js`?\n"),
        ("trace app.js a -o x.html", "To give it to the trace: jsrun trace -o x.html app.js a\n"),
        ("nothing", "\n"),
    ] {
        let ran = folder.run(&Vec::from_iter(line.split(' ')));
        assert!(ran.stderr.ends_with(advice), "{ran:#?}");
        assert_eq!(ran.stderr.contains("jsrun "), advice != "\n", "{ran:#?}");
    }
    assert!(folder.run(&["help"]).stdout.contains("Usage: jsrun [OPTIONS]"));
    assert!(folder.run(&["help", "trace"]).stdout.contains("Usage: jsrun trace"));
    assert_eq!(folder.with("help.js", "console.log('mine')").run(&["help"]).stdout, "mine\n");
}
