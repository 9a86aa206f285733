// A stream goes on after a write that took only part of its bytes, or none for now.
const fs = require('fs');
process.chdir(require('../scratch.cjs').scratch().at());
const { open } = fs;
const write = (fd, bytes, offset, length, position, done) => fs.write(fd, bytes, offset, Math.min(length, 2), position, done);
const writev = (fd, list, position, done) => write(fd, list[0], 0, list[0].length, position, (error, count) => done(error, count, list));
let calls = 0;
const busy = (...args) => (calls++ % 2 ? write(...args) : setImmediate(args.pop(), { code: 'EAGAIN' }, 0, args[1]));
const stuck = (...args) => setImmediate(args.pop(), null, 0, args[1]);

(async () => {
  for (const files of [{ write }, { write, writev }, { writev }, { write: busy }, { write: stuck }]) {
    const close = (fd, done) => (fd === stream.fd ? fs.close(fd, done) : done({ code: 'forgotten too soon' }));
    const stream = fs.createWriteStream('out', { fs: { open, close, ...files } });
    for (const text of ['abc', 'defgh', 'i']) stream.write(text);
    await new Promise((resolve) => stream.end().on('error', (error) => console.log(error.code)).on('close', resolve));
    console.log(stream.bytesWritten, fs.readFileSync('out', 'utf8'));
  }
})();
