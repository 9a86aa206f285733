const show = (run) => { try { console.log(run()); } catch (error) { console.log(error); } };
function each(run) { for (const key of [0, 1, 2]) show(() => run(key)); }
each((key) => { switch (key) { case 0: let a = 'set'; case 1: return a; default: return typeof a; } });
each((key) => { switch (key) { case 0: const a = 'set'; default: return a; } });
each((key) => { switch (key) { case 0: const a = 'set'; case 1: (() => a); return a; } });
each((key) => { switch (key) { case 0: let a; case 1: a = 5; return a; } });
each((key) => { switch (key) { default: class A {} case 1: return A.name; } });
each((key) => { switch (key) { case 0: let [a] = [1]; break; case a: return 'matched'; } });
each((key) => { switch (key) { case 0: function f() { return 'hoisted'; } case 1: return f(); } });
each(function (key) { switch (key) { case 0: let a = 1; case arguments.length: return a + typeof this; } });
show(() => { for (const key of [0, 1]) switch (key) { case 0: let a = 'stale'; break; case 1: return a; } });
show(() => { const a = 'outer'; switch (a) { case 'outer': let a = 'inner'; case 1: return a; } });
show(() => [...(function* () { switch (0) { case (yield 1) ?? 0: let a = 2; case 1: yield a; } })()]);
