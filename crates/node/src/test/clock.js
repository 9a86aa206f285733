'use strict';
// The time behind fake timers, which moves only when a test says so.

const { checkType } = require('internal/validate');

const LONGEST_DELAY = 2 ** 31 - 1;

/** What the fake `setTimeout`, `setInterval` and `setImmediate` give. */
class Timeout {
  #clock;
  runAt = 0;

  /**
   * @param {Clock} clock
   * @param {{ callback: Function, args: unknown[], delay: number, repeats: boolean }} work
   */
  constructor(clock, { callback, args, delay, repeats }) {
    this.#clock = clock;
    this.id = ++clock.lastId;
    this.callback = callback;
    this.args = args;
    this.delay = delay;
    this.repeats = repeats;
  }

  /** No fake timer keeps the process alive, but each claims to, as in Node. */
  hasRef() {
    return true;
  }

  ref() {
    return this;
  }

  unref() {
    return this;
  }

  refresh() {
    this.#clock.refresh(this);
    return this;
  }

  close() {
    this.#clock.clear(this);
    return this;
  }

  [Symbol.toPrimitive]() {
    return this.id;
  }

  [Symbol.dispose]() {
    this.close();
  }
}

class Clock {
  lastId = 0;
  /** @type {Timeout[]} Sorted, with the next to run last. */
  #waiting = [];
  /** @type {WeakSet<Timeout>} Those that are its own and have not been cleared. */
  #live = new WeakSet();

  /** @param {number} now */
  constructor(now) {
    this.now = now;
  }

  /** How long until all that now waits is due. */
  get backlog() {
    return Math.max(0, (this.#waiting[0]?.runAt ?? 0) - this.now);
  }

  /** How many timers wait. */
  get size() {
    return this.#waiting.length;
  }

  /** When the next timer is due, if any waits. */
  get next() {
    return this.#waiting.at(-1)?.runAt;
  }

  /** @type {(callback: Function, delay: unknown, ...args: unknown[]) => Timeout} */
  setTimeout(callback, delay, ...args) {
    return this.#start({ callback, args, delay: coerce(delay), repeats: false });
  }

  /** @type {(callback: Function, delay: unknown, ...args: unknown[]) => Timeout} */
  setInterval(callback, delay, ...args) {
    return this.#start({ callback, args, delay: coerce(delay) || 1, repeats: true });
  }

  /** @type {(callback: Function, ...args: unknown[]) => Timeout} */
  setImmediate(callback, ...args) {
    // Being overdue puts it ahead of the timers of no delay.
    return this.#start({ callback, args, delay: -1, repeats: false });
  }

  /** @param {any} given A timer, or its number. */
  clear(given) {
    const timer = typeof given === 'number' ? this.#waiting.find(({ id }) => id === given) : given;
    if (this.#live.delete(timer)) this.#remove(timer);
  }

  /** @param {Timeout} timer */
  refresh(timer) {
    if (!this.#live.has(timer)) return;
    this.#remove(timer);
    this.#schedule(timer, this.now);
  }

  /** Drops all that waits. */
  stop() {
    this.#waiting = [];
  }

  /**
   * As in Node, the time moves in one step, so callbacks see its end.
   * @param {number} time
   */
  advance(time) {
    this.now += time;
    while ((this.next ?? Infinity) <= this.now) this.runNext();
  }

  /** Runs the next timer, and first moves the time to it if it is not yet due. */
  runNext() {
    const timer = this.#waiting.pop();
    if (!timer) return;
    this.now = Math.max(this.now, timer.runAt);
    if (timer.repeats) this.#schedule(timer, timer.runAt);
    Reflect.apply(timer.callback, undefined, timer.args);
  }

  /** @param {ConstructorParameters<typeof Timeout>[1]} work */
  #start(work) {
    checkType(work.callback, 'callback', 'function');
    const timer = new Timeout(this, work);
    this.#live.add(timer);
    this.#schedule(timer, this.now);
    return timer;
  }

  /** @type {(timer: Timeout, from: number) => void} */
  #schedule(timer, from) {
    timer.runAt = from + timer.delay;
    this.#waiting.splice(this.#place(timer), 0, timer);
  }

  /** @param {Timeout} timer */
  #remove(timer) {
    const at = this.#place(timer);
    if (this.#waiting[at] === timer) this.#waiting.splice(at, 1);
  }

  /**
   * Where a timer is or belongs. Of two that are due together, the older runs first.
   * @param {Timeout} timer
   */
  #place({ runAt, id }) {
    let low = 0;
    let high = this.#waiting.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      const other = this.#waiting[middle];
      if ((other.runAt - runAt || other.id - id) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** @param {unknown} given */
function coerce(given) {
  const delay = Number(given);
  return delay > LONGEST_DELAY ? 1 : Math.max(0, delay || 0);
}

/**
 * A `Date` whose present is `now()`.
 * @param {() => number} now
 */
function fakeDate(now) {
  const Real = globalThis.Date;
  /** @param {unknown[]} args */
  function Date(...args) {
    if (!new.target) return new Real(now()).toString();
    return Reflect.construct(Real, args.length > 0 ? args : [now()], new.target);
  }
  Object.assign(Date, { prototype: Real.prototype, now, isMock: true });
  return Object.setPrototypeOf(Date, Real);
}

module.exports = { Clock, Timeout, fakeDate };
