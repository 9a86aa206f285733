const doomed = setTimeout(function never() {}, 50);
let rounds = 0;
const interval = setInterval(function round() {
  process.nextTick(function tick() { console.log('round', rounds); });
  if (++rounds === 2) clearInterval(interval);
}, 10);
setTimeout(function idle() {}, 99).unref();
setImmediate(function immediate() { clearTimeout(doomed); });
Promise.resolve().then(function reaction() { console.error('reaction'); });
require('fs').stat('.', function onStat() {});
setTimeout(function fail() { throw new Error('the end'); }, 30);
