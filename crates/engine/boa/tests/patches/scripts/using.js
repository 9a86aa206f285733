const { log } = console;
const sync = (name, error) => ({ name, [Symbol.dispose]() { log('dispose', name); if (error) throw error; } });
const slow = (name, error) => ({ async [Symbol.asyncDispose]() { await 0; log('async dispose', name); if (error) throw error; } });
const text = (error) => (error instanceof SuppressedError ? `(${text(error.error)} over ${text(error.suppressed)})` : `${error}`);
const show = (run) => { try { log('returns', run()); } catch (error) { log('throws', text(error)); } };
show(() => { using a = sync('a'), none = null, b = sync('b'); { using c = sync('c'); } return a.name; });
show(() => { using a = sync('a', 1); using b = sync('b', 2); throw 3; });
show(() => { using a = sync('a', 1); return 2; });
show(() => { using a = sync('a'); using b = {}; });
show(() => { using a = 1; });
show(() => { using a = sync('a'); (() => { a = 1; })(); });
show(() => { for (using a of [sync('a'), sync('b'), sync('c')]) { if (a.name == 'a') continue; break; } });
show(() => { let i = 0; outer: for (using a = sync('a'); i < 2; i++) { using b = sync(i); continue outer; } });
show(() => { const g = (function* () { using a = sync('a'); yield 1; })(); g.next(); return g.return(2).value; });
show(() => { class A { static { using a = sync('a'); } } });
show(() => { using g = (function* () { try { yield; } finally { log('closed'); } })(); g.next(); });
show(() => eval('1; { using a = sync("a"); 2; }'));
show(() => function f() { using /* kept */ a = null; });
show(() => new Function('r', 'for (using a of [r]);')(sync('a')));
show(() => {
  using stack = new DisposableStack();
  stack.use(sync('a', 1));
  stack.adopt('b', log);
  stack.defer(() => { throw 2; });
  using moved = stack.move();
  log(stack.disposed, moved.disposed);
  show(() => stack.use(null));
});
show(() => Reflect.ownKeys(new SuppressedError(1, 2, 'message')));

async function timed(run) {
  let ticks = 0, over = false;
  (async () => { while (!over) ticks += await 1; })();
  await run().then((value) => log('resolves', value, ticks), (error) => log('rejects', text(error), ticks));
  over = true;
}
(async () => {
  await timed(async () => { await using a = slow('a'); using b = sync('b'); await using c = sync('c'); return 1; });
  await timed(async () => { await using a = slow('a', 1), b = slow('b', 2); throw 3; });
  await timed(async () => { await using a = null, b = undefined; });
  await timed(async () => { if (true) return; await using a = null; });
  await timed(async () => { for (await using a of [slow('a'), slow('b')]) log('turn'); });
  await timed(async () => { for await (using a of [sync('a')]) return 1; });
  await timed(async () => { const g = (async function* () { await using a = slow('a'); yield; })(); await g.next(); return (await g.return(2)).value; });
  await timed(async () => { await using g = (async function* () { try { yield; } finally { log('closed'); } })(); await g.next(); });
  await timed(async () => { const stack = new AsyncDisposableStack(); stack.use(slow('a', 1)); stack.use(sync('b')); stack.defer(async () => { throw 2; }); await stack.disposeAsync(); });
})();
