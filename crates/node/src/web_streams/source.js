'use strict';
// The works of a readable stream. The public classes are handles on it, and built-ins use it directly.

const Queue = require('internal/queue');
const Backlog = require('internal/web_streams/backlog');
const { invalidState } = require('internal/web_streams/checks');
const { Outcome, after, afterStart, attempt, ignore } = require('internal/web_streams/promises');

/**
 * Where chunks come from.
 * @typedef {{ start?: () => unknown, pull?: () => unknown, cancel?: (reason: any) => unknown }} Origin
 */

/**
 * A request for one chunk, answered by one call.
 * @typedef {object} Read
 * @property {(chunk: any) => void} chunk
 * @property {(rest?: any) => void} end
 * @property {(error: any) => void} fail
 * @property {InstanceType<typeof import('internal/web_streams/bytes').Target>} [target] Memory for a byte stream to fill.
 */

class Source {
  /** @type {'readable' | 'closed' | 'errored'} */
  state = 'readable';
  /** @type {unknown} */
  error;
  /** The origin has no more, and the stream closes once the backlog is read. */
  isDraining = false;
  isDisturbed = false;
  /** @type {Queue<Read>} */
  reads = new Queue();
  /**
   * Stands for the reader, and is its `closed`.
   * @type {InstanceType<typeof Outcome> | null}
   */
  lock = null;
  /** Settles as the stream does, whoever reads it. */
  ending = new Outcome();
  /** @type {Origin} */
  #origin = {};
  /** @type {'starting' | 'idle' | 'pulling' | 'owed'} A pull is owed if one was wanted during another. */
  #supply = 'starting';

  /** @param {import('internal/web_streams/checks').Strategy} strategy */
  constructor(strategy) {
    /** @type {Backlog<{ chunk: any, size: number }>} */
    this.backlog = new Backlog(strategy);
  }

  get givesBytes() {
    return false;
  }

  /** Whether the origin may still add to it. */
  get isOpen() {
    return this.state === 'readable' && !this.isDraining;
  }

  get desiredSize() {
    if (this.state === 'readable') return this.backlog.room;
    return this.state === 'closed' ? 0 : null;
  }

  get isHungry() {
    return this.isOpen && (this.reads.size > 0 || this.backlog.room > 0);
  }

  /** @param {Origin} origin */
  open(origin) {
    this.#origin = origin;
    afterStart(origin.start, this.#supplied, this.fail);
    return this;
  }

  #supplied = () => {
    const looksAgain = this.#supply !== 'pulling';
    this.#supply = 'idle';
    if (looksAgain) this.refill();
  };

  refill() {
    if (!this.#origin.pull || !this.isHungry) return;
    if (this.#supply === 'pulling') this.#supply = 'owed';
    if (this.#supply !== 'idle') return;
    this.#supply = 'pulling';
    after(attempt(this.#origin.pull), this.#supplied, this.fail);
  }

  /** @param {any} chunk */
  push(chunk) {
    if (!this.isOpen) return;
    if (this.reads.size > 0) {
      this.reads.shift().chunk(chunk);
    } else {
      try {
        this.backlog.add({ chunk, size: this.backlog.measure(chunk) });
      } catch (error) {
        this.fail(error);
        throw error;
      }
    }
    this.refill();
  }

  end() {
    if (!this.isOpen) return;
    this.isDraining = true;
    if (this.backlog.size === 0) this.close();
  }

  close() {
    this.#settle('closed');
    this.ending.resolve();
    this.lock?.resolve();
    this.dismissReads();
  }

  dismissReads() {
    while (this.reads.size > 0) this.reads.shift().end();
  }

  /** @param {unknown} error */
  fail = (error) => {
    if (this.state !== 'readable') return;
    this.error = error;
    this.#settle('errored');
    this.ending.reject(error);
    this.lock?.reject(error);
    this.#failReads(error);
  };

  /** @param {'closed' | 'errored'} state */
  #settle(state) {
    this.state = state;
    this.#origin = {};
    this.backlog.clear();
  }

  /** @param {unknown} error */
  #failReads(error) {
    while (this.reads.size > 0) this.reads.shift().fail(error);
  }

  acquire() {
    if (this.lock) throw invalidState('ReadableStream is locked');
    const lock = (this.lock = new Outcome());
    if (this.state === 'closed') lock.resolve();
    if (this.state === 'errored') lock.reject(this.error);
    return lock;
  }

  /** A built-in's `closed` is seen by nobody, so it has no need of an error. */
  release(closedError = /** @type {unknown} */ (undefined)) {
    this.lock?.reject(closedError);
    this.lock = null;
    if (this.reads.size > 0) this.#failReads(invalidState('Releasing reader'));
  }

  /** @param {Read} read */
  read(read) {
    this.isDisturbed = true;
    if (this.backlog.size > 0 && this.state === 'readable') read.chunk(this.take());
    else if (this.state === 'closed') read.end();
    else if (this.state === 'errored') read.fail(this.error);
    else this.wait(read);
  }

  /**
   * `read`, as a promise.
   * @type {(target?: Read['target']) => Promise<{ done: boolean, value: any }>}
   */
  next(target) {
    return new Promise((resolve, fail) => {
      this.read({
        chunk: (value) => resolve({ done: false, value }),
        end: (value) => resolve({ done: true, value }),
        fail,
        target,
      });
    });
  }

  /** @param {Read} read */
  wait(read) {
    this.reads.push(read);
    this.refill();
  }

  /** The next chunk of a backlog that is not empty. */
  take() {
    this.isDisturbed = true;
    const { chunk } = this.backlog.take();
    this.proceed();
    return chunk;
  }

  /** Follows each take from the backlog. */
  proceed() {
    if (this.isDraining && this.backlog.size === 0) this.close();
    else this.refill();
  }

  /** @type {(reason: unknown) => Promise<void>} */
  cancel(reason) {
    this.isDisturbed = true;
    if (this.state === 'closed') return Promise.resolve();
    if (this.state === 'errored') return Promise.reject(this.error);
    const { cancel } = this.#origin;
    this.close();
    // Also the reads that would wait for their memory to come back.
    while (this.reads.size > 0) this.reads.shift().end();
    return after(attempt(cancel, reason), ignore);
  }
}

module.exports = { Source };
