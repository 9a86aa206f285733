// Messages between two threads: round trips one at a time, then a flood of small objects each way.
const { once } = require('events');
const { Worker, isMainThread, parentPort } = require('worker_threads');

const [TRIPS, FLOOD] = [20_000, 200_000];

async function main() {
  const worker = new Worker(__filename);
  let sum = 0;
  worker.on('message', ({ id }) => {
    sum += id;
    if (id < TRIPS) worker.postMessage({ id: id + 1 });
    if (id === TRIPS) for (let i = 1; i <= FLOOD; i++) worker.postMessage({ id: id + i, name: 'job', input: [i, 2, 3] });
    if (id === TRIPS + FLOOD) worker.terminate();
  });
  worker.postMessage({ id: 1 });
  await once(worker, 'exit');
  console.log(sum);
}

if (isMainThread) main();
else parentPort.on('message', (message) => parentPort.postMessage(message));
