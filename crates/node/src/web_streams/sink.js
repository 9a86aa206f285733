'use strict';
// The works of a writable stream. The public classes are handles on it, and built-ins use it directly.

const { AbortController } = require('internal/event_target/native');
const Backlog = require('internal/web_streams/backlog');
const { invalidState } = require('internal/web_streams/checks');
const { Outcome, after, afterStart, attempt } = require('internal/web_streams/promises');

/**
 * Where chunks go.
 * @typedef {object} Destination
 * @property {() => unknown} [start]
 * @property {(chunk: any) => unknown} [write]
 * @property {() => unknown} [close]
 * @property {(reason: any) => unknown} [abort]
 */

/** @typedef {{ resolve: (value?: any) => void, reject: (error: any) => void }} Receipt */

/**
 * Stands for the writer.
 * @typedef {object} Lock
 * @property {InstanceType<typeof Outcome>} ready
 * @property {InstanceType<typeof Outcome>} closed
 * @property {() => void} [onRoom] Called at once when `ready` is.
 */

/** The destination does one thing at a time, and `#next` picks that thing. */
class Sink {
  /** @type {'writable' | 'erroring' | 'errored' | 'closed'} It is erroring until the destination is idle. */
  state = 'writable';
  /** @type {unknown} */
  error;
  /** @type {Lock | null} */
  lock = null;
  /** Settles as the stream does, whoever writes to it. */
  ending = new Outcome();
  aborter = new AbortController();
  /** @type {PromiseWithResolvers<void> | null} */
  closing = null;
  /** @type {PromiseWithResolvers<void> | null} */
  #aborting = null;
  #failedByAbort = false;
  #isBusy = true;
  #isFull;
  /** @type {Destination} */
  #destination = {};
  /** @type {Backlog<{ chunk: unknown, size: number, receipt: Receipt }>} With the write under way. */
  #backlog;

  /** @param {import('internal/web_streams/checks').Strategy} strategy */
  constructor(strategy) {
    this.#backlog = new Backlog(strategy);
    this.#isFull = this.#backlog.room <= 0;
  }

  get isOpen() {
    return this.state === 'writable' && !this.closing;
  }

  get isOver() {
    return this.state === 'closed' || this.state === 'errored';
  }

  get desiredSize() {
    if (this.state === 'writable') return this.#backlog.room;
    return this.state === 'closed' ? 0 : null;
  }

  /** @param {Destination} destination */
  open(destination) {
    this.#destination = destination;
    afterStart(destination.start, () => this.#resume(), (error) => this.#resumeFailed(error));
    return this;
  }

  acquire() {
    if (this.lock) throw invalidState('WritableStream is locked');
    const { state } = this;
    /** @type {Lock} */
    const lock = (this.lock = { ready: new Outcome(), closed: new Outcome() });
    if (state === 'erroring' || state === 'errored') lock.ready.reject(this.error);
    else if (!this.#isFull || !this.isOpen) lock.ready.resolve();
    if (state === 'errored') lock.closed.reject(this.error);
    if (state === 'closed') lock.closed.resolve();
    return lock;
  }

  /** @param {unknown} [error] */
  release(error) {
    this.lock?.ready.reject(error);
    this.lock?.closed.reject(error);
    this.lock = null;
  }

  /** @type {(chunk: unknown, receipt: Receipt) => void} */
  write(chunk, receipt) {
    const { lock } = this;
    let size = 1;
    try {
      if (this.isOpen) size = this.#backlog.measure(chunk);
    } catch (error) {
      this.fail(error);
    }
    if (this.lock !== lock) return receipt.reject(invalidState('Mismatched WritableStreams'));
    const isShut = this.closing && this.state !== 'errored';
    if (!this.isOpen) return receipt.reject(isShut ? invalidState('WritableStream is closed') : this.error);
    this.#backlog.add({ chunk, size, receipt });
    this.#gauge();
    this.#next();
  }

  /** @returns {Promise<void>} */
  close() {
    if (this.isOver) return Promise.reject(invalidState('WritableStream is closed'));
    this.closing = Promise.withResolvers();
    if (this.state === 'writable') this.lock?.ready.resolve();
    this.#next();
    return this.closing.promise;
  }

  /** @type {(reason: unknown) => Promise<void>} */
  abort(reason) {
    if (!this.isOver) this.aborter.abort(reason);
    // The signal's listeners may have ended it.
    if (this.isOver) return Promise.resolve();
    const { promise } = (this.#aborting ??= Promise.withResolvers());
    this.#failedByAbort ||= this.state === 'writable';
    this.fail(reason);
    return promise;
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== 'writable') return;
    this.state = 'erroring';
    this.error = error;
    this.lock?.ready.reject(error);
    this.#next();
  }

  /** Keeps the writer's `ready` true to the backlog. */
  #gauge() {
    const isFull = this.#backlog.room <= 0;
    if (isFull === this.#isFull || !this.isOpen) return;
    this.#isFull = isFull;
    const { lock } = this;
    if (!lock) return;
    if (isFull) {
      lock.ready = new Outcome();
    } else {
      lock.ready.resolve();
      lock.onRoom?.();
    }
  }

  #next() {
    if (this.#isBusy || this.isOver) return;
    if (this.state === 'erroring') {
      this.#collapse();
    } else if (this.#backlog.size > 0) {
      this.#isBusy = true;
      after(attempt(this.#destination.write, this.#backlog.peek().chunk), this.#written, this.#refused);
    } else if (this.closing) {
      this.#isBusy = true;
      after(attempt(this.#destination.close), () => this.#closed(), (error) => this.#closeFailed(error));
    }
  }

  #resume() {
    this.#isBusy = false;
    this.#gauge();
    this.#next();
  }

  /** @param {unknown} error */
  #resumeFailed(error) {
    this.fail(error);
    this.#resume();
  }

  #written = () => {
    this.#backlog.take().receipt.resolve();
    this.#resume();
  };

  /** @param {unknown} error */
  #refused = (error) => {
    this.#backlog.take().receipt.reject(error);
    this.#resumeFailed(error);
  };

  /** A close that succeeds outweighs whatever went wrong meanwhile. */
  #closed() {
    this.state = 'closed';
    this.#destination = {};
    this.closing?.resolve();
    this.#aborting?.resolve();
    this.lock?.closed.resolve();
    this.ending.resolve();
  }

  /** @param {unknown} error */
  #closeFailed(error) {
    this.closing?.reject(error);
    this.#aborting?.reject(error);
    this.#failedByAbort = false;
    this.#resumeFailed(error);
  }

  #collapse() {
    const { error } = this;
    const { abort } = this.#destination;
    this.state = 'errored';
    this.#destination = {};
    while (this.#backlog.size > 0) this.#backlog.take().receipt.reject(error);
    /** @type {(how: keyof Receipt, value?: unknown) => void} */
    const report = (how, value) => {
      this.#aborting?.[how](/** @type {any} */ (value));
      this.closing?.reject(error);
      this.ending.reject(error);
      this.lock?.closed.reject(error);
    };
    if (!this.#failedByAbort) report('reject', error);
    else after(attempt(abort, error), () => report('resolve'), (failure) => report('reject', failure));
  }
}

module.exports = { Sink };
