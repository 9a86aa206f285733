'use strict';
// Secret keys, which are the only kind that jsrun has.

const { Buffer } = require('buffer');
const { isAnyArrayBuffer, isCryptoKey, isKeyObject } = require('util/types');
const { conceal, random, reveal, timingSafeEqual } = require('internal/crypto/native');
const { invalidArgType, invalidArgValue } = require('internal/errors');
const { checkInteger, checkObject, checkOneOf, checkType } = require('internal/validate');
const { illegalConstructor } = require('internal/web');

class KeyObject {
  constructor() {
    throw illegalConstructor();
  }

  /** @param {any} key */
  static from(key) {
    if (!isCryptoKey(key)) throw invalidArgType('key', 'an instance of CryptoKey', key);
    return keyOf(reveal(key));
  }

  get type() {
    return 'secret';
  }

  /** @param {any} other */
  equals(other) {
    if (!isKeyObject(other)) throw invalidArgType('otherKeyObject', 'an instance of KeyObject', other);
    const [mine, theirs] = [this, other].map(reveal);
    return mine.length === theirs.length && timingSafeEqual(mine, theirs);
  }
}

Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: 'KeyObject', configurable: true });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return reveal(this).length;
  }

  /** @param {any} [options] */
  export(options = {}) {
    checkObject(options, 'options');
    checkOneOf(options.format, 'options.format', [undefined, 'buffer', 'jwk']);
    return options.format === 'jwk' ? { kty: 'oct', k: reveal(this).toString('base64url') } : reveal(this);
  }
}

/** @type {(bytes: Uint8Array) => SecretKeyObject} */
const keyOf = (bytes) => conceal(bytes, SecretKeyObject.prototype, false);

/**
 * The bytes of an array buffer or of a view of one.
 * @type {(source: unknown, name: string) => Uint8Array}
 */
function bytesOf(source, name) {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (isAnyArrayBuffer(source)) return new Uint8Array(source);
  throw invalidArgType(name, 'an instance of ArrayBuffer, Buffer, TypedArray, or DataView', source);
}

/** @type {(key: unknown, encoding?: BufferEncoding) => SecretKeyObject} */
const createSecretKey = (key, encoding) =>
  keyOf(typeof key === 'string' ? Buffer.from(key, encoding) : bytesOf(key, 'key'));

/** @type {(type: string, options: any) => number} */
function keySize(type, options) {
  checkType(type, 'type', 'string');
  checkObject(options, 'options');
  if (type === 'hmac') checkInteger(options.length, 'options.length', 8, 2 ** 31 - 1);
  else if (type === 'aes') checkOneOf(options.length, 'options.length', [128, 192, 256]);
  else throw invalidArgValue('type', type, 'must be a supported key type');
  return options.length >> 3;
}

/** @type {(type: string, options: any) => SecretKeyObject} */
const generateKeySync = (type, options) => keyOf(random(keySize(type, options)));

/** @type {(type: string, options: any, callback: Function) => void} */
function generateKey(type, options, callback) {
  checkType(callback, 'callback', 'function');
  random(keySize(type, options), (bytes) => callback(null, keyOf(bytes)));
}

module.exports = { KeyObject, bytesOf, createSecretKey, generateKey, generateKeySync };
