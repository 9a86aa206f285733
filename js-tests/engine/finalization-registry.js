// Callbacks come in a poll phase, newest target first, with one checkpoint after them all.
const heard = [];
const registry = new FinalizationRegistry((held) => {
  heard.push(held);
  process.nextTick(() => heard.push(`tick ${held}`));
});
const kept = {};
(() => {
  for (const held of ['a', 'b', 'c']) registry.register({}, held);
  registry.register(kept, 'kept');
  registry.register({}, 'withdrawn', kept);
  console.log(registry.unregister(kept), registry.unregister(kept));
})();

function litter() {
  const cycle = { load: new ArrayBuffer(4 << 20) };
  cycle.self = cycle;
  const before = heard.length;
  setImmediate(() => {
    if (heard.length === 0) return litter();
    console.log(before, heard, typeof registry, kept);
  });
}
litter();
