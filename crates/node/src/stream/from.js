'use strict';

const process = require('process');
const { Buffer } = require('buffer');
const { invalidArgType } = require('internal/errors');
const { nullValueError } = require('internal/stream/native');

/**
 * Makes a `_read` that pushes an iterator's values for as long as there is room. It runs without a
 * pause until the first promise.
 * @type {(stream: any, iterator: any, isAsync: boolean) => () => Promise<void>}
 */
function feed(stream, iterator, isAsync) {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    try {
      for (;;) {
        const step = isAsync ? await iterator.next() : iterator.next();
        if (step.done) return void stream.push(null);
        let { value } = step;
        if (!isAsync && typeof value?.then === 'function') value = await value;
        if (value === null) throw nullValueError();
        if (!stream.push(value)) break;
      }
      running = false;
    } catch (error) {
      stream.destroy(error);
    }
  };
}

/**
 * Tells an iterator to stop, in each way that it has, until it agrees.
 * @type {(iterator: any, error: any) => Promise<void>}
 */
async function dismiss(iterator, error) {
  for (const way of error == null ? ['return'] : ['throw', 'return']) {
    if (typeof iterator[way] !== 'function') continue;
    const step = await (way === 'throw' ? iterator.throw(error) : iterator.return());
    await step.value;
    if (step.done) break;
  }
}

/**
 * A stream of the values of an iterable.
 * @param {any} Kind Readable or Duplex.
 * @param {any} iterable
 * @param {any} [options]
 */
function from(Kind, iterable, options) {
  if (typeof iterable === 'string' || iterable instanceof Buffer) {
    const whole = new Kind({ objectMode: true, ...options });
    whole._read = () => {
      whole.push(iterable);
      whole.push(null);
    };
    return whole;
  }
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) {
    throw invalidArgType('iterable', 'an instance of Iterable', iterable);
  }
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Kind({ objectMode: true, highWaterMark: 1, ...options });
  stream._read = feed(stream, iterator, isAsync);
  /** @type {(error: any, done: (error: any) => void) => void} */
  stream._destroy = (error, done) => {
    dismiss(iterator, error).then(
      () => process.nextTick(done, error),
      (failure) => process.nextTick(done, failure || error),
    );
  };
  return stream;
}

module.exports = from;
