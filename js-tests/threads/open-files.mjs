// All threads know an open file by one descriptor.
import { once } from 'node:events';
import fs from 'node:fs';
import { open } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { Worker, isMainThread, parentPort, workerData } from 'node:worker_threads';

const file = fileURLToPath(import.meta.url);
const state = (fd) => {
  try {
    return fs.fstatSync(fd).size === fs.statSync(file).size ? 'open' : 'another file';
  } catch (error) {
    return error.code;
  }
};

if (!isMainThread) {
  const { task, given } = workerData;
  if (task === 'look') parentPort.postMessage(state(given));
  if (task === 'open') parentPort.once('message', () => {}).postMessage(fs.openSync(file));
  if (task === 'take') parentPort.postMessage([(await given.stat()).isFile(), await given.close()]);
  if (task === 'give') await open(file).then((handle) => parentPort.postMessage(handle, [handle]));
} else {
  const start = (task, given, options) => new Worker(file, { workerData: { task, given }, ...options });
  const ask = async (worker) => (await Promise.all([once(worker, 'message'), once(worker, 'exit')]))[0][0];

  const own = fs.openSync(file);
  console.log('in a worker:', await ask(start('look', own)), 'and after it:', state(own));

  for (const trackUnmanagedFds of [true, false]) {
    const worker = start('open', undefined, { trackUnmanagedFds });
    const [fd] = await once(worker, 'message');
    console.log("a worker's:", state(fd), fd !== own);
    await worker.terminate();
    console.log('after it, tracked', trackUnmanagedFds, state(fd));
  }

  const handle = await open(file);
  const reading = handle.stat();
  try {
    structuredClone(handle, { transfer: [handle] });
  } catch (error) {
    console.log(error.name, error.message);
  }
  await reading;
  console.log(await ask(start('take', handle, { transferList: [handle] })), handle.fd);

  const received = await ask(start('give'));
  console.log('received:', state(received.fd));
  await received.close();
}
