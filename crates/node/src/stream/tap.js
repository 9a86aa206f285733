'use strict';

/**
 * @typedef {object} Basin
 * @property {(value: any) => boolean} put Takes a value, and says whether there is room for more.
 * @property {() => void} end
 * @property {(error: any) => void} fail Also gets what `put` throws.
 * @property {boolean} [isPatient] Whether it takes even the values at hand a microtask apart.
 */

/** Lets an iterable's values run into a basin, from `open` until that is full. */
class Tap {
  #iterator;
  #isAsync;
  #basin;
  /** @type {'shut' | 'running' | 'dry'} */
  #state = 'shut';

  /**
   * @param {any} iterable
   * @param {Basin} basin
   */
  constructor(iterable, basin) {
    this.#isAsync = Boolean(iterable[Symbol.asyncIterator]);
    this.#iterator = iterable[this.#isAsync ? Symbol.asyncIterator : Symbol.iterator]();
    this.#basin = basin;
  }

  get isDry() {
    return this.#state === 'dry';
  }

  open() {
    if (this.#state !== 'shut') return;
    this.#state = 'running';
    this.#run();
  }

  /**
   * Goes on until it must wait.
   * @param {IteratorResult<any>} [step] The one that it waited for.
   */
  #run = (step) => {
    try {
      if (step) this.#pour(step);
      while (this.#state === 'running') {
        const next = this.#iterator.next();
        const awaited = this.#isAsync ? next : this.#settled(next);
        if (awaited) return void Promise.resolve(awaited).then(this.#run, this.#basin.fail);
        this.#pour(next);
      }
    } catch (error) {
      this.#basin.fail(error);
    }
  };

  /**
   * A promise of a synchronous iterator's step, unless it can be used at once.
   * @param {IteratorResult<any>} step
   */
  #settled({ done, value }) {
    const waits = this.#basin.isPatient || typeof value?.then === 'function';
    return waits && Promise.resolve(value).then((value) => ({ done, value }));
  }

  /** @param {IteratorResult<any>} step */
  #pour({ done, value }) {
    if (done) {
      this.#state = 'dry';
      this.#basin.end();
    } else if (!this.#basin.put(value)) {
      this.#state = 'shut';
    }
  }

  /**
   * Tells the iterator that no more is wanted. It may catch a `reason`, but is ended all the same.
   * @param {unknown} [reason]
   */
  async dismiss(reason) {
    const iterator = this.#iterator;
    const answer = reason != null && iterator.throw && (await iterator.throw(reason));
    const last = answer?.done ? answer : iterator.return && (await iterator.return());
    if (last) await last.value;
  }
}

module.exports = Tap;
