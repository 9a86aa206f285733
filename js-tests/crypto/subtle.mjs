import { KeyObject, createHmac, subtle, webcrypto } from 'node:crypto';

const bytes = (text) => new TextEncoder().encode(text);
const hex = (buffer) => Buffer.from(buffer).toString('hex');
const HMAC = { name: 'HMAC', hash: 'SHA-256' };

console.log(webcrypto === crypto, subtle === crypto.subtle, crypto instanceof Crypto, subtle instanceof SubtleCrypto);
for (const name of ['SHA-1', 'sha-256', { name: 'SHA-384' }, 'SHA-512']) {
  console.log(hex(await subtle.digest(name, bytes('abc'))));
}
const changing = bytes('abc');
const digest = subtle.digest('SHA-1', changing.buffer);
changing.fill(0);
console.log(await digest);

const key = await subtle.importKey('raw', bytes('secret'), HMAC, true, ['verify', 'sign']);
console.log(key instanceof CryptoKey, key.type, key.extractable, key.algorithm, key.usages);
const signature = await subtle.sign('HMAC', key, bytes('text'));
console.log(hex(signature), createHmac('sha256', KeyObject.from(key)).update('text').digest('hex'));
for (const [given, text] of [[signature, 'text'], [signature, 'other'], [signature.slice(1), 'text']]) {
  console.log(await subtle.verify(HMAC, key, given, bytes(text)));
}
const jwk = await subtle.exportKey('jwk', key);
const signer = await subtle.importKey('jwk', jwk, HMAC, false, ['sign']);
console.log(jwk, hex(await subtle.exportKey('raw', key)), hex(await subtle.sign('hmac', signer, bytes('text'))));
console.log((await subtle.generateKey({ name: 'HMAC', hash: 'SHA-512' }, false, ['sign'])).algorithm);

const password = await subtle.importKey('raw', bytes('password'), 'PBKDF2', false, ['deriveBits', 'deriveKey']);
const PBKDF2 = { name: 'PBKDF2', hash: 'SHA-1', salt: bytes('salt'), iterations: 2 };
console.log(hex(await subtle.deriveBits(PBKDF2, password, 160)));
console.log(hex(await subtle.exportKey('raw', await subtle.deriveKey(PBKDF2, password, HMAC, true, ['sign']))));

for (const attempt of [
  () => subtle.digest('MD5', bytes('')),
  () => subtle.digest('SHA-1', 'text'),
  () => subtle.verify('HMAC', signer, signature, bytes('')),
  () => subtle.exportKey('raw', signer),
  () => subtle.sign('HMAC', password, bytes('')),
  () => subtle.sign('HMAC', {}, bytes('')),
  () => subtle.importKey('raw', bytes(''), HMAC, false, ['sign']),
  () => subtle.importKey('raw', bytes('a'), HMAC, false, []),
  () => subtle.importKey('raw', bytes('a'), HMAC, false, ['encrypt']),
  () => subtle.importKey('raw', bytes('a'), 'HMAC', false, ['sign']),
  () => subtle.importKey('spki', bytes('a'), HMAC, false, ['sign']),
  () => subtle.importKey('jwk', { ...jwk, alg: 'HS1' }, HMAC, false, ['sign']),
  () => subtle.deriveBits(PBKDF2, password, 7),
  async () => crypto.getRandomValues(new Float32Array(1)),
  async () => crypto.getRandomValues(new Uint8Array(65537)),
]) {
  await attempt().then(console.log, (error) => console.log(error.name, error.code));
}
