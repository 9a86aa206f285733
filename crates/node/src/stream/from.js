'use strict';

const process = require('process');
const { Buffer } = require('buffer');
const { invalidArgType } = require('internal/errors');
const { nullValueError } = require('internal/stream/native');
const { isIterable } = require('internal/stream/status');
const Tap = require('internal/stream/tap');

/**
 * A stream of the values of an iterable.
 * @param {any} Kind Readable or Duplex.
 * @param {any} iterable
 * @param {any} [options]
 */
function from(Kind, iterable, options) {
  if (!isIterable(iterable)) throw invalidArgType('iterable', 'an instance of Iterable', iterable);
  const isOneChunk = typeof iterable === 'string' || iterable instanceof Buffer;
  const stream = new Kind({ objectMode: true, ...(!isOneChunk && { highWaterMark: 1 }), ...options });
  const tap = new Tap(isOneChunk ? [iterable] : iterable, {
    put(value) {
      if (value === null) throw nullValueError();
      return stream.push(value) || isOneChunk;
    },
    end: () => stream.push(null),
    fail: (error) => stream.destroy(error),
  });
  stream._read = () => tap.open();
  if (isOneChunk) return stream;
  /** @type {(reason: any, done: (error: any) => void) => void} */
  stream._destroy = (reason, done) => {
    const report = (/** @type {unknown} */ failure) => process.nextTick(done, failure || reason);
    tap.dismiss(reason).then(report, report);
  };
  return stream;
}

module.exports = from;
