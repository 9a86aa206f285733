'use strict';
// `util.debounce` and `util.throttle`. Each call gives a promise of the function's result.

const process = require('process');
const { abortError, coded, invalidArgValue } = require('internal/errors');
const Queue = require('internal/queue');
const { markPromiseAsHandled } = require('internal/util/binding');
const { checkInteger, checkObject, checkSignal, checkType } = require('internal/validate');
// Read at each use, so that `mock.timers` applies.
const timers = require('timers');

const MAX_DELAY = 2 ** 31 - 1;

/** @typedef {PromiseWithResolvers<unknown> & { args: unknown[] }} Call */

/** The calls that wait their turn, and the one timer that they wait on. */
class WaitingRoom {
  /** @type {Queue<Call>} */
  calls = new Queue();
  /** @type {Promise<unknown> | null} */
  latest = null;
  /** @type {any} */
  timer;
  referenced = true;

  /** @param {Call} call */
  add(call) {
    this.calls.push(call);
    this.latest = call.promise;
  }

  takeAll() {
    return Array.from({ length: this.calls.size }, () => this.calls.shift());
  }

  /**
   * @param {number} delay
   * @param {() => void} action
   */
  wakeIn(delay, action) {
    this.stopTimer();
    this.timer = timers.setTimeout(() => {
      this.timer = undefined;
      action();
    }, delay);
    if (!this.referenced) this.timer.unref();
  }

  stopTimer() {
    timers.clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** @param {unknown} [reason] */
  cancel(reason) {
    this.stopTimer();
    const error = reason === undefined ? abortError() : abortError(reason);
    for (const call of this.takeAll()) call.reject(error);
  }

  /**
   * The function that scripts call, with the controls that both kinds have.
   * @param {Function} original
   * @param {AbortSignal | undefined} signal
   * @param {(call: Call) => void} admit
   */
  entrance(original, signal, admit) {
    checkSignal(signal, 'options.signal');
    if (signal?.aborted) throw abortError(signal.reason);
    signal?.addEventListener('abort', () => this.cancel(signal.reason), { once: true });

    const paced = (/** @type {unknown[]} */ ...args) => {
      const call = { ...Promise.withResolvers(), args };
      if (signal?.aborted) call.reject(abortError(signal.reason));
      else admit(call);
      return call.promise;
    };
    const reference = (/** @type {'ref' | 'unref'} */ method) => {
      this.referenced = method === 'ref';
      this.timer?.[method]();
      return paced;
    };
    Object.defineProperties(paced, {
      name: { value: original.name },
      length: { value: original.length },
      pending: { get: () => (this.calls.size > 0 ? this.latest : null) },
      pendingCount: { get: () => this.calls.size },
    });
    return Object.assign(paced, {
      cancel: (/** @type {unknown} */ reason) => this.cancel(reason),
      ref: () => reference('ref'),
      unref: () => reference('unref'),
    });
  }
}

/**
 * Calls `original` as the last of `calls` asks, and settles all of them with the outcome.
 * @param {Function} original
 * @param {Function} receiver
 * @param {Call[]} calls
 */
function answer(original, receiver, calls) {
  try {
    const result = Reflect.apply(original, receiver, calls[calls.length - 1].args);
    for (const call of calls) call.resolve(result);
  } catch (error) {
    for (const call of calls) call.reject(error);
  }
}

/**
 * @param {Function} fn
 * @param {number} wait
 * @param {{ leading?: boolean, rejectOnCancel?: boolean, signal?: AbortSignal }} [options]
 */
function debounce(fn, wait, options = {}) {
  checkType(fn, 'fn', 'function');
  checkInteger(wait, 'wait', 0, MAX_DELAY);
  checkObject(options, 'options');
  const { leading = false, rejectOnCancel = false, signal } = options;
  checkType(leading, 'options.leading', 'boolean');
  checkType(rejectOnCancel, 'options.rejectOnCancel', 'boolean');

  const room = new WaitingRoom();
  function flush() {
    if (room.calls.size === 0) return;
    room.stopTimer();
    answer(fn, debounced, room.takeAll());
  }
  const debounced = room.entrance(fn, signal, (call) => {
    const quiet = room.timer === undefined;
    room.wakeIn(wait, flush);
    if (leading && quiet) return answer(fn, debounced, [call]);
    for (const earlier of rejectOnCancel ? room.takeAll() : []) {
      earlier.reject(Object.assign(abortError(), { message: 'The debounced call was superseded' }));
    }
    return room.add(call);
  });
  return Object.assign(debounced, { flush });
}

/** Allows `limit` starts in each interval, or if `sliding` in any stretch of that length. */
class Allowance {
  /** @type {Queue<number>} When each start stops counting. */
  expiries = new Queue();

  /** @param {{ limit: number, interval: number, sliding: boolean }} rule */
  constructor(rule) {
    this.rule = rule;
  }

  /** The milliseconds until another start is allowed. */
  delay() {
    const now = process.uptime() * 1000;
    while (this.expiries.size > 0 && this.expiries.peek() <= now) this.expiries.shift();
    return this.expiries.size < this.rule.limit ? 0 : Math.ceil(this.expiries.peek() - now);
  }

  use() {
    const opensWindow = this.rule.sliding || this.expiries.size === 0;
    this.expiries.push(
      opensWindow ? process.uptime() * 1000 + this.rule.interval : this.expiries.peek(),
    );
  }
}

/**
 * @param {Function} fn
 * @param {number} limit
 * @param {number} interval
 * @param {{ concurrency?: number, maxPending?: number, overflow?: string, signal?: AbortSignal,
 *   strict?: boolean }} [options]
 */
function throttle(fn, limit, interval, options = {}) {
  checkType(fn, 'fn', 'function');
  checkInteger(limit, 'limit', 1);
  checkInteger(interval, 'interval', 0, MAX_DELAY);
  checkObject(options, 'options');
  const {
    concurrency = Infinity,
    maxPending = Infinity,
    overflow = 'queue',
    signal,
    strict = false,
  } = options;
  if (concurrency !== Infinity) checkInteger(concurrency, 'options.concurrency', 1);
  if (maxPending !== Infinity) checkInteger(maxPending, 'options.maxPending', 0);
  if (overflow !== 'queue' && overflow !== 'drop') {
    throw invalidArgValue('options.overflow', overflow, "must be one of: 'queue', 'drop'");
  }
  checkType(strict, 'options.strict', 'boolean');

  const room = new WaitingRoom();
  const rule = { limit, interval, sliding: strict };
  let allowance = new Allowance(rule);
  let active = 0;
  const hasImmediateCapacity = () =>
    !signal?.aborted && room.calls.size === 0 && active < concurrency && allowance.delay() === 0;

  /** @param {Call} call */
  function start({ args, resolve, reject }) {
    allowance.use();
    active++;
    const finish =
      (/** @type {(outcome: unknown) => void} */ settle) => (/** @type {unknown} */ outcome) => {
        active--;
        settle(outcome);
        advance();
      };
    const run = { ...Promise.withResolvers(), args };
    answer(fn, throttled, [run]);
    run.promise.then(finish(resolve), finish(reject));
  }

  function advance() {
    while (room.calls.size > 0 && active < concurrency) {
      const delay = allowance.delay();
      if (delay > 0) {
        if (room.timer === undefined) room.wakeIn(delay, advance);
        return;
      }
      start(room.calls.shift());
    }
  }

  const throttled = room.entrance(fn, signal, (call) => {
    if (hasImmediateCapacity()) {
      start(call);
    } else if (overflow === 'drop' || room.calls.size >= maxPending) {
      markPromiseAsHandled(call.promise);
      call.reject(coded(Error, 'ERR_THROTTLED', 'The call was dropped by the throttled function'));
    } else {
      room.add(call);
      advance();
    }
  });
  /** @param {unknown} [reason] */
  function cancel(reason) {
    room.cancel(reason);
    allowance = new Allowance(rule);
  }
  return Object.defineProperty(
    Object.assign(throttled, { cancel, hasImmediateCapacity }),
    'activeCount',
    { get: () => active },
  );
}

module.exports = { debounce, throttle };
