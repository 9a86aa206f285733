const { debounce, throttle } = require('lodash');

let calls = 0;
const handlers = Array.from({ length: 1000 }, (_, i) => (i % 2 ? debounce : throttle)(() => calls++, 60_000));
let rounds = 3000;
(function burst() {
  for (const handler of handlers) handler(rounds);
  if (--rounds > 0) return setImmediate(burst);
  for (const handler of handlers) handler.cancel();
  console.log(calls);
})();
