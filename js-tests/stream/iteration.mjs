// for await reads a stream, and leaving the loop destroys it, back to the generator behind it.
import { Readable } from 'node:stream';
import { buffer, json, text } from 'node:stream/consumers';

function* count() {
  try {
    for (let n = 1; ; n++) yield n;
  } finally {
    console.log('generator closed');
  }
}
const numbers = Readable.from(count());
for await (const n of numbers.iterator({ destroyOnReturn: false })) if (n === 2) break;
console.log('destroyed', numbers.destroyed);
for await (const n of numbers) {
  console.log('next is', n);
  break;
}
console.log('destroyed', numbers.destroyed);
await new Promise(setImmediate);

try {
  for await (const _ of new Readable({ read() { this.destroy(new Error('disk')); } }));
} catch (error) {
  console.log('threw', error.message);
}
const parts = () => Readable.from([...Buffer.from('{"é":1}')].map((byte) => Buffer.of(byte)));
console.log(await text(parts()), await json(parts()), await buffer(parts()));
