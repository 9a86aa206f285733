'use strict';
// What one thread can ask of any other. The answer comes through a port that the request takes along.

const process = require('process');
const { coded } = require('internal/errors');
const { MessageChannel } = require('internal/messaging/native');
const { clearTimeout, setTimeout } = require('internal/timers/originals');
const { checkType } = require('internal/validate');
const native = require('internal/worker_threads/native');

/** @type {Record<string, (value: any, source: number) => unknown>} */
const SERVICES = {
  cpuUsage: (previous) => process.threadCpuUsage(previous),
  message(value, source) {
    try {
      return /** @type {any} */ (process).emit('workerMessage', value, source) ? 'taken' : undefined;
    } catch {
      return 'threw';
    }
  },
};

/** @param {{ service: string, value: unknown, source: number, port: import('node:worker_threads').MessagePort }} request */
function serve({ service, value, source, port }) {
  port.postMessage(SERVICES[service](value, source));
  port.close();
}

/**
 * Gives the answer, nothing if the thread is not running, or `late`.
 * @type {(thread: number, service: string, value: unknown, transferList?: any[], timeout?: number) => Promise<any>}
 */
function ask(thread, service, value, transferList = [], timeout = undefined) {
  const { port1, port2: port } = new MessageChannel();
  native.ask(thread, { service, value, source: native.threadId, port }, [...transferList, port]);
  return new Promise((resolve) => {
    /** @param {unknown} [answer] */
    const finish = (answer) => {
      clearTimeout(timer);
      port1.close();
      resolve(answer);
    };
    const timer = timeout === undefined ? undefined : setTimeout(finish, timeout, 'late');
    port1.once('message', finish).once('close', () => finish());
  });
}

/** @type {Record<string, [string, string]>} */
const FAILURES = {
  same: ['SAME_THREAD', 'Cannot sent a message to the same thread'],
  undefined: ['FAILED', 'Cannot find the destination thread or listener'],
  threw: ['ERRORED', 'The destination thread threw an error while processing the message'],
  late: ['TIMEOUT', 'Sending a message to another thread timed out'],
};

/** @type {(threadId: number, value: unknown, transferList?: any, timeout?: number) => Promise<void>} */
async function postMessageToThread(threadId, value, transferList, timeout) {
  if (typeof transferList === 'number' && timeout === undefined) [transferList, timeout] = [[], transferList];
  if (timeout !== undefined) checkType(timeout, 'timeout', 'number');
  const answer = threadId === native.threadId ? 'same' : await ask(threadId, 'message', value, transferList, timeout);
  if (answer !== 'taken') throw coded(Error, `ERR_WORKER_MESSAGING_${FAILURES[answer][0]}`, FAILURES[answer][1]);
}

module.exports = { ask, postMessageToThread, serve };
