//! `jsrun test` on test files. Faces that need a package are checked by `tests/runners`, in CI.

use serde_json::Value;

use crate::Folder;
use crate::testing::project;

const PASSES: &str = "require('node:test')('works', () => {})";
const RACES: &str = "\
const { test } = require('node:test'), assert = require('node:assert');
const sleep = (time, value) => new Promise((done) => setTimeout(done, time, value));
test('steady', async () => console.log(await sleep(10, performance.timeOrigin > 0)));
test(\"it's close\", async () => {
  assert.equal(await Promise.race([sleep(12, 'slow'), sleep(10, 'quick')]), 'quick');
});
test('wrong', () => assert.equal(1, 2));
test('untidy', () => void setTimeout(() => {}, 30_000));
test.skip('left out');
";

impl Folder {
    /// Each result as `VERDICT FILE: NAME`.
    #[track_caller]
    fn verdicts(&self, arguments: &[&str]) -> Vec<String> {
        let line = |it: &Value| {
            let [verdict, file, name] =
                ["verdict", "file", "name"].map(|key| it[key].as_str().unwrap());
            format!("{verdict} {file}: {name}")
        };
        self.results(arguments).iter().map(line).collect()
    }

    #[track_caller]
    fn results(&self, arguments: &[&str]) -> Vec<Value> {
        let ran = self.run(&[&["test", "--virtual", "--json"], arguments].concat());
        assert_eq!(ran.stderr, "");
        ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[test]
fn finds_files_by_their_names_beside_golden_scripts() {
    let found = ["a.spec.cts", "b.test.js", "c-test.js", "test/deep/d.js", "test-e.js"];
    let others = ["helper.js", "node_modules/f.test.js", ".hidden/g.test.js", "h.test.d.ts"];
    let files: Vec<_> = found.iter().chain(&others).map(|&name| (name, PASSES)).collect();
    let project = project(&files).with("gold/a.js", "").with("gold/a.out", "exit: 0\n");
    let expected = found.iter().map(|name| format!("pass {name}: works"));
    let expected: Vec<_> =
        ["pass gold/a.js: gold/a.js".into()].into_iter().chain(expected).collect();
    assert_eq!(project.verdicts(&[]), expected);
    assert_eq!(project.verdicts(&["**/{b,d}*.js"]), [&*expected[2], &*expected[4]]);
    assert_eq!(project.verdicts(&["helper.js"]), ["pass helper.js: works"]);
    assert!(project.test(&["*.mjs"], 2).contains("no script matches"));
    assert_eq!(project.run(&["--test", "b.test.js"]), project.run(&["test", "b.test.js"]));
}

#[test]
fn a_name_chooses_tests() {
    let source = "describe('cache', () => { it('loads', () => {}); it('loads', () => { throw 1 }); it('drops', () => {}) })";
    let project = project(&[("a.test.js", source)]);
    assert_eq!(project.verdicts(&["-t", "cache d"]), ["pass a.test.js: cache > drops"]);
    assert_eq!(
        project.verdicts(&["--only", "cache > loads #2"]),
        ["fail a.test.js: cache > loads"]
    );
    assert!(project.test(&["-t", "absent"], 2).contains("no test's name matches"));
}

#[test]
fn a_test_that_is_left_out_still_ends_after_the_chosen_one() {
    let source = "import test from 'node:test'; let isOpen = true;
        test('slow', () => new Promise((done) => setTimeout(done, 50)).then(() => { if (!isOpen) throw 1 }));
        await test('slow too', () => {});
        isOpen = false;
        test('last', () => {});";
    let project = project(&[("a.test.mjs", source)]);
    for name in ["slow", "slow too", "last"] {
        assert_eq!(project.verdicts(&["--only", name]), [format!("pass a.test.mjs: {name}")]);
    }
}

#[test]
fn failures_come_first_with_their_line_and_output() {
    let failing =
        "it('breaks', () => {\n  console.log('\\x1b[2Jsaid');\n  throw new Error('boom');\n});";
    let expected = "\
FAIL    z.test.js  1 test

   fail breaks  z.test.js:1
        │ Error: boom
     at z.test.js:3  throw new Error('boom');
 output │ said
 replay jsrun test --only breaks z.test.js

ok      a.test.js  1 test

1 passed, 1 failed
";
    assert_eq!(project(&[("a.test.js", PASSES), ("z.test.js", failing)]).test(&[], 1), expected);
}

#[test]
fn a_file_that_ends_badly_never_passes() {
    let project = project(&[
        ("exits.test.js", "it('exits', () => process.exit(0)); it('never runs', () => {})"),
        ("quits.test.js", "it('never runs', () => {}); process.exit(0)"),
        ("loads.test.js", "it('is defined', () => {}); throw new Error('early')"),
        ("parses.test.js", "it('a', () => {"),
        ("plain.test.js", "process.exitCode = 3"),
        (
            "stray.test.js",
            "require('node:test')('ends', () => void setTimeout(() => { throw 1 }, 5))",
        ),
    ]);
    for options in [&[][..], &["--explore"]] {
        for file in ["exits", "quits", "loads", "parses", "plain"] {
            let verdicts = project.verdicts(&[options, &[&format!("{file}.test.js")]].concat());
            assert!(verdicts[0].starts_with("fail "), "{options:?} {verdicts:?}");
        }
    }
    assert!(project.test(&["stray.test.js"], 1).contains("an uncaught error left by ends"));
    let project = project.with("spins.test.js", "it('spins', () => { for (;;); })");
    assert!(project.test(&["spins.test.js", "--timeout=1s"], 1).contains("still running after"));
}

#[test]
fn tap_and_junit_keep_names_as_text() {
    let project = project(&[("a.test.js", "it('<a> & #1', () => { throw 'no' }); it('later')")]);
    let tap = project.test(&["--reporter=tap"], 1);
    assert!(tap.starts_with("TAP version 13\n1..2\nnot ok 1 - a.test.js > <a> & \\#1\n"), "{tap}");
    assert!(tap.ends_with("ok 2 - a.test.js > later # SKIP\n"), "{tap}");
    let junit = project.test(&["--reporter=junit"], 1);
    assert!(junit.contains(r#"tests="2" failures="1" skipped="1""#), "{junit}");
    assert!(junit.contains(r#"<testcase name="&lt;a&gt; &amp; #1""#), "{junit}");
}

#[test]
fn mochas_face_gives_each_test_the_verdict_that_mocha_does() {
    let project = project(&[("a.test.js", include_str!("../runners/mocha-face.js"))]);
    let verdicts = project.verdicts(&[]);
    assert_eq!(verdicts.len(), 19);
    for line in verdicts {
        let name = line.rsplit("> ").next().unwrap();
        let wanted = ["fail", "skip"].into_iter().find(|word| name.starts_with(word));
        assert!(line.starts_with(wanted.unwrap_or("pass")), "{line}");
    }
}

#[test]
fn a_mocha_project_has_its_configuration_and_one_process() {
    let project = project(&[
        (
            "package.json",
            r#"{ "scripts": { "test": "npm run unit", "unit": "MODE=on mocha -t 50" } }"#,
        ),
        (".mocharc.json", r#"{ "spec": "checks/*js", "require": ["ts-node/register", "setup"] }"#),
        ("setup.js", "exports.mochaHooks = { beforeEach() { this.mode = process.env.MODE } }"),
        ("checks/a.mjs", "globalThis.shared = await 1"),
        ("checks/b.js", "it('shares', function () { if (shared + this.mode !== '1on') throw 1 })"),
        ("checks/c.js", "throw new Error('early')"),
        ("checks/d.js", "it('is slow', (done) => { setTimeout(done, 100 * shared) })"),
        ("other.test.js", "throw 1"),
    ]);
    let expected = [
        "pass checks/b.js: shares",
        "fail checks/c.js: loading the file",
        "fail checks/d.js: is slow",
    ];
    for options in [&[][..], &["--explore"]] {
        assert_eq!(project.verdicts(options), expected);
        let replay = project.results(options)[2]["replay"].clone();
        let ran = project.shell(replay.as_str().unwrap());
        assert!(ran.stdout.contains("timed out after 50ms"), "{ran:#?}");
    }
}

#[test]
fn the_loop_turns_as_often_between_tests_as_under_mocha() {
    let source = "let turns = 0, last;
        (function count() { if (++turns < 99) setImmediate(count) })();
        const since = (expected) => () => { if (turns - last !== expected) throw turns - last; last = turns };
        describe('a', () => { it('starts', () => { last = turns }); it('follows', since(4));
          describe('b', () => { it('starts', () => { last = turns }); it('follows', since(6)) }) })";
    assert!(project(&[("a.test.js", source)]).test(&[], 0).contains("4 passed"));
}

#[test]
fn avas_files_are_found_with_the_extensions_that_it_is_given() {
    let test = "import test from 'ava'; test.skip('works', () => {})";
    let names = ["test/a.js", "test/b.ts", "test/helpers/c.ts", "lib/d.test.js", "lib/e.test.ts"];
    for (settings, found) in [
        ("{}", ["lib/d.test.js", "test/a.js"]),
        (r#"{ "extensions": ["ts"] }"#, ["lib/e.test.ts", "test/b.ts"]),
        (r#"{ "extensions": { "ts": "module" } }"#, ["lib/e.test.ts", "test/b.ts"]),
    ] {
        let manifest = format!(r#"{{ "scripts": {{ "test": "ava" }}, "ava": {settings} }}"#);
        let project = project(&names.map(|name| (name, test))).with("package.json", &manifest);
        assert_eq!(project.verdicts(&[]), found.map(|name| format!("skip {name}: works")));
    }
}

#[test]
fn aliases_and_set_up_files_come_from_the_configuration() {
    let check = "import { one } from '@/one'; test('finds', () => { if (one !== globalThis.ready) throw 1 })";
    let files = [("src/one.ts", "export const one: number = 1"), ("a.test.ts", check)];
    let jest = r#"{ "scripts": { "test": "jest" }, "jest": {
        "moduleNameMapper": { "^@/(.*)$": "<rootDir>/src/$1" }, "setupFiles": ["<rootDir>/setup.js"] } }"#;
    let jest = project(&files).with("package.json", jest).with("setup.js", "global.ready = 1");
    assert_eq!(jest.verdicts(&[]), ["pass a.test.ts: finds"]);
    let config = "import { defineConfig } from 'vitest/config';
        export default defineConfig({ resolve: { alias: { '@': '/src' } }, test: { setupFiles: './setup.mjs' } })";
    let vitest = project(&files).with("package.json", r#"{ "scripts": { "test": "vitest run" } }"#);
    let setup = "beforeEach(() => {}); globalThis.ready = await new Promise((done) => setTimeout(done, 5, 1))";
    let vitest = vitest.with("vitest.config.ts", config).with("setup.mjs", setup);
    assert_eq!(vitest.verdicts(&[]), ["pass a.test.ts: finds"]);
}

#[test]
fn vitests_modules_may_wait_and_go_in_circles() {
    let check = "import * as a from './a'; import old from './old.js';
        const [b, again] = await Promise.all([import('./b'), import('./a')]);
        test('loads', () => { if (`${a.both()} ${b.two} ${again === a} ${old}` !== '1,2 2 true 3') throw 1 })";
    let project = project(&[
        ("package.json", r#"{ "scripts": { "test": "vitest" } }"#),
        ("a.ts", "import { two } from './b'; export const one = 1, both = () => [one, two]"),
        ("b.js", "#!/bin/node\nimport './a'; export const two = await Promise.resolve(2)"),
        ("old.js", "module.exports = 3"),
        ("a.test.ts", check),
        ("b.test.ts", "import './absent'; test('never runs', () => {})"),
        ("c.test.ts", "test('never runs', () => {}); await new Promise(() => {})"),
    ]);
    let expected =
        ["pass a.test.ts: loads", "fail b.test.ts: b.test.ts", "fail c.test.ts: c.test.ts"];
    assert_eq!(project.verdicts(&[]), expected);
    assert_eq!(project.verdicts(&["--explore"]), expected);
}

#[test]
fn what_is_lacking_fails_its_tests_by_name() {
    let source = "describe('mocked', () => { jest.enableAutomock(); test('a', () => {}) });
        test('b', () => expect(1).toBe(1)); test('c', () => {})";
    let results = project(&[("a.test.js", source)]).results(&[]);
    assert!(results[0]["error"].as_str().unwrap().contains("jest.enableAutomock"), "{results:?}");
    assert!(results[1]["error"].as_str().unwrap().contains("jest is not installed"), "{results:?}");
    assert_eq!(results[2]["verdict"], "pass");
}

#[test]
fn a_search_gives_each_test_a_verdict_and_a_replay() {
    let project = project(&[("my a.test.js", RACES)]);
    let results = project.results(&["--explore", "--max-runs=5000"]);
    let verdicts: Vec<_> = results.iter().map(|it| it["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["pass", "flaky", "fail", "pass", "skip"]);
    assert_eq!(results[0]["complete"], true);
    assert_eq!(results[1]["at"], "my a.test.js:5");
    assert!(results[1]["reason"].as_str().unwrap().contains("timer of my a.test.js:5"));
    assert_eq!(results[3]["notes"][0], "it leaves behind 1 timer of 30s, from my a.test.js:8");
    let ran = project.shell(results[1]["replay"].as_str().unwrap());
    assert!(ran.code == Some(1) && ran.stdout.ends_with("0 passed, 1 failed\n"), "{ran:#?}");
    assert!(project.test(&["--explore", "--max-runs=5000"], 1).contains("1 of 4 flaky, 2 passed"));
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    let project = project(&[("a.test.js", RACES)]);
    let result = &project.results(&["--explore", "--max-runs=1", "-t", "close"])[0];
    assert_eq!((&result["verdict"], &result["complete"]), (&"pass".into(), &false.into()));
    assert_eq!(result["notes"][1], "the search stopped at --max-runs");
}

#[test]
fn subtests_and_tests_that_need_others_are_told_apart() {
    let source = "const { test } = require('node:test'); let isReady;
        const sleep = (time, value) => new Promise((done) => setTimeout(done, time, value));
        test('outer', async (t) => {
          await t.test('steady', () => { isReady = true });
          await t.test('close', async () => t.assert.ok(await Promise.race([sleep(11, false), sleep(10, true)])));
        });
        test('needy', (t) => t.assert.ok(isReady));";
    let project = project(&[("a.test.js", source)]);
    let results = project.results(&["--explore", "--max-runs=5000"]);
    let verdicts: Vec<_> = results.iter().map(|it| it["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["pass", "flaky", "flaky", "fail"]);
    assert_eq!(results[3]["notes"][0], "it passes with the other tests, so it depends on them");
}
