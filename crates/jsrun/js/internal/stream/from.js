'use strict';

const process = require('process');
const { Buffer } = require('buffer');
const { invalidArgType } = require('internal/errors');
const errors = require('internal/stream/errors');

/** Pushes an iterator's values into a stream, for as long as there is room. */
class Feed {
  /** @param {any} iterable */
  constructor(iterable) {
    this.isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
    if (!this.isAsync && !iterable?.[Symbol.iterator]) {
      throw invalidArgType('iterable', 'an instance of Iterable', iterable);
    }
    this.iterator = iterable[this.isAsync ? Symbol.asyncIterator : Symbol.iterator]();
    this.running = false;
  }

  /**
   * It runs without a pause until the first promise.
   * @param {any} stream
   */
  async fill(stream) {
    const { iterator, isAsync } = this;
    this.running = true;
    try {
      for (;;) {
        const step = isAsync ? await iterator.next() : iterator.next();
        if (step.done) return void stream.push(null);
        let { value } = step;
        if (!isAsync && typeof value?.then === 'function') value = await value;
        if (value === null) throw errors.nullValue();
        if (!stream.push(value)) break;
      }
      this.running = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  /**
   * Gives the iterator its chance to clean up.
   * @param {any} error
   */
  async close(error) {
    const { iterator } = this;
    if (error != null && typeof iterator.throw === 'function') {
      const { value, done } = await iterator.throw(error);
      await value;
      if (done) return;
    }
    if (typeof iterator.return === 'function') await (await iterator.return()).value;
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
  const feed = new Feed(iterable);
  const stream = new Kind({ objectMode: true, highWaterMark: 1, ...options });
  stream._read = () => void (feed.running || feed.fill(stream));
  /** @type {(error: any, done: (error: any) => void) => void} */
  stream._destroy = (error, done) => {
    feed.close(error).then(
      () => process.nextTick(done, error),
      (failure) => process.nextTick(done, failure || error),
    );
  };
  return stream;
}

module.exports = from;
