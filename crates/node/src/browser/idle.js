'use strict';
// `requestIdleCallback`. An idle period lasts until the next timer or frame, and at most 50 ms.

const { checkCallback, dictionary } = require('internal/browser/checks');
const { bequeath, cancel, cleanUp, post, stamp, timeToSpare } = require('internal/browser/native');
const { now } = require('internal/perf_hooks/clock');
const { INTERNAL, defineInterface, illegalConstructor } = require('internal/web');

const API = "'requestIdleCallback' on 'Window'";
const LONGEST_PERIOD = 50;

class IdleDeadline {
  #end;
  #didTimeout;

  /**
   * @param {symbol} key
   * @param {number} end
   * @param {boolean} didTimeout
   */
  constructor(key, end, didTimeout) {
    if (key !== INTERNAL) throw illegalConstructor();
    this.#end = end;
    this.#didTimeout = didTimeout;
  }

  get didTimeout() {
    return this.#didTimeout;
  }

  timeRemaining() {
    return this.#didTimeout ? 0 : Math.max(this.#end - now(), 0);
  }
}
defineInterface(IdleDeadline);

/**
 * The task of each callback, and that of its timeout.
 * @type {Map<number, (import('internal/browser/native').Task | undefined)[]>}
 */
const waiting = new Map();
let lastId = 0;
/** The end of the period, while a callback or its microtasks run in it. */
let periodEnd = 0;

/** @type {(callback: Function, options?: object) => number} */
function requestIdleCallback(callback, options = undefined) {
  checkCallback(API, callback);
  const [id, timeout] = [++lastId, dictionary(API, options).timeout >>> 0];
  /** @param {boolean} didTimeout */
  function run(didTimeout) {
    cancel(waiting.get(id)?.[didTimeout ? 0 : 1]);
    waiting.delete(id);
    periodEnd = didTimeout ? 0 : stamp() + Math.min(timeToSpare(), LONGEST_PERIOD);
    bequeath({ priority: 'background' });
    try {
      callback(new IdleDeadline(INTERNAL, periodEnd, didTimeout));
      cleanUp();
    } finally {
      periodEnd = 0;
    }
  }
  // One that is asked for in a period waits for the next.
  const delay = periodEnd && Math.max(Math.ceil(periodEnd - stamp()), 0);
  waiting.set(id, [
    post('requestIdleCallback', 'idle', delay, () => run(false), callback),
    timeout > 0 ? post('requestIdleCallback', 'user-visible', timeout, () => run(true), callback) : undefined,
  ]);
  return id;
}

/** @param {number} id */
function cancelIdleCallback(id) {
  waiting.get(id >>> 0)?.forEach((task) => cancel(task));
  waiting.delete(id >>> 0);
}

module.exports = { IdleDeadline, cancelIdleCallback, requestIdleCallback };
