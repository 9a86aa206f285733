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

/** The event with which each side completes. */
const LAST_EVENTS = new Map([[READING, 'end'], [WRITING, 'finish']]);

/** @type {(stream: any, side: Side) => boolean} */
const isSpent = (stream, side) =>
  isComplete(side.stage(stream)) || status.isUsable(stream, side) === false;

/**
 * Reports once that a stream is done with. It keeps the events that the stream still owes, and
 * reports as those run out, or as an error or 'close' shows that the rest will never come.
 */
class Watch {
  listeners = new Listeners();
  /** @type {Set<string>} */
  owed = new Set();
  /** @type {Side[]} */
  sides = [];
  /** Whether a stream that has received all its chunks may close before it hands them on. */
  allowsBacklog = false;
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
    // A stream that closes by itself is given the time to, if all its sides are watched.
    if (state?.autoDestroy && state.emitClose && state.closed === false) this.owed.add('close');
    for (const [side, event] of LAST_EVENTS) {
      const stage = side.stage(stream);
      const exists = stage !== 'absent';
      const isWatched = (side === READING ? options.readable : options.writable) ?? exists;
      if (isWatched !== exists || (!exists && side.claim(stream))) this.owed.delete('close');
      if (isWatched) this.sides.push(side);
      if (isWatched && !isComplete(stage)) this.owed.add(event);
    }
  }

  /** @param {any} options */
  start(options) {
    const { stream, listeners } = this;
    const { closed } = stream;
    const isClosed = typeof closed === 'boolean' ? closed : recorded(stream, 'closed');
    const isOver = (isClosed || this.hasMissedAll()) && !this.hasBacklog();
    if (isOver) process.nextTick(this.report.bind(this, ...this.verdict()));
    // The 'error' event of a closed stream may be yet to come, and the callback has heard of it.
    const isDeaf = isOver && isClosed;
    const onError = isDeaf ? () => {} : (/** @type {any} */ error) => this.report(error);
    if (options.error !== false) listeners.add(stream, 'error', onError);
    if (isDeaf) return;
    for (const event of ['end', 'finish', 'close']) listeners.add(stream, event, () => this.hear(event));
    if (options.signal) this.follow(options.signal);
  }

  /** @type {(ending: Promise<void>, signal?: AbortSignal) => void} */
  startOnWeb(ending, signal) {
    ending.then(
      () => process.nextTick(() => this.report()),
      (error) => process.nextTick(() => this.report(error)),
    );
    if (signal) this.follow(signal);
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

  /** Whether the events to wait for have been and gone. */
  hasMissedAll() {
    const { stream, sides } = this;
    if (this.owed.has('close')) return false;
    const isIdle = (/** @type {Side} */ side) => side === READING || !stream._writableState?.pendingcb;
    const isLastOne = (/** @type {Side} */ side) =>
      sides.every((other) => other === side) && isSpent(stream, side) && isIdle(side);
    return recorded(stream, 'errorEmitted') || isLastOne(READING) || isLastOne(WRITING);
  }

  hasBacklog() {
    const state = this.allowsBacklog && this.stream._readableState;
    return state?.ended && state.length > 0 && !state.errored && !state.errorEmitted;
  }

  /** @param {string} event */
  hear(event) {
    const { stream, owed } = this;
    if (!this.callback) return;
    owed.delete(event);
    // A stream from before 'finish' just stops being writable.
    if (!stream._writableState && !stream.writable) owed.delete('finish');
    // Whoever destroyed it may not be our own `destroy`, which is what emits 'close'.
    if (stream.destroyed) owed.delete('close');
    if (event === 'close' && !this.hasBacklog()) this.report(...this.verdict());
    else if (owed.size === 0) this.report();
  }

  /** The callback's arguments, were the stream to close now. */
  verdict() {
    const { stream } = this;
    const error = recorded(stream, 'errored');
    if (error && error !== true) return [error];
    for (const [side, event] of LAST_EVENTS) {
      const stage = side.stage(stream);
      // What cannot be paused never promised an 'end'.
      const isExcused = side === READING && !(stage !== 'absent' && stream.pause && stream.resume);
      if (this.owed.has(event) && !isComplete(stage) && !isExcused) return [errors.prematureClose()];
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
  const web = status.webWorksOf(stream);
  if (!web && !status.isStream(stream)) throw errors.notAStream(stream);
  const watch = new Watch(stream, options, callback);
  if (web) watch.startOnWeb(web.ending.promise, options.signal);
  else watch.start(options);
  return () => watch.stop();
}

/**
 * Calls back when a stream has handed on its last chunk, which some do only after 'close'.
 * @type {(stream: any, callback: Function) => void}
 */
finished.consumed = (stream, callback) => {
  const sides = { readable: true, writable: false };
  Object.assign(new Watch(stream, sides, callback), { allowsBacklog: true }).start(sides);
};

module.exports = finished;
