let seen = [];
const record = (...values) => seen.push(values.join(' '));
function show(run) {
  try { record('returns', JSON.stringify(run())); } catch (error) { record('throws', error); }
  console.log(seen.splice(0).join(', '));
}
const fail = (error) => { throw error; };
const counter = (name, more) => {
  let value = 0;
  return { [Symbol.iterator]() { return this; }, next: () => ({ value: ++value, done: value > 2 }),
    return() { record('close', name); return {}; }, ...more };
};
show(() => { for (const o of counter('o')) { a: for (const a of counter('a')) for (const b of counter('b')) break a; record(o); } });
show(() => { for (const o of counter('o')) { a: { for (const k in { k: 1 }) break a; } record(o); } });
show(() => { for (const o of counter('o')) { try { for (const k in { k: 1, l: 2 }) fail(k); } catch { record(o); } } });
show(() => { for (const o of counter('o')) { try { const [a] = counter('a', { next: fail }); } catch { record(o); } } });
show(() => { for (const o of counter('o')) for (const a of counter('a', { return: () => fail('closing') })) try { return 1; } catch { record('caught'); } });
show(() => { for (const a of counter('a', { return: () => fail('closing') })) fail('body'); });
show(() => { let turns = 0; a: b: for (let i = 0; i < 2; i++) { if (++turns > 5) break; continue a; } return turns; });
show(() => { try { fail(1); } catch { fail(2); } finally { try { fail(3); } catch {} } });
show(() => { try { return 1; } finally { try { Math.max(4, fail(3)); } catch {} } });
show(() => { try { return 1; } finally { a: try { return 2; } finally { break a; } } });
show(() => { for (let i = 0; i < 3; i++) try { try { if (i == 0) continue; if (i == 1) break; return 'no'; } finally { record('in'); } } finally { record('out'); } return 'end'; });
show(() => { for (;;) try { fail(1); } catch { fail(2); } finally { break; } return [...(function* () { yield 1; })()]; });
show(() => { const g = (function* () { for (const a of counter('a')) try { yield a; } finally { record('finally'); } })(); g.next(); return g.return(5); });
show(() => { const g = (function* () { try { yield 1; } catch {} finally { yield 2; [].map(() => 0); } })(); g.next(); return [g.return(5), g.next()]; });
show(() => { const g = (function* () { for (const a of counter('a')) try { yield* counter('b', { return: (value) => ({ value, done: true }) }); } finally { record('finally'); } })(); g.next(); return g.return(5); });
show(() => { const g = (function* () { for (const a of counter('a', { return: () => fail('closing') })) yield; })(); g.next(); return g.return(5); });

// Each line shows the tick on which each step happens.
async function ticks(run) {
  let tick = 0, over = false;
  const clock = () => { if (!over) { tick++; Promise.resolve().then(clock); } };
  Promise.resolve().then(clock);
  const at = (value) => record(tick, JSON.stringify(value));
  await run(at).then(at, (error) => at(`throws ${error}`));
  over = true;
  console.log(seen.splice(0).join(', '));
}
const source = (more) => ({ [Symbol.asyncIterator]() { return this; }, next: async () => ({ value: 1 }), ...more });
(async () => {
  await ticks(async () => { try { fail(1); } catch { fail(2); } finally { await 0; } });
  await ticks(async () => { try { fail(1); } catch { fail(2); } finally { return 3; } });
  await ticks(async (at) => { for await (const a of [1, Promise.resolve(2)]) at(a); });
  await ticks(async (at) => { for await (const a of counter('a')) { at(a); break; } });
  await ticks(async (at) => { for await (const a of counter('a', { next: () => ({ value: Promise.reject(1) }) })) at(a); });
  await ticks(async (at) => { for await (const a of (async function* () { try { yield 1; } finally { at('end'); } })()) return a; });
  await ticks(async (at) => { for await (const a of (async function* () { yield* [1, 2]; yield Promise.resolve(3); return 4; })()) at(a); });
  for (const more of [{}, { return: async (value) => ({ value, done: true }) }, { return: () => ({ value: Promise.resolve(7), done: true }) }, { return: async () => fail(8) }]) {
    await ticks(async (at) => { const g = (async function* () { try { yield* source(more); } finally { at('finally'); } })(); at(await g.next()); return g.return(5); });
  }
  await ticks(async (at) => { const g = (async function* () { for await (const a of source({ return() { at('close'); return {}; } })) yield a; })(); await g.next(); return g.return(5); });
  await ticks(async (at) => { const g = (async function* () { yield 1; return; })(); for (const step of [g.next(), g.next(), g.next(), g.return(Promise.resolve(2)), g.throw(3)]) step.then(at, at); await g.next(); });
  await ticks(async () => (async function* () { return undefined; })().next());
  await ticks(async () => ({ then: (resolve) => resolve(Promise.resolve(1)) }));
  await ticks(() => Promise.resolve(1).finally(async () => {}));
})();
