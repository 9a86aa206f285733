'use strict';

const process = require('process');
const { withDefaults } = require('internal/stream/compact');
const errors = require('internal/stream/errors');

/** @typedef {(error?: any) => void} Callback */

const Defaults = withDefaults({
  autoDestroy: true,
  constructed: true,
  destroyed: false,
  closed: false,
  closeEmitted: false,
  errored: /** @type {any} */ (null),
  errorEmitted: false,
  /** A `destroy` that waits for `_construct` to end. */
  postponed: /** @type {Callback | null} */ (null),
});

/**
 * The birth and death of one stream, which its two sides share: `_construct`, errors,
 * `_destroy` and 'close'.
 */
class Lifecycle extends Defaults {
  /**
   * @param {any} stream
   * @param {any} options
   */
  constructor(stream, options) {
    super();
    this.stream = stream;
    this.emitClose = options?.emitClose !== false;
    if (options?.autoDestroy === false) this.autoDestroy = false;
  }

  /**
   * The lifecycle for a new side of `stream`: the other side's, if there is one.
   * @param {any} stream
   * @param {any} options
   * @returns {Lifecycle}
   */
  static of(stream, options) {
    const known = (stream?._readableState ?? stream?._writableState)?.life;
    return known?.stream === stream ? known : new Lifecycle(stream, options);
  }

  /** Has `_construct`, if any, called in a tick. Reading, writing and `_destroy` wait for it. */
  construct() {
    if (typeof this.stream._construct !== 'function' || !this.constructed) return;
    this.constructed = false;
    process.nextTick(() => {
      let calls = 0;
      /** @type {Callback} */
      const done = (error) =>
        process.nextTick(() => {
          if (calls++ === 0) this.afterConstruct(error);
          else this.fail(error ?? errors.multipleCallback());
        });
      try {
        this.stream._construct(done);
      } catch (error) {
        done(error);
      }
    });
  }

  /** @param {any} error */
  afterConstruct(error) {
    this.constructed = true;
    if (this.destroyed) {
      this.postponed?.(error);
    } else if (error) {
      this.failSoon(error);
    } else {
      this.stream._readableState?.start();
      this.stream._writableState?.start();
    }
  }

  /**
   * Keeps the first error.
   * @param {any} error
   */
  record(error) {
    if (error && !this.errored) this.errored = error;
  }

  /**
   * Destroys the stream with an error, or without `autoDestroy` emits it at once.
   * @param {any} error
   */
  fail(error) {
    if (this.absorb(error)) emitError(this, error);
  }

  /**
   * As `fail`, for a caller that must return before any 'error' event.
   * @param {any} error
   */
  failSoon(error) {
    if (this.absorb(error)) process.nextTick(emitError, this, error);
  }

  /**
   * @param {any} error
   * @returns {boolean} Whether it is left to the caller to emit the error.
   */
  absorb(error) {
    if (this.destroyed) return false;
    if (this.autoDestroy) {
      this.stream.destroy(error);
      return false;
    }
    this.record(error);
    return Boolean(error);
  }

  /**
   * @param {any} error
   * @param {Callback} [callback]
   */
  destroy(error, callback) {
    if (this.destroyed) {
      if (typeof callback === 'function') callback();
      return;
    }
    this.record(error);
    this.destroyed = true;
    if (this.constructed) this.release(error, callback);
    else
      this.postponed = (/** @type {any} */ failure) =>
        this.release(errors.combine(failure, error), callback);
  }

  /**
   * @param {any} cause
   * @param {Callback} [callback]
   */
  release(cause, callback) {
    let calls = 0;
    /** @type {Callback} */
    const done = (error) => {
      if (calls++ > 0) return;
      this.record(error);
      this.closed = true;
      if (typeof callback === 'function') callback(error);
      process.nextTick(announceClose, this, error);
    };
    try {
      this.stream._destroy(cause || null, done);
    } catch (error) {
      done(error);
    }
  }

  /** Left out of JSON, where its stream would make a cycle. */
  toJSON() {}

  /** Makes a destroyed stream usable again, as a socket that reconnects needs. */
  revive() {
    this.constructed = true;
    this.destroyed = this.closed = this.closeEmitted = this.errorEmitted = false;
    this.errored = this.postponed = null;
    this.stream._readableState?.reopen();
    this.stream._writableState?.reopen();
  }
}

/** @type {(life: Lifecycle, error: any) => void} */
function emitError(life, error) {
  if (life.errorEmitted) return;
  life.errorEmitted = true;
  life.stream.emit('error', error);
}

/** @type {(life: Lifecycle, error: any) => void} */
function announceClose(life, error) {
  if (error) emitError(life, error);
  life.closeEmitted = true;
  if (life.emitClose) life.stream.emit('close');
}

module.exports = Lifecycle;
