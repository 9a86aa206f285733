// A timer on another thread fires on time while the main thread is busy.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

function timer(thread) {
  const began = Date.now();
  setTimeout(() => console.log(thread, 'waited a full second:', Date.now() - began >= 1000), 500);
  return began;
}

if (isMainThread) {
  new Worker(__filename).once('message', () => {
    const began = timer('the main thread');
    while (Date.now() - began < 1000);
  });
} else {
  timer('the worker');
  parentPort.postMessage('started');
}
