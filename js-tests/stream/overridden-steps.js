// Each step of a chunk's way goes through the stream's own method, even one replaced on the way.
const { PassThrough, Readable, Writable } = require('node:stream');

function spy(name, stream, ...methods) {
  for (const method of methods) {
    const original = stream[method];
    stream[method] = function (...args) {
      if (method !== 'emit' || args[0] === 'data') console.log(name, method, args.slice(0, 2));
      return original.apply(this, args);
    };
  }
}

let next = 0;
const source = new Readable({
  objectMode: true,
  highWaterMark: 1,
  read() {
    setImmediate(() => this.push(next < 3 ? next++ : null));
  },
});
const middle = new PassThrough({ objectMode: true });
const sink = new Writable({
  objectMode: true,
  write(chunk, _encoding, done) {
    console.log('wrote', chunk);
    if (chunk === 1) {
      spy('source', source, 'read', 'emit');
      spy('middle', middle, 'write', '_write', 'push');
      spy('sink', sink, 'write');
    }
    done();
  },
});
source.pipe(middle).pipe(sink);
