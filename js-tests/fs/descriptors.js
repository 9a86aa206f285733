// Descriptors have a cursor, outlive their file's name, and reach standard output in order.
const fs = require('node:fs');
const { promisify } = require('node:util');
const { at, failed } = require('../scratch.cjs').scratch();

const fd = fs.openSync(at('file'), 'w+');
console.log(fs.writeSync(fd, 'héllo'), fs.writeSync(fd, Buffer.from('..XY'), 2, 1, 0), fs.writevSync(fd, [Buffer.of(49), Buffer.of(50)]));
fs.writeSync(fd, '!', 10);
fs.unlinkSync(at('file'));
const bytes = Buffer.alloc(12, '-');
console.log(fs.readSync(fd, bytes, { offset: 1, position: 0n }), bytes, fs.readSync(fd, bytes), fs.fstatSync(fd).nlink);
fs.ftruncateSync(fd, 3);
fs.writeSync(1, 'through 1\n');
console.log('through the console');
fs.read(fd, bytes, 0, 9, 0, async (error, count, same) => {
  console.log(error, count, same === bytes);
  console.log({ ...(await promisify(fs.readv)(fd, [Buffer.alloc(1), Buffer.alloc(4)], 0)) }, await promisify(fs.exists)(at('file')));
  await promisify(fs.close)(fd);
  await promisify(fs.fstat)(fd).catch(failed);
  const appending = fs.openSync(at('log'), 'a');
  fs.writeFileSync(appending, 'a');
  fs.writeSync(appending, 'b', 0);
  await promisify(fs.read)(appending).catch(failed);
  console.log(fs.readFileSync(at('log'), 'utf8'));
});
