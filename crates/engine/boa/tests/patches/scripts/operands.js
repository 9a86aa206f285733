const show = (run) => { try { console.log(JSON.stringify(run())); } catch (error) { console.log(error.name); } };
for (const operator of '+ - * / % ** & | ^ << >> >>> < > <= >= == != === !=='.split(' ')) {
  for (const later of ['(a = 5)', 'a++', '--a', '(a += 3)', '([a] = [7], 2)', '({ a } = { a: 1 }, 4)']) {
    show(new Function(`let a = 2; const value = a ${operator} ${later}; a = 2; return [value, a ${operator} ${later} ? 1 : 0];`));
  }
}
show(() => { let key = 'a'; return key in (key = 'b', { a: 1 }); });
show(() => { let list = []; return list instanceof (list = 1, Array); });
show(() => { let i = 0, turns = 0; while (i < (i++, 3)) turns++; return turns; });
show(() => (function (a) { return a + (arguments[0] = 5); })(1));
show(() => { let a = 1; return [a, (a = 2), a, Math.max(a, (a = 0))]; });
show(() => { let o = { n: 1 }; const first = o; o.n = (o = {}, 2); return [first, o]; });
show(() => { let i = 0; const list = []; list[i] = ++i; list[i++] = i; return list; });
show(() => { const list = [1, 2]; return `${list} ${list.pop()} ${list}`; });
show(() => { let text = '5'; return [text++, text]; });
show(() => { let big = { valueOf() { throw 1; } }; try { ++big; } catch { return typeof big; } });
show(() => ({ __proto__: { n: 1 }, run() { return [super['n']++, this.n]; } }).run());
var first = 1, second;
second = (first ||= 2) + 1;
console.log(first, second);
show(() => { const { a: { b }, ['c']: [d], ...rest } = { a: { b: 1 }, c: [2], e: 3 }; return [b, d, rest]; });
show(() => { let calls = 0; const x = { valueOf: () => ++calls }; return [x ** 2, calls]; });
show(() => { const x = 3n; return typeof (x ** 2); });
show(() => { const o = { f() { return this === o; } }; return (true && o.f)(); });
show(() => typeof (0 || missing));
show(() => [-0, -1, -2147483648].map((n) => Object.is(n, -0) || n));
show(() => { let depth = 0; const o = { toString: () => (depth++ < 2 ? `(${o})` : 'x') }; return `${o}`; });
show(() => { const o = { valueOf: () => 2, toString() { return `${+this}`; } }; return `${o}`; });
show(() => { const a = [1], b = [2, a]; a.push(b); return [`${a}`, a.join('-'), a.toLocaleString().replaceAll(" ", "")]; });
