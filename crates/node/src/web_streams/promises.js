'use strict';
// Promises as web streams use them. How many microtasks each step takes is Node's, and is pinned by
// js-tests/web-streams/order.js.

const { then } = Promise.prototype;
const DONE = Promise.resolve();
const ignore = () => {};

/**
 * `then` for any value, whatever a script has made of `Promise.prototype`.
 * @type {(result: unknown, onValue?: (value: any) => any, onError?: (error: any) => any) => Promise<any>}
 */
const after = (result, onValue, onError) =>
  then.call(result === undefined ? DONE : Promise.resolve(result), onValue, onError);

/**
 * The result of a call, or a promise rejected with what it threw.
 * @type {(action: ((argument: any) => any) | undefined, argument?: unknown) => any}
 */
function attempt(action, argument) {
  try {
    return action?.(argument);
  } catch (error) {
    return Promise.reject(error);
  }
}

/**
 * Calls a stream's `start`, which may throw, and goes on when its result is in.
 * @type {(start: (() => unknown) | undefined, onValue: () => void, onError: (error: any) => void) => void}
 */
function afterStart(start, onValue, onError) {
  const result = start?.();
  after(result && new Promise((resolve) => resolve(result)), onValue, onError);
}

/** A result that becomes a promise only if asked for, and whose failure nobody has to handle. */
class Outcome {
  /** @type {'pending' | 'resolve' | 'reject'} */
  #state = 'pending';
  /** @type {unknown} */
  #error;
  /** @type {PromiseWithResolvers<any> | null} */
  #deferred = null;

  get promise() {
    if (!this.#deferred) {
      this.#deferred = Promise.withResolvers();
      after(this.#deferred.promise, undefined, ignore);
      if (this.#state !== 'pending') this.#deferred[this.#state](this.#error);
    }
    return this.#deferred.promise;
  }

  resolve() {
    if (this.#state !== 'pending') return;
    this.#state = 'resolve';
    this.#deferred?.resolve(undefined);
  }

  /**
   * Overrules an earlier result, with a new promise.
   * @param {unknown} error
   */
  reject(error) {
    if (this.#state !== 'pending') this.#deferred = null;
    this.#state = 'reject';
    this.#error = error;
    this.#deferred?.reject(error);
  }
}

module.exports = { DONE, Outcome, after, afterStart, attempt, ignore };
