const crypto = require('node:crypto');
const { Readable, Transform } = require('node:stream');

const names = 'md5 sha1 sha224 sha256 sha384 sha512 sha512-224 sha512-256 sha3-224 sha3-256 sha3-384 sha3-512';
for (const name of [...names.split(' '), 'SHA-256', 'RSA-SHA1']) {
  console.log(name, crypto.getHashes().includes(name), crypto.hash(name, 'née', 'base64url'));
  console.log(crypto.createHmac(name, 'k'.repeat(200)).update('a').digest('base64'));
  console.log(crypto.pbkdf2Sync('password', Buffer.from('salt'), 3, 70, name).toString('base64', 60));
}

const hash = crypto.createHash('sha1').update('6162', 'hex').update(new Uint16Array([1, 2]).subarray(1));
console.log(hash.copy().update(new DataView(new ArrayBuffer(3))).digest('hex'), hash.digest());
console.log(crypto.hash('md5', Buffer.from('a')), crypto.hash('md5', '\ud800', { outputEncoding: 'buffer' }));

const key = crypto.createSecretKey('6162', 'hex');
console.log(key, key.type, key.symmetricKeySize, key.export(), key.export({ format: 'jwk' }));
console.log(key.equals(crypto.createSecretKey('ab')), key.equals(crypto.generateKeySync('hmac', { length: 64 })));
console.log(key instanceof crypto.KeyObject, require('node:util').types.isKeyObject(key));
for (const same of [key, 'ab', new Uint8Array([97, 98]).buffer]) console.log(crypto.createHmac('md5', same).digest('hex'));
const hmac = crypto.createHmac('md5', '6162', { encoding: 'hex' });
console.log(hmac.digest('hex'), hmac.digest(), hmac.digest('hex'));
console.log(crypto.createHmac('md5', key).digest({ toString: () => 'hex' }));
console.log(['ab', 'ac'].map((text) => crypto.timingSafeEqual(Buffer.from(text), key.export())));

for (const attempt of [
  () => hash.digest(),
  () => hash.update('a'),
  () => hash instanceof crypto.Hash && new crypto.Hmac('md5', key) instanceof crypto.Hmac,
  () => hash.copy(),
  () => crypto.createHash('none'),
  () => crypto.createHash(),
  () => crypto.createHash('md5').update(1),
  () => crypto.createHash('md5').update('abc', 'hex'),
  () => crypto.createHmac('none', 'key'),
  () => crypto.createHmac('md5', 1),
  () => crypto.hash('none', ''),
  () => crypto.hash('md5', '', 'morse'),
  () => crypto.pbkdf2Sync('', '', 0, 1, 'md5'),
  () => crypto.pbkdf2Sync(1, '', 1, 1, 'md5'),
  () => crypto.pbkdf2('', '', 1, 1, () => {}),
  () => crypto.timingSafeEqual('a', 'a'),
  () => crypto.timingSafeEqual(Buffer.alloc(1), Buffer.alloc(2)),
  () => key.export({ format: 'pem' }),
  () => crypto.generateKeySync('aes', { length: 8 }),
]) {
  try {
    console.log(attempt());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}

crypto.pbkdf2('a', 'b', 2, 8, 'sha256', async (error, derived) => {
  console.log(error, derived);
  const piped = Readable.from(['a', Buffer.from('b')]).pipe(crypto.createHash('md5'));
  console.log(piped instanceof Transform, await piped.setEncoding('hex').toArray(), piped.digest('hex'));
  console.log(crypto.createHmac('md5', 'k').end('ab').read());
  crypto.randomFill(new Uint32Array(6), 1, 4, (error, words) => console.log(error, words[0], words[5], words.some(Boolean)));
});
process.nextTick(() => console.log('the pool answers later'));

try {
  console.log(crypto.hash('md5', 'a', { outputLength: 16 }));
  console.log(crypto.hash('md5', 'a', { outputLength: 4 }));
} catch (error) {
  console.log(error.name);
}
console.log(['pseudoRandomBytes', 'prng', 'rng'].map((name) => crypto[name](5).length));
