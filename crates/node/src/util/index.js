'use strict';
// node:util. What few scripts need is in internal/util/, loaded on first use.

const process = require('process');
const { coded, invalidArgType } = require('internal/errors');
const { inspect, format, formatWithOptions } = require('internal/inspect/native');
const { callSites, markPromiseAsHandled } = require('internal/util/binding');
const { strictEqual, structuralEqual } = require('internal/assert/binding');
const { checkInteger, checkObject, checkType, lacking } = require('internal/validate');
const types = require('util/types');

const CUSTOM = Symbol.for('nodejs.util.promisify.custom');

/**
 * @param {any} original
 * @returns {Function}
 */
function promisify(original) {
  checkType(original, 'original', 'function');
  const promisified = original[CUSTOM] || promising(original);
  checkType(promisified, 'util.promisify.custom', 'function');
  return Object.defineProperty(promisified, CUSTOM, { value: promisified, configurable: true });
}
promisify.custom = CUSTOM;

/** @param {any} original */
function promising(original) {
  /**
   * @this {unknown}
   * @param {unknown[]} args
   */
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      // Pushed onto `args`, this would make a cycle, which is slower to free.
      const settle = (/** @type {unknown} */ error, /** @type {unknown} */ result) =>
        error ? reject(error) : resolve(result);
      const returned = Reflect.apply(original, this, [...args, settle]);
      if (returned && types.isPromise(returned)) {
        const mistake =
          'Calling promisify on a function that returns a Promise is likely a mistake.';
        process.emitWarning(mistake, 'DeprecationWarning', 'DEP0174');
      }
    });
  }
  return disguise(Object.setPrototypeOf(promisified, Object.getPrototypeOf(original)), original);
}

/**
 * Gives `wrapper` the properties of `original`.
 * @param {Function} wrapper
 * @param {Function} original
 * @param {Map<PropertyKey, any>} [additions] What to add to the value of each that has its type.
 */
function disguise(wrapper, original, additions) {
  for (const key of Reflect.ownKeys(original)) {
    const property = Object.getOwnPropertyDescriptor(original, key) ?? {};
    const addition = additions?.get(key);
    if (addition && typeof addition === typeof property.value) property.value += addition;
    Object.defineProperty(wrapper, key, property);
  }
  return wrapper;
}

/** @param {Function} original */
function callbackify(original) {
  checkType(original, 'original', 'function');
  /** @type {(this: unknown, ...args: any[]) => void} */
  const wrapper = function (...args) {
    const callback = args.pop();
    checkType(callback, 'last argument', 'function');
    const answer = (/** @type {unknown[]} */ ...outcome) => process.nextTick(callback.bind(this, ...outcome));
    Reflect.apply(original, this, args).then(answer.bind(null, null), (/** @type {unknown} */ reason) => {
      const message = 'Promise was rejected with falsy value';
      answer(reason || Object.assign(coded(Error, 'ERR_FALSY_VALUE_REJECTION', message), { reason }));
    });
  };
  return disguise(wrapper, original, new Map(Object.entries({ length: 1, name: 'Callbackified' })));
}

/**
 * @param {Function} child
 * @param {Function} parent
 */
function inherits(child, parent) {
  for (const [name, value] of Object.entries({ ctor: child, superCtor: parent })) {
    if (value == null) checkType(value, name, 'function');
  }
  if (parent.prototype === undefined) checkObject(undefined, 'superCtor.prototype');
  Object.defineProperty(child, 'super_', { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

/** The codes of deprecations, and the notices of those without one, that have been warned of. */
const warned = new Set();

/** @param {{ message: string, code?: string }} notice */
function warnOnce(notice) {
  const identity = notice.code ?? notice;
  if (process.noDeprecation || warned.has(identity)) return;
  warned.add(identity);
  process.emitWarning(notice.message, 'DeprecationWarning', notice.code);
}

/**
 * A function that does `prelude`, and then whatever `original` does, with or without `new`.
 * @type {(original: Function, prelude: () => void) => Function}
 */
const preceded = (original, prelude) =>
  /** @type {(this: unknown, ...args: unknown[]) => unknown} */
  function deprecated(...args) {
    prelude();
    return new.target ? Reflect.construct(original, args, new.target) : Reflect.apply(original, this, args);
  };

/**
 * @param {Function} original
 * @param {string} message
 * @param {string} [code]
 * @param {{ modifyPrototype?: boolean }} [options]
 */
function deprecate(original, message, code, { modifyPrototype = true } = {}) {
  if (code !== undefined) checkType(code, 'code', 'string');
  const wrapper = preceded(original, warnOnce.bind(null, { message, code }));
  if (!modifyPrototype) return wrapper;
  const { length, prototype = wrapper.prototype } = original;
  const likeness = { length: { value: length }, prototype: { value: prototype } };
  return Object.defineProperties(Object.setPrototypeOf(wrapper, original), likeness);
}

/**
 * @param {unknown} a
 * @param {unknown} b
 * @param {unknown} [skipPrototype]
 */
function isDeepStrictEqual(a, b, skipPrototype) {
  return skipPrototype ? structuralEqual(a, b) : strictEqual(a, b);
}

/**
 * @param {any} [frameCount]
 * @param {unknown} [options]
 */
function getCallSites(frameCount = 10, options) {
  if (typeof frameCount === 'object' && options === undefined)
    [frameCount, options] = [10, frameCount];
  if (options !== undefined) checkObject(options, 'options');
  checkInteger(frameCount, 'frameCount', 1, 200);
  return callSites(frameCount);
}

/**
 * @param {AbortSignal} signal
 * @param {unknown} resource
 */
async function aborted(signal, resource) {
  if (!(signal instanceof AbortSignal))
    throw invalidArgType('signal', 'an instance of AbortSignal', signal);
  if (Object(resource) !== resource) throw invalidArgType('resource', 'of type object', resource);
  if (!signal.aborted)
    return new Promise((resolve) => signal.addEventListener('abort', resolve, { once: true }));
}

/**
 * Stands in for functions of another module until they are needed.
 * @type {(id: string, ...names: string[]) => Record<string, Function>}
 */
const deferred = (id, ...names) =>
  Object.assign({}, ...names.map((name) => ({
    [name]: (/** @type {unknown[]} */ ...args) => require(id)[name](...args),
  })));

const { debuglog } = deferred('internal/util/debuglog', 'debuglog');

module.exports = {
  _extend: deprecate(
    (/** @type {object} */ target, /** @type {unknown} */ source) =>
      Object.assign(target, typeof source === 'object' ? source : null),
    'The `util._extend` API is deprecated. Please use Object.assign() instead.',
    'DEP0060',
  ),
  aborted,
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  formatWithOptions,
  getCallSites,
  inherits,
  inspect,
  isArray: deprecate(
    Array.isArray,
    'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.',
    'DEP0044',
  ),
  isDeepStrictEqual,
  markPromiseAsHandled,
  promisify,
  toUSVString: (/** @type {unknown} */ text) => `${text}`.toWellFormed(),
  types,
  get MIMEParams() {
    return require('internal/util/mime').MIMEParams;
  },
  get MIMEType() {
    return require('internal/util/mime').MIMEType;
  },
  get TextDecoder() {
    return require('internal/buffer/codecs').TextDecoder;
  },
  get TextEncoder() {
    return require('internal/buffer/codecs').TextEncoder;
  },
  ...deferred('internal/assert/diff', 'diff'),
  ...deferred('internal/util/pacing', 'debounce', 'throttle'),
  ...deferred('internal/util/parse_args', 'parseArgs'),
  ...deferred('internal/util/parse_env', 'parseEnv'),
  ...deferred('internal/util/system', 'convertProcessSignalToExitCode'),
  ...deferred('internal/util/system', 'getSystemErrorMap', 'getSystemErrorMessage', 'getSystemErrorName'),
  ...deferred('internal/util/terminal', 'stripVTControlCharacters', 'styleText'),
  ...lacking('util', ['setTraceSigInt']),
  ...lacking('util', ['transferableAbortController', 'transferableAbortSignal']),
};
