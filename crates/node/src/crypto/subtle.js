'use strict';
// `crypto.subtle`, for digests, HMAC and PBKDF2.

const { Buffer } = require('buffer');
const { bytesOf } = require('internal/crypto/keys');
const native = require('internal/crypto/native');
const { refusal } = require('internal/crypto/web');
const { coded, invalidArgType, unsupported } = require('internal/errors');
const { checkList } = require('internal/validate');
const { defineInspection, defineInterface, illegalConstructor, invalidThis, pick } = require('internal/web');

/** @typedef {{ extractable: boolean, algorithm: any, usages: string[] }} Traits */

/** The bits in a block of each hash, which is the default length of its HMAC's key. */
const BLOCK_BITS = new Map([
  ['SHA-1', 512], ['SHA-256', 512], ['SHA-384', 1024], ['SHA-512', 1024],
  ['SHA3-256', 1088], ['SHA3-384', 832], ['SHA3-512', 576],
]);
const USAGES = { HMAC: ['sign', 'verify'], PBKDF2: ['deriveKey', 'deriveBits'] };
const LACKING = /^(AES-|ARGON2|CHACHA20|CSHAKE|ECD|ED\d|HKDF|KMAC|ML-|RSA|X\d)/;

/** @type {WeakMap<object, Traits>} */
const traits = new WeakMap();

/** @param {object} key */
function traitsOf(key) {
  const found = traits.get(key);
  if (found === undefined) throw invalidThis('CryptoKey');
  return found;
}

class CryptoKey {
  constructor() {
    throw illegalConstructor();
  }

  get type() {
    traitsOf(this);
    return 'secret';
  }

  get extractable() {
    return traitsOf(this).extractable;
  }

  get algorithm() {
    const { algorithm } = traitsOf(this);
    return { ...algorithm, ...(algorithm.hash && { hash: { ...algorithm.hash } }) };
  }

  get usages() {
    return [...traitsOf(this).usages];
  }
}

/** @type {(algorithm: any, member: string) => any} */
function required(algorithm, member) {
  if (algorithm[member] !== undefined) return algorithm[member];
  throw coded(TypeError, 'ERR_MISSING_OPTION', `Failed to normalize algorithm: '${member}' is required`);
}

/**
 * Which of `known` an algorithm is, given as its name or as an object.
 * @type {(algorithm: any, known: string[]) => string}
 */
function nameOf(algorithm, known) {
  const given = `${Object(algorithm) === algorithm ? required(algorithm, 'name') : algorithm}`;
  const name = given.toUpperCase();
  if (known.includes(name)) return name;
  throw LACKING.test(name)
    ? unsupported(`${given} in crypto.subtle`)
    : refusal('Unrecognized algorithm name', 'NotSupportedError');
}

/** @type {(algorithm: any) => string} */
const hashName = (algorithm) => nameOf(algorithm, [...BLOCK_BITS.keys()]);

/** @type {(algorithm: any) => number} */
const hmacBits = (algorithm) => algorithm.length ?? BLOCK_BITS.get(hashName(required(algorithm, 'hash')));

/** @type {(hash: string) => string} */
const jwkAlgorithm = (hash) => `HS${hash.slice('SHA-'.length)}`;

/** @type {(bytes: Buffer, algorithm: any, extractable: unknown, wanted: string[]) => CryptoKey} */
function newKey(bytes, algorithm, extractable, wanted) {
  const name = /** @type {keyof typeof USAGES} */ (nameOf(algorithm, Object.keys(USAGES)));
  checkList(wanted, 'keyUsages');
  if (wanted.some((usage) => !USAGES[name].includes(usage))) {
    throw refusal(`Unsupported key usage for ${name} key`, 'SyntaxError');
  }
  if (wanted.length === 0) throw refusal('Usages cannot be empty when importing a secret key.', 'SyntaxError');
  if (name === 'PBKDF2' && extractable) throw refusal('PBKDF2 keys are not extractable', 'SyntaxError');
  const key = native.conceal(bytes, CryptoKey.prototype, true);
  traits.set(key, {
    extractable: Boolean(extractable),
    algorithm: { name, ...(name === 'HMAC' && hmacParameters(algorithm, bytes.length * 8)) },
    usages: USAGES[name].filter((usage) => wanted.includes(usage)),
  });
  return key;
}

/** @type {(algorithm: any, length: number) => object} */
function hmacParameters(algorithm, length) {
  const hash = { name: hashName(required(algorithm, 'hash')) };
  if (length === 0) throw refusal('Zero-length key is not supported', 'DataError');
  if ((algorithm.length ?? length) !== length) throw refusal('Invalid key length', 'DataError');
  return { length, hash };
}

/** @type {(jwk: any, algorithm: any, extractable: unknown, usages: string[]) => Buffer} */
function readJwk(jwk, algorithm, extractable, usages) {
  const alg = jwkAlgorithm(hashName(required(algorithm, 'hash')));
  const faults = {
    'Invalid JWK "kty" Parameter': jwk?.kty !== 'oct',
    'Invalid keyData': typeof jwk?.k !== 'string',
    'Invalid JWK "use" Parameter': (jwk?.use ?? 'sig') !== 'sig',
    'Key operations and usage mismatch': jwk?.key_ops && usages.some((usage) => !jwk.key_ops.includes(usage)),
    'JWK "ext" Parameter and extractable mismatch': jwk?.ext === false && extractable,
    'JWK "alg" does not match the requested algorithm': (jwk?.alg ?? alg) !== alg,
  };
  const fault = Object.entries(faults).find(([, applies]) => applies);
  if (fault) throw refusal(fault[0], 'DataError');
  return Buffer.from(jwk.k, 'base64url');
}

/** @type {(key: any) => Traits} */
function expectKey(key) {
  if (!traits.has(key)) throw invalidArgType('key', 'an instance of CryptoKey', key);
  return traitsOf(key);
}

/**
 * The algorithm of a key, if it is of the kind that `usage` needs and may be so used.
 * @type {(key: unknown, algorithm: unknown, kind: string, usage: string) => any}
 */
function permit(key, algorithm, kind, usage) {
  nameOf(algorithm, [kind]);
  const { algorithm: own, usages } = expectKey(key);
  if (own.name !== kind) throw refusal('Key algorithm mismatch', 'InvalidAccessError');
  if (!usages.includes(usage)) throw refusal(`Unable to use this key to ${usage}`, 'InvalidAccessError');
  return own;
}

/** @type {(state: object, data: unknown) => Promise<Buffer>} */
const conclude = (state, data) => new Promise((resolve) => native.conclude(state, bytesOf(data, 'data'), resolve));

/** @type {(algorithm: unknown, key: unknown, data: unknown, usage: string) => Promise<Buffer>} */
const hmac = (algorithm, key, data, usage) =>
  conclude(native.startHmac(permit(key, algorithm, 'HMAC', usage).hash.name, key), data);

/** @type {(algorithm: any, key: unknown, bits: number, usage: string) => Promise<Buffer>} */
function derive(algorithm, key, bits, usage) {
  permit(key, algorithm, 'PBKDF2', usage);
  const [hash, salt, iterations] = ['hash', 'salt', 'iterations'].map((member) => required(algorithm, member));
  if (bits === null || bits % 8 !== 0) throw refusal('length must be a multiple of 8', 'OperationError');
  if (iterations === 0) throw refusal('iterations cannot be zero', 'OperationError');
  return new Promise((resolve) =>
    native.pbkdf2(key, bytesOf(salt, 'salt'), iterations, bits / 8, hashName(hash), resolve),
  );
}

// A Buffer from the native half is the whole of its ArrayBuffer.
class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
  }

  /** @type {(algorithm: unknown, data: unknown) => Promise<ArrayBufferLike>} */
  async digest(algorithm, data) {
    return (await conclude(native.startHash(hashName(algorithm)), data)).buffer;
  }

  /** @type {(algorithm: unknown, key: unknown, data: unknown) => Promise<ArrayBufferLike>} */
  async sign(algorithm, key, data) {
    return (await hmac(algorithm, key, data, 'sign')).buffer;
  }

  /** @type {(algorithm: unknown, key: unknown, signature: unknown, data: unknown) => Promise<boolean>} */
  async verify(algorithm, key, signature, data) {
    const given = Buffer.from(bytesOf(signature, 'signature'));
    const expected = await hmac(algorithm, key, data, 'verify');
    return given.length === expected.length && native.timingSafeEqual(given, expected);
  }

  /** @type {(algorithm: unknown, key: unknown, length: number) => Promise<ArrayBufferLike>} */
  async deriveBits(algorithm, key, length) {
    return (await derive(algorithm, key, length, 'deriveBits')).buffer;
  }

  /** @type {(algorithm: unknown, key: unknown, kind: unknown, extractable: boolean, usages: string[]) => Promise<CryptoKey>} */
  async deriveKey(algorithm, key, kind, extractable, usages) {
    nameOf(kind, ['HMAC']);
    return newKey(await derive(algorithm, key, hmacBits(kind), 'deriveKey'), kind, extractable, usages);
  }

  /** @type {(algorithm: unknown, extractable: boolean, usages: string[]) => Promise<CryptoKey>} */
  async generateKey(algorithm, extractable, usages) {
    nameOf(algorithm, ['HMAC']);
    const bytes = await new Promise((resolve) => native.random(hmacBits(algorithm) >> 3, resolve));
    return newKey(bytes, algorithm, extractable, usages);
  }

  /** @type {(format: string, data: unknown, algorithm: unknown, extractable: boolean, usages: string[]) => Promise<CryptoKey>} */
  async importKey(format, data, algorithm, extractable, usages) {
    const name = nameOf(algorithm, Object.keys(USAGES));
    const [isRaw, isJwk] = [format === 'raw' || format === 'raw-secret', format === 'jwk' && name === 'HMAC'];
    if (!isRaw && !isJwk) throw refusal(`Unable to import ${name} using ${format} format`, 'NotSupportedError');
    const bytes = isRaw ? Buffer.from(bytesOf(data, 'keyData')) : readJwk(data, algorithm, extractable, usages);
    return newKey(bytes, algorithm, extractable, usages);
  }

  /** @type {(format: string, key: object) => Promise<object>} */
  async exportKey(format, key) {
    const { algorithm, extractable, usages } = expectKey(key);
    if (!extractable) throw refusal('key is not extractable', 'InvalidAccessError');
    const bytes = native.reveal(key);
    if (format === 'raw' || format === 'raw-secret') return bytes.buffer;
    if (format !== 'jwk') throw refusal(`Unable to export HMAC secret key using ${format} format`, 'NotSupportedError');
    const alg = jwkAlgorithm(algorithm.hash.name);
    return { key_ops: [...usages], ext: true, alg, kty: 'oct', k: bytes.toString('base64url') };
  }
}

for (const name of ['decrypt', 'encrypt', 'getPublicKey', 'unwrapKey', 'wrapKey']) {
  Reflect.set(SubtleCrypto.prototype, name, () => Promise.reject(unsupported(`crypto.subtle.${name}`)));
}

defineInterface(SubtleCrypto);
defineInterface(CryptoKey);
defineInspection(CryptoKey, pick(['type', 'extractable', 'algorithm', 'usages']));

module.exports = { CryptoKey, SubtleCrypto, subtle: Object.create(SubtleCrypto.prototype) };
