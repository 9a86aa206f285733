'use strict';
// `mock.timers`: fakes of the timer functions and of `Date`, on a clock that the test moves.

const { abortError, coded, invalidArgValue } = require('internal/errors');
const { onAbort } = require('internal/event_target/native');
const { Clock, fakeDate } = require('internal/test/clock');
const { shadow } = require('internal/test/shadow');
const { checkList, checkSignal, checkType } = require('internal/validate');
const timers = require('timers');
const promises = require('timers/promises');

// Read before anything is faked, since it keeps the functions that it finds when it loads.
const { scheduler } = promises;

/**
 * @typedef {InstanceType<typeof Clock>} FakeClock
 * @typedef {{ signal?: AbortSignal }} Options
 * @typedef {[holder: object, fakes: Record<string, unknown>]} Replacement
 */

/**
 * A promise of the moment when a fake timer fires.
 * @param {(resolve: (value: unknown) => void) => { close(): unknown }} start
 * @param {Options} [options]
 */
function wait(start, options) {
  return new Promise((resolve, reject) => {
    const signal = options?.signal;
    checkSignal(signal, 'options.signal');
    if (signal?.aborted) throw abortError(signal.reason);
    const timer = start((value) => {
      forgetSignal?.();
      resolve(value);
    });
    const forgetSignal = signal && onAbort(signal, () => {
      timer.close();
      reject(abortError(signal.reason));
    });
  });
}

/**
 * @param {FakeClock} clock
 * @param {number} delay
 * @param {unknown} value
 * @param {Options} [options]
 */
async function* periods(clock, delay, value, options) {
  checkSignal(options?.signal, 'options.signal');
  let owed = 0;
  /** @type {((value?: unknown) => void) | undefined} */
  let wake;
  const timer = clock.setInterval(() => {
    owed++;
    wake?.();
  }, delay);
  /** @param {(value: unknown) => void} resolve */
  const listen = (resolve) => {
    wake = resolve;
    return timer;
  };
  try {
    for (; ; owed--) {
      if (owed === 0) await wait(listen, options);
      yield value;
    }
  } finally {
    timer.close();
  }
}

/**
 * The fakes for one of `Timeout`, `Interval` and `Immediate`.
 * @param {'Timeout' | 'Interval' | 'Immediate'} kind
 * @param {FakeClock} clock
 * @param {Function} promised
 * @returns {Replacement[]}
 */
function timerFakes(kind, clock, promised) {
  const name = /** @type {const} */ (`set${kind}`);
  const set = clock[name].bind(clock);
  Object.defineProperty(set, Symbol.for('nodejs.util.promisify.custom'), { value: promised });
  const fakes = { [name]: set, [`clear${kind}`]: clock.clear.bind(clock) };
  return [
    [globalThis, fakes],
    [timers, fakes],
    [promises, { [name]: promised }],
  ];
}

/**
 * What to replace for each name in `options.apis`.
 * @type {(clock: FakeClock) => Record<string, Replacement[]>}
 */
function fakesOn(clock) {
  /** @type {(delay: number, value?: unknown, options?: Options) => Promise<unknown>} */
  const sleep = (delay, value, options) => wait((done) => clock.setTimeout(done, delay, value), options);
  /** @type {(value?: unknown, options?: Options) => Promise<unknown>} */
  const pause = (value, options) => wait((done) => clock.setImmediate(done, value), options);
  /** @type {(delay: number, options?: Options) => Promise<unknown>} */
  const schedule = (delay, options) => sleep(delay, undefined, options);
  const timeout = (/** @type {number} */ delay) => {
    const controller = new AbortController();
    clock.setTimeout(() => controller.abort(), delay);
    return controller.signal;
  };
  return {
    setTimeout: timerFakes('Timeout', clock, sleep),
    setInterval: timerFakes('Interval', clock, periods.bind(null, clock)),
    setImmediate: timerFakes('Immediate', clock, pause),
    Date: [[globalThis, { Date: fakeDate(() => clock.now) }]],
    'scheduler.wait': [[scheduler, { wait: schedule }]],
    'AbortSignal.timeout': [[AbortSignal, { timeout }]],
  };
}

/** @type {(time: any, name: string) => number} */
function checkedTime(time, name) {
  checkType(time, name, 'number');
  if (time >= 0) return time;
  throw invalidArgValue(name, time, 'must not be negative');
}

/** @type {(problem: string) => Error} */
const invalidState = (problem) => coded(Error, 'ERR_INVALID_STATE', `Invalid state: ${problem}`);

class MockTimers {
  /** @type {FakeClock | undefined} */
  #clock;
  /** @type {(() => unknown)[]} */
  #undo = [];

  get #running() {
    if (this.#clock) return this.#clock;
    throw invalidState('You should enable MockTimers first by calling the .enable function');
  }

  /** @param {{ apis?: string[], now?: number | Date } | null} [options] */
  enable(options = undefined) {
    if (this.#clock) throw invalidState('MockTimers is already enabled!');
    const { apis, now = 0 } = options ?? {};
    if (apis !== undefined) checkList(apis, 'options.apis', 'string');
    const clock = new Clock(checkedTime(now instanceof Date ? now.getTime() : now, 'initialTime'));
    const offered = fakesOn(clock);
    const replacements = (apis ?? Object.keys(offered)).flatMap((api) => {
      if (Object.hasOwn(offered, api)) return offered[api];
      throw invalidArgValue('options.apis', api, `option ${api} is not supported`);
    });
    this.#clock = clock;
    for (const [holder, fakes] of replacements) {
      for (const [key, value] of Object.entries(fakes)) {
        this.#undo.push(shadow(holder, key, { value, writable: true, configurable: true }));
      }
    }
  }

  tick(time = 1) {
    this.#running.advance(checkedTime(time, 'time'));
  }

  runAll() {
    this.#running.advance(this.#running.backlog);
  }

  /** Runs no timer. Those that it passes run at the next `tick`. */
  setTime(time = 0) {
    this.#running.now = checkedTime(time, 'time');
  }

  reset() {
    this.#clock?.stop();
    this.#clock = undefined;
    for (const undo of this.#undo.splice(0).reverse()) undo();
  }

  [Symbol.dispose]() {
    this.reset();
  }
}

module.exports = { MockTimers };
