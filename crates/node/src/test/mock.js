'use strict';
// Mock functions, methods and properties.

const { invalidArgType, invalidArgValue, unsupported } = require('internal/errors');
const { shadow } = require('internal/test/shadow');
const { checkInteger, checkObject, checkType } = require('internal/validate');

/** @typedef {{ times?: number, getter?: boolean, setter?: boolean }} MockOptions */

/**
 * What a mock does and has done: a standing behaviour, exceptions for single uses, and a log.
 * @template Behaviour
 */
class Script {
  /** @type {object[]} */
  log = [];
  /** @type {Map<number, Behaviour>} */
  #exceptions = new Map();

  /** @param {Behaviour} standing */
  constructor(standing) {
    this.standing = standing;
  }

  /**
   * @param {Behaviour} behaviour
   * @param {number | undefined} use
   * @param {string} name
   */
  once(behaviour, use, name) {
    if (use !== undefined) checkInteger(use, name, this.log.length);
    this.#exceptions.set(use ?? this.log.length, behaviour);
  }

  next() {
    const use = this.log.length;
    const behaviour = this.#exceptions.get(use);
    return this.#exceptions.delete(use) ? /** @type {Behaviour} */ (behaviour) : this.standing;
  }
}

class MockFunctionContext {
  #script;
  #restore;

  /**
   * @param {Script<Function>} script
   * @param {() => void} restore
   */
  constructor(script, restore) {
    this.#script = script;
    this.#restore = restore;
  }

  get calls() {
    return [...this.#script.log];
  }

  callCount() {
    return this.#script.log.length;
  }

  /** @param {Function} implementation */
  mockImplementation(implementation) {
    checkType(implementation, 'implementation', 'function');
    this.#script.standing = implementation;
  }

  /**
   * @param {Function} implementation
   * @param {number} [onCall]
   */
  mockImplementationOnce(implementation, onCall) {
    checkType(implementation, 'implementation', 'function');
    this.#script.once(implementation, onCall, 'onCall');
  }

  restore() {
    this.#restore();
  }

  resetCalls() {
    this.#script.log = [];
  }
}

/**
 * A stand-in for `original` that records its calls.
 * @param {Function} original
 * @param {Function} implementation
 * @param {MockOptions} options
 * @param {() => void} [putBack] Undoes its installation.
 * @returns {Function & { mock: MockFunctionContext }}
 */
function spy(original, implementation, { times = Infinity }, putBack) {
  if (times !== Infinity) checkInteger(times, 'options.times', 1);
  const script = new Script(implementation);
  const mock = new MockFunctionContext(script, putBack ?? (() => (script.standing = original)));

  /**
   * @param {unknown[]} args
   * @param {(behaviour: Function) => unknown} perform
   * @param {{ this?: unknown, target?: Function }} how
   */
  function record(args, perform, how) {
    const behaviour = script.next();
    if (script.log.length + 1 === times) mock.restore();
    let error, result;
    try {
      return (result = perform(behaviour));
    } catch (thrown) {
      throw (error = thrown);
    } finally {
      const [stack, self] = [new Error(), how.target ? result : how.this];
      script.log.push({ arguments: args, error, result, stack, target: how.target, this: self });
    }
  }

  const handler = {
    /** @type {(fn: Function, self: unknown, args: unknown[]) => unknown} */
    apply: (_, self, args) => record(args, (fn) => Reflect.apply(fn, self, args), { this: self }),
    /** @type {(target: Function, args: unknown[], newTarget: Function) => any} */
    construct: (target, args, newTarget) =>
      record(args, (fn) => Reflect.construct(fn, args, newTarget), { target }),
    /** @type {(target: Function, key: string | symbol, receiver: unknown) => unknown} */
    get: (target, key, receiver) => (key === 'mock' ? mock : Reflect.get(target, key, receiver)),
  };
  return /** @type {any} */ (new Proxy(original, handler));
}

/**
 * Splits `[function][, options]`, of which either may be left out.
 * @param {any} fn
 * @param {any} options
 * @returns {[Function | undefined, MockOptions]}
 */
function readTail(fn, options = {}) {
  if (typeof fn === 'object' && fn !== null) return [undefined, fn];
  if (fn !== undefined) checkType(fn, 'implementation', 'function');
  checkObject(options, 'options');
  return [fn, options];
}

/**
 * A property wherever it is on the prototype chain.
 * @param {object} object
 * @param {PropertyKey} key
 * @param {string} name
 */
function locate(object, key, name) {
  if (typeof object !== 'function') checkObject(object, 'object');
  if (typeof key !== 'symbol' && typeof key !== 'string') {
    throw invalidArgType(name, 'one of type string or symbol', key);
  }
  let descriptor = Object.getOwnPropertyDescriptor(object, key);
  for (let above = object; !descriptor && (above = Object.getPrototypeOf(above)); ) {
    descriptor = Object.getOwnPropertyDescriptor(above, key);
  }
  return descriptor;
}

class MockTracker {
  /** @type {{ restore(): void }[]} */
  #mocks = [];
  /** @type {InstanceType<typeof import('internal/test/mock_timers').MockTimers> | undefined} */
  #timers;

  get timers() {
    return (this.#timers ??= new (require('internal/test/mock_timers').MockTimers)());
  }

  /** @param {any[]} args `[original][, implementation][, options]` */
  fn(...args) {
    const isLeftOut = typeof args[0] === 'object' && args[0] !== null;
    const [original = function () {}, ...tail] = isLeftOut ? [undefined, ...args] : args;
    checkType(original, 'original', 'function');
    const [implementation = original, options] = readTail(tail[0], tail[1]);
    const fn = spy(original, implementation, options);
    this.#mocks.push(fn.mock);
    return fn;
  }

  /**
   * @param {object} object
   * @param {PropertyKey} key
   * @param {unknown} [fn]
   * @param {unknown} [settings]
   */
  method(object, key, fn = undefined, settings = undefined) {
    const [implementation, options] = readTail(fn, settings);
    const { getter = false, setter = false } = options;
    checkType(getter, 'options.getter', 'boolean');
    checkType(setter, 'options.setter', 'boolean');
    if (getter && setter) {
      throw invalidArgValue('options.setter', setter, "cannot be used with 'options.getter'");
    }
    const part = getter ? 'get' : setter ? 'set' : 'value';
    const descriptor = locate(object, key, 'methodName');
    const original = descriptor?.[part];
    if (typeof original !== 'function') throw invalidArgValue('methodName', original, 'must be a method');
    const method = spy(original, implementation ?? original, options, () => putBack());
    const putBack = shadow(object, key, { ...descriptor, [part]: method });
    this.#mocks.push(method.mock);
    return method;
  }

  /**
   * @param {'getter' | 'setter'} kind
   * @param {Parameters<MockTracker['method']>} args
   */
  #accessor(kind, [object, key, fn, settings]) {
    const [implementation, options] = readTail(fn, settings);
    if (options[kind] === false) throw invalidArgValue(`options.${kind}`, false, 'cannot be false');
    return this.method(object, key, implementation, { ...options, [kind]: true });
  }

  /** @param {Parameters<MockTracker['method']>} args */
  getter(...args) {
    return this.#accessor('getter', args);
  }

  /** @param {Parameters<MockTracker['method']>} args */
  setter(...args) {
    return this.#accessor('setter', args);
  }

  /**
   * @param {object} object
   * @param {PropertyKey} key
   * @param {unknown} value
   */
  property(object, key, value) {
    const descriptor = locate(object, key, 'propertyName');
    if (!descriptor) throw invalidArgValue('propertyName', key, 'is not a property of the object');
    const script = new Script(arguments.length > 2 ? value : Reflect.get(object, key));
    /**
     * @param {'get' | 'set'} type
     * @param {unknown} value
     */
    const access = (type, value) => {
      script.log.push({ type, value, stack: new Error() });
      return value;
    };
    /** @param {unknown} value */
    const set = (value) => {
      if (descriptor.writable === false) throw invalidArgValue('propertyName', key, 'cannot be set');
      script.standing = access('set', value);
    };
    const get = () => access('get', script.next());
    const putBack = shadow(object, key, { configurable: true, enumerable: descriptor.enumerable, get, set });
    const mock = {
      get accesses() {
        return [...script.log];
      },
      accessCount: () => script.log.length,
      mockImplementation: set,
      /** @type {(value: unknown, onAccess?: number) => void} */
      mockImplementationOnce: (value, onAccess) => script.once(value, onAccess, 'onAccess'),
      resetAccesses: () => void (script.log = []),
      restore: putBack,
    };
    this.#mocks.push(mock);
    return new Proxy(object, { get: (target, name) => (name === 'mock' ? mock : Reflect.get(target, name)) });
  }

  module() {
    throw unsupported('mock.module');
  }

  /** Latest first, so that a method mocked twice ends up as it began. */
  restoreAll() {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#mocks = [];
  }
}

module.exports = { MockTracker };
