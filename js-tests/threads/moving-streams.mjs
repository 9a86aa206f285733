import { createSecretKey } from 'node:crypto';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

const move = (stream) => structuredClone(stream, { transfer: [stream] });
const attempt = (action) => Promise.try(action).then(console.log, (error) => console.log(error.name, error.message));

const [source, lines] = [ReadableStream.from(['a', 'b', 'c']), []];
const sink = new WritableStream({ write: (line) => void lines.push(line), close: () => console.log(lines) });
const shout = new TransformStream({ transform: (text, out) => out.enqueue(text.toUpperCase()) });
const code = `const { workerData: { source, shout, sink } } = require('worker_threads');
  const hold = setInterval(() => {}, 1000);
  source.pipeThrough(shout).pipeTo(sink).then(() => clearInterval(hold));`;
const worker = new Worker(code, { eval: true, workerData: { source, shout, sink }, transferList: [source, shout, sink] });
console.log(source.locked, shout.readable.locked, shout.writable.locked, sink.locked);
await once(worker, 'exit');
await new Promise((resolve) => setTimeout(resolve, 50));

await attempt(() => move(source));
await attempt(() => move(new ReadableStream({ pull: (out) => out.error(new RangeError('broken')) })).getReader().read());
await attempt(() => Array.fromAsync(move(ReadableStream.from([{ a: 1 }, new Uint8Array(2)]))));
await attempt(() => move(ReadableStream.from([() => {}])).getReader().read());

const hold = setInterval(() => {}, 1000);
await attempt(() => new Promise((cancel) => move(new ReadableStream({ pull: (out) => out.enqueue(1), cancel })).cancel('enough')));
await attempt(() => new Promise((abort) => move(new WritableStream({ abort })).abort('stop')));
clearInterval(hold);

// A failure takes nothing.
const kept = new ReadableStream();
await attempt(() => structuredClone([kept, Symbol('no')], { transfer: [kept] }));
console.log(kept.locked);

console.log(structuredClone(createSecretKey(Buffer.from('key'))).export().toString());
// One that nobody reads holds no loop.
move(new ReadableStream());
