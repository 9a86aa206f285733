'use strict';

const EventEmitter = require('events');
const { abortError } = require('internal/errors');
const { extend, inherit } = require('internal/inherit');
const { construct, lifecycleMembers } = require('internal/stream/native');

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

/**
 * The last step of every constructor.
 * @type {(stream: object, options: any) => void}
 */
function launch(stream, options) {
  if (options?.signal) require('internal/stream/abort').addAbortSignal(options.signal, stream);
  construct(stream);
}

/**
 * Gives a class of streams its statics. `State` is the class of the state that it adds.
 * @type {(Kind: Function, State: Function, statics: object) => any}
 */
function complete(Kind, State, statics) {
  const fields = ['highWaterMark', 'objectMode', 'length', 'ended'];
  const get = () => require('internal/web').inspectionOfFields(fields);
  const inspect = Symbol.for('nodejs.util.inspect.custom');
  Object.defineProperty(State.prototype, inspect, { get, configurable: true });
  return Object.assign(Kind, statics, {
    /** @type {(stream: unknown, options?: unknown) => unknown} */
    fromWeb: (stream, options) => Reflect.get(require('internal/web_streams/from_web'), Kind.name)(stream, options),
    /** @type {(stream: unknown, options?: unknown) => unknown} */
    toWeb: (stream, options) => Reflect.get(require('internal/web_streams/to_web'), Kind.name)(stream, options),
  });
}

module.exports = { Stream, complete, launch, lifecycleMembers };
