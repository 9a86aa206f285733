// `terminate` ends a worker whatever it does, skips its `finally` and `exit` listeners, and closes its ports.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

for (const stuck of [
  'for (;;);',
  '(function again() { queueMicrotask(again) })()',
  '(function again() { setImmediate(again) })()',
  'setTimeout(() => {}, 1e9); parentPort.on("message", () => {})',
  'Atomics.wait(workerData.flags, 1, 0)',
  'new Worker("for (;;);", { eval: true }); for (;;);',
]) {
  const flags = new Int32Array(new SharedArrayBuffer(8));
  const { port1, port2: port } = new MessageChannel();
  const worker = new Worker(`
    const { Worker, parentPort, workerData } = require('worker_threads');
    process.on('exit', () => workerData.flags[0]++);
    parentPort.postMessage('up');
    try { ${stuck} } catch { workerData.flags[0]++ }`, { eval: true, workerData: { flags, port }, transferList: [port] });
  await once(worker, 'message');
  const [code] = await Promise.all([worker.terminate(), once(port1.on('message', () => {}), 'close')]);
  console.log(code, flags[0]);
}
