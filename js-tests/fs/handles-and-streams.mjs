// A FileHandle and the file streams read, write and close in Node's order.
import fs from 'node:fs';
import fsp from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { scratch } from '../scratch.cjs';

const { at, failed } = scratch();
await fsp.writeFile(at('lines'), (async function* () { yield 'one\n'; yield Buffer.from('två\nthree'); })());
const handle = await fsp.open(at('lines'), 'r+');
console.log(await handle.write('O'), await handle.read(Buffer.alloc(2)), await fsp.readFile(handle, 'utf8'), (await handle.stat()).size);
await handle.close();
await handle.readFile().catch(failed);
for await (const line of (await fsp.open(at('lines'))).readLines()) console.log(line);

const watched = (name, stream, events) => {
  const seen = [];
  for (const event of events) stream.on(event, () => seen.push(event));
  return stream.on('close', () => (order[name] = seen.join()));
};
const order = {};
const reader = watched('reader', fs.createReadStream(at('lines'), { start: 1, end: 7, highWaterMark: 3 }), ['open', 'ready', 'end']);
const writer = watched('writer', fs.createWriteStream(at('copy')), ['open', 'ready', 'finish']);
console.log(reader.pending, reader instanceof fs.ReadStream);
await pipeline(reader, writer);
console.log(order.reader, order.writer, reader.bytesRead, writer.bytesWritten, [fs.readFileSync(at('copy'), 'utf8')]);
await pipeline(['x'], fs.createWriteStream(at('no/such'))).catch(failed);

const large = Buffer.alloc(1_200_000, 'abc');
await fsp.writeFile(at('large'), large);
console.log(large.equals(await fsp.readFile(at('large'))));
await fsp.readFile(at('large'), { signal: AbortSignal.abort() }).catch(failed);
