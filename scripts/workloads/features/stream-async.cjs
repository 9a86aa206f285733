// A generator through stages that answer later, into a sink that pushes back.
const { Readable, Transform, Writable, pipeline } = require('node:stream');

function* numbers() {
  for (let n = 0; n < 150_000; n++) yield n;
}
const double = new Transform({ objectMode: true, transform: (n, _, done) => process.nextTick(done, null, n * 2) });
const lookUp = new Transform({ objectMode: true, transform: async (n, _, done) => done(null, { n: await n }) });
let sum = 0;
const store = new Writable({
  objectMode: true,
  writev(rows, done) {
    for (const { chunk } of rows) sum += chunk.n;
    setImmediate(done);
  },
});
pipeline(Readable.from(numbers()), double, lookUp, store, () => console.log(sum));
