// The entry script is 1 and a promise's reaction 0. Other work has its own id, which an interval keeps.
const { AsyncResource, executionAsyncId } = require('node:async_hooks');

const ids = [];
const note = () => ids.push(executionAsyncId());
console.log(executionAsyncId());
Promise.resolve().then(() => console.log(executionAsyncId()));
process.nextTick(note);
setImmediate(note);
setTimeout(note);
new AsyncResource('job').runInAsyncScope(note);
const beats = [];
const interval = setInterval(() => {
  if (beats.push(executionAsyncId()) < 2) return;
  clearInterval(interval);
  console.log(beats[0] === beats[1], new AsyncResource('job').triggerAsyncId() === beats[0]);
}, 5);
process.on('exit', () => console.log(new Set([0, 1, ...ids, ...beats]).size));
