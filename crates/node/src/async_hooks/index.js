'use strict';

const { AsyncLocalStorage, callbackId } = require('internal/async_hooks/native');
const { coded } = require('internal/errors');
const { checkType, lacking } = require('internal/validate');

/** The innermost AsyncResource whose scope this is, or else the loop's callback. */
let running = {
  get id() {
    return callbackId();
  },
  trigger: 0,
  resource: {},
};
let lastId = 0;

class AsyncResource {
  #enter = AsyncLocalStorage.snapshot();
  #scope;

  /**
   * @param {string} type
   * @param {number | { triggerAsyncId?: number }} options
   */
  constructor(type, options = {}) {
    checkType(type, 'type', 'string');
    const { triggerAsyncId: trigger = running.id } =
      typeof options === 'number' ? { triggerAsyncId: options } : options;
    if (!Number.isSafeInteger(trigger) || trigger < -1) {
      throw coded(RangeError, 'ERR_INVALID_ASYNC_ID', `Invalid triggerAsyncId value: ${trigger}`);
    }
    this.#scope = { id: (lastId += 2), trigger, resource: this };
  }

  /**
   * @param {Function} fn
   * @param {unknown} thisArg
   * @param {unknown[]} args
   */
  runInAsyncScope(fn, thisArg, ...args) {
    const outer = running;
    running = this.#scope;
    try {
      return this.#enter.call(thisArg, fn, ...args);
    } finally {
      running = outer;
    }
  }

  /** Only hooks could tell that it was called. */
  emitDestroy() {
    return this;
  }

  asyncId() {
    return this.#scope.id;
  }

  triggerAsyncId() {
    return this.#scope.trigger;
  }

  /**
   * @param {Function} fn
   * @param {unknown} [thisArg]
   */
  bind(fn, thisArg) {
    checkType(fn, 'fn', 'function');
    const resource = this;
    /**
     * @this {unknown}
     * @param {unknown[]} args
     */
    function bound(...args) {
      return resource.runInAsyncScope(fn, thisArg === undefined ? this : thisArg, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: fn.length });
  }

  /**
   * @param {Function} fn
   * @param {string} [type]
   * @param {unknown} [thisArg]
   */
  static bind(fn, type, thisArg) {
    checkType(fn, 'fn', 'function');
    return new AsyncResource(type || fn.name).bind(fn, thisArg);
  }
}

/** A store that stays entered until it is disposed of. */
class RunScope {
  /** @type {(() => void) | undefined} */
  #leave;

  /**
   * @param {AsyncLocalStorage} storage
   * @param {unknown} store
   */
  constructor(storage, store) {
    const outer = storage.getStore();
    this.#leave = () => storage.enterWith(outer);
    storage.enterWith(store);
  }

  dispose() {
    this.#leave?.();
    this.#leave = undefined;
  }

  [Symbol.dispose]() {
    this.dispose();
  }
}

Object.defineProperty(AsyncLocalStorage.prototype, 'withScope', {
  writable: true,
  configurable: true,
  /** @param {unknown} store */
  value: function withScope(store) {
    return new RunScope(this, store);
  },
});

module.exports = {
  AsyncLocalStorage,
  ...lacking('async_hooks', ['createHook']),
  executionAsyncId: () => running.id,
  triggerAsyncId: () => running.trigger,
  executionAsyncResource: () => running.resource,
  AsyncResource,
};
