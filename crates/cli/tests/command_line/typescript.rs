//! What jsrun does with TypeScript and Node does not. Outputs are those of the code that tsc emits.

use crate::{Folder, run, shell};

#[test]
fn enums_namespaces_and_parameter_properties_run() {
    let code = "enum Way { Up = 1, Down, Both = Up | Down } const enum Word { A = 'a' }
        namespace Outer.Inner { export const one = 1 }
        import Inner = Outer.Inner;
        class Point { constructor(readonly x: number, private y = 2) {} }
        console.log(Way.Both, Way[2], Word.A, Inner.one, new Point(<number>1))";
    Folder::new().with("a.ts", code).run(&["a.ts"]).prints("3 Down a 1 Point { x: 1, y: 2 }\n");
}

#[test]
fn code_without_a_file_may_have_types() {
    run(&["-p", "const a: number = 1; a + 1"]).prints("2\n");
    run(&["-e", "import os from 'os'; console.log(<1>await 1)"]).prints("1\n");
    shell("echo 'console.log(typeof require as string)' | jsrun").prints("function\n");
    run(&["-e", "const a: = 1"]).fails(1, "SyntaxError");
}

#[test]
fn a_syntax_error_quotes_its_line() {
    let ran = Folder::new().with("a.ts", "type A = 1;\nlet é: = 1;").run(&["a.ts"]);
    ran.fails(1, "a.ts:2\nlet é: = 1;\n       ^\n");
    ran.fails(1, "ERR_INVALID_TYPESCRIPT_SYNTAX");
}

#[test]
fn import_equals_works_in_each_kind_of_module() {
    let code = "import lib = require('./lib'); import { sep } from 'path'; console.log(lib(), sep)";
    for name in ["a.ts", "a.cts", "a.mts"] {
        let folder = Folder::new().with("lib.ts", "export = (): number => 1").with(name, code);
        folder.run(&[name]).prints("1 /\n");
    }
}

fn project() -> Folder {
    Folder::new()
        .with("src/x.ts", "export const x = 'x'; export interface Shape {}")
        .with("src/m.mts", "export const m = 'm'")
        .with("src/folder/index.ts", "export * from '../x.js'; export default 'index'")
        .with("src/plain.js", "export const plain = 'plain'")
        .with("data.json", "7")
}

#[test]
fn typescript_and_test_files_may_leave_out_endings() {
    let code = "import index, { x } from './src/folder'; import { m } from './src/m.mjs';
        import { plain } from './src/plain'; import data from './data.json';
        console.log(index, x, m, plain, data)";
    for name in ["a.ts", "a.mts", "a.cts", "a.test.js", "a.spec.mjs"] {
        project().with(name, code).run(&[name]).prints("index x m plain 7\n");
    }
    project().with("a.mjs", code).run(&["a.mjs"]).fails(1, "ERR_UNSUPPORTED_DIR_IMPORT");
    project().with("a.ts", "import './src/y'").run(&["a.ts"]).fails(1, "ERR_MODULE_NOT_FOUND");
}

#[test]
fn paths_and_base_url_come_through_extends() {
    let base = r##"{ "compilerOptions": { "baseUrl": "..", // Relative to this file.
        "paths": { "@/*": ["none/*", "src/*"], "@/x": ["src/m.mts"], "@/f*": ["src/folder"], }, } }"##;
    let code =
        "import { m } from '@/x'; import { plain } from '@/plain'; import index from '@/far';
        import { x } from 'src/x'; console.log(m, plain, index, x)";
    let folder = project()
        .with("config/base.json", base)
        .with("node_modules/shared/tsconfig.json", r#"{ "extends": "../../config/base" }"#)
        .with("tsconfig.json", r#"{ "extends": ["shared", "./tsconfig.json"] }"#);
    folder
        .with("app/a.ts", code)
        .with("app/a.cts", code)
        .shell("jsrun app/a.ts; jsrun app/a.cts")
        .prints(&"m plain index x\n".repeat(2));
}

#[test]
fn a_faulty_tsconfig_is_a_warning() {
    let with = |config| Folder::new().with("tsconfig.json", config).with("a.ts", "").run(&["a.ts"]);
    with("{ nonsense").fails(0, "tsconfig.json is ignored: ");
    with(r#"{ "extends": "gone" }"#).fails(0, "extends 'gone', which cannot be found");
}

#[test]
fn a_tsconfig_says_whether_an_import_of_types_runs_its_module() {
    let with = |options: &str| {
        let folder = Folder::new().with("b.ts", "export type B = 1; console.log('b')");
        let folder = folder.with("a.ts", "import { B } from './b'; let b: B; console.log(this)");
        folder
            .with("tsconfig.json", format!(r#"{{ "compilerOptions": {{ {options} }} }}"#))
            .run(&["a.ts"])
    };
    with("").prints("undefined\n");
    with(r#""verbatimModuleSyntax": true"#).prints("b\nundefined\n");
}

#[test]
fn a_commonjs_project_runs_as_tsc_compiles_it() {
    let config = r#"{ "compilerOptions": { "module": "CommonJS", "target": "ES5" } }"#;
    let library = "import { early } from './a'; export let count = 0, [first] = [early()];
        export function bump() { count++; return this } export { count as 'a b', early };
        export * as path from 'path'; export { sep as default } from 'path'";
    let main = "import * as assert from 'assert'; import sep, { bump, count, 'a b' as same } from './b';
        import * as all from './b'; export function early() { return 'early' }
        class Old { blank: string; twice = this.x * 2; constructor(private x: number) {} }
        assert(bump() === undefined);
        console.log({ count }, same, sep, all.first, all.path.sep, all.early === early, new Old(2), typeof __dirname)";
    let folder =
        Folder::new().with("tsconfig.json", config).with("b.ts", library).with("a.ts", main);
    folder.run(&["a.ts"]).prints("{ count: 1 } 1 / early / true Old { x: 2, twice: 4 } string\n");
    let folder = folder.with("c.ts", "export default class { static n = 1 }; export const c = 2");
    let importer = "import C, { c } from './c.ts'; console.log(C.n, c, await import.meta.main)";
    folder.with("d.ts", importer).run(&["d.ts"]).prints("1 2 true\n");
}

#[test]
fn deep_nesting_is_an_error_or_runs() {
    for (open, close) in [("(", ")"), ("{", "}"), ("!", ""), ("new ", ""), ("a=>", ""), ("a+", "")]
    {
        let code = format!("if (0) {}a{}", open.repeat(12_000), close.repeat(12_000));
        let ran = Folder::new().with("a.ts", code).run(&["a.ts"]);
        assert!(ran.code == Some(0) || ran.stderr.contains("RangeError"), "{open}: {ran:?}");
    }
    let code = format!("let a: {}1{}", "A<[".repeat(12_000), "]>".repeat(12_000));
    Folder::new().with("a.ts", code).run(&["a.ts"]).prints("");
}

const RACE: &str = "type Long = {
  a: 1 };
setTimeout((): void => console.log('timer'));
setImmediate(() => console.log('immediate'));";

#[test]
fn traces_reasons_and_reports_show_the_lines_that_were_written() {
    let folder = Folder::new().with("a.ts", RACE).with("b.ts", "enum E { A }\nlet a: 1, a: 2");
    for command in ["trace", "explore"] {
        let shown = folder.run(&[command, "a.ts"]).stdout;
        assert!(shown.contains(":3") || shown.contains("line 3"), "{shown}");
    }
    folder.run(&["b.ts"]).fails(1, "b.ts:2\nlet a: 1, a: 2\n");
    folder
        .with("c.mts", "type A = 1;\n\nawait <A>new Promise(() => {})")
        .run(&["c.mts"])
        .fails(13, "c.mts:3\nawait <A>");
}

#[test]
fn a_source_map_leads_to_the_original() {
    // The script's first line came from the third line of the source, and its `new` from column 9.
    let map = |more| {
        format!(
            r#"{{"version":3,"sources":["../src/a.ts"],"names":[],"mappings":"AAEE,MAAM"{more}}}"#
        )
    };
    let script = |url: &str| format!("throw new Error('no')\n//# sourceMappingURL={url}\n");
    let inline =
        map(r#","sourcesContent":["\n\n  throw inline"]"#).replace('"', "%22").replace(' ', "%20");
    let folder = Folder::new()
        .with("src/a.ts", "\n\n  throw new Error('no' as string)")
        .with("out/a.js.map", map(""))
        .with("out/a.js", script("a.js.map"))
        .with("out/b.mjs", script(&format!("data:application/json,{inline}")))
        .with("out/c.js", script("c.js"))
        .with("out/d.js", script("/dev/zero"));
    let ran = folder.run(&["out/a.js"]);
    ran.fails(1, "src/a.ts:3\n  throw new Error('no' as string)\n");
    ran.fails(1, "src/a.ts:3:9)");
    folder.run(&["out/b.mjs"]).fails(1, "src/a.ts:3\n  throw inline\n");
    let trace = folder.run(&["trace", "-f", "json", "out/a.js"]).stdout;
    assert!(trace.contains("'no' as string"), "{trace}");
    folder.run(&["out/c.js"]).fails(1, "out/c.js:1:7)");
    folder.run(&["out/d.js"]).fails(1, "out/d.js:1:7)");
    folder
        .run(&["-e", "process.setSourceMapsEnabled(false); require('./out/a')"])
        .fails(1, "out/a.js:1:7)");
}

#[test]
fn experimental_decorators_run_in_order_and_get_types() {
    let code = "import { Part } from './part';
        (Reflect as any).metadata = (key: string, value: any) => () =>
            console.log(key, [value].flat().map((it) => it?.name).join());
        const say = (word: string) => (...seen: any[]) => console.log(word, seen[1], typeof seen[2]);
        const twice = (_: any, __: string, { value }: any) => ({ value: () => 2 * value() });
        const marked = (base: any): any => class extends base { mark = 1 };
        @marked export class Whole {
            @say('field') size?: number;
            constructor(@say('parameter') part?: Part) {}
            @say('method') @twice count(): number { return 2 }
            static make() { return new Whole() }
        }
        console.log(Whole.make().count(), (Whole.make() as any).mark)";
    let config =
        r#"{"compilerOptions": {"experimentalDecorators": true, "emitDecoratorMetadata": true}}"#;
    let printed = "design:type Number\nfield size undefined\ndesign:returntype Number\ndesign:paramtypes \n\
        design:type Function\nmethod count object\ndesign:paramtypes Part\nparameter undefined number\n4 1\n";
    for name in ["a.cts", "a.mts"] {
        let folder = Folder::new().with("part.ts", "export class Part {}").with(name, code);
        folder.run(&[name]).fails(1, "only under \"experimentalDecorators\"");
        folder.with("tsconfig.json", config).run(&[name]).prints(printed);
    }
}

#[test]
fn jsx_follows_the_tsconfig() {
    let runtime = "exports.jsx = exports.jsxs = (tag, { children }) => [tag, children]; exports.Fragment = 'F'";
    let view = "import { h } from './h'; export const view = (n: number) => <><b>{n}</b></>";
    for (options, printed) in [
        (r#""jsx": "react-jsx""#, "F,b,1\n"),
        (r#""jsx": "react-jsx", "jsxImportSource": "other", "module": "commonjs""#, "G,b,1\n"),
        (r#""jsx": "react", "jsxFactory": "h", "jsxFragmentFactory": "h.name""#, "h(b(1))\n"),
    ] {
        Folder::new()
            .with("node_modules/react/package.json", r#"{"exports": {"./*": "./*.js"}}"#)
            .with("node_modules/react/jsx-runtime.js", runtime)
            .with("node_modules/other/jsx-runtime.js", runtime.replace("'F'", "'G'"))
            .with(
                "h.ts",
                "export const h = (tag: string, _: null, child: any) => `${tag}(${child})`",
            )
            .with("view.tsx", view)
            .with("a.ts", "import { view } from './view.js'; console.log(`${view(1)}`)")
            .with("tsconfig.json", format!(r#"{{"compilerOptions": {{{options}}}}}"#))
            .run(&["a.ts"])
            .prints(printed);
    }
}

#[test]
fn a_type_may_be_passed_on_without_saying_so() {
    let index =
        "export { Shape, Both, sep, x as y } from './middle'; export { Only } from './loud';
        import { Shape as Other, x } from './middle'; export { Other, x }";
    let middle = "export * from './index'; export * from './own'; export { sep } from 'path'";
    let own = "export interface Shape {} export type Both = 1; export const Both = 1, x = 2";
    for config in ["{}", r#"{"compilerOptions": {"module": "commonjs"}}"#] {
        Folder::new()
            .with("tsconfig.json", config)
            .with("index.ts", index)
            .with("middle.ts", middle)
            .with("own.ts", own)
            .with("loud.ts", "export type Only = 1; console.log('ran')")
            .with("a.ts", "import * as all from './index'; console.log(Object.keys(all).sort())")
            .run(&["a.ts"])
            .prints("[ 'Both', 'sep', 'x', 'y' ]\n");
    }
}
