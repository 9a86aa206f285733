'use strict';
// Streams that move to another thread. The stream itself stays, piped through a port: the end that
// reads asks for each chunk, and holds its loop only while it waits for one.

const { MessageChannel } = require('internal/messaging/native');
const { ignore } = require('internal/web_streams/promises');
const { ReadableStream } = require('internal/web_streams/readable');
const { WritableStream } = require('internal/web_streams/writable');

/** @typedef {import('node:worker_threads').MessagePort} Port */

/**
 * Sends the last message. If its value cannot be copied, the error that says so goes in its place.
 * @type {(port: Port, kind: 'close' | 'error', value?: unknown) => void}
 */
function finish(port, kind, value) {
  try {
    port.postMessage([kind, value]);
  } catch (error) {
    port.postMessage([kind, error]);
  }
  port.close();
}

/** @param {Port} port */
function readerAt(port) {
  return new ReadableStream({
    start(/** @type {ReadableStreamDefaultController} */ controller) {
      port.on('message', ([kind, value]) => {
        port.unref();
        if (kind === 'chunk') controller.enqueue(value);
        else if (kind === 'close') controller.close();
        else controller.error(value);
      }).unref();
    },
    pull() {
      port.ref();
      port.postMessage(['pull']);
    },
    cancel: (/** @type {unknown} */ reason) => finish(port.removeAllListeners('message'), 'error', reason),
  }, /** @type {any} */ ({ highWaterMark: 0 }));
}

/** @param {Port} port */
function writerAt(port) {
  let demand = Promise.withResolvers();
  return new WritableStream({
    start(/** @type {WritableStreamDefaultController} */ controller) {
      port.on('message', ([kind, value]) => {
        if (kind === 'error') controller.error(value);
        demand.resolve(undefined);
      }).unref();
    },
    async write(/** @type {unknown} */ chunk) {
      await demand.promise;
      demand = Promise.withResolvers();
      try {
        port.postMessage(['chunk', chunk]);
      } catch (error) {
        finish(port, 'error', error);
        throw error;
      }
    },
    close: () => finish(port, 'close'),
    abort: (/** @type {unknown} */ reason) => finish(port, 'error', reason),
  });
}

/**
 * Locks a stream, and gives the port at which to make its stand-in.
 * @type {(stream: any) => Port}
 */
function portOf(stream) {
  const { port1, port2 } = new MessageChannel();
  (stream instanceof ReadableStream ? stream.pipeTo(writerAt(port1)) : readerAt(port1).pipeTo(stream)).catch(ignore);
  return port2;
}

module.exports = { portOf, readerAt, writerAt };
