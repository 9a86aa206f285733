'use strict';

const EventEmitter = require('events');
const { abortError } = require('internal/errors');
const { extend, inherit } = require('internal/inherit');
const { lifecycleMembers } = require('internal/stream/native');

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

// These are for both readable and writable streams.
extend(lifecycleMembers, {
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
});

module.exports = { Stream, lifecycleMembers };
