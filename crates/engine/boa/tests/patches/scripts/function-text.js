console.log(new Function('a', 'b = 1', 'return () => a; // note'));
console.log(new Function('a', 'return () => a')(1), new Function());
console.log((async function* () {}).constructor('a', 'yield a'));
class Empty {}
class /* a */ Fields extends (class { m() {} }) { a = {}; static ['b'] ; c = () => { '}'; } /* } */ }
class Methods { '😀'() { return `${{}}`; } constructor() { /}/; } ; }
console.log(Empty, Fields, Methods, class { static { } }, class extends Object.assign(Map, {}) {});
console.log(class { a = /}/ }, class { a = `}` }, class { a = function () {} }, class { a = new Map({}) });
for (const source of ['}', 'a b', 'return', '{', '(1', 'f(1 2)', '1 = 2', 'a => {} =>', '"a', '`a', '/a', 'const a;',
  'let a; let a;', '{ const { b: a } = {}; var a; }', 'function f(a) { let a; }', 'function f() { await g(); }',
  'import a from "a"', 'export {}', 'import.meta', 'if', 'else', '({ a 1 })', '[1 "a"]', 'a @ b', 'break', '1a', 'a ===== b']) {
  try { (0, eval)(source); } catch (error) { console.log(source, '->', error); }
}
try { new Function('}'); } catch (error) { console.log(error.name); }
