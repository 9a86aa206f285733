import { once } from 'node:events';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import zlib from 'node:zlib';

const flush = (stream, ...kind) => new Promise((resolve) => stream.flush(...kind, resolve));
const lines = Array.from({ length: 300 }, (_, at) => `line ${at}\n`);

for (const [pack, unpack] of [['Gzip', 'Unzip'], ['Deflate', 'Inflate'], ['BrotliCompress', 'BrotliDecompress']]) {
  const packed = await buffer(Readable.from(lines).pipe(zlib[`create${pack}`]({ chunkSize: 64 })));
  const unpacker = new zlib[unpack]({ chunkSize: 64 });
  const byteByByte = Readable.from([...packed].map((byte) => Buffer.of(byte)));
  console.log(pack, (await text(byteByByte.pipe(unpacker))) === lines.join(''), unpacker.bytesWritten === packed.length);
}

// Each message is readable as soon as it is flushed, as a WebSocket needs.
for (const [pack, unpack] of [['DeflateRaw', 'InflateRaw'], ['BrotliCompress', 'BrotliDecompress']]) {
  const [sender, receiver] = [zlib[pack](), zlib[unpack]()];
  sender.on('data', (chunk) => receiver.write(chunk));
  receiver.on('data', (chunk) => console.log('received', `${chunk}`));
  for (const message of ['hello', 'hello', 'after a reset']) {
    if (message !== 'hello') [sender, receiver].forEach((stream) => stream.reset());
    sender.write(message);
    await flush(sender, pack === 'DeflateRaw' ? zlib.constants.Z_SYNC_FLUSH : undefined);
    await flush(receiver);
    console.log('flushed');
  }
  await new Promise((resolve) => sender.close(resolve));
  receiver.close();
}

// Output waits for its reader, however little input it comes from.
const bomb = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(4 << 20)));
await once(bomb, 'readable');
for (let turn = 0; turn < 40; turn++) await new Promise((resolve) => zlib.gzip('', resolve));
console.log(bomb.readableLength <= 128 * 1024, (await buffer(bomb)).length);

const stored = zlib.createDeflate({ level: 9 });
stored.write('a'.repeat(100));
await new Promise((resolve) => stored.params(0, zlib.constants.Z_DEFAULT_STRATEGY, resolve));
const mixed = await buffer(stored.end('b'.repeat(100)));
console.log(mixed.includes('aaaa'), mixed.includes('b'.repeat(100)), zlib.inflateSync(mixed).length);

async function events(stream, ...chunks) {
  const seen = [];
  for (const name of ['data', 'finish', 'end', 'error']) stream.on(name, (it) => seen.push(`${name} ${it?.code ?? it ?? ''}`));
  for (const chunk of chunks) stream.write(chunk);
  await new Promise((resolve) => stream.end().on('close', resolve));
  console.log(seen.filter((it) => it !== 'finish ').join());
}
await events(zlib.createGunzip(), zlib.gzipSync('a'), zlib.gzipSync('b'));
await events(zlib.createGunzip(), zlib.gzipSync('cut').subarray(0, -2), Buffer.alloc(0));
await events(zlib.createGunzip(), 'junk');
await events(zlib.createGunzip());
await events(zlib.createInflate(), Buffer.concat([zlib.deflateSync('a'), Buffer.from('junk')]));
await events(zlib.createInflate(), zlib.deflateSync('a'), 'junk', 'more');
await events(zlib.createBrotliDecompress(), zlib.brotliCompressSync('a'), 'junk');
