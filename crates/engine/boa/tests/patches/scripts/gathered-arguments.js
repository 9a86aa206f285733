const list = (...all) => `${all.length}:${all.map(String)}`;
function rest(a, b, ...others) { others.push('own'); return list(a, b, others, arguments.length, arguments[2]); }
function forward(a, b) { a = 'mapped'; return list.apply(this, arguments); }
function changed(a, b) { delete arguments[0]; a = 'gone'; arguments[1] = 'set'; arguments.length = 3; return list.apply(0, arguments) + b; }
function beyond(a, b) { b = 'unmapped'; arguments[1] = 'own'; return list(b, arguments[1], arguments[2]); }
function strict(a) { 'use strict'; a = 0; return list(...arguments, [].slice.call(arguments, 1)); }
function* later(a, ...others) { yield list(a, ...others); }
for (const given of [[], [1], [1, 2], ['a', {}, 2.5, 4], [1, 2]]) {
  console.log([rest, forward, changed, beyond, strict].map((it) => it(...given)).join(' '), ...later(...given));
  console.log(list(0, ...given, ...[0.5], ...given, ...[, 1]), list(...[...given, , ...given]), Math.max(...given));
}
for (const like of [{ length: 2, 0: 'a', 1: 'b' }, { length: 2, 0: 'a' }, { length: -1 }, { length: '1', 0: 'a' }, { length: 2, 0: 1, get 1() { return 2; } }]) {
  console.log(list.apply(null, like));
}
