// A source piped to two sinks goes at the pace of the slower.
const { Readable, Writable } = require('node:stream');

let produced = 0;
const source = new Readable({ objectMode: true, highWaterMark: 2, read() { this.push(produced < 9 ? ++produced : null); } });
const sink = (name, later) => new Writable({
  objectMode: true,
  highWaterMark: 2,
  write(n, _, done) {
    console.log(name, n, 'produced', produced);
    later(done);
  },
}).on('unpipe', () => console.log(name, 'unpiped'));
source.pipe(sink('quick', process.nextTick));
source.pipe(sink('slow', setImmediate));
