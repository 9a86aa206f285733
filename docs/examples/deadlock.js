// Each thread waits for the other to go first.
const { Worker, isMainThread, workerData } = require('node:worker_threads');

const flags = workerData ?? new Int32Array(new SharedArrayBuffer(8));
if (isMainThread) {
  new Worker(__filename, { workerData: flags });
  Atomics.wait(flags, 0, 0);
  Atomics.notify(flags, 1);
} else {
  Atomics.wait(flags, 1, 0);
  Atomics.notify(flags, 0);
}
