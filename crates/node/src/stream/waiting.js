'use strict';
// Two ways in which what joins streams waits for them.

/** Listeners that are removed together. */
class Listeners {
  /** @type {[any, string, Function][]} */
  #added = [];

  /** @type {(emitter: any, event: string, listener: (...args: any[]) => any, add?: Function) => void} */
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

module.exports = { Condition, Listeners };
