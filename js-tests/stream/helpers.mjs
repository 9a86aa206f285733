// The iterator helpers keep order whatever the concurrency, and compose joins stages into one stream.
import { Duplex, Readable, compose, duplexPair } from 'node:stream';

const numbers = () => Readable.from([1, 2, 3, 4, 5, 6]);
let running = 0;
let most = 0;
async function slowly(n) {
  most = Math.max(most, ++running);
  for (let turns = n; turns < 7; turns++) await new Promise(setImmediate);
  running--;
  return n * 10;
}
console.log(await numbers().map(slowly, { concurrency: 3 }).toArray(), 'at once', most);
console.log(await numbers().filter((n) => n % 2).flatMap((n) => [n, -n]).drop(1).take(4).toArray());
console.log(await numbers().reduce((sum, n) => sum + n), await numbers().find((n) => n > 3));
console.log(await numbers().some((n) => n > 5), await numbers().every((n) => n > 1));
await numbers().map((n) => (n === 2 ? Promise.reject(new Error('two')) : n)).forEach((n) => console.log('saw', n))
  .catch((error) => console.log('failed at', error.message));

const stage = (change) => async function* (source) {
  for await (const word of source) yield change(word);
};
const both = compose(stage((word) => word.toUpperCase()), stage((word) => `<${word}>`));
both.write('a');
console.log(await both.end('b').toArray(), await Duplex.from(Promise.resolve('p')).toArray());

const [left, right] = duplexPair();
left.end('across');
console.log(`${await right.toArray()}`);
