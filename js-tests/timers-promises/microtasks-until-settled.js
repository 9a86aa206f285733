// How many microtasks pass between a cause and the promise that it settles.
const { EventEmitter, once } = require('node:events');
const timers = require('node:timers/promises');
async function count(name, promise, cause) {
  let settled = false;
  let hops = 0;
  const settle = () => (settled = true);
  promise.then(settle, settle);
  await timers.setTimeout(2);
  for (cause(); !settled; hops++) await null;
  console.log(name, hops);
}
async function main() {
  const bus = new EventEmitter();
  await count('once', once(bus, 'x'), () => bus.emit('x'));
  for (const start of [(o) => timers.setTimeout(60_000, 0, o), (o) => timers.setInterval(60_000, 0, o).next()]) {
    const control = new AbortController();
    await count('abort', start({ signal: control.signal }), () => control.abort());
  }
  for (const options of [undefined, { signal: new AbortController().signal }]) {
    const { promise, resolve } = Promise.withResolvers();
    await count('value', timers.setTimeout(1, promise, options), resolve);
  }
}
main();
