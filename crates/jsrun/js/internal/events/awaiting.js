'use strict';
// events.once and events.on: events as a promise and as an async iterator.

const { abortError, invalidArgType } = require('internal/errors');
const { checkInteger, checkObject, checkSignal } = require('internal/validate');

/** Listeners that end together. */
class Subscriptions {
  /** @type {(() => void)[]} */
  #undo = [];

  /**
   * @param {any} source An emitter or an event target.
   * @param {string | symbol} type
   * @param {(...args: any[]) => void} listener
   * @param {'on' | 'once'} [method]
   */
  add(source, type, listener, method = 'on') {
    if (typeof source?.on === 'function') {
      source[method](type, listener);
      this.#undo.push(() => source.removeListener(type, listener));
    } else if (typeof source?.addEventListener === 'function') {
      source.addEventListener(type, listener, { once: method === 'once' });
      this.#undo.push(() => source.removeEventListener(type, listener));
    } else {
      throw invalidArgType('emitter', 'an instance of EventEmitter', source);
    }
  }

  /**
   * Also listens for what cuts a wait for `type` short: an emitter's error, or the signal.
   * @param {any} source
   * @param {string | symbol} type
   * @param {AbortSignal | undefined} signal
   * @param {(error: unknown) => void} fail
   */
  addFailures(source, type, signal, fail) {
    if (type !== 'error' && typeof source.on === 'function') this.add(source, 'error', fail);
    if (!signal) return;
    const { onAbort } = require('internal/events/table');
    this.#undo.push(onAbort(signal, () => fail(abortError(signal.reason))));
  }

  end() {
    for (const undo of this.#undo.splice(0)) undo();
  }
}

/** @param {{ signal?: AbortSignal }} options */
function signalOf(options) {
  checkObject(options, 'options');
  const { signal } = options;
  checkSignal(signal, 'options.signal');
  if (signal?.aborted) throw abortError(signal.reason);
  return signal;
}

/**
 * @param {unknown} source
 * @param {string | symbol} type
 * @returns {Promise<unknown[]>}
 */
async function once(source, type, options = {}) {
  const signal = signalOf(options);
  const subscriptions = new Subscriptions();
  // Returned from an async function, so the result takes as many microtasks as Node's.
  return new Promise((resolve, reject) => {
    /** @param {unknown[]} args */
    const succeed = (...args) => {
      subscriptions.end();
      resolve(args);
    };
    subscriptions.add(source, type, succeed, 'once');
    subscriptions.addFailures(source, type, signal, (error) => {
      subscriptions.end();
      reject(error);
    });
  });
}

/**
 * @typedef {object} OnOptions
 * @property {AbortSignal} [signal]
 * @property {(string | symbol)[]} [close]
 * @property {number} [highWaterMark]
 * @property {number} [highWatermark]
 * @property {number} [lowWaterMark]
 * @property {number} [lowWatermark]
 */

/**
 * @param {any} source
 * @param {string | symbol} type
 * @param {OnOptions} options
 */
function on(source, type, options = {}) {
  const signal = signalOf(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  checkInteger(high, 'options.highWaterMark', 1);
  checkInteger(low, 'options.lowWaterMark', 1);

  const Queue = require('internal/stream/queue');
  /** Events that nobody has asked for yet, and requests that no event has answered yet. */
  const [backlog, requests] = [new Queue(), new Queue()];
  const subscriptions = new Subscriptions();
  /** @type {{ error: unknown } | undefined} */
  let failure;
  let isOpen = true;
  let isPaused = false;

  function close() {
    isOpen = false;
    subscriptions.end();
    const end = { value: undefined, done: true };
    while (requests.size > 0) requests.shift().resolve(end);
    return Promise.resolve(end);
  }

  /** @param {unknown} error */
  function fail(error) {
    if (requests.size > 0) requests.shift().reject(error);
    else failure = { error };
    close();
  }

  subscriptions.add(source, type, (...value) => {
    if (requests.size > 0) return requests.shift().resolve({ value, done: false });
    backlog.push(value);
    if (isPaused || backlog.size <= high) return;
    isPaused = true;
    source.pause();
  });
  subscriptions.addFailures(source, type, signal, fail);
  for (const closing of options.close ?? []) subscriptions.add(source, closing, close);

  const iterator = {
    next() {
      if (backlog.size > 0) {
        const value = backlog.shift();
        if (isPaused && isOpen && backlog.size < low) {
          isPaused = false;
          source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      if (!isOpen) return close();
      return new Promise((resolve, reject) => requests.push({ resolve, reject }));
    },
    return: () => close(),
    /** @param {unknown} error */
    throw(error) {
      if (!(error instanceof Error)) {
        throw invalidArgType('EventEmitter.AsyncIterator', 'an instance of Error', error);
      }
      fail(error);
    },
  };
  const asyncGenerator = Object.getPrototypeOf(async function* () {}).prototype;
  return Object.setPrototypeOf(iterator, Object.getPrototypeOf(asyncGenerator));
}

module.exports = { on, once };
