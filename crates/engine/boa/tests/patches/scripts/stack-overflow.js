const dive = () => dive();
const depth = (n) => (n ? 1 + depth(n - 1) : 0);
const chain = (first, next) => { for (let i = 0; i < 5e4; i++) first = next(first); return first; };
const nested = chain([], (inner) => [inner]);
const cases = {
  call: dive,
  construct: function F() { new F(); },
  getter: () => ({ get x() { return this.x; } }).x,
  setter() { ({ set x(value) { this.x = value; } }).x = 1; },
  callback: function f() { [1].forEach(f); },
  field() { new (class A { a = new A(); })(); },
  generator: () => (function* g() { yield* g(); })().next(),
  eval: function f() { eval('f()'); },
  stringify: () => JSON.stringify(nested, (key, value) => value),
  flat() { const loop = []; loop.push(loop); loop.flat(Infinity); },
  join: () => nested.join(),
  proxies: () => chain({}, (target) => new Proxy(target, {})).x,
  prototypes() { const o = {}; Object.setPrototypeOf(o, new Proxy(o, {})); o.x; },
  arguments: () => Math.max.apply(null, { length: 2 ** 23 }),
  natives() { const o = {}; o.toString = Object.prototype.toLocaleString; `${o}`; },
};
for (const [name, run] of Object.entries(cases)) {
  try { run(); } catch (error) { console.log(name, error); } finally { console.log('finally'); }
}
console.log(depth(9000));
const many = Array.from({ length: 1e5 }, (_, i) => i);
console.log(Math.max(...many), ((...all) => all.length)(...many), [].push.apply([], many));

(async () => {
  const show = (error) => console.log(error.name, error.message);
  await (async () => { await 0; dive(); })().catch(show);
  await (async function* () { dive(); })().next().catch(show);
  await new Promise(dive).catch(show);
  await Promise.resolve().then(dive).catch(show);
  await (async function f() { await f(); })().catch(show);
  await (async function* g() { yield* g(); })().next().catch(show);
})();
