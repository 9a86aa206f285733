'use strict';
// The global `crypto`.

const { randomFillSync, randomUUID } = require('internal/crypto/random');
const { defineInterface, illegalConstructor } = require('internal/web');

const MOST_RANDOM_BYTES = 65536;

/** @type {(message: string, name: string) => Error} */
const refusal = (message, name) => new (require('internal/event_target/dom_exception').DOMException)(message, name);

class Crypto {
  constructor() {
    throw illegalConstructor();
  }

  /** @returns {object} */
  get subtle() {
    return require('internal/crypto/subtle').subtle;
  }

  /** @param {any} array */
  getRandomValues(array) {
    if (!ArrayBuffer.isView(array) || !/Int|Uint/.test(Reflect.get(array, Symbol.toStringTag))) {
      throw refusal('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
    }
    if (array.byteLength > MOST_RANDOM_BYTES) {
      throw refusal('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
    }
    return randomFillSync(array);
  }

  randomUUID() {
    return randomUUID();
  }
}

defineInterface(Crypto);

module.exports = { Crypto, crypto: /** @type {Crypto} */ (Object.create(Crypto.prototype)), refusal };
