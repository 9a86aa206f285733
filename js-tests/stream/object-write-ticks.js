// A write that ends at once delays 'finish' by a tick in object mode, and not in byte mode.
const { Writable } = require('node:stream');

for (const objectMode of [false, true]) {
  setImmediate(() => {
    const stream = new Writable({ objectMode, write: (_chunk, _encoding, done) => done() });
    stream.end('a').on('finish', () => console.log('finish, objectMode', objectMode));
    process.nextTick(() => console.log('tick'));
  });
}
