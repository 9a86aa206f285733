// Workers that each answer once and end, one after another.
const { once } = require('events');
const { Worker, isMainThread, parentPort, workerData } = require('worker_threads');

async function main() {
  let sum = 0;
  for (let i = 0; i < 50; i++) {
    await once(new Worker(__filename, { workerData: i }).on('message', (answer) => (sum += answer)), 'exit');
  }
  console.log(sum);
}

if (isMainThread) main();
else parentPort.postMessage(workerData * 2);
