// A file callback is followed by its ticks, then immediates, and only then by timers.
const fs = require('node:fs');

fs.readFile(__filename, (error, bytes) => {
  setTimeout(() => console.log('timeout'));
  setImmediate(() => console.log('immediate'));
  process.nextTick(() => console.log('tick'));
  console.log(error, bytes.subarray(0, 2));
});
console.log(process.getActiveResourcesInfo().filter((name) => name.startsWith('FS')));
