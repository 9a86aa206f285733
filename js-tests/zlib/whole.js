const zlib = require('node:zlib');
const { promisify } = require('node:util');

const text = 'the quick brown fox '.repeat(60_000);
const dictionary = Buffer.from('quick brown fox');
const show = (attempt) => {
  try {
    console.log(attempt());
  } catch (error) {
    console.log(error.name, error.code, error.errno, error.message);
  }
};

const PAIRS = [
  ['deflate', 'inflate'], ['deflate', 'unzip'], ['gzip', 'gunzip'], ['gzip', 'unzip'], ['deflateRaw', 'inflateRaw'],
];
for (const [pack, unpack] of PAIRS) {
  const variants = [{}, { level: 0 }, { level: 9, memLevel: 1, strategy: 3 }, { windowBits: 9 }, { dictionary }];
  const trip = (options) => `${zlib[`${unpack}Sync`](zlib[`${pack}Sync`](text, options), options)}` === text;
  console.log(pack, unpack, variants.map(trip), zlib[`${pack}Sync`]('a').toString('hex'));
}
const quick = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 1 } };
console.log(`${zlib.brotliDecompressSync(zlib.brotliCompressSync(text, quick))}` === text);
console.log(`${zlib.brotliDecompressSync(Buffer.from('Gw4A+KXCxMaCQpgDAA==', 'base64'), { finishFlush: 1 })}`);
console.log(zlib.brotliDecompressSync(zlib.brotliCompressSync(new Uint16Array([1, 2]).buffer)));
console.log(zlib.crc32('hello'), zlib.crc32(Buffer.from('llo'), zlib.crc32('he')), zlib.crc32(''));
console.log(zlib.codes[-3], zlib.Z_FINISH, zlib.constants.BROTLI_DECODER_ERROR_UNREACHABLE);

const [a, b] = ['a', 'b'].map((letter) => zlib.gzipSync(letter));
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
[
  () => zlib.unzipSync(join(a, b, '\0\0')),
  () => zlib.gunzipSync(join(a, 'junk')),
  () => zlib.inflateSync(join(zlib.deflateSync('a'), 'junk'), { info: true }).engine.bytesWritten,
  () => zlib.inflateSync(join(zlib.deflateSync('a'), 'junk'), { rejectGarbageAfterEnd: true }),
  () => zlib.gunzipSync(join(a, b), { rejectGarbageAfterEnd: true }),
  () => zlib.gunzipSync(a.subarray(0, -1)),
  () => zlib.gunzipSync(a.subarray(0, -1), { finishFlush: zlib.constants.Z_SYNC_FLUSH }),
  () => zlib.gunzipSync(join(a.subarray(0, -8), 'checksum')),
  () => zlib.gunzipSync(''),
  () => zlib.inflateRawSync(Buffer.of(7)),
  () => zlib.inflateSync(zlib.deflateSync('a', { dictionary })),
  () => zlib.inflateSync(zlib.deflateSync('a', { dictionary }), { dictionary: Buffer.from('other') }),
  () => zlib.brotliDecompressSync('abcdefgh'),
  () => zlib.brotliDecompressSync(''),
  () => zlib.gunzipSync(zlib.gzipSync(text), { maxOutputLength: text.length }).length,
  () => zlib.gunzipSync(zlib.gzipSync(text), { maxOutputLength: text.length - 1 }),
  () => zlib.gzipSync(1),
  () => zlib.gzipSync('', { level: 10 }),
  () => zlib.gzipSync('', { windowBits: 8 }),
  () => zlib.gzipSync('', { chunkSize: 8 }),
  () => zlib.deflateSync('', { dictionary: 'text' }),
  () => zlib.brotliCompressSync('', { params: { 99: 1 } }),
  () => zlib.brotliCompressSync('', { params: { 4: 111 } }),
  () => zlib.gzip('a'),
  () => zlib.crc32(1),
].forEach(show);

zlib.gzip(text, async (error, packed) => {
  console.log(error, `${await promisify(zlib.gunzip)(packed)}` === text);
  await promisify(zlib.gunzip)(packed, { maxOutputLength: 10 }).catch((error) => console.log(error.code));
  zlib.inflate('junk', (...answer) => console.log(answer.length, answer[0].code));
});
process.nextTick(() => console.log('the pool answers later'));
