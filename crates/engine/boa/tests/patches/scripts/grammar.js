// Each source is run by itself, and its value or its error is shown.
const sources = String.raw`
var using = 1, usinɡ = 2; [using, usinɡ]
var using = 4; using / 2 / 1
var using = [1]; using [0]
var using, a = 1; { using \n a = 2 } a
var using, seen = []; for (using of [1, 2]) seen.push(using); seen
var seen = []; for (using of = null; seen.length < 1;) seen.push(of); seen
var using = { a: 1 }; 'a' in using && using instanceof Object
using: for (;;) break using; of: async: let: 1
[of => of, async => async, using => using, let => let, yield => yield].map((f, i) => f(i))
[async of => of, async async => async, async using => using].map((f) => f() instanceof Promise)
[class of {}, class async {}, class using {}, function using() {}, function let() {}].map((f) => f.name)
var of = 1, using = 2, async = 3; [...function* () { yield of; yield using; yield async; yield /=/.source; }()]
var async = 6, of = 3; async / of / 2
var of = [1]; for (var of of of); of
var async; for (async of [1]);
var async; for ((async) of [1]); async
function async(a) { this.a = a; } new async(1).a
async (a, { b } = {}, ...[c]) => [a, b, c]
async (...a,) => 1
async (...a, b) => 1
async (await) => 1
async (a = await) => 1
async (a, a) => 1
({ async m() { var yield = 1; } }).m.name
Object.keys(new class { async \n m() {} })
{ let a = 1 \n , b = 2; const c = 3 \n , d = 4; [a, b, c, d] }
{ using a = null; try { a = 1; } catch (error) { error.name; } }
/* a */ --> b \n 1
var a = 2; a --> 1
{ using a }
using a = null
switch (1) { case 1: using a = null }
for (using a in {});
let [a];
var { a };
let { a b } = {}
let [a b] = []
async () => { for await (;;); }
class A { #x; m() { delete this?.#x; } }
new class { #x; y = #x in this in { true: 1 }; }().y
var log = []; function f() { log.push('call'); } try { f() = log.push('value'); } catch (error) { log.push(error.name); } log
function f() {} if (false) { f()++; --f(); f() += 1; for (f() in {}); } 'skipped'
function f() {} f() &&= 1
a: a: ;
break b
/a/gg
/[😀-😁]/
/* a
'use strict'; var static
var enum
var if
try {} catch ([a, a]) {}
for (let a;;) { var a; }
{ import a from 'a' }
`;
for (const source of sources.trim().split('\n')) {
  try { console.log(source, '->', Function('return eval(arguments[0])')(source.replaceAll('\\n', '\n'))); }
  catch (error) { console.log(source, '->', error); }
}
for (const source of ['function* g() { class A { a = yield; } }', 'async () => class { a = await 1; }', '({ async m(a = await 1) {} })',
  '(async function (a = await 1) {})', 'class A { m(a) { let a; } }', 'class A { constructor(a) { const a = 1; } }']) {
  try { Function(source); console.log(source, 'accepted'); } catch (error) { console.log(source, error.name); }
}
for (const parts of [['a = { b = 1 }', ''], ['a = super.b', ''], ['a = this.#b', ''], ['a) { (b', ''], ['/*', '*/) {'], ['-->', ''], ['-->'], ['/* a */', '']]) {
  try { console.log(Function(...parts).length); } catch (error) { console.log(error.name); }
}
