'use strict';
// The ways in which what joins streams waits for them.

/** Listeners that are removed together. */
class Listeners {
  /** @type {[any, string | symbol, Function][]} */
  #added = [];

  /** @type {(emitter: any, event: string | symbol, listener: (...args: any[]) => any, add?: Function) => void} */
  add(emitter, event, listener, add = emitter.on) {
    this.#added.push([emitter, event, listener]);
    add.call(emitter, event, listener);
  }

  remove() {
    for (const [emitter, event, listener] of this.#added) emitter.removeListener(event, listener);
  }
}

/** What one task waits for and another announces. Once it has failed, so does every wait. */
class Condition {
  /** @type {any} */
  failure;
  /** @type {PromiseWithResolvers<any> | undefined} */
  #waiter;

  /** @param {any} [error] */
  notify(error) {
    this.failure ||= error;
    if (this.failure) this.#waiter?.reject(this.failure);
    else this.#waiter?.resolve(undefined);
  }

  /** @returns {Promise<void>} */
  wait() {
    if (this.failure) return Promise.reject(this.failure);
    return (this.#waiter = Promise.withResolvers()).promise;
  }
}

/** Takes over the `_read` of a stream whose chunks come from outside, to tell when it wants more. */
class Demand {
  #readable;
  /** @type {(() => void) | undefined} */
  #supplier;

  /** @param {any} readable */
  constructor(readable) {
    this.#readable = readable;
    readable._read = () => {
      const supplier = this.#supplier;
      this.#supplier = undefined;
      supplier?.();
    };
  }

  /**
   * Pushes a chunk, and has `more` called as the stream next reads.
   * @type {(chunk: any, more: () => void) => void}
   */
  supply(chunk, more) {
    this.#readable.push(chunk);
    this.#supplier = more;
  }

  /**
   * Pushes all that `source` emits, and holds it back while the stream is full.
   * @param {any} source
   * @param {boolean} [isHeld] Whether it is to wait for the first read.
   */
  drawOn(source, isHeld) {
    const hold = () => {
      this.#supplier = () => source.resume?.();
      source.pause();
    };
    source.on('data', (/** @type {any} */ chunk) => this.#readable.push(chunk) || (source.pause && hold()));
    source.on('end', () => this.#readable.push(null));
    if (isHeld) hold();
  }
}

module.exports = { Condition, Demand, Listeners };
