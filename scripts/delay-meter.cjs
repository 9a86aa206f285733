// Preloaded into Node by fuzz-order. At exit it prints how long the run took beyond its sleeps.
const { createHook } = require('node:async_hooks');
const { writeSync } = require('node:fs');

/** @type {Map<number, number>} When each timer is due. */
const deadlines = new Map();
const start = performance.now();
let busyUntil = start;
let slept = 0;

createHook({
  init(id, type, _trigger, timer) {
    // The entry script is no callback, so nothing else tells that it ran until now.
    busyUntil = performance.now();
    if (type !== 'Timeout') return;
    // A timer that repeats or is refreshed is due later, so its second sleep counts as delay.
    deadlines.set(id, busyUntil + timer._idleTimeout);
  },
  before(id) {
    const now = performance.now();
    slept += Math.max(0, Math.min(now, deadlines.get(id) ?? 0) - busyUntil);
    busyUntil = now;
  },
  after() {
    busyUntil = performance.now();
  },
}).enable();

process.on('exit', () => writeSync(2, `\ndelay ${performance.now() - start - slept}\n`));
