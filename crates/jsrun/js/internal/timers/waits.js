'use strict';
// The forms of node:timers/promises that take options. The plain ones are in src/api/timers.

const { abortError } = require('internal/errors');
const { onAbort } = require('internal/events/table');
const timers = require('internal/timers/originals');
const { checkObject, checkSignal, checkType } = require('internal/validate');
const { illegalConstructor, invalidThis } = require('internal/web');

/** @typedef {{ signal?: AbortSignal, ref?: boolean }} Options */

/**
 * @param {unknown} delay
 * @param {Options} options
 */
function readOptions(delay, options) {
  if (delay !== undefined) checkType(delay, 'delay', 'number');
  checkObject(options, 'options');
  const { signal, ref = true } = options;
  checkSignal(signal, 'options.signal');
  checkType(ref, 'options.ref', 'boolean');
  if (signal?.aborted) throw abortError(signal.reason);
  return { signal, ref };
}

/**
 * @param {number | undefined} delay
 * @param {Options} options
 * @param {(resolve: (value: unknown) => void) => { unref(): unknown }} start
 * @param {(timer: any) => void} clear
 */
function wait(delay, options, start, clear) {
  try {
    const { signal, ref } = readOptions(delay, options);
    const { promise, resolve, reject } = Promise.withResolvers();
    const timer = start(resolve);
    if (!ref) timer.unref();
    if (!signal) return promise;
    const stopListening = onAbort(signal, () => {
      clear(timer);
      reject(abortError(signal.reason));
    });
    // With a signal, Node's promise settles five microtasks after the timer.
    return promise.finally(stopListening).then().then();
  } catch (error) {
    return Promise.reject(error);
  }
}

/**
 * @param {number | undefined} delay
 * @param {unknown} value
 */
function setTimeout(delay, value, options = {}) {
  return wait(delay, options, (done) => timers.setTimeout(done, delay, value), timers.clearTimeout);
}

/** @param {unknown} value */
function setImmediate(value, options = {}) {
  return wait(undefined, options, (done) => timers.setImmediate(done, value), timers.clearImmediate);
}

/**
 * Yields once for each period that has passed, even if the consumer was busy at the time.
 * @param {number | undefined} delay
 * @param {unknown} value
 */
async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = readOptions(delay, options);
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

module.exports = { scheduler, setImmediate, setInterval, setTimeout };
