const show = (run) => { try { console.log(run()); } catch (error) { console.log(error); } };
const text = JSON.stringify, id = 'a';
show(() => (({ [id]: { name } }) => name)({ a: { name: 'x' } }));
show(() => (({ [id]: v = 3, 0: [w] = [4], 1: { length } }) => [v, w, length])({ 1: 'ab' }));
show(() => { let a, b, c; ({ [id]: [a], [id + id]: b = 2, 0: { c } } = { a: [1], 0: { c: 3 } }); return [a, b, c]; });
show(() => { let a, b; for ({ [id]: { a }, [id + 1]: b = 2 } of [{ a: { a: 1 } }]); return [a, b]; });
show(() => { const o = {}; let a; ({ [id]: a, b: o.b, ['c']: o.c, 0: [a], ...o.rest } = { a: 1, b: 2, c: 3, d: 4, 0: [5] }); return text(o); });
show(() => { const s = Symbol(), { [s]: a, [1]: b, [{ toString: () => 'c' }]: c, 2: d, ...rest } = { [s]: 1, 1: 2, c: 3, 2: 4, e: 5 }; return Reflect.ownKeys(rest); });
show(() => { let key = 'a', rest; ({ [key]: key, ...rest } = { a: 'b', b: 1 }); return text(rest); });
show(() => { const { 0: first, ...rest } = ['a', 'b']; return text(rest); });
show(() => { let n = 0; const { [{ toString: () => (n++, 'a') }]: a, ...rest } = { a: 1 }; return [n, text(rest)]; });
show(() => { const log = []; ({ ...(log.push('target'), {}).rest } = { get a() { return log.push('read'); } }); return log; });
show(() => { let a, b, c, d; const o = {}; [(a), (o.a), (b) = 3, ...(c)] = [1, 2, undefined, 4]; ({ x: (d), ...(o.b) } = { x: 5 }); return text([a, b, c, d, o]); });
show(() => { let a, b; [a = () => {}, (b) = () => {}] = []; return text([a.name, b.name]); });
show(() => { let a, b; [{ __proto__: a, __proto__: b }] = [[]]; return [a === b, (({ __proto__: c, __proto__: d }) => c === d)([])]; });
show(() => { const x = 'outer', g = function ({ f = () => x }, second) { var x = 'inner'; return f(); }; return [g({}), g.length]; });
for (const pattern of ['a, b, ...c', ', , a', '[a] = [], {} = {}', 'o.a, o.b, ...o.c']) {
  let calls = 0;
  const empty = { [Symbol.iterator]: () => ({ next: () => (calls++, { done: true }), return: () => (calls += 10, {}) }) };
  Function('empty', `var a, b, c, o = {}; [${pattern}] = empty`)(empty);
  console.log(pattern, calls);
}
for (const source of ['([(a)]) => 1', '((a) = 1) => 1', '([(a)] = []) => 1', '([a.b]) => 1', '({ a: b.c } = {}) => 1', '(a += 1) => 1',
  '[([a])] = []', '[(a = 1)] = []', '[...a,] = []', '[...a = 1] = []', '({ ...{ a } } = {})', '({ ...a, } = {})', '({ __proto__: 1, __proto__: 2 })',
  '() => ({ a = 1 })', '"use strict"; [...eval] = []', '"use strict"; ({ a: arguments } = {})']) {
  try { Function(source); console.log(source, 'accepted'); } catch (error) { console.log(source, error.name); }
}
