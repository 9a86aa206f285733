// A source that always answers at once, read in each of three ways and paused on the way.
const { Readable } = require('node:stream');
const { once } = require('node:events');

function numbers(count) {
  let n = 0;
  return new Readable({ objectMode: true, read() { this.push(n < count ? n++ : null); } });
}

(async () => {
  let sum = 0;
  const flowing = numbers(1000).on('data', (n) => {
    sum += n;
    if (n % 300 !== 299) return;
    console.log('pause at', n, 'with', flowing.pause().readableLength);
    setImmediate(() => console.log('resume with', flowing.readableLength) || flowing.resume());
  });
  await once(flowing, 'close');
  console.log('data', sum);

  const pulled = numbers(1000).on('readable', () => {
    for (let n; (n = pulled.read()) !== null; ) sum += n;
  });
  await once(pulled, 'close');
  console.log('readable', sum);

  for await (const n of numbers(1000)) {
    sum += n;
    if (n % 400 === 0) await new Promise(setImmediate);
  }
  console.log('for await', sum);
})();
