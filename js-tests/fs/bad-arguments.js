// Bad arguments get Node's coded errors: at once from callbacks, and as rejections from promises.
const fs = require('node:fs');

const fd = fs.openSync(__filename);
require('../scratch.cjs').attempt(
  () => fs.readFile({}, () => {}), () => fs.readFile('a'), () => fs.readFileSync('a\0'), () => fs.readFileSync('a', 'nope'),
  () => fs.writeFileSync('a', 1), () => fs.openSync('a', 'z'), () => fs.openSync('a', 'r', '9'), () => fs.closeSync(-1),
  () => fs.closeSync(999), () => fs.readSync(fd, Buffer.alloc(1), 0, 2), () => fs.writeSync(fd, 'x'),
  () => fs.rmSync('a', { force: 1 }), () => fs.statSync(new URL('data:,')), () => fs.createReadStream('a', { start: 2, end: 1 }),
);
fs.promises.stat(1).catch((error) => console.log('rejected', error.code));
