'use strict';

const { coded, unsupported } = require('internal/errors');
const { extend, inherit } = require('internal/inherit');
const { Stream, initialize, lifecycleMembers } = require('internal/stream/base');
const errors = require('internal/stream/errors');
const { knownEncoding } = require('internal/stream/side');
const WritableState = require('internal/stream/write_side');

const HOOKS = ['write', 'writev', 'destroy', 'final', 'construct'];

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function Writable(options) {
  if (!(this instanceof Writable)) return Reflect.construct(Writable, [options]);
  /** @type {any} */ (this)._writableState = new WritableState(options, this);
  initialize(this, options, HOOKS);
}

/** The members that a duplex stream has too. */
const writableMembers = /** @satisfies {Record<PropertyKey, any> & ThisType<any>} */ ({
  /** @type {(chunk: any, encoding: string, callback: () => void) => void} */
  _write(chunk, encoding, callback) {
    if (!this._writev) throw errors.notImplemented('_write');
    this._writev([{ chunk, encoding }], callback);
  },

  _writev: null,

  /** @type {(chunk: any, encoding?: any, callback?: any) => boolean} */
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function')
      return this._writableState.write(chunk, null, encoding) === true;
    return this._writableState.write(chunk, encoding, callback) === true;
  },

  /** @type {(chunk?: any, encoding?: any, callback?: any) => any} */
  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') this._writableState.end(null, null, chunk);
    else if (typeof encoding === 'function') this._writableState.end(chunk, null, encoding);
    else this._writableState.end(chunk, encoding, callback);
    return this;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    this._writableState.uncork();
  },

  /** @param {string} encoding */
  setDefaultEncoding(encoding) {
    this._writableState.defaultEncoding = knownEncoding(encoding).toLowerCase();
    return this;
  },

  get writable() {
    const state = this._writableState;
    if (!state || state.writable === false) return false;
    return !state.ending && !state.ended && !state.life.destroyed && !state.life.errored;
  },

  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },

  get writableAborted() {
    const state = this._writableState;
    return Boolean(
      state && state.writable !== false && (state.destroyed || state.errored) && !state.finished,
    );
  },

  get writableEnded() {
    return this._writableState?.ending ?? false;
  },

  get writableFinished() {
    return this._writableState?.finished ?? false;
  },

  get writableNeedDrain() {
    const state = this._writableState;
    return Boolean(state?.needDrain) && !state.ending && !state.life.destroyed;
  },

  get writableBuffer() {
    return this._writableState?.getBuffer();
  },

  get writableCorked() {
    return this._writableState?.corked ?? 0;
  },

  get writableHighWaterMark() {
    return this._writableState?.highWaterMark;
  },

  get writableLength() {
    return this._writableState?.length;
  },

  get writableObjectMode() {
    return this._writableState?.objectMode ?? false;
  },
});

inherit(Writable, Stream, {
  pipe() {
    this._writableState.life.fail(
      coded(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable'),
    );
  },
});
extend(Writable.prototype, lifecycleMembers);
extend(Writable.prototype, writableMembers);

extend(Writable, {
  WritableState,

  fromWeb() {
    throw unsupported('Writable.fromWeb');
  },

  toWeb() {
    throw unsupported('Writable.toWeb');
  },
});

// A duplex stream counts as a Writable, although its prototypes lead to Readable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  /** @param {any} value */
  value(value) {
    if (Object.prototype.isPrototypeOf.call(this.prototype, value)) return true;
    return this === Writable && value?._writableState instanceof WritableState;
  },
});

module.exports = { Writable: /** @type {any} */ (Writable), writableMembers };
