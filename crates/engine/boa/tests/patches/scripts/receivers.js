const show = (run) => { try { console.log(run()); } catch (error) { console.log(error); } };
const o = { a: 1, f() { return this?.a; } };
with (o) show(() => [f(), f?.(), f``, (f)?.(), (f)``, (0, f)?.(), delete f?.().b]);
with ({}) { const f = function () { 'use strict'; return this; }; show(() => [f?.(), f``]); }
with (o) show(() => Function('var f = () => 2; return f()')());
show(() => [(o?.f)``, (o?.f)(), (o?.f)?.()]);
show(() => { const p = { a: 1 }; return [delete (p?.a), 'a' in p]; });
show(() => { const log = []; with (new Proxy({}, { has: (_, key) => !log.push(key) })) Object(); return log; });
