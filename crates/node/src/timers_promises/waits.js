'use strict';
// The parts of node:timers/promises that are not in timers/promises.rs.

const { abortError } = require('internal/errors');
const { onAbort } = require('internal/event_target/native');
const { checkOptions } = require('internal/timers_promises/options');
const timers = require('internal/timers/originals');
const { illegalConstructor, invalidThis } = require('internal/web');

/** @typedef {{ signal?: AbortSignal, ref?: boolean }} Options */

/**
 * Yields once for each period that has passed, even if the consumer was busy at the time.
 * @param {number | undefined} delay
 * @param {unknown} value
 * @param {Options} options
 */
async function* setInterval(delay, value, options = {}) {
  checkOptions(delay, options);
  const { signal, ref = true } = options;
  let owed = 0;
  /** @type {((outcome?: Promise<never>) => void) | undefined} */
  let wake;
  const timer = timers.setInterval(() => {
    owed++;
    wake?.();
    wake = undefined;
  }, delay);
  if (!ref) timer.unref();
  const stopListening =
    signal &&
    onAbort(signal, () => {
      timers.clearInterval(timer);
      wake?.(Promise.reject(abortError(signal.reason)));
    });
  try {
    for (; ; owed--) {
      if (owed === 0 && signal?.aborted) throw abortError(signal.reason);
      if (owed === 0) await new Promise((resolve) => (wake = resolve));
      yield value;
    }
  } finally {
    timers.clearInterval(timer);
    stopListening?.();
  }
}

const { setTimeout: sleep, setImmediate: pause } = require('timers/promises');

class Scheduler {
  constructor() {
    throw illegalConstructor();
  }

  yield() {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return pause();
  }

  /**
   * @param {number} delay
   * @param {Options} [options]
   */
  wait(delay, options) {
    if (this !== scheduler) throw invalidThis('Scheduler');
    return sleep(delay, undefined, options);
  }
}

/** @type {Scheduler} */
const scheduler = Object.create(Scheduler.prototype);

module.exports = { scheduler, setInterval };
