'use strict';

const { coded, unsupported } = require('internal/errors');
const { extend, inherit } = require('internal/inherit');
const { Stream, initialize, lifecycleMembers } = require('internal/stream/base');
const errors = require('internal/stream/errors');
const ReadableState = require('internal/stream/read_side');

const HOOKS = ['read', 'destroy', 'construct'];
const emitter = /** @type {any} */ (Stream.prototype);

/**
 * @this {any}
 * @param {any} [options]
 * @returns {any}
 */
function Readable(options) {
  if (!(this instanceof Readable)) return Reflect.construct(Readable, [options]);
  /** @type {any} */ (this)._readableState = new ReadableState(options, this);
  initialize(this, options, HOOKS);
}

inherit(Readable, Stream, {
  _read() {
    throw errors.notImplemented('_read');
  },

  /** @type {(chunk: any, encoding?: string) => boolean} */
  push(chunk, encoding) {
    return this._readableState.push(chunk, encoding);
  },

  /** @type {(chunk: any, encoding?: string) => boolean} */
  unshift(chunk, encoding) {
    return this._readableState.unshift(chunk, encoding);
  },

  /** @param {number} [size] */
  read(size) {
    return this._readableState.read(size);
  },

  /** @param {string} encoding */
  setEncoding(encoding) {
    this._readableState.decodeAs(encoding);
    return this;
  },

  resume() {
    if (!this._readableState.life.destroyed) this._readableState.resume();
    return this;
  },

  pause() {
    if (!this._readableState.life.destroyed) this._readableState.pause();
    return this;
  },

  isPaused() {
    return this._readableState.paused || this._readableState.flowing === false;
  },

  /** @type {(event: string | symbol, listener: Function) => any} */
  on(event, listener) {
    emitter.on.call(this, event, listener);
    if (event === 'data') this._readableState.listenForData();
    else if (event === 'readable') this._readableState.listenForReadable();
    return this;
  },

  /** @type {(event: string | symbol, listener: Function) => any} */
  removeListener(event, listener) {
    emitter.removeListener.call(this, event, listener);
    if (event === 'readable') this._readableState.reviewListenersSoon();
    else if (event === 'data') this._readableState.dataListening = this.listenerCount('data') > 0;
    return this;
  },

  /** @param {unknown[]} event */
  removeAllListeners(...event) {
    emitter.removeAllListeners.apply(this, event);
    if (event[0] === 'readable' || event[0] === undefined)
      this._readableState.reviewListenersSoon();
    return this;
  },

  /** @type {(destination: any, options?: any) => any} */
  pipe(destination, options) {
    require('internal/stream/pipe').pipe(this, destination, options);
    return destination;
  },

  /** @param {any} [destination] */
  unpipe(destination) {
    require('internal/stream/pipe').unpipe(this, destination);
    return this;
  },

  /** @param {any} source */
  wrap(source) {
    require('internal/stream/legacy').wrap(this, source);
    return this;
  },

  /** @param {any} [options] */
  iterator(options) {
    return require('internal/stream/iterate')(this, options);
  },

  [Symbol.asyncIterator]() {
    return require('internal/stream/iterate')(this);
  },

  /** @type {(stream: any, options?: any) => any} */
  compose(stream, options) {
    return require('internal/stream/compose').composeAfter(this, stream, options);
  },

  get readable() {
    const state = this._readableState;
    return (
      Boolean(state?.readable) &&
      !state.life.destroyed &&
      !state.life.errorEmitted &&
      !state.endEmitted
    );
  },

  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },

  get readableAborted() {
    const state = this._readableState;
    return Boolean(state?.readable && (state.destroyed || state.errored) && !state.endEmitted);
  },

  get readableDidRead() {
    return this._readableState?.dataEmitted;
  },

  get readableEnded() {
    return this._readableState?.endEmitted ?? false;
  },

  get readableFlowing() {
    return this._readableState?.flowing;
  },

  set readableFlowing(value) {
    if (this._readableState) this._readableState.flowing = value;
  },

  get readableBuffer() {
    return this._readableState?.buffer;
  },

  get readableEncoding() {
    return this._readableState?.encoding ?? null;
  },

  get readableHighWaterMark() {
    return this._readableState?.highWaterMark;
  },

  get readableLength() {
    return this._readableState?.length;
  },

  get readableObjectMode() {
    return this._readableState?.objectMode ?? false;
  },
});

const prototype = /** @type {any} */ (Readable.prototype);
extend(prototype, lifecycleMembers);
prototype.addListener = prototype.on;
prototype.off = prototype.removeListener;

for (const name of 'drop every filter find flatMap forEach map reduce some take toArray'.split(
  ' ',
)) {
  /** @type {(this: any, ...args: any[]) => any} */
  const value = function (...args) {
    if (new.target) throw coded(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
    return require('internal/stream/operators')[name](this, ...args);
  };
  const length = name === 'toArray' ? 0 : 1;
  Object.defineProperties(value, { name: { value: name }, length: { value: length } });
  Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
}

extend(Readable, {
  ReadableState,

  /** @type {(iterable: any, options?: any) => any} */
  from(iterable, options) {
    return require('internal/stream/from')(Readable, iterable, options);
  },

  /** @type {(source: any, options?: any) => any} */
  wrap(source, options) {
    return require('internal/stream/legacy').adopt(source, options);
  },

  fromWeb() {
    throw unsupported('Readable.fromWeb');
  },

  toWeb() {
    throw unsupported('Readable.toWeb');
  },
});

module.exports = /** @type {any} */ (Readable);
