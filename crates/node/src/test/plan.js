'use strict';

const { invalidArgType } = require('internal/errors');
const timers = require('internal/timers/originals');
const { checkInteger, checkObject } = require('internal/validate');

/** How many assertions and subtests a test has promised. */
class Plan {
  #expected;
  #wait;
  #seen = 0;
  /** @type {(() => void) | undefined} */
  #onComplete;

  /**
   * @param {number} expected
   * @param {{ wait?: boolean | number }} options How long the count may lag behind the test's body.
   */
  constructor(expected, options = {}) {
    checkInteger(expected, 'count', 0, 2 ** 32 - 1);
    checkObject(options, 'options');
    const { wait = false } = options;
    if (typeof wait !== 'boolean' && typeof wait !== 'number') {
      throw invalidArgType('options.wait', 'one of type boolean or number', wait);
    }
    this.#expected = expected;
    this.#wait = wait;
  }

  count() {
    if (++this.#seen === this.#expected) this.#onComplete?.();
  }

  /** Rejects with a sentence for the report if the count is wrong. */
  async check() {
    const wait = this.#wait;
    if (wait !== false && this.#seen < this.#expected) {
      await new Promise((resolve, reject) => {
        const expire = () =>
          reject(`plan timed out after ${wait}ms with ${this.#seen} assertions when expecting ${this.#expected}`);
        const timer = wait === true ? undefined : timers.setTimeout(expire, wait);
        this.#onComplete = () => resolve(timers.clearTimeout(timer));
      });
    }
    if (this.#seen === this.#expected) return;
    throw `plan expected ${this.#expected} assertions but received ${this.#seen}`;
  }
}

module.exports = { Plan };
