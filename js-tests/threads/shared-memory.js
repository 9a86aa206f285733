// Workers count under a lock of `wait` and `notify`, under a spin lock, and are awaited with `waitAsync`.
const { Worker, isMainThread, workerData } = require('worker_threads');

const [LOCK, SPIN, LOCKED, SPUN, DONE, GO] = [0, 1, 2, 3, 4, 5];

if (isMainThread) {
  const cells = new Int32Array(new SharedArrayBuffer(24));
  const workers = [1, 2, 3].map(() => new Worker(__filename, { workerData: cells }));
  setTimeout(() => Atomics.store(cells, GO, 1), 20);
  (async () => {
    for (let done; (done = Atomics.load(cells, DONE)) < 3;) await Atomics.waitAsync(cells, DONE, done).value;
    console.log(cells[LOCKED], cells[SPUN]);
    workers.forEach((worker) => worker.terminate());
  })();
} else {
  const cells = workerData;
  while (Atomics.load(cells, GO) === 0);
  for (let round = 0; round < 2000; round++) {
    while (Atomics.compareExchange(cells, LOCK, 0, 1) !== 0) Atomics.wait(cells, LOCK, 1);
    cells[LOCKED]++;
    Atomics.store(cells, LOCK, 0);
    Atomics.notify(cells, LOCK, 1);
    while (Atomics.exchange(cells, SPIN, 1) !== 0);
    cells[SPUN]++;
    Atomics.store(cells, SPIN, 0);
  }
  Atomics.add(cells, DONE, 1);
  Atomics.notify(cells, DONE);
  setInterval(() => {}, 1000);
}
