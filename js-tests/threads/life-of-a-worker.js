// A worker's events, its data and its own view of itself.
const threads = require('worker_threads');
const { Worker, isMainThread, parentPort, threadId, threadName, workerData } = threads;

if (isMainThread) {
  threads.setEnvironmentData('colour', { name: 'teal' });
  process.env.BEFORE = 'seen';
  const worker = new Worker(__filename, { workerData: new Map([[1, 2n]]), name: 'helper', argv: [1, 'two'] });
  process.env.AFTER = 'unseen';
  process.on('worker', (it) => console.log('worker', it === worker));
  console.log(threadId, parentPort, workerData, worker.threadId, worker.threadName, worker.stdin);
  worker.on('online', () => {
    console.log('online');
    worker.postMessage('ping');
  });
  worker.on('message', (message) => console.log(message));
  worker.on('exit', async (code) => {
    console.log('exit', code, worker.threadId, worker.threadName, worker.resourceLimits, process.env.INSIDE);
    worker.postMessage('nobody hears this');
    console.log(await worker.terminate());
  });
} else {
  process.env.INSIDE = 'own';
  parentPort.once('message', (heard) => {
    const { BEFORE, AFTER } = process.env;
    const colour = threads.getEnvironmentData('colour');
    parentPort.postMessage({ heard, threadId, threadName, workerData, colour, BEFORE, AFTER, argv: process.argv.slice(2) });
    for (const act of [() => process.chdir('..'), () => process.abort(), () => process.umask(0)]) {
      try {
        act();
      } catch (error) {
        parentPort.postMessage(`${error.code}: ${error.message}`);
      }
    }
    process.exitCode = 4;
  });
}
