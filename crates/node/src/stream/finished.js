'use strict';

const process = require('process');
const { abortError } = require('internal/errors');
const { onAbort } = require('internal/event_target/native');
const errors = require('internal/stream/errors');
const status = require('internal/stream/status');
const { Listeners } = require('internal/stream/waiting');
const { checkObject, checkSignal, checkType } = require('internal/validate');

const { READING, WRITING, isComplete, recorded } = status;

/** @typedef {typeof READING} Side */

/** @type {(stream: any, side: Side) => boolean} */
const isSpent = (stream, side) =>
  isComplete(side.stage(stream)) || status.isUsable(stream, side) === false;

/**
 * Reports once that a stream is done with. It keeps a list of the sides that are still to complete.
 * The report comes as that list runs out, or with an error, or with 'close'.
 */
class Watch {
  listeners = new Listeners();
  /** @type {Side[]} */
  pending = [];
  /** @type {(() => void) | undefined} */
  forgetSignal;

  /**
   * @param {any} stream
   * @param {any} options
   * @param {Function} callback
   */
  constructor(stream, options, callback) {
    this.stream = stream;
    /** @type {Function | null} */
    this.callback = callback;
    const state = stream._writableState ?? stream._readableState;
    /** A stream that closes by itself is given the time to, if all its sides are watched. */
    this.awaitsClose = Boolean(state?.autoDestroy && state.emitClose && state.closed === false);
    this.reads = this.enlist(READING, options.readable);
    this.writes = this.enlist(WRITING, options.writable);
  }

  /**
   * Says whether a side is watched, as by default each is that exists.
   * @type {(side: Side, choice: boolean | undefined) => boolean}
   */
  enlist(side, choice) {
    const stage = side.stage(this.stream);
    const exists = stage !== 'absent';
    const isWatched = choice ?? exists;
    if (isWatched !== exists || (!exists && side.claim(this.stream))) this.awaitsClose = false;
    if (isWatched && !isComplete(stage)) this.pending.push(side);
    return isWatched;
  }

  /** @param {any} options */
  start(options) {
    const { stream, listeners } = this;
    const { closed } = stream;
    const isClosed = typeof closed === 'boolean' ? closed : recorded(stream, 'closed');
    if (isClosed || (!this.awaitsClose && this.isLate()))
      process.nextTick(this.report.bind(this, ...this.verdict()));
    // The 'error' event of a closed stream may be yet to come, and the callback has heard of it.
    const onError = isClosed ? () => {} : (/** @type {any} */ error) => this.report(error);
    if (options.error !== false) listeners.add(stream, 'error', onError);
    if (isClosed) return;
    if (this.writes && !stream._writableState) {
      // A stream from before 'finish' just stops being writable.
      for (const event of ['end', 'close'])
        listeners.add(stream, event, () => stream.writable || this.strike(WRITING));
    }
    listeners.add(stream, 'end', () => this.strike(READING));
    listeners.add(stream, 'finish', () => this.strike(WRITING));
    listeners.add(stream, 'close', () => this.callback && this.report(...this.verdict()));
    if (options.signal) this.follow(options.signal);
  }

  /** @param {AbortSignal} signal */
  follow(signal) {
    const abort = () => {
      const { callback } = this;
      this.stop();
      callback?.call(this.stream, abortError(signal.reason));
    };
    if (signal.aborted) process.nextTick(abort);
    else this.forgetSignal = onAbort(signal, abort);
  }

  /** Whether the event to wait for has been and gone. */
  isLate() {
    const { stream, reads, writes } = this;
    if (recorded(stream, 'errorEmitted')) return true;
    if (!writes && isSpent(stream, READING)) return true;
    return !reads && !stream._writableState?.pendingcb && isSpent(stream, WRITING);
  }

  /** @param {Side} side */
  strike(side) {
    if (!this.callback) return;
    const index = this.pending.indexOf(side);
    if (index >= 0) this.pending.splice(index, 1);
    // Whoever destroyed it may not be our own `destroy`, which is what emits 'close'.
    if (this.stream.destroyed) this.awaitsClose = false;
    if (!this.awaitsClose && this.pending.length === 0) this.report();
  }

  /** The callback's arguments, were the stream to close now. */
  verdict() {
    const { stream } = this;
    const error = recorded(stream, 'errored');
    if (error && error !== true) return [error];
    for (const side of this.pending) {
      const stage = side.stage(stream);
      // What cannot be paused never promised an 'end'.
      const isExcused = side === READING && !(stage !== 'absent' && stream.pause && stream.resume);
      if (!isComplete(stage) && !isExcused) return [errors.prematureClose()];
    }
    return [];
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
    this.listeners.remove();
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
