import timers, { scheduler, setImmediate as pause, setTimeout as sleep } from 'node:timers/promises';
import { getEventListeners } from 'node:events';
import { promisify } from 'node:util';
console.log(promisify(setTimeout) === timers.setTimeout, promisify(setImmediate) === timers.setImmediate);
console.log(await sleep(1, 'a'), await sleep(), await pause('b'), await scheduler.wait(1), await scheduler.yield());
const { signal } = new AbortController();
console.log(await sleep(1, 'c', { signal }), getEventListeners(signal, 'abort'));
for (const args of [['1'], [1, 1, null], [1, 1, { ref: 1 }], [1, 1, { signal: {} }], [1, 1, { signal: AbortSignal.abort(3) }]]) {
  await sleep(...args).catch((error) => console.log(error.code, error.message, error.cause));
}
let beats = 0;
for await (const beat of timers.setInterval(1, 'beat')) {
  console.log(beat);
  if (++beats === 2) break;
}
sleep(60_000, 'never', { ref: false }).then(console.log);
