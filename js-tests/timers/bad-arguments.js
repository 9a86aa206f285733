// Each scheduling function refuses a callback that is not a function, and a delay must be a number.
const show = (call) => {
  try { call(); } catch (error) { console.log(error.code, String(error)); }
};
for (const schedule of [setTimeout, setInterval, setImmediate, process.nextTick, queueMicrotask]) {
  for (const callback of [undefined, 'code', {}]) show(() => schedule(callback));
}
show(() => setTimeout(() => {}, 1n));
show(() => setTimeout(() => {}, Symbol('delay')));
for (const clear of [clearTimeout, clearInterval, clearImmediate]) {
  for (const target of [undefined, null, 0, 'none', 1.5]) show(() => clear(target));
}
