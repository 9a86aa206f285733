'use strict';
// A named channel, which passes each message to its listeners at once.

const process = require('process');
const { invalidArgType } = require('internal/errors');
const { checkType } = require('internal/validate');

/** @typedef {import('node:async_hooks').AsyncLocalStorage<unknown>} Storage */

/** @type {Map<string | symbol, Channel>} */
const known = new Map();

/**
 * A listener's mistake must not reach the code that it watches, so it is thrown from a tick.
 * @param {unknown} error
 */
function throwLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

class Channel {
  /** @type {Function[]} Replaced and never changed, so that `publish` needs no copy. */
  #listeners = [];
  /** @type {Map<Storage, ((message: unknown) => unknown) | undefined>} */
  #stores = new Map();

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
    known.set(name, this);
  }

  get hasSubscribers() {
    return this.#listeners.length > 0 || this.#stores.size > 0;
  }

  /** @param {Function} listener */
  subscribe(listener) {
    checkType(listener, 'subscription', 'function');
    this.#listeners = [...this.#listeners, listener];
  }

  /** @param {Function} listener */
  unsubscribe(listener) {
    const at = this.#listeners.indexOf(listener);
    if (at >= 0) this.#listeners = this.#listeners.toSpliced(at, 1);
    return at >= 0;
  }

  /** @type {(storage: Storage, transform?: (message: unknown) => unknown) => void} */
  bindStore(storage, transform) {
    this.#stores.set(storage, transform);
  }

  /** @param {Storage} storage */
  unbindStore(storage) {
    return this.#stores.delete(storage);
  }

  /** @param {unknown} message */
  publish(message) {
    for (const listener of this.#listeners) {
      try {
        listener(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  /**
   * Publishes `message` and calls `fn`, both while each bound storage holds it.
   * @type {(message: unknown, fn: Function, thisArg?: unknown, ...args: unknown[]) => any}
   */
  runStores(message, fn, thisArg, ...args) {
    const storages = [...this.#stores];
    /** @type {() => unknown} */
    const enterNext = () => {
      const [storage, transform] = storages.pop() ?? [];
      if (!storage) {
        this.publish(message);
        return Reflect.apply(fn, thisArg, args);
      }
      let store;
      try {
        store = transform ? transform(message) : message;
      } catch (error) {
        throwLater(error);
        return enterNext();
      }
      return storage.run(store, enterNext);
    };
    return enterNext();
  }
}

/** @param {string | symbol} name */
function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol') {
    throw invalidArgType('channel', 'one of type string or symbol', name);
  }
  return known.get(name) ?? new Channel(name);
}

module.exports = { Channel, channel, known };
