'use strict';
// A worker's standard input. It asks its parent for each chunk through a port.

const Readable = require('internal/stream/readable');
const Writable = require('internal/stream/writable');

/** @typedef {import('node:worker_threads').MessagePort} Port */

/** @param {Port} [port] */
function reader(port) {
  const stream = new Readable({
    read() {
      if (port) port.once('message', (chunk) => stream.push(chunk)).postMessage(null);
      else stream.push(null);
    },
  });
  return stream.once('close', () => port?.close());
}

/** @param {Port} port */
function writer(port) {
  return new Writable({
    /** @type {(chunk: Buffer, encoding: string, done: () => void) => void} */
    write(chunk, _encoding, done) {
      port.once('message', () => {
        port.postMessage(new Uint8Array(chunk));
        done();
      });
    },
    /** @param {() => void} done */
    final(done) {
      port.postMessage(null);
      done();
    },
  });
}

module.exports = {
  writer,
  get stdin() {
    return reader(require('internal/worker_threads/native').given('stdin'));
  },
};
