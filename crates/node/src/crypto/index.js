'use strict';

const native = require('internal/crypto/native');
const random = require('internal/crypto/random');
const { defineLazy } = require('internal/inherit');
const { checkObject, checkType, lacking } = require('internal/validate');

const LACKING = `Certificate Cipheriv Decipheriv DiffieHellman DiffieHellmanGroup ECDH Sign Verify X509Certificate
  argon2 argon2Sync checkPrime checkPrimeSync createCipheriv createDecipheriv createDiffieHellman
  createDiffieHellmanGroup createECDH createMac createPrivateKey createPublicKey createSign createVerify decapsulate
  diffieHellman encapsulate generateKeyPair generateKeyPairSync generatePrime generatePrimeSync getCipherInfo
  getDiffieHellman hkdf hkdfSync privateDecrypt privateEncrypt publicDecrypt publicEncrypt randomUUIDv7 scrypt
  scryptSync setEngine setFips sign verify`;

/** @type {typeof import('internal/crypto/hash') | undefined} */
let hashClasses;
// They are streams, which a script that only wants an id need not load.
const hashes = () => (hashClasses ??= require('internal/crypto/hash'));
/** @type {(type: Function, code: string) => Function} */
const deprecated = (type, code) => require('util').deprecate(type, `crypto.${type.name} constructor is deprecated.`, code);
const keys = () => require('internal/crypto/keys');
const web = () => require('internal/crypto/web').crypto;

module.exports = {
  ...random,
  // Node's old names, which packages for cookies and passwords still call.
  ...Object.fromEntries(['pseudoRandomBytes', 'prng', 'rng'].map((name) => [name, random.randomBytes])),
  ...lacking('crypto', LACKING.split(/\s+/)),
  getHashes: native.getHashes,
  timingSafeEqual: native.timingSafeEqual,
  getCiphers: () => [],
  getCurves: () => [],
  getFips: () => 0,
  /** @type {(array: unknown) => unknown} */
  getRandomValues: (array) => web().getRandomValues(array),
  /** @type {(algorithm: string, options?: object) => any} */
  createHash: (algorithm, options) => new (hashes().Hash)(algorithm, options),
  /** @type {(algorithm: string, key: unknown, options?: object) => any} */
  createHmac: (algorithm, key, options) => new (hashes().Hmac)(algorithm, key, options),

  /** @type {(algorithm: string, data: unknown, options?: any) => any} */
  hash(algorithm, data, options = 'hex') {
    if (typeof options === 'string') return native.hash(algorithm, data, options);
    checkObject(options, 'options');
    // Only to check the length, since each hash here has just one.
    if (options.outputLength !== undefined) hashes().Hash(algorithm, options);
    return native.hash(algorithm, data, options.outputEncoding ?? 'hex');
  },

  /** @type {(password: unknown, salt: unknown, iterations: number, length: number, digest: string) => Buffer} */
  pbkdf2Sync: (password, salt, iterations, length, digest) =>
    native.pbkdf2(password, salt, iterations, length, digest),

  /** @type {(password: unknown, salt: unknown, iterations: number, length: number, digest: any, callback: Function) => void} */
  pbkdf2(password, salt, iterations, length, digest, callback) {
    if (typeof digest === 'function') [digest, callback] = [undefined, digest];
    checkType(callback, 'callback', 'function');
    native.pbkdf2(password, salt, iterations, length, digest, (key) => callback(null, key));
  },
};

for (const [name, load] of Object.entries({
  Hash: () => deprecated(hashes().Hash, 'DEP0179'),
  Hmac: () => deprecated(hashes().Hmac, 'DEP0181'),
  KeyObject: () => keys().KeyObject,
  createSecretKey: () => keys().createSecretKey,
  generateKey: () => keys().generateKey,
  generateKeySync: () => keys().generateKeySync,
  subtle: () => web().subtle,
  webcrypto: web,
})) {
  defineLazy(module.exports, name, load);
}
