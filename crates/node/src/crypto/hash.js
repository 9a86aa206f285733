'use strict';
// `Hash` and `Hmac`. Few are used as streams, so each becomes one when first treated as one.

const { Buffer } = require('buffer');
const { absorb, finish, fork, startHash, startHmac } = require('internal/crypto/native');
const { coded } = require('internal/errors');
const { extend, inherit } = require('internal/inherit');
const { Transform } = require('internal/stream/transform');
const { checkInteger } = require('internal/validate');

const STATE = Symbol('state');
const SPENT = Symbol('spent');

/** @type {(hash: any, state: object, options: any) => any} */
function begin(hash, state, options) {
  hash._options = options;
  hash[STATE] = state;
  const length = options?.outputLength;
  if (length === undefined) return hash;
  checkInteger(length, 'options.outputLength', 0, 2 ** 32 - 1);
  if (length === finish(fork(state)).length) return hash;
  throw coded(Error, 'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH', `This hash cannot give ${length} bytes`);
}

/**
 * @this {any}
 * @param {string} algorithm
 * @param {any} [options]
 * @returns {any}
 */
function Hash(algorithm, options) {
  return begin(this instanceof Hash ? this : Object.create(Hash.prototype), startHash(algorithm), options);
}

/**
 * @this {any}
 * @param {string} algorithm
 * @param {unknown} key
 * @param {any} [options]
 * @returns {any}
 */
function Hmac(algorithm, key, options) {
  if (typeof key === 'string' && options?.encoding) key = Buffer.from(key, options.encoding);
  return begin(this instanceof Hmac ? this : Object.create(Hmac.prototype), startHmac(algorithm, key), options);
}

for (const type of [Hash, Hmac]) {
  inherit(type, Transform, {
    /** @type {(data: unknown, encoding?: string) => any} */
    update(data, encoding) {
      absorb(this[STATE], data, encoding);
      return this;
    },

    /** @type {(chunk: unknown, encoding: string, done: () => void) => void} */
    _transform(chunk, encoding, done) {
      absorb(this[STATE], chunk, encoding);
      done();
    },

    /** @param {(error: null, digest: Buffer) => void} done */
    _flush(done) {
      done(null, type === Hash ? finish(fork(this[STATE])) : this.digest());
    },
  });

  for (const side of ['_readableState', '_writableState']) {
    extend(type.prototype, {
      get [side]() {
        if (!Object.hasOwn(this, STATE)) return undefined;
        Transform.call(this, this._options);
        return this[side];
      },

      /** @param {unknown} value */
      set [side](value) {
        Object.defineProperty(this, side, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}

extend(Hash.prototype, {
  /** @param {string} [encoding] */
  digest(encoding) {
    return finish(this[STATE], encoding && `${encoding}`);
  },

  /** @param {any} [options] */
  copy(options) {
    return begin(Object.create(Hash.prototype), fork(this[STATE]), options);
  },
});

extend(Hmac.prototype, {
  /** @param {string} [encoding] */
  digest(encoding) {
    // Where a `Hash` throws, an `Hmac` gives nothing.
    if (this[SPENT]) return Buffer.isEncoding(`${encoding}`) ? '' : Buffer.alloc(0);
    this[SPENT] = true;
    return finish(this[STATE], encoding && `${encoding}`);
  },
});

module.exports = /** @type {{ Hash: any, Hmac: any }} */ ({ Hash, Hmac });
