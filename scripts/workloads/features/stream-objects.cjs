// Objects through a pipeline of three stages, then through `for await`.
const { Readable, Transform, Writable } = require('node:stream');
const { pipeline } = require('node:stream/promises');

const COUNT = 300_000;
function numbers() {
  let n = 0;
  return new Readable({ objectMode: true, read() { this.push(n < COUNT ? n++ : null); } });
}

(async () => {
  let sum = 0;
  await pipeline(
    numbers(),
    new Transform({ objectMode: true, transform: (n, _, done) => done(null, n * 2) }),
    new Writable({ objectMode: true, write: (n, _, done) => ((sum += n), done()) }),
  );
  for await (const n of numbers()) sum += n;
  console.log(sum);
})();
