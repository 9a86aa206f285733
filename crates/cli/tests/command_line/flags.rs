//! Node's flags. What a script prints is what it prints on Node 26.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::{Folder, JSRUN, run, shell};

fn preloads() -> Folder {
    let queue = |name| {
        format!(
            "console.log('{name}'); process.nextTick(() => console.log('{name} tick'));
            Promise.resolve().then(() => console.log('{name} job'));"
        )
    };
    Folder::new()
        .with("r.cjs", queue("r"))
        .with("i.mjs", "await new Promise((done) => setTimeout(done, 5)); console.log('i')")
        .with("m.cjs", queue("m") + "if (require.main !== module) throw 'not the main module'")
}

#[test]
fn modules_run_before_the_script() {
    preloads().run(&["-r", "./r.cjs", "m.cjs"]).prints("r\nm\nr tick\nm tick\nr job\nm job\n");
    preloads()
        .run(&["--import", "./i.mjs", "--require=./r.cjs", "m.cjs"])
        .prints("r\nr tick\nr job\ni\nm\nm job\nm tick\n");
    preloads().run(&["--import=./i.mjs", "--import=tsx", "-p", "1"]).prints("i\n1\n");
    preloads().shell("echo 2 | jsrun -r ./r.cjs -i").prints("r\nr tick\nr job\n[..]2\n[..]");
}

#[test]
fn a_module_that_fails_keeps_the_script_from_running() {
    for flag in ["-r", "--import"] {
        let ran = preloads().run(&[flag, "./none.js", "m.cjs"]);
        ran.fails(1, "MODULE_NOT_FOUND");
        assert_eq!(ran.stdout, "");
    }
    preloads().run(&["--import=./i.mjs", "-e", "throw new Error('late')"]).fails(1, "Error: late");
}

#[test]
fn every_command_takes_them() {
    let folder = Folder::new()
        .with("r.cjs", "globalThis.word = 'preloaded'")
        .with(".env", "WHO=file")
        .with("in/a.js", "console.log(word, process.env.WHO)")
        .with("in/a.out", "preloaded file\nexit: 0\n");
    for command in ["trace", "explore", "test", "test --explore"] {
        let ran = folder.shell(&format!("jsrun {command} -r ./r.cjs --env-file .env in/a.js"));
        let wanted = if command.starts_with("test") { "1 passed" } else { "preloaded file" };
        assert!(ran.code == Some(0) && ran.stdout.contains(wanted), "{command}: {ran:#?}");
    }
}

#[test]
fn the_environment_overrules_a_file_and_a_later_file_an_earlier() {
    let folder = Folder::new()
        .with("a.env", "A=a\nB=a\nC=a\nNODE_OPTIONS=--no-deprecation --expose-gc")
        .with("b.env", "B=b\nC=b");
    let code = "'[...`ABC`].map((name) => process.env[name]) + process.noDeprecation + gc()'";
    let line = format!("C=c; export C; jsrun --env-file a.env --env-file=b.env -p {code}");
    folder.shell(&line).prints("a,b,ctrueundefined\n");
    run(&["--env-file", "none", "-e", ""]).fails(2, "cannot read none");
    run(&["--env-file-if-exists", "none", "-p", "1"]).is(0, "1\n", "none not found[..]\n");
}

#[test]
fn check_compiles_and_runs_nothing() {
    let folder = Folder::new()
        .with("a.mjs", "import 'none'; console.log(1)")
        .with("b.ts", "throw <number>1")
        .with("c.js", "let x =;");
    folder.shell("jsrun -c a.mjs && jsrun --check b.ts && echo 'throw 1' | jsrun -c").prints("");
    folder.run(&["--check", "c.js"]).fails(1, "c.js:1\nlet x =;\n");
}

#[test]
fn the_input_type_settles_how_code_is_read() {
    run(&["--input-type=module", "-e", "console.log(typeof require)"]).prints("undefined\n");
    run(&["--input-type", "commonjs", "-e", "import 'fs'"]).fails(1, "SyntaxError");
    run(&["--input-type=module", "-e", "let a: 1"]).fails(1, "SyntaxError");
    run(&["--input-type=commonjs-typescript", "-p", "String<1>(2)"]).prints("2\n");
}

#[test]
fn warnings_can_be_silenced_or_traced() {
    let warn =
        "process.on('warning', () => console.log('heard')); process.emitWarning('w', 'T', 'C')";
    for flag in ["--no-warnings", "--disable-warning=T", "--disable-warning=C"] {
        run(&[flag, flag, "-e", warn]).prints("heard\n");
    }
    run(&["--disable-warning=D", "-e", warn]).fails(0, "[C] T: w\n");
    run(&["--trace-warnings", "-e", warn]).fails(0, "[C] T: w\n    at ");
    shell(&format!("export NODE_NO_WARNINGS=1; jsrun -e \"{warn}\"")).prints("heard\n");
}

#[test]
fn conditions_and_strict_rejections_apply() {
    let package = r#"{ "exports": { "mine": "./a.js", "default": "./none.js" } }"#;
    let folder = Folder::new().with("node_modules/p/package.json", package);
    folder
        .with("node_modules/p/a.js", "")
        .run(&["-C", "mine", "-p", "require('p')"])
        .prints("{}\n");
    let code = "process.on('unhandledRejection', () => {}); Promise.reject(new Error('no'))";
    run(&["--unhandled-rejections=strict", "-e", code]).fails(1, "Error: no");
}

#[test]
fn print_has_nodes_other_spellings_and_a_script_sees_the_flags() {
    run(&["-p", "-e", "-1"]).prints("-1\n");
    run(&["--no-warnings", "--virtual", "-C", "a", "-pe", "`${process.execArgv}`", "b"])
        .prints("--no-warnings,-C,a,-pe,`${process.execArgv}`\n");
    let folder = Folder::new().with("a.js", "console.log(process.execArgv, process.argv.slice(2))");
    folder.run(&["--virtual", "a.js", "-pe", "-c"]).prints("[] [ '-pe', '-c' ]\n");
}

#[test]
fn node_options_is_read_as_node_reads_it() {
    let with = |options: &str| {
        let folder = Folder::new().with("it's here.js", "console.log('first')");
        crate::Ran::of(folder.command(JSRUN).env("NODE_OPTIONS", options).args(["-p", "2"]))
    };
    with(r#" --max-old-space-size=64 --max_semi_space_size=1  -r "./it's here.js""#)
        .prints("first\n2\n");
    with("--inspect=9229").fails(2, "in NODE_OPTIONS, Node's flag --inspect is not supported");
    with("--check").fails(2, "in NODE_OPTIONS, --check is not allowed");
    with("-r").fails(2, "a value is required");
    with("-r \"a").fails(2, "a string has no end");
}

#[test]
fn another_flag_of_nodes_is_refused_by_name() {
    for flag in ["--inspect", "--preserve-symlinks", "--build-snapshot"] {
        run(&["explore", flag, "a.js"]).fails(2, &format!("Node's flag {flag} is not supported"));
    }
    run(&["--virtal", "a.js"]).fails(2, "--virtual");
}

#[test]
fn watch_runs_again_when_a_module_changes() {
    let folder = Folder::new()
        .with("a.js", "try { require('./b') } catch { console.log('gone') }")
        .with("b.js", "console.log(1)");
    let mut command = folder.command(JSRUN);
    command.args(["--watch", "a.js"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut watcher = command.spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "1");
    fs::remove_file(folder.path().join("b.js")).unwrap();
    assert_eq!(lines.next().unwrap(), "gone");
    for number in ["2", "3"] {
        let new = folder.path().join("new");
        fs::write(&new, format!("console.log('{number}'); setInterval(() => {{}}, 1e6)")).unwrap();
        fs::rename(new, folder.path().join("b.js")).unwrap();
        assert_eq!(lines.next().unwrap(), number);
    }
    folder.shell(&format!("kill {}", watcher.id())).prints("");
    // The pipe closes only once the script has been ended too.
    assert_eq!((lines.next(), watcher.wait().unwrap().code()), (None, Some(143)));
    run(&["--watch", "-e", "1"]).fails(2, "--watch needs a FILE");
}

#[test]
fn an_env_file_is_read_however_it_was_saved() {
    let arguments = ["--env-file=.env", "-p", "process.env.A + process.env.B"];
    for text in ["\u{FEFF}A=1\r\nB=é\r\n", "A=1\rB=é"] {
        Folder::new().with(".env", text).run(&arguments).prints("1é\n");
    }
    Folder::new().with(".env", b"\xFF\xFEA\0=\x001\0").run(&arguments).fails(1, "save it as UTF-8");
}

#[test]
fn watch_path_hears_of_new_files_in_new_folders() {
    let code = "console.log(require('fs').readdirSync('data', { recursive: true }).length)";
    let folder = Folder::new().with("a.js", code).with("data/one", "").with("new/two", "");
    let mut command = folder.command(JSRUN);
    command.args(["--watch-path=data", "a.js"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut watcher = command.spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "1");
    fs::rename(folder.path().join("new"), folder.path().join("data/new")).unwrap();
    assert_eq!(lines.next().unwrap(), "3");
    fs::write(folder.path().join("data/new/three"), "").unwrap();
    assert_eq!(lines.next().unwrap(), "4");
    folder.shell(&format!("kill {}", watcher.id())).prints("");
    assert_eq!(watcher.wait().unwrap().code(), Some(143));
}
