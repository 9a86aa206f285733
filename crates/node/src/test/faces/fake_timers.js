'use strict';
// The fake timers of Jest and vitest. Unlike node:test's, their time stops at each timer on its way.

const process = require('process');
const { shadow } = require('internal/test/shadow');
const real = require('internal/timers/originals');

/** @typedef {InstanceType<typeof import('internal/test/clock').Clock>} Clock */
/** @typedef {Generator<void, void, void>} Steps Runs timers, and pauses before each. */

const RealDate = Date;
const { nextTick } = process;
const MOST_TIMERS = 100_000;

/** @type {Clock | undefined} Its time starts at 0. */
let clock;
/** @type {number | undefined} The date at that time. A search varies the real one, so it is read late. */
let origin;
/** False if only the date is stopped. */
let hasTimers = false;
let mostTimers = MOST_TIMERS;
/** @type {(() => unknown)[]} */
let undo = [];
/** @type {Set<() => void>} */
const ticks = new Set();

const now = () => (origin ??= RealDate.now()) + (clock?.now ?? 0);

function running() {
  if (clock) return clock;
  throw new Error('The timers are not faked; call useFakeTimers() first');
}

/**
 * What to replace for each name in `toFake`.
 * @type {(clock: Clock) => Record<string, [holder: object, key: string, fake: unknown]>}
 */
function fakesOn(clock) {
  const { Timeout, fakeDate } = require('internal/test/clock');
  /** @type {ReturnType<typeof fakesOn>} */
  const fakes = { Date: [globalThis, 'Date', fakeDate(now)], performance: [performance, 'now', () => clock.now] };
  for (const kind of /** @type {const} */ (['Timeout', 'Interval', 'Immediate'])) {
    const [set, clear] = /** @type {const} */ ([`set${kind}`, `clear${kind}`]);
    const clearReal = /** @type {Function} */ (globalThis[clear]);
    /** @param {unknown} timer */
    const cancel = (timer) => (timer instanceof Timeout || typeof timer === 'number' ? clock.clear(timer) : clearReal(timer));
    // Testing Library tells fake timers by their `clock`.
    fakes[set] = [globalThis, set, Object.assign(clock[set].bind(clock), { clock })];
    fakes[clear] = [globalThis, clear, cancel];
  }
  /** @type {(delay: number, value: unknown) => Promise<unknown>} */
  const sleep = (delay, value) => new Promise((resolve) => clock.setTimeout(resolve, delay, value));
  Reflect.set(Object(fakes.setTimeout[2]), Symbol.for('nodejs.util.promisify.custom'), sleep);
  const bigint = () => BigInt(Math.round(clock.now * 1e6));
  const hrtime = ([seconds, nanos] = [0, 0]) => {
    const passed = bigint() - BigInt(seconds) * 1_000_000_000n - BigInt(nanos);
    return [Number(passed / 1_000_000_000n), Number(passed % 1_000_000_000n)];
  };
  return { ...fakes, hrtime: [process, 'hrtime', Object.assign(hrtime, { bigint })], nextTick: [process, 'nextTick', fakeTick] };
}

/**
 * The built-ins share `process` with the test, so a tick that the test does not run still comes.
 * @type {(callback: Function, ...args: unknown[]) => void}
 */
function fakeTick(callback, ...args) {
  const run = () => void (ticks.delete(run) && callback(...args));
  ticks.add(run);
  nextTick(run);
}

function runAllTicks() {
  for (const tick of ticks) tick();
}

function useRealTimers() {
  for (const step of undo.reverse()) step();
  [clock, origin, undo, hasTimers] = [undefined, undefined, [], false];
}

/**
 * @param {any} options Jest's or vitest's.
 * @param {string[]} spared What stays real unless `toFake` names it.
 */
function useFakeTimers(options, spared) {
  const { toFake, doNotFake = spared, timerLimit, loopLimit, advanceTimers, shouldAdvanceTime, advanceTimeDelta } = Object(options);
  const date = options?.now ?? (origin === undefined ? undefined : now());
  useRealTimers();
  hasTimers = true;
  clock = new (require('internal/test/clock').Clock)(0);
  origin = date === undefined ? undefined : Number(new RealDate(date));
  mostTimers = timerLimit ?? loopLimit ?? MOST_TIMERS;
  for (const [name, [holder, key, value]] of Object.entries(fakesOn(clock))) {
    if (toFake ? !toFake.includes(name) : doNotFake.includes(name)) continue;
    undo.push(shadow(holder, key, { value, writable: true, configurable: true }));
  }
  if (!advanceTimers && !shouldAdvanceTime) return;
  const period = typeof advanceTimers === 'number' ? advanceTimers : (advanceTimeDelta ?? 20);
  const pacer = real.setInterval(controls.advanceTimersByTime, period, period);
  undo.push(() => real.clearInterval(pacer));
}

/** @param {number | string | Date} date Without fake timers, this stops the date alone. */
function setSystemTime(date) {
  if (!clock) {
    useFakeTimers({ toFake: ['Date'] }, []);
    hasTimers = false;
  }
  origin = Number(new RealDate(date)) - running().now;
}

/** @type {(clock: Clock, end: number) => Steps} */
function* until(clock, end) {
  for (let stalled = 0; (yield, runAllTicks(), clock.next !== undefined && clock.next <= end); ) {
    const before = clock.now;
    clock.runNext();
    if (end < Infinity && clock.now > before) stalled = 0;
    if (++stalled > mostTimers) throw new Error(`Gave up after running ${mostTimers} timers, which seem to be endless`);
  }
  if (end < Infinity) clock.now = Math.max(clock.now, end);
}

/** @type {Record<string, (clock: Clock, amount?: any) => Steps>} */
const MOVES = {
  advanceTimersByTime: (clock, time) => until(clock, clock.now + time),
  runAllTimers: (clock) => until(clock, Infinity),
  runOnlyPendingTimers: (clock) => until(clock, clock.now + clock.backlog),
  *advanceTimersToNextTimer(clock, steps = 1) {
    for (; steps > 0 && (yield, clock.next !== undefined); steps--) {
      clock.runNext();
      yield* until(clock, clock.now);
    }
  },
};

/** @type {Record<string, (...args: any[]) => unknown>} */
const controls = {
  runAllTicks,
  setSystemTime,
  useRealTimers,
  clearAllTimers: () => clock?.stop(),
  getRealSystemTime: () => RealDate.now(),
  getTimerCount: () => (clock?.size ?? 0) + ticks.size,
  isFakeTimers: () => hasTimers,
};

/**
 * The members of `jest` or `vi`.
 * @param {{ spared: string[], isStrict: boolean }} dialect A strict one refuses to move real timers.
 * @returns {typeof controls}
 */
function fakeTimers({ spared, isStrict }) {
  for (const [name, move] of Object.entries(MOVES)) {
    /** @param {unknown} amount */
    const steps = (amount) => (clock || isStrict ? move(running(), amount) : []);
    controls[name] = (amount) => void Array.from(steps(amount));
    // All promises settle between one timer and the next.
    controls[`${name}Async`] = async (amount) => {
      for (const _ of steps(amount)) await new Promise((resolve) => real.setImmediate(resolve));
    };
  }
  return { ...controls, useFakeTimers: (/** @type {unknown} */ options) => useFakeTimers(options, spared) };
}

/** The fake date, if there is one. */
const fakeNow = () => clock && now();

module.exports = { controls, fakeNow, fakeTimers };
