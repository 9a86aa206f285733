// Ticks have their own queue, which is drained before the microtasks and again after them.
Promise.resolve().then(() => {
  console.log('microtask 1');
  process.nextTick(console.log, 'tick from a microtask');
});
queueMicrotask(() => console.log('microtask 2'));
process.nextTick(console.log, 'tick');
