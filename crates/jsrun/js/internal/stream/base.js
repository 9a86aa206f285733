'use strict';

const EventEmitter = require('events');
const { abortError } = require('internal/errors');
const { inherit } = require('internal/inherit');

/**
 * The root of all streams. On its own it is the kind from before `read()`, which just emits 'data'.
 * @this {any}
 * @param {any} [options]
 */
function Stream(options) {
  /** @type {Function} */ (EventEmitter).call(this, options);
}

inherit(Stream, EventEmitter, {
  /** @type {(destination: any, options?: any) => any} */
  pipe(destination, options) {
    return require('internal/stream/legacy').pipe(this, destination, options);
  },
});

/** @type {(stream: any) => any} */
const lifeOf = (stream) => (stream._readableState ?? stream._writableState)?.life;

/** The members that readable and writable streams share. */
const lifecycleMembers = /** @satisfies {Record<PropertyKey, any> & ThisType<any>} */ ({
  /** @type {(error?: any, callback?: () => void) => any} */
  destroy(error, callback) {
    this._writableState?.abandonSoon();
    lifeOf(this).destroy(error, callback);
    return this;
  },

  /** @type {(error: any, callback: (error: any) => void) => void} */
  _destroy(error, callback) {
    callback(error);
  },

  _undestroy() {
    lifeOf(this).revive();
  },

  /** @param {any} error */
  [EventEmitter.captureRejectionSymbol](error) {
    this.destroy(error);
  },

  async [Symbol.asyncDispose]() {
    const complete = this._readableState ? this.readableEnded : this.writableFinished;
    const cause = complete || this.destroyed ? null : abortError();
    if (!this.destroyed) this.destroy(cause);
    const error = await new Promise((resolve) =>
      require('internal/stream/finished')(this, resolve),
    );
    if (error && error.name !== 'AbortError') throw error;
  },

  get destroyed() {
    return lifeOf(this)?.destroyed ?? false;
  },

  set destroyed(value) {
    const life = lifeOf(this);
    if (life) life.destroyed = value;
  },

  get closed() {
    return lifeOf(this)?.closed ?? false;
  },

  get errored() {
    return lifeOf(this)?.errored ?? null;
  },
});

/**
 * Ends the construction of a stream whose sides are in place.
 * @param {any} stream
 * @param {any} options
 * @param {string[]} hooks The options that stand for methods: `read` for `_read`.
 */
function initialize(stream, options, hooks) {
  if (options) {
    for (let i = 0; i < hooks.length; i++) {
      if (typeof options[hooks[i]] === 'function') stream[`_${hooks[i]}`] = options[hooks[i]];
    }
  }
  Stream.call(stream, options);
  if (options?.signal) require('internal/stream/abort').addAbortSignal(options.signal, stream);
  lifeOf(stream).construct();
}

module.exports = { Stream, initialize, lifecycleMembers };
