'use strict';

const process = require('process');
const { abortError } = require('internal/errors');
const errors = require('internal/stream/errors');
const status = require('internal/stream/status');
const { checkObject, checkSignal, checkType } = require('internal/validate');

/** Waits for a stream to end, finish, fail or close, and reports it once. */
class Watch {
  /**
   * @param {any} stream
   * @param {any} options
   * @param {Function} callback
   */
  constructor(stream, options, callback) {
    this.stream = stream;
    /** @type {Function | null} */
    this.callback = callback;
    this.reads = options.readable ?? status.hasReadSide(stream);
    this.writes = options.writable ?? status.hasWriteSide(stream);
    this.readDone = status.isExhausted(stream);
    this.writeDone = status.isWrittenOut(stream);
    /** When every side is watched and a 'close' is sure to come, that is the end. */
    this.awaitsClose =
      status.willEmitClose(stream) &&
      status.hasReadSide(stream) === this.reads &&
      status.hasWriteSide(stream) === this.writes;
    /** @type {[string, Function][]} */
    this.listeners = [];
    /** @type {(() => void) | null} */
    this.forgetSignal = null;
  }

  /** @param {any} options */
  start(options) {
    const { stream } = this;
    const closed = status.isClosed(stream);
    if (closed || this.isOver()) process.nextTick(this.report.bind(this, ...this.verdict()));
    // The 'error' event of a closed stream may be yet to come, and the callback has heard of it.
    if (closed) return options.error === false ? undefined : this.listen('error', () => {});
    const onFinish = () => this.afterSide('writeDone');
    if (this.writes && !stream._writableState) {
      // A stream from before 'finish' just stops being writable.
      for (const event of ['end', 'close']) this.listen(event, () => stream.writable || onFinish());
    }
    this.listen('end', () => this.afterSide('readDone'));
    this.listen('finish', onFinish);
    if (options.error !== false)
      this.listen('error', (/** @type {any} */ error) => this.report(error));
    this.listen('close', () => this.report(...this.verdict()));
    if (options.signal) this.follow(options.signal);
  }

  /** @type {(event: string, listener: Function) => void} */
  listen(event, listener) {
    this.listeners.push([event, listener]);
    this.stream.on(event, listener);
  }

  /** @param {AbortSignal} signal */
  follow(signal) {
    const abort = () => {
      const { callback } = this;
      this.stop();
      callback?.call(this.stream, abortError(signal.reason));
    };
    if (signal.aborted) return process.nextTick(abort);
    signal.addEventListener('abort', abort, { once: true });
    this.forgetSignal = () => signal.removeEventListener('abort', abort);
  }

  /** Whether the event to wait for has been and gone. */
  isOver() {
    const { stream, awaitsClose } = this;
    if (status.isErrored(stream)) return !awaitsClose;
    if (!this.reads && (!awaitsClose || status.isReadable(stream))) {
      const idle = !stream._writableState?.pendingcb;
      if (idle && (this.writeDone || status.isWritable(stream) === false)) return true;
    }
    if (this.writes || (awaitsClose && !status.isWritable(stream))) return false;
    return Boolean(this.readDone) || status.isReadable(stream) === false;
  }

  /** @param {'readDone' | 'writeDone'} side */
  afterSide(side) {
    const { stream } = this;
    this[side] = true;
    // Whoever destroyed it may not be our own `destroy`, which is what emits 'close'.
    if (stream.destroyed) this.awaitsClose = false;
    const [watched, open, done] =
      side === 'readDone'
        ? [this.writes, stream.writable, this.writeDone]
        : [this.reads, stream.readable, this.readDone];
    if (this.awaitsClose && (watched || !open)) return;
    if (!watched || done) this.report();
  }

  /** The callback's arguments, were the stream to close now. */
  verdict() {
    const { stream } = this;
    const error = status.errorOf(stream);
    if (error && error !== true) return [error];
    const canRead = status.hasReadSide(stream) && stream.pause && stream.resume;
    const cutShort =
      (this.reads && !this.readDone && canRead && !status.isExhausted(stream)) ||
      (this.writes && !this.writeDone && !status.isWrittenOut(stream));
    return cutShort ? [errors.prematureClose()] : [];
  }

  /** @param {any[]} outcome */
  report(...outcome) {
    const { callback } = this;
    this.callback = null;
    this.forgetSignal?.();
    callback?.apply(this.stream, outcome);
  }

  stop() {
    this.callback = null;
    this.forgetSignal?.();
    for (const [event, listener] of this.listeners) this.stream.removeListener(event, listener);
  }
}

/**
 * Calls back when a stream is done with.
 * @param {any} stream
 * @param {any} options
 * @param {any} [callback]
 * @returns {() => void} Removes the listeners, which otherwise stay to absorb late errors.
 */
function finished(stream, options, callback) {
  if (arguments.length === 2) [options, callback] = [undefined, options];
  checkObject((options ??= {}), 'options');
  checkType(callback, 'callback', 'function');
  checkSignal(options.signal, 'options.signal');
  if (!status.isStream(stream)) throw errors.notAStream(stream);
  const watch = new Watch(stream, options, callback);
  watch.start(options);
  return () => watch.stop();
}

module.exports = finished;
