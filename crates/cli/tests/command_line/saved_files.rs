//! Scripts, JSON, package.json and golden files as editors on any system save them.

use std::os::unix::fs::symlink;

use crate::Folder;

const WAYS: [fn(&str) -> String; 5] = [
    |text| format!("\u{FEFF}{text}"),
    |text| text.replace('\n', "\r\n"),
    |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")),
    |text| text.trim_end().into(),
    |text| format!("{text}\n\n"),
];

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn scripts_run_with_their_lines_counted_right() {
    let code = "#!/usr/bin/env jsrun\nconst 名前 = `é\n😀`;\nconsole.log(JSON.stringify(名前));\nnull.x; // end\n";
    for save in WAYS {
        for (name, line) in
            [("a b.js", "jsrun 'a b.js'"), ("é.mjs", "jsrun é.mjs"), ("in", "jsrun <in")]
        {
            let ran = Folder::new().with(name, save(code)).shell(line);
            assert_eq!(ran.stdout, "\"é\\n😀\"\n", "{ran:#?}");
            ran.fails(1, ":5\nnull.x; // end\n     ^\n");
        }
    }
}

#[test]
fn json_and_package_json_are_read() {
    let main = "import data from './data.json' with { type: 'json' };
        import { createRequire } from 'node:module';
        import dependency from 'dependency';
        console.log(data.é, createRequire(import.meta.url)('./other.json').é, dependency)";
    for save in WAYS {
        let data = save("{\n  \"é\": \"😀\"\n}\n");
        let package = save("{\n  \"type\": \"module\",\n  \"exports\": \"./entrée.js\"\n}\n");
        Folder::new()
            .with("main.js", main)
            .with("data.json", &data)
            .with("other.json", &data)
            .with("package.json", &package)
            .with("node_modules/dependency/package.json", &package)
            .with("node_modules/dependency/entrée.js", "export default typeof require")
            .run(&["main.js"])
            .prints("😀 😀 undefined\n");
    }
}

#[test]
fn golden_files_match() {
    for save in WAYS {
        let folder = Folder::new()
            .with("a b.js", "console.log('é\\n2'); console.error('😀')")
            .with("a b.out", save("é\n[..]\nexit: 0\n"))
            .with("a b.err", save("😀\n"));
        let ran = folder.run(&["test"]);
        assert_eq!(ran.code, Some(0), "{ran:#?}");
    }
}

#[test]
fn empty_files_and_latin_1_comments_run() {
    for content in [&b""[..], b"\xEF\xBB\xBF", b"#!/bin/jsrun", b"// caf\xE9\n"] {
        let folder = Folder::new().with("a.js", content).with("a.mjs", content);
        folder.shell("jsrun a.js && jsrun a.mjs && jsrun <a.js").prints("");
        folder.run(&["-i", "a.js"]).prints("undefined\n");
    }
}

#[test]
fn a_linked_script_finds_modules_beside_its_target() {
    let folder =
        Folder::new().with("real/a.js", "require('./b')").with("real/b.js", "console.log('b')");
    symlink("real/a.js", folder.path().join("link")).unwrap();
    folder.run(&["link"]).prints("b\n");
}

#[test]
fn utf_16_is_named_as_the_cause() {
    let folder = Folder::new()
        .with("wide.js", utf16("1"))
        .with("wide.json", utf16("1"))
        .with("package/package.json", utf16("{}"))
        .with("package/a.js", "")
        .with("golden/a.js", "")
        .with("golden/a.out", utf16("exit: 0\n"));
    for line in [
        "jsrun wide.js",
        "jsrun <wide.js",
        "jsrun -i wide.js",
        "jsrun -e 'require(\"./wide.js\")'",
        "jsrun -e 'import(\"./wide.js\")'",
        "jsrun -e 'require(\"./wide.json\")'",
        "jsrun package/a.js",
        "jsrun -e 'require(\"./package\")'",
        "jsrun test golden >&2",
    ] {
        folder.shell(line).fails(1, "UTF-16");
    }
}

#[test]
fn broken_json_is_named() {
    let folder =
        Folder::new().with("data.json", "{,}").with("a/package.json", "{,}").with("a/a.js", "");
    folder.run(&["-e", "require('./data.json')"]).fails(1, "data.json: ");
    folder.run(&["a/a.js"]).fails(1, "a/package.json");
}

#[test]
fn what_an_editor_left_at_the_ends_of_lines_is_ignored_or_named() {
    let folder = || Folder::new().with("a.js", "console.log('a\\nb'); console.error('c')");
    let ran = folder().with("a.out", "a\nb\nexit: 0 \n").with("a.err", "c \n  \n").run(&["test"]);
    assert_eq!(ran.code, Some(0), "{ran:#?}");
    for golden in ["a \nb\nexit: 0\n", "a\r\nb\nexit: 0\n"] {
        let ran = folder().with("a.out", golden).run(&["test"]);
        assert!(ran.stdout.contains("only the ends of lines differ"), "{ran:#?}");
    }
}
