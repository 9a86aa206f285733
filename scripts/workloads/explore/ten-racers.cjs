// Ten callbacks that race: four timers, three immediates and three file operations.
const fs = require('node:fs');
for (const delay of [4, 3, 2, 1]) setTimeout(() => console.log('timer', delay), delay);
for (const file of [1, 2, 3]) fs.stat(__filename, () => console.log('file', file));
(function step(n) {
  if (n <= 3) setImmediate(() => (console.log('immediate', n), step(n + 1)));
})(1);
