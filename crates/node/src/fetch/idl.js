'use strict';
// What the classes of `fetch` share: checks of arguments, and iteration over pairs.

const { URL } = require('url');
const { defineInterface, privateSlot } = require('internal/web');

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

/**
 * A slot whose complaint is worded as fetch's classes do.
 * @type {(name: string) => import('internal/web').Slot<any>}
 */
const slotOf = (name) => privateSlot(name, () => new TypeError('Illegal invocation'));

/** @type {(where: string, given: IArguments, count: number) => void} */
function demand(where, { length }, count) {
  if (length >= count) return;
  throw new TypeError(`${where}: ${count} argument${count > 1 ? 's' : ''} required, but${length ? ' only' : ''} ${length} found.`);
}

/** @param {unknown} value */
function byteString(value) {
  const text = `${value}`;
  const at = text.search(/[^\0-\xff]/);
  if (at < 0) return text;
  const fault = `the character at index ${at} has a value of ${text.charCodeAt(at)} which is greater than 255`;
  throw new TypeError(`Cannot convert argument to a ByteString because ${fault}.`);
}

/** @type {(value: unknown, where: string) => any} */
function optionsOf(value, where) {
  if (value == null || Object(value) === value) return value ?? {};
  throw new TypeError(`${where}: Expected ${String(value)} to be one of: Null, Undefined, Object.`);
}

/** @type {(input: unknown) => URL} */
function parseUrl(input) {
  const text = `${input}`;
  try {
    return new URL(text);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${text}`, { cause });
  }
}

/**
 * Gives a class `keys`, `values`, `entries`, `forEach` and its iterator. Each step sees the pairs as they are then.
 * @type {(type: Function, pairsOf: (instance: any) => [string, unknown][]) => void}
 */
function definePairs(type, pairsOf) {
  const name = `${type.name} Iterator`;
  const steps = slotOf(name);
  const prototype = Object.create(Iterator.prototype);
  Object.assign(prototype, {
    next() {
      return steps.of(this)();
    },
  });
  defineInterface({ name, prototype });

  /** @type {(instance: unknown, pick: (pair: [string, unknown]) => unknown) => any} */
  function iterate(instance, pick) {
    pairsOf(instance);
    let at = 0;
    return steps.set(Object.create(prototype), () => {
      const pair = pairsOf(instance)[at];
      if (pair) at++;
      return { value: pair && pick(pair), done: !pair };
    });
  }

  Object.assign(type.prototype, {
    keys() {
      return iterate(this, (pair) => pair[0]);
    },
    values() {
      return iterate(this, (pair) => pair[1]);
    },
    entries() {
      return iterate(this, (pair) => [pair[0], pair[1]]);
    },
    /** @param {unknown} visit */
    forEach(visit, self = undefined) {
      if (typeof visit !== 'function') {
        throw new TypeError(`Failed to execute 'forEach' on '${type.name}': parameter 1 is not of type 'Function'.`);
      }
      for (let at = 0, pair; (pair = pairsOf(this)[at]); at++) visit.call(self, pair[1], pair[0], this);
    },
  });
  Object.defineProperty(type.prototype, Symbol.iterator, { value: type.prototype.entries, writable: true, configurable: true });
}

module.exports = { TOKEN, byteString, definePairs, demand, optionsOf, parseUrl, slotOf };
