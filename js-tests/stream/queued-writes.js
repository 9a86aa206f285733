// Writes that waited are acknowledged before '_final', and a batch says whether it is all bytes.
const { Writable } = require('node:stream');

let isFirst = true;
const slowStart = new Writable({
  write(chunk, _encoding, done) {
    console.log('write', `${chunk}`);
    if (isFirst) setImmediate(done);
    else done();
    isFirst = false;
  },
  final(done) {
    console.log('final');
    done();
  },
});
slowStart.write('a', () => console.log('a is written'));
slowStart.end('b');

for (const decodeStrings of [true, false]) {
  const batched = new Writable({
    decodeStrings,
    writev(writes, done) {
      console.log(writes.allBuffers, writes.map(({ chunk, encoding }) => [chunk, encoding]));
      done();
    },
  });
  batched.cork();
  batched.write('x');
  batched.end(Buffer.from('y'));
}
