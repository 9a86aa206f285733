// Fake timers run when the test moves their clock, and leave no trace once reset.
const { mock } = require('node:test');
const promises = require('node:timers/promises');
const { attempt } = require('../scratch.cjs');

const { timers } = mock;
const real = [setTimeout, Date, promises.setTimeout, AbortSignal.timeout];
const log = (name) => console.log(name, Date.now());

attempt(() => timers.tick(1), () => timers.enable({ apis: ['nextTick'] }));
timers.enable({ now: 1000 });
attempt(() => timers.enable());
for (const delay of [30, 10, 20, 10, 0]) setTimeout(log, delay, `timeout ${delay}`);
setImmediate(log, 'immediate');
clearTimeout(setTimeout(log, 5, 'cleared'));
let beats = 0;
const beat = setInterval(() => (++beats === 4 ? clearInterval(beat) : log('beat')), 10);
timers.tick(25);
setTimeout(() => setTimeout(log, 1, 'nested'), 50);
timers.runAll();
timers.setTime(5000);
console.log(new Date(), new Date(7), new Date() instanceof real[1], Date.UTC(1971));
timers.tick(0);
const spy = mock.method(Date, 'now');
console.log(Date.now(), spy.mock.callCount());

(async () => {
  const signal = AbortSignal.timeout(5);
  const periods = promises.setInterval(10, 'period');
  const all = Promise.allSettled([
    promises.setTimeout(10, 'slept'),
    promises.setImmediate('paused'),
    promises.scheduler.wait(10),
    promises.setTimeout(10, 'never', { signal }),
    periods.next(),
    periods.next(),
  ]);
  timers.tick(20);
  console.log((await all).map(({ value, reason }) => reason?.code ?? value));
  await periods.return();

  setTimeout(log, 1, 'dropped');
  mock.reset();
  const now = [setTimeout, Date, promises.setTimeout, AbortSignal.timeout];
  console.log(now.map((it, at) => it === real[at]));

  timers.enable({ apis: ['setTimeout'] });
  console.log(Date === real[1], require('node:timers').setTimeout === setTimeout);
  timers.reset();
})();
