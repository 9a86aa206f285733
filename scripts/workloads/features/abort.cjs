// Sleeps that are cancelled through their signals.
const { setTimeout: sleep } = require('node:timers/promises');
let cancelled = 0;
(async () => {
  for (let i = 0; i < 1e4; i++) {
    const control = new AbortController();
    const sleeping = sleep(1000, null, { signal: control.signal });
    control.abort();
    await sleeping.catch(() => cancelled++);
  }
  console.log(cancelled);
})();
