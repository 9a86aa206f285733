// A throwing tick leaves the microtasks for the next checkpoint, which may follow a 1 ms timeout.
const log = [];
process.on('exit', () => console.log(log.join('\n')));
process.on('uncaughtException', () => log.push('caught'));
queueMicrotask(() => log.push('microtask'));
process.nextTick(() => {
  throw new Error('from a tick');
});
setTimeout(() => log.push('timeout'), 1);
