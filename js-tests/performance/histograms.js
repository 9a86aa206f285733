const { createHistogram, monitorEventLoopDelay } = require('node:perf_hooks');
const sizes = createHistogram();
for (const value of [1, 5, 5, 100, 12345, 9999999]) sizes.record(value);
console.log(sizes.count, sizes.min, sizes.max, sizes.mean, Math.round(sizes.stddev));
console.log(sizes.percentile(50), sizes.percentile(99), sizes.percentiles);

// The monitor samples while something else keeps the loop alive, and never does so itself.
const delay = monitorEventLoopDelay({ resolution: 2 });
console.log(delay.enable(), delay.enable(), delay.count);
const poll = setInterval(() => {
  if (delay.count < 2) return;
  clearInterval(poll);
  console.log(delay.max > 0, delay.min <= delay.max);
}, 3);
