'use strict';

const { destroyStream } = require('internal/stream/abort');
const errors = require('internal/stream/errors');
const finished = require('internal/stream/finished');
const Queue = require('internal/stream/queue');
const { checkObject } = require('internal/validate');

/** @typedef {{ resolve: Function, reject: Function }} Waiter */

const ASYNC_ITERATOR = Object.getPrototypeOf(
  Object.getPrototypeOf(async function* () {}.prototype),
);

/** Reads a stream for `for await`. A chunk that is buffered costs one promise and no more. */
class Cursor {
  /**
   * @param {any} stream
   * @param {boolean} destroyOnReturn
   */
  constructor(stream, destroyOnReturn) {
    this.stream = stream;
    this.destroyOnReturn = destroyOnReturn;
    /** @type {Queue<Waiter>} */
    this.waiters = new Queue();
    this.done = false;
    /**
     * Undefined while the stream runs, and null after a clean end.
     * @type {any}
     */
    this.outcome = undefined;
    /**
     * Null until the first `next`.
     * @type {(() => void) | null}
     */
    this.detach = null;
  }

  attach() {
    const { stream } = this;
    // Reading waits for a microtask, so that chunks pushed together are seen together.
    const wake = () => this.waiters.size > 0 && Promise.resolve().then(() => this.serve());
    stream.on('readable', wake);
    const unwatch = finished(stream, { writable: false }, (/** @type {any} */ error) => {
      this.outcome = error ? errors.combine(error, this.outcome) : null;
      wake();
    });
    this.detach = () => {
      stream.off('readable', wake);
      unwatch();
    };
  }

  /** The next result, or null if there is none yet. It throws the stream's error. */
  poll() {
    if (this.done) return { value: undefined, done: true };
    const { stream } = this;
    const value = stream.destroyed ? null : stream.read();
    if (value !== null) return { value, done: false };
    if (this.outcome === undefined) return null;
    this.close(this.outcome);
    if (this.outcome) throw this.outcome;
    return { value: undefined, done: true };
  }

  next() {
    const { waiters } = this;
    if (waiters.size === 0) {
      try {
        if (this.detach === null && !this.done) this.attach();
        const result = this.poll();
        if (result !== null)
          return typeof result.value?.then === 'function'
            ? this.unwrap(result)
            : Promise.resolve(result);
      } catch (error) {
        this.close(error);
        return Promise.reject(error);
      }
    }
    return new Promise((resolve, reject) => waiters.push({ resolve, reject }));
  }

  /**
   * A chunk that is a promise stands for its value.
   * @param {{ value: any }} result
   */
  async unwrap(result) {
    try {
      return { value: await result.value, done: false };
    } catch (error) {
      this.close(error);
      throw error;
    }
  }

  serve() {
    const { waiters } = this;
    while (waiters.size > 0) {
      try {
        const result = this.poll();
        if (result === null) return;
        waiters
          .shift()
          .resolve(typeof result.value?.then === 'function' ? this.unwrap(result) : result);
      } catch (error) {
        this.close(error);
        waiters.shift().reject(error);
      }
    }
  }

  /**
   * Lets go of the stream.
   * @param {any} error Undefined if the consumer just left.
   */
  close(error) {
    const { stream } = this;
    if (this.done) return;
    this.done = true;
    if (this.detach === null) return;
    const owns = error || this.destroyOnReturn;
    if (owns && (error === undefined || stream._readableState.autoDestroy))
      destroyStream(stream, null);
    else this.detach();
  }

  /**
   * Runs `action` once the calls to `next` made so far are answered.
   * @param {() => any} action
   */
  async inTurn(action) {
    if (this.waiters.size > 0) {
      const last = /** @type {Waiter} */ (this.waiters.toArray().at(-1));
      await new Promise((proceed) => {
        const { resolve, reject } = last;
        last.resolve = (/** @type {any} */ result) => proceed(resolve(result));
        last.reject = (/** @type {any} */ error) => proceed(reject(error));
      });
    }
    return action();
  }
}

/** @type {(source: any, options?: any) => AsyncIterableIterator<any>} */
function iterate(source, options) {
  if (options !== undefined) checkObject(options, 'options');
  const stream =
    typeof source.read === 'function'
      ? source
      : require('internal/stream/legacy').adopt(source, { objectMode: true });
  const cursor = new Cursor(stream, options?.destroyOnReturn !== false);
  return /** @type {any} */ ({
    __proto__: ASYNC_ITERATOR,
    next: () => cursor.next(),
    return: (/** @type {any} */ value) =>
      cursor.inTurn(() => {
        cursor.close(undefined);
        return { value, done: true };
      }),
    throw: (/** @type {any} */ error) =>
      cursor.inTurn(() => {
        cursor.close(error);
        throw error;
      }),
    stream,
  });
}

module.exports = iterate;
